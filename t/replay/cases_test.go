package replay

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// An edit is a shell command, a call of the Write tool, or the one and then the other.
type edit struct {
	command       string
	file, content string
}

// A site is a folder in which two sides each make one edit. No other site has any of its
// lines, so git finds no rename between two sites.
type site struct {
	*rand.Rand
	dir string
	// clash asks for edits that are likely to conflict. Whether they do is for git to say.
	clash bool
}

// A kind is a kind of case. It returns the files that a site starts with, and the two edits.
type kind struct {
	name string
	make func(s site) (files map[string]string, a, b edit)
}

const fileLength = 16

func (s site) path(name string) string { return s.dir + "/" + name }

func (s site) lines(word string) (lines []string) {
	for i := range fileLength {
		lines = append(lines, fmt.Sprintf("%x\n", rand.NewPCG(uint64(i), sum(s.dir+word)).Uint64()))
	}
	return lines
}

func sum(text string) (n uint64) {
	for _, c := range text {
		n = n*131 + uint64(c)
	}
	return n
}

// start returns a site's first files: a text, and one that keeps the folder from seeming to move.
func (s site) start(name string) map[string]string {
	return map[string]string{s.path(name): s.text(nil), s.path("keep"): strings.Join(s.lines("keep"), "")}
}

// text returns the site's text with some lines, counted from 0, replaced.
func (s site) text(with map[int]string) string {
	lines := s.lines("")
	for n, line := range with {
		lines[n] = line + "\n"
	}
	return strings.Join(lines, "")
}

func (s site) write(name string, with map[int]string) edit {
	return edit{file: s.path(name), content: s.text(with)}
}

// run returns a command in which "@" stands for the site's folder.
func (s site) run(format string, args ...any) edit {
	return edit{command: strings.ReplaceAll(fmt.Sprintf(format, args...), "@", s.dir)}
}

// twoLines returns the same line twice for a clash, and otherwise two that lie apart.
func (s site) twoLines() (int, int) {
	n := s.IntN(fileLength / 2)
	return n, choose(s, n, n+2+s.IntN(fileLength/2-1))
}

func choose[T any](s site, clash, otherwise T) T {
	if s.clash {
		return clash
	}
	return otherwise
}

// scramble replaces, inserts and removes lines at or after one.
func (s site) scramble(from int, word string) edit {
	lines := s.lines("")
	for i := range 1 + s.IntN(2) {
		at, removed := min(from+i*s.IntN(3), len(lines)-2), s.IntN(3)
		lines = slices.Replace(lines, at, at+removed, slices.Repeat([]string{word + "\n"}, max(s.IntN(3), 1-removed))...)
	}
	return edit{file: s.path("file"), content: strings.Join(lines, "")}
}

func (s site) move(to string) edit {
	return s.run("%s @/file @/%s", []string{"mv", "git mv"}[s.IntN(2)], to)
}

// kinds each have both outcomes.
var kinds = []kind{
	{"random lines", func(s site) (map[string]string, edit, edit) {
		n := s.IntN(4)
		return s.start("file"), s.scramble(n, "a"), s.scramble(choose(s, n, n+5+s.IntN(4)), "b")
	}},
	{"adjacent lines", func(s site) (map[string]string, edit, edit) {
		n := s.IntN(fileLength - 2)
		return s.start("file"), s.write("file", map[int]string{n: "a"}), s.write("file", map[int]string{n + choose(s, 1, 2): "b"})
	}},
	{"identical changes", func(s site) (map[string]string, edit, edit) {
		n := s.IntN(fileLength - 3)
		more := map[int]string{n: "same", n + choose(s, 1, 3*s.IntN(2)): "same"}
		return s.start("file"), s.write("file", map[int]string{n: "same"}), s.write("file", more)
	}},
	{"CRLF", func(s site) (map[string]string, edit, edit) { // without core.autocrlf, every line changes
		n, m := s.twoLines()
		a := s.write("file", map[int]string{n: "a"})
		a.content = strings.ReplaceAll(a.content, "\n", "\r\n")
		return s.start("file"), a, s.write("file", map[int]string{m: "b"})
	}},
	{"merge=union", func(s site) (map[string]string, edit, edit) {
		n := s.IntN(fileLength)
		return s.start("news"), s.write("news", map[int]string{n: "a"}), choose(s, s.run("rm @/news"), s.write("news", map[int]string{n: "b"}))
	}},
	{"binary file", func(s site) (map[string]string, edit, edit) {
		files := map[string]string{s.path("file"): s.text(map[int]string{0: "\x00"})}
		return files, s.write("file", map[int]string{0: "\x00", 3: "a"}), s.write("file", map[int]string{0: "\x00", choose(s, 9, 3): "a"})
	}},
	{"rename and edit", func(s site) (map[string]string, edit, edit) {
		n, m := s.twoLines()
		a := s.move("moved")
		a.command += s.run(" && sed '%ds/^/a/' @/moved >@/draft && mv @/draft @/moved", n+1).command
		return s.start("file"), a, s.write("file", map[int]string{m: "b"})
	}},
	{"edit of a renamed file", func(s site) (map[string]string, edit, edit) {
		n, m := s.twoLines()
		a := s.write("moved", map[int]string{n: "a"})
		a.command = s.move("moved").command
		return s.start("file"), a, s.write("file", map[int]string{m: "b"})
	}},
	{"two renames", func(s site) (map[string]string, edit, edit) {
		return s.start("file"), s.move("moved"), s.move(choose(s, "elsewhere", "moved"))
	}},
	{"deletion", func(s site) (map[string]string, edit, edit) {
		against := []edit{s.write("file", map[int]string{s.IntN(fileLength): "b"}), s.move("moved")}[s.IntN(2)]
		return s.start("file"), s.run("rm @/file"), choose(s, against, s.run("git rm --quiet @/file"))
	}},
	{"add/add", func(s site) (map[string]string, edit, edit) {
		n, name := s.IntN(fileLength), []string{"new", "sub/new"}[s.IntN(2)]
		files := s.start("file")
		delete(files, s.path("file"))
		return files, s.write(name, map[int]string{n: "a"}), s.write(name, map[int]string{n: choose(s, "b", "a")})
	}},
	{"file and folder", func(s site) (map[string]string, edit, edit) {
		return s.start("file"), edit{file: s.path("new"), content: s.dir + " a\n"}, edit{file: s.path(choose(s, "new/b", "newer/b")), content: s.dir + " b\n"}
	}},
	{"moved folder", func(s site) (map[string]string, edit, edit) {
		added := edit{file: s.path("old/new"), content: s.dir + " b\n"}
		return s.start("old/file"), s.run("%smv @/old @/moved", []string{"", "git "}[s.IntN(2)]), choose(s, added, s.write("old/file", map[int]string{2: "b"}))
	}},
	{"script", func(s site) (map[string]string, edit, edit) { // no hook can tell what it writes
		n, m := s.twoLines()
		files := s.start("file")
		files[s.path("format")] = s.run("sed '%ds/^/a/' @/file >@/draft && mv @/draft @/file", n+1).command
		return files, s.run("sh @/format"), s.write("file", map[int]string{m: "b"})
	}},
}
