package lessons

import (
	"errors"
	"io/fs"
	"slices"
)

// A catalog holds a digest of every lesson: the little that one kind of
// question needs, in a form far quicker to read than the files.
type catalog struct {
	folders []listing
	cards   []card
}

// A listing is a folder as it was when its files were listed.
type listing struct {
	dir   string
	stamp stamp
}

// A card is what a catalog knows of one file.
type card struct {
	file
	stamp   stamp
	digest  string
	problem string // why the file is not a lesson, if it is not
}

// cards returns an up-to-date card for each readable lesson. Kind names the
// cache, and so must differ for each digest function.
func (l Library) cards(shelves shelves, kind string, digest func(Lesson) string) []card {
	if len(shelves) == 0 {
		return nil
	}
	cache := newCache(l.CacheDir, kind, shelves[0].Dir)
	c := cache.load()
	if !c.describes(shelves) {
		c = l.refresh(c, shelves, cache, digest)
	}
	return slices.DeleteFunc(c.cards, func(c card) bool {
		if c.problem != "" {
			l.warn(errors.New(c.problem))
		}
		return c.problem != ""
	})
}

// describes reports whether nothing has changed since the catalog was made. A
// folder's stamp covers files added, removed and renamed, but an edit in place
// shows only in the file's own.
func (c catalog) describes(shelves shelves) bool {
	return slices.EqualFunc(c.folders, shelves, func(was listing, s shelf) bool {
		return was.dir == s.Dir && was.stamp.vouchesFor(s.stamp("."))
	}) && !slices.ContainsFunc(c.cards, func(was card) bool {
		return !was.stamp.vouchesFor(shelves[was.shelf].stamp(was.name))
	})
}

// refresh makes and caches a new catalog, reading only the files that changed.
func (l Library) refresh(old catalog, shelves shelves, cache cache, digest func(Lesson) string) catalog {
	type place struct{ dir, name string }
	known := make(map[place]card, len(old.cards))
	for _, c := range old.cards {
		known[place{old.folders[c.shelf].dir, c.name}] = c
	}

	// The draft's time and each stamp are taken before what they vouch for is read.
	draft := cache.begin()
	var fresh catalog
	for _, s := range shelves {
		fresh.folders = append(fresh.folders, listing{s.Dir, s.stamp(".").settled(draft.began)})
	}
	files := shelves.files(func(err error) {
		l.warn(err)
		fresh.folders[0].stamp = stamp{} // An incomplete list must not be trusted next time.
	})
	for _, f := range files {
		s := shelves[f.shelf]
		c, current := known[place{s.Dir, f.name}], s.stamp(f.name)
		if !c.stamp.vouchesFor(current) {
			c = s.card(f.name, current.settled(draft.began), digest)
		}
		c.file = f
		fresh.cards = append(fresh.cards, c)
	}
	draft.commit(fresh)
	return fresh
}

func (s shelf) card(name string, current stamp, digest func(Lesson) string) card {
	lesson, err := s.load(name)
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		// A failure to read may pass without the file changing, so it gets no stamp.
		return card{problem: err.Error()}
	}
	if err != nil {
		return card{stamp: current, problem: err.Error()}
	}
	return card{stamp: current, digest: digest(lesson)}
}
