package pattern

import (
	"flag"
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"
)

// The defaults make every run the same. -rapid.seed and -rapid.checks still override them.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "1000", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

// globs draws valid patterns over so few letters that they often overlap.
func globs() *rapid.Generator[Pattern] {
	atom := rapid.SampledFrom([]string{
		"a", "b", "*", "A", ".", "?", "*", "E\u0301", `\a`, "[ab]", "[!a]", "[^B.]", "[A-B]", "[.é]",
		"{a,b}", "{,a}", "{a,b/a}", "{*,.}", "{a,{b,?a}}", "{b,a/**/b}",
	})
	name := rapid.Map(rapid.SliceOfN(atom, 1, 3), func(atoms []string) string { return strings.Join(atoms, "") })
	segment := rapid.OneOf(name, name, rapid.SampledFrom([]string{"**", "a", "*", "{**,a}"}))
	return rapid.Custom(func(t *rapid.T) Pattern {
		p, err := Parse(strings.Join(rapid.SliceOfN(segment, 1, 3).Draw(t, "segments"), "/"))
		if err != nil {
			t.Skip(err)
		}
		return p
	})
}

// paths lists every valid path of up to five characters, with c for "any other letter".
func paths() []string {
	all := []string{""}
	for i := 0; len([]rune(all[i])) < 5; i++ {
		for _, r := range "abc./" {
			all = append(all, all[i]+string(r))
		}
	}
	all = append(all, "é", "aé", "éa", "a/é", "é/a", "a/a/a/b", "a/b/a/b", "b/a/b/a/b")
	return slices.DeleteFunc(all, func(path string) bool { return !isPath(path) })
}

func isPath(s string) bool { return s != "." && fs.ValidPath(strings.ToValidUTF8(s, "_")) }

// reference returns doublestar's verdicts on p. Its negated classes are kept from matching a
// slash; braces are expanded, since it does not see a ** that a brace touches; and both sides get
// one more segment, since at the end of a name it lets only a few spellings match nothing.
func reference(p Pattern) func(path string) bool {
	plain := expand(strings.NewReplacer("[!", "[!/", "[^", "[^/").Replace(Fold(p.String())) + "/end")
	return func(path string) bool {
		path = Fold(path) + "/end"
		return slices.ContainsFunc(plain, func(text string) bool { return doublestar.MatchUnvalidated(text, path) })
	}
}

func expand(text string) (plain []string) {
	open := strings.LastIndex(text, "{")
	if open < 0 {
		return []string{text}
	}
	inner, rest, _ := strings.Cut(text[open+1:], "}")
	for alternative := range strings.SplitSeq(inner, ",") {
		plain = append(plain, expand(text[:open]+alternative+rest)...)
	}
	return plain
}

func TestMatchAgreesWithDoublestar(t *testing.T) {
	paths := paths()
	rapid.Check(t, func(t *rapid.T) {
		p := globs().Draw(t, "p")
		want, key, bounds := reference(p), MustParse(p.Key()), p.Bounds()
		for i := rapid.IntRange(0, 3).Draw(t, "first"); i < len(paths); i += 4 {
			path := paths[i]
			matches := want(path)
			if p.Match(path) != matches || key.Match(path) != matches {
				t.Fatalf("%q or its key %q on %q: doublestar says %v", p, key, path, matches)
			}
			if matches && (!strings.HasPrefix(path, bounds.Prefix) || !strings.Contains(path, bounds.Infix) || !strings.HasSuffix(path, bounds.Suffix)) {
				t.Fatalf("%q matches %q, outside its bounds %q", p, path, bounds)
			}
			if dir := p.Dir(); matches && dir != "" && !strings.HasPrefix(path+"/", Fold(dir)+"/") {
				t.Fatalf("%q matches %q, outside its folder %q", p, path, dir)
			}
		}
	})
}

func TestOverlapAgreesWithDoublestar(t *testing.T) {
	paths := paths()
	verdicts := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		a, b := globs().Draw(t, "a"), globs().Draw(t, "b")
		inA, inB := reference(a), reference(b)
		example, ok := Overlap(a, b)
		verdicts[ok]++
		if _, reversed := Overlap(b, a); reversed != ok {
			t.Fatalf("the verdict on %q and %q depends on their order", a, b)
		}
		if ok && (!isPath(example) || !inA(example) || !inB(example)) {
			t.Fatalf("%q is not a path that both %q and %q match", example, a, b)
		}
		covers := Covers(a, b)
		if ok && !covers {
			return
		}
		for _, path := range paths {
			if inB(path) && inA(path) != covers {
				t.Fatalf("%q refutes overlap=%v, covers=%v for %q and %q", path, ok, covers, a, b)
			}
		}
	})
	if min(verdicts[true], verdicts[false])*10 < verdicts[true]+verdicts[false] {
		t.Errorf("the verdicts are too one-sided to prove much: %v", verdicts)
	}
}

func TestSetMissesNothing(t *testing.T) {
	paths := paths()
	rapid.Check(t, func(t *rapid.T) {
		size := rapid.SampledFrom([]int{60, 0, 1, few, few + 1}).Draw(t, "size")
		members := rapid.SliceOfN(globs(), size, size).Draw(t, "members")
		set, p := NewSet(members...), globs().Draw(t, "p")
		near := slices.Collect(set.Near(p.Bounds()))
		var want int
		for _, m := range members {
			if _, ok := Overlap(m, p); ok && !slices.Contains(near, m) {
				t.Fatalf("%q overlaps %q but is not near it", m, p)
			}
			if (&member{m.Bounds(), m}).near(p.Bounds()) {
				want++
			}
		}
		if len(near) != want || set.Touches(p.Bounds()) != (want > 0) {
			t.Fatalf("near %q are %q, want %d members", p, near, want)
		}
		path := strings.ToUpper(rapid.SampledFrom(paths).Draw(t, "path"))
		if set.Match(path) != slices.ContainsFunc(members, func(m Pattern) bool { return m.Match(path) }) {
			t.Fatalf("the set and its members disagree on %q", path)
		}
	})
}
