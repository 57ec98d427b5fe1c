package unmerged

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Clash is a file that would conflict if two sides were merged.
type Clash struct {
	Path string
	// Kind is git's word for it, such as "content", "add/add", "modify/delete" or "binary".
	// It is "unknown" for a file that both changed, where a partial clone lacks the contents.
	Kind    string
	Between [2]Side // this worktree comes first, and trunk last
}

// A Side is a worktree, or trunk.
type Side struct {
	Worktree gitrepo.Worktree // zero for trunk
	Trunk    bool
	Branch   string
}

// Forecast merges this worktree with each other active one and with trunk, as
// if all had committed everything, and returns the conflicts sorted by path.
// With all it does so for every pair.
func (s *Survey) Forecast(ctx context.Context, all bool) ([]Clash, error) {
	v, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	defer v.close()

	members, err := v.contenders(ctx, all)
	if err != nil {
		return nil, err
	}
	store, err := newScratch(s.Repo)
	if err != nil {
		return nil, err
	}
	defer store.remove()

	var sides []*contender
	for _, m := range members {
		sides = append(sides, &contender{m, sync.OnceValues(func() (string, error) { return v.snapshot(ctx, store, m) })})
	}
	var pairs [][2]*contender
	for i, a := range sides {
		for _, b := range sides[i+1:] {
			if !a.trunk && (all || v.isHere(a.worktree())) {
				pairs = append(pairs, [2]*contender{a, b})
			}
		}
	}
	found, err := inParallel(pairs, func(pair [2]*contender) ([]Clash, error) { return v.merge(ctx, store, pair[0], pair[1]) })
	if err != nil {
		return nil, err
	}
	clashes := slices.Concat(found...)
	slices.SortStableFunc(clashes, func(a, b Clash) int { return cmp.Compare(a.Path, b.Path) })
	return clashes, nil
}

type contender struct {
	member
	commit func() (string, error) // with its uncommitted work
}

func (c *contender) side() Side { return Side{c.worktree(), c.trunk, c.branch} }

// contenders returns this worktree and the others, those that are active, and then trunk.
func (v *view) contenders(ctx context.Context, all bool) ([]member, error) {
	members, err := v.members(ctx)
	if err != nil {
		return nil, err
	}
	trunks, err := v.leadingTrunks(ctx)
	var active []member
	for _, m := range members {
		isTrunk := slices.ContainsFunc(trunks, func(t *site) bool { return t.tip == m.tip }) && len(m.files) == 0
		// Trunk's own checkout has nothing of its own, yet is where others get merged.
		receives := !all && v.isHere(m.worktree()) && m.state == Behind && len(v.trunks) > 0 && m.branch == v.trunks[0].branch
		switch {
		case m.state != Active && !receives:
		case v.isHere(m.worktree()):
			active = slices.Insert(active, 0, m)
		case !isTrunk:
			active = append(active, m)
		}
	}
	for _, trunk := range trunks {
		active = append(active, member{site: trunk})
	}
	return active, err
}

func (v *view) merge(ctx context.Context, store *scratch, a, b *contender) ([]Clash, error) {
	bases, err := v.mergeBases(ctx, a.tip, tips(b.site))
	if len(bases) == 0 { // git would refuse to merge them
		return nil, err
	}
	contested, err := v.contested(ctx, bases, a.member, b.member)
	if len(contested) == 0 {
		return nil, err
	}
	ours, err := a.commit()
	if err != nil {
		return nil, err
	}
	theirs, err := b.commit()
	if err != nil {
		return nil, err
	}
	cmd := command(ctx, a.repo, "merge-tree", "--write-tree", "-z", "--name-only", ours, theirs)
	cmd.Env = append(cmd.Env, store.env...)
	out, err := output(cmd)
	kinds := map[string]string{}
	switch {
	case err == nil:
	case answeredNo(err) && out != "":
		kinds = parseConflicts(out, ours, theirs)
	case strings.Contains(err.Error(), "promisor") || strings.Contains(err.Error(), "lazy fetching"):
		for _, path := range contested {
			kinds[path] = "unknown"
		}
	default:
		return nil, err
	}
	var clashes []Clash
	for path, kind := range kinds {
		clashes = append(clashes, Clash{path, kind, [2]Side{a.side(), b.side()}})
	}
	return clashes, nil
}

