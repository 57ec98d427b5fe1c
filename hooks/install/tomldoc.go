package install

import (
	"bytes"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// A statement is a table's header, a key with its value, or a comment on a line of
// its own, in a TOML file.
type statement struct {
	kind       unstable.Kind
	key        []string       // in full, from the root; nil for a comment
	value      unstable.Range // of a string
	start, end int            // of its lines, without the blank ones after them
}

// statements splits a file that is known to be valid TOML.
func statements(content []byte) (all []statement) {
	var table []string
	p := unstable.Parser{KeepComments: true}
	for p.Reset(content); p.NextExpression(); {
		node := p.Expression()
		s, first := statement{kind: node.Kind}, node.Raw
		if node.Kind != unstable.Comment {
			for keys := node.Key(); keys.Next(); {
				if s.key == nil {
					first = keys.Node().Raw
				}
				s.key = append(s.key, string(keys.Node().Data))
			}
		}
		switch node.Kind {
		case unstable.KeyValue:
			s.key, s.value = slices.Concat(table, s.key), node.Value().Raw
		case unstable.Table, unstable.ArrayTable:
			table = s.key
		default:
		}
		s.start = bytes.LastIndexByte(content[:first.Offset], '\n') + 1
		all = append(all, s)
	}
	next := len(content)
	for i, s := range slices.Backward(all) {
		last := len(bytes.TrimRight(content[:next], " \t\r\n"))
		all[i].end = next
		if n := bytes.IndexByte(content[last:next], '\n'); n >= 0 {
			all[i].end = last + n + 1
		}
		next = s.start
	}
	return all
}

// deleteStatements also takes out the blank line that set a deleted statement apart.
func deleteStatements(content []byte, del func(statement) bool) []byte {
	var kept []byte
	eol, from := []byte(lineEnding(content)), 0
	for _, s := range statements(content) {
		if !del(s) {
			continue
		}
		if kept = append(kept, content[from:s.start]...); s.start > from && bytes.HasSuffix(kept, slices.Concat(eol, eol)) {
			kept = kept[:len(kept)-len(eol)]
		}
		if from = s.end; len(kept) == 0 && bytes.HasPrefix(content[from:], eol) {
			from += len(eol)
		}
	}
	return append(kept, content[from:]...)
}
