// Package patch finds the files that a patch changes. It reads only headers,
// since a patch that a model wrote may be wrong in every other way and still apply.
package patch

import (
	"strconv"
	"strings"
)

// A File is one that a patch changes, named as the patch names it.
type File struct {
	Path    string
	Removed bool // deleted, or moved away
}

// Envelope returns the files of a patch in the format of the apply_patch tool.
func Envelope(text string) []File {
	var files []File
	indent, begun := "", false
	for line := range strings.Lines(text) {
		if !begun && strings.TrimSpace(line) == "*** Begin Patch" {
			indent, _, begun = strings.Cut(line, "*")
		}
		// A line that is indented further than "*** Begin Patch" is context, not a header.
		header, ok := strings.CutPrefix(strings.TrimPrefix(line, indent), "*** ")
		verb, path, _ := strings.Cut(header, ":")
		if path = strings.TrimSpace(path); !ok || path == "" {
			continue
		}
		switch verb {
		case "Add File", "Update File", "Delete File":
			files = append(files, File{Path: path, Removed: verb == "Delete File"})
		case "Move to":
			if len(files) > 0 {
				files[len(files)-1].Removed = true
				files = append(files, File{Path: path})
			}
		}
	}
	return files
}

// Diff returns the files of a unified diff, less strip leading folders, as
// patch's -p counts them. A negative strip leaves only the last name.
func Diff(text string, strip int) []File {
	var files []File
	add := func(path string, removed bool) {
		if path == "" {
			return
		}
		// Git's headers name a file more than once, and only the last says if it is removed.
		if n := len(files); n > 0 && files[n-1].Path == path {
			files = files[:n-1]
		}
		files = append(files, File{Path: path, Removed: removed})
	}
	// The names in a rename have no a/ or b/ to strip.
	bare := strip - min(max(strip, 0), 1)
	var older, previous string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		if names, ok := strings.CutPrefix(line, "diff --git "); ok {
			add(stripped(unchangedName(names), strip), false)
		} else if name, ok := strings.CutPrefix(line, "rename from "); ok {
			add(stripped(name, bare), true)
		} else if name, ok := strings.CutPrefix(line, "rename to "); ok {
			add(stripped(name, bare), false)
		} else if name, ok := strings.CutPrefix(line, "copy to "); ok {
			add(stripped(name, bare), false)
		} else if strings.HasPrefix(line, "@@") && strings.HasPrefix(older, "--- ") && strings.HasPrefix(previous, "+++ ") {
			if name := previous[4:]; strings.HasPrefix(name, "/dev/null") {
				add(stripped(older[4:], strip), true)
			} else {
				add(stripped(name, strip), false)
			}
		}
		older, previous = previous, line
	}
	return files
}

// unchangedName returns the second of the names in "a/x b/x", or "" if the
// file is renamed. Names may hold spaces, so it splits in the middle and compares.
func unchangedName(names string) string {
	half := len(names) / 2
	if half == 0 || names[half] != ' ' {
		return ""
	}
	if from, to := names[:half], names[half+1:]; from == to || stripped(from, 1) == stripped(to, 1) {
		return to
	}
	return ""
}

// stripped returns a header's file name without its quotes, its date and n leading folders.
func stripped(name string, n int) string {
	name, _, _ = strings.Cut(name, "\t")
	if strings.HasPrefix(name, `"`) {
		name, _ = strconv.Unquote(name)
	}
	if n < 0 {
		return name[strings.LastIndexByte(name, '/')+1:]
	}
	for ; n > 0 && name != ""; n-- {
		_, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
	}
	return name
}
