package web

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
)

const (
	// maxFolders is how many tiles the map has room to label.
	maxFolders = 20
	// extraFolders is how many more may be added, for leases in folders that do not exist yet.
	extraFolders = 8
)

// A folder is a tile of the map. It has the files below it that no deeper tile has.
type folder struct {
	Path    string   `json:"path"` // "." for all that has no other tile
	Files   int      `json:"files"`
	Holders []holder `json:"holders"` // most files first
}

// A holder is an agent, and how many of a folder's files it holds.
type holder struct {
	Agent string `json:"agent"`
	Files int    `json:"files"`
}

// A tree knows which files each pattern covers. It is kept from one snapshot to
// the next, because matching a large repository is slow.
type tree struct {
	listed []string
	files  []file // by key
	tiles  map[string]int
	covers map[string][]file
}

type file struct {
	key, path string // the key is folded, as patterns compare
	planned   bool   // it is claimed, and not in the repository yet
}

// folders returns the map's tiles, by path.
func (t *tree) folders(files []string, leases []lease.Lease) []folder {
	if t.tiles == nil || !slices.Equal(files, t.listed) {
		*t = newTree(files)
	}
	sizes := maps.Clone(t.tiles)
	held := map[string]map[string]int{} // tile, agent: files
	counted := map[[2]string]bool{}     // file, agent
	covers := map[string][]file{}
	for _, l := range leases {
		for _, text := range l.Patterns {
			covers[text] = t.cover(text)
			for _, f := range covers[text] {
				if counted[[2]string{f.key, l.Agent}] {
					continue
				}
				counted[[2]string{f.key, l.Agent}] = true
				tile := tileOf(f.path, sizes)
				if top, _, nested := strings.Cut(f.path, "/"); tile == "." && nested && f.planned && len(sizes) < maxFolders+extraFolders {
					tile = top
				}
				if f.planned {
					sizes[tile]++
				}
				if held[tile] == nil {
					held[tile] = map[string]int{}
				}
				held[tile][l.Agent]++
			}
		}
	}
	t.covers = covers

	return each(slices.Sorted(maps.Keys(sizes)), func(tile string) folder {
		holders := each(slices.Sorted(maps.Keys(held[tile])), func(agent string) holder { return holder{prose.Line(agent), held[tile][agent]} })
		slices.SortStableFunc(holders, func(a, b holder) int { return cmp.Compare(b.Files, a.Files) })
		return folder{prose.Line(tile), sizes[tile], holders}
	})
}

// newTree gives tiles to the largest folders. They depend on no lease, so that
// the map keeps still while claims come and go.
func newTree(paths []string) tree {
	t := tree{listed: paths, tiles: map[string]int{}}
	below := map[string]int{}
	for _, p := range paths {
		t.files = append(t.files, file{key: pattern.Fold(p), path: p})
		for dir := path.Dir(p); dir != "."; dir = path.Dir(dir) {
			below[dir]++
		}
	}
	slices.SortFunc(t.files, func(a, b file) int { return cmp.Compare(a.key, b.key) })

	// A folder near the top says more than a deep one of the same size.
	weight := func(dir string) float64 {
		return float64(below[dir]) / math.Pow(float64(1+2*strings.Count(dir, "/")), 2)
	}
	chosen := map[string]int{}
	for _, dir := range slices.SortedFunc(maps.Keys(below), func(a, b string) int {
		return cmp.Or(cmp.Compare(weight(b), weight(a)), cmp.Compare(a, b))
	}) {
		if len(chosen) == maxFolders {
			break
		}
		// A folder that only wraps this one, as src wraps src/main, would be an empty tile.
		if parent := tileOf(dir, chosen); below[parent] == below[dir] {
			delete(chosen, parent)
		}
		chosen[dir] = 0
	}
	for _, p := range paths {
		t.tiles[tileOf(p, chosen)]++
	}
	return t
}

// tileOf returns the deepest of tiles that is above a path.
func tileOf(file string, tiles map[string]int) string {
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		if _, ok := tiles[dir]; ok || dir == "." {
			return dir
		}
	}
}

// cover returns the files that a pattern matches. If there are none, it returns
// one planned file, to stand for those that the holder is going to create.
func (t *tree) cover(text string) []file {
	if known, ok := t.covers[text]; ok {
		return known
	}
	p, err := pattern.Parse(text)
	if err != nil {
		return nil
	}
	var covered []file
	prefix := p.Bounds().Prefix
	i, _ := slices.BinarySearchFunc(t.files, prefix, func(f file, key string) int { return cmp.Compare(f.key, key) })
	for ; i < len(t.files) && strings.HasPrefix(t.files[i].key, prefix); i++ {
		if p.Match(t.files[i].path) {
			covered = append(covered, t.files[i])
		}
	}
	if covered != nil {
		return covered
	}
	name, literal := p.Path()
	if !literal {
		name = path.Join(p.Dir(), "*")
	}
	return []file{{key: p.Key(), path: name, planned: true}}
}