// contested returns the paths on which two sides could conflict. For most
// pairs there are none, and no need to merge.
func (v *view) contested(ctx context.Context, bases []string, a, b member) ([]string, error) {
	ours, err := v.footprint(ctx, bases, a)
	if err != nil {
		return nil, err
	}
	theirs, err := v.footprint(ctx, bases, b)
	if err != nil {
		return nil, err
	}
	return append(ours.against(theirs), theirs.against(ours)...), nil
}

// A footprint is what one side of a merge has changed.
type footprint struct {
	files  map[string]bool
	added  []string        // a superset
	shrunk map[string]bool // the folders that have lost a file
}

func (v *view) footprint(ctx context.Context, bases []string, m member) (footprint, error) {
	f := footprint{files: map[string]bool{}, shrunk: map[string]bool{}}
	note := func(file string, added, deleted bool) {
		f.files[file] = true
		if added {
			f.added = append(f.added, file)
		}
		for dir := path.Dir(file); deleted && dir != "."; dir = path.Dir(dir) {
			f.shrunk[dir] = true
		}
	}
	for _, base := range bases {
		difference, err := v.difference(ctx, base, m.tip)
		if err != nil {
			return f, err
		}
		for fields := records(difference); len(fields) >= 2; fields = fields[2:] {
			note(fields[1], fields[0] == "A", fields[0] == "D")
		}
	}
	for _, file := range slices.Sorted(maps.Keys(m.files)) {
		note(file, m.files[file].mode != "", m.files[file].mode == "")
	}
	return f, nil
}

// against returns the files that the other side has changed too, and those
// added in a folder that it may have made a file of, or moved.
func (f footprint) against(other footprint) []string {
	var paths []string
	for file := range f.files {
		if other.files[file] {
			paths = append(paths, file)
		}
	}
	for _, file := range f.added {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			if other.files[dir] || other.shrunk[dir] && len(other.added) > 0 {
				paths = append(paths, file)
				break
			}
		}
	}
	return paths
}

// parseConflicts reads the output of git merge-tree: the tree, the conflicted
// paths, an empty field, and then messages, each as a count of paths, those
// paths, a type and a sentence.
func parseConflicts(out, ours, theirs string) map[string]string {
	// Git moves a file that is in a folder's way to a name of its own making.
	plain := func(path string) string { return strings.TrimSuffix(strings.TrimSuffix(path, "~"+ours), "~"+theirs) }
	kinds := map[string]string{}
	fields := records(out)[1:]
	for ; len(fields) > 0 && fields[0] != ""; fields = fields[1:] {
		kinds[plain(fields[0])] = ""
	}
	for fields = fields[min(1, len(fields)):]; len(fields) > 0; {
		n, _ := strconv.Atoi(fields[0])
		if n < 1 || len(fields) < n+3 {
			break
		}
		paths, kind := fields[1:n+1], conflictKind(fields[n+1], fields[n+2])
		fields = fields[n+3:]
		listed := false
		for _, path := range paths {
			if earlier, ok := kinds[plain(path)]; ok {
				kinds[plain(path)], listed = cmp.Or(earlier, kind), true
			}
		}
		if !listed && kind != "" { // such as a folder that was moved to two places
			kinds[plain(paths[0])] = kind
		}
	}
	for path, kind := range kinds {
		kinds[path] = cmp.Or(kind, "content")
	}
	return kinds
}

// conflictKind prefers the sentence's word, which tells add/add from content.
func conflictKind(messageType, sentence string) string {
	for _, text := range []string{sentence, messageType} {
		if rest, ok := strings.CutPrefix(text, "CONFLICT ("); ok {
			kind, _, _ := strings.Cut(rest, ")")
			return kind
		}
	}
	return ""
}
