package lessons

import (
	"errors"
	"io/fs"
	"slices"
)

// A catalog holds a digest of every lesson: its terms for Search, or its front
// matter for About, encoded so that it is far quicker to read than the file.
type catalog struct {
	folders []listing
	cards   []card
}

// A listing is a folder as it was when its files were listed.
type listing struct {
	dir   string
	stamp stamp
}

// A card is a catalog's entry for one file.
type card struct {
	file
	stamp   stamp
	digest  string
	problem string // why the file is not a lesson, if it is not
}

// cards returns an up-to-date card for each readable lesson. Kind names the
// cache, and so must differ for each digest function.
func (l Library) cards(folders openFolders, kind string, digest func(Lesson) string) []card {
	if len(folders) == 0 {
		return nil
	}
	cache := newCache(l.CacheDir, kind, folders[0].Dir)
	c := cache.load()
	if !c.describes(folders) {
		c = l.refresh(c, folders, cache, digest)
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
func (c catalog) describes(folders openFolders) bool {
	return slices.EqualFunc(c.folders, folders, func(was listing, f openFolder) bool {
		return was.dir == f.Dir && was.stamp.vouchesFor(f.stamp("."))
	}) && !slices.ContainsFunc(c.cards, func(was card) bool {
		return !was.stamp.vouchesFor(folders[was.folder].stamp(was.name))
	})
}

// refresh makes and caches a new catalog, reading only the files that changed.
func (l Library) refresh(old catalog, folders openFolders, cache cache, digest func(Lesson) string) catalog {
	type place struct{ dir, name string }
	known := make(map[place]card, len(old.cards))
	for _, c := range old.cards {
		known[place{old.folders[c.folder].dir, c.name}] = c
	}

	// Take the time and each stamp before reading, so that a change made meanwhile shows next time.
	draft := cache.begin()
	var fresh catalog
	for _, f := range folders {
		fresh.folders = append(fresh.folders, listing{f.Dir, f.stamp(".").settled(draft.began)})
	}
	files := folders.files(func(err error) {
		l.warn(err)
		fresh.folders[0].stamp = stamp{} // An incomplete list must not be trusted next time.
	})
	for _, f := range files {
		folder := folders[f.folder]
		c, current := known[place{folder.Dir, f.name}], folder.stamp(f.name)
		if !c.stamp.vouchesFor(current) {
			c = folder.card(f.name, current.settled(draft.began), digest)
		}
		c.file = f
		fresh.cards = append(fresh.cards, c)
	}
	cache.commit(draft, fresh)
	return fresh
}

func (f openFolder) card(name string, current stamp, digest func(Lesson) string) card {
	lesson, err := f.load(name, ignore)
	if _, ok := errors.AsType[*fs.PathError](err); ok {
		// A read error can clear up without the file changing. With no stamp, it is tried again.
		return card{problem: err.Error()}
	}
	if err != nil {
		return card{stamp: current, problem: err.Error()}
	}
	return card{stamp: current, digest: digest(lesson)}
}
