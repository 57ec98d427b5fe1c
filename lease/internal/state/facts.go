package state

// Facts are what a decision needs and only git can tell, such as whether a hold's
// work has landed. Git is too slow to run under the writers' lock, which every
// other agent's edit may be waiting for. Facts last for one call.
type Facts[K comparable, V any] map[K]V

// Get returns the fact under a key, and calls find for one that is not known yet.
//
// Under the lock it returns the zero value instead. [Update] then throws the decision
// away, releases the lock, calls find, and decides again. So a decision that uses
// facts must change nothing but the view and its own result.
func (f Facts[K, V]) Get(v *View, key K, find func() V) V {
	learn := func() {
		if _, known := f[key]; !known {
			f[key] = find()
		}
	}
	if _, known := f[key]; !known && v.Writer != nil {
		v.missing = append(v.missing, learn)
	} else {
		learn()
	}
	return f[key]
}
