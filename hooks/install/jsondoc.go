package install

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const byteOrderMark = "\ufeff"

// A jsonDoc is a settings file that is edited in its author's own layout.
// Deleting what was appended gives back the bytes from before.
type jsonDoc struct {
	root        hujson.Value
	bom         bool
	unended     bool // the last line has no line break
	eol, indent string
}

// parseJSON reads JSON with comments. A blank file is an empty object.
func parseJSON(content []byte) (*jsonDoc, error) {
	d := &jsonDoc{eol: lineEnding(content), indent: "  "}
	content, d.bom = bytes.CutPrefix(content, []byte(byteOrderMark))
	if len(bytes.TrimSpace(content)) == 0 {
		content = []byte("{}" + d.eol)
	}
	// The parser needs a line break after a final comment.
	if d.unended = !bytes.HasSuffix(content, []byte("\n")); d.unended {
		content = slices.Concat(content, []byte("\n"))
	}
	var err error
	if d.root, err = hujson.Parse(content); err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	top, ok := d.root.Value.(*hujson.Object)
	if !ok {
		return nil, errors.New("line 1: the settings are not a JSON object")
	}
	if len(top.Members) > 0 {
		if indent, ok := indentOf(top.Members[0].Name.BeforeExtra); ok {
			d.indent = indent
		}
	}
	return d, nil
}

func (d *jsonDoc) bytes() []byte {
	content := d.root.Pack()
	if d.unended {
		content = content[:len(content)-1]
	}
	if d.bom {
		return append([]byte(byteOrderMark), content...)
	}
	return content
}

// bytesUnlessEmpty returns nil if the file says nothing, apart from the
// boilerplate member that a new file starts with.
func (d *jsonDoc) bytesUnlessEmpty(boilerplate string) []byte {
	items, _ := itemsOf(&d.root)
	isSetting := func(it item) bool { return boilerplate == "" || it.name != boilerplate }
	if slices.ContainsFunc(items, isSetting) || !d.root.IsStandard() { // a comment is worth keeping too
		return d.bytes()
	}
	return nil
}

// child returns the member of object that has the given name. If there is
// none, it appends one with the value empty, which is "{}" or "[]".
func (d *jsonDoc) child(object *hujson.Value, depth int, name, empty string) (*hujson.Value, error) {
	v := member(object, name)
	if v == nil {
		return d.append(object, depth, name, []byte(empty)), nil
	}
	if v.Value.Kind() != hujson.Kind(empty[0]) {
		return nil, fmt.Errorf("line %d: %q should be of the form %c...%c", lineAt(d.root.Pack(), v.StartOffset), name, empty[0], empty[1])
	}
	return v, nil
}

// append adds compact JSON to the end of an array, or under name to the end
// of an object, that lies depth levels below the root.
func (d *jsonDoc) append(container *hujson.Value, depth int, name string, compact []byte) *hujson.Value {
	items, closing := itemsOf(container)
	indent, multiline := strings.Repeat(d.indent, depth+1), true
	if len(items) > 0 {
		indent, multiline = indentOf(items[len(items)-1].first.BeforeExtra)
	}
	// A comment at the end of the last line stays on that line.
	before, after := cutLastBreak(*closing)
	if multiline {
		before = slices.Concat(before, []byte(d.eol+indent))
		if len(items) == 0 && !bytes.Contains(after, []byte("\n")) {
			after = []byte(d.eol + strings.Repeat(d.indent, depth))
		}
		var pretty bytes.Buffer
		_ = json.Indent(&pretty, compact, indent, d.indent) // we wrote it, so it is valid
		compact = bytes.ReplaceAll(pretty.Bytes(), []byte("\n"), []byte(d.eol))
	} else {
		before, after = nil, *closing
	}
	*closing = after
	v, _ := hujson.Parse(compact)
	if len(items) > 0 && items[len(items)-1].value.AfterExtra != nil {
		v.AfterExtra = hujson.Extra{} // the author likes trailing commas
	}
	if array, ok := container.Value.(*hujson.Array); ok {
		v.BeforeExtra = before
		array.Elements = append(array.Elements, v)
		return &array.Elements[len(items)]
	}
	object := container.Value.(*hujson.Object)
	v.BeforeExtra = hujson.Extra(" ")
	key := hujson.Value{BeforeExtra: before, Value: hujson.String(name)}
	object.Members = append(object.Members, hujson.ObjectMember{Name: key, Value: v})
	return &object.Members[len(items)].Value
}

// set gives a string to the member of an object that lies depth levels below the root.
func (d *jsonDoc) set(object *hujson.Value, depth int, name, text string) {
	if v := member(object, name); v == nil {
		d.append(object, depth, name, compactJSON(text))
	} else if stringOf(v) != text {
		v.Value = hujson.Literal(compactJSON(text))
	}
}

// deleteFunc removes the items of an object or array that del picks, keeping
// the comments around them, and reports whether that emptied it.
func deleteFunc(container *hujson.Value, del func(name string, v *hujson.Value) bool) (emptied bool) {
	items, _ := itemsOf(container)
	for i, it := range slices.Backward(items) {
		if del(it.name, it.value) {
			emptied = deleteAt(container, i)
		}
	}
	return emptied
}

func deleteAt(container *hujson.Value, i int) (emptied bool) {
	items, closing := itemsOf(container)
	following := closing
	if i+1 < len(items) {
		following = &items[i+1].first.BeforeExtra
	} else if i > 0 {
		// Only a value that is followed by a trailing comma has an AfterExtra.
		previous := items[i-1].value
		if items[i].value.AfterExtra == nil {
			*closing, previous.AfterExtra = slices.Concat(previous.AfterExtra, *closing), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	comments, lineBreak := cutLastBreak(items[i].first.BeforeExtra)
	if rest := bytes.TrimLeft(*following, " \t\r"); bytes.Contains(comments, []byte("//")) && !bytes.HasPrefix(rest, []byte("\n")) {
		comments = slices.Concat(comments, lineBreak)
	}
	*following = slices.Concat(comments, *following)
	switch c := container.Value.(type) {
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, i, i+1)
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, i, i+1)
	}
	return len(items) == 1 && closing.IsStandard()
}

// An item is an element of an array or a member of an object.
type item struct {
	name         string
	first, value *hujson.Value // a member's name comes first
}

// itemsOf also returns what stands before the closing bracket. Anything but an
// object or an array, nil included, has no items.
func itemsOf(v *hujson.Value) (items []item, closing *hujson.Extra) {
	if v == nil {
		return nil, nil
	}
	switch c := v.Value.(type) {
	case *hujson.Array:
		for i := range c.Elements {
			items = append(items, item{first: &c.Elements[i], value: &c.Elements[i]})
		}
		closing = &c.AfterExtra
	case *hujson.Object:
		for i := range c.Members {
			m := &c.Members[i]
			items = append(items, item{name: stringOf(&m.Name), first: &m.Name, value: &m.Value})
		}
		closing = &c.AfterExtra
	}
	return items, closing
}

// member finds the last member of that name, which is the one that clients use.
func member(object *hujson.Value, name string) *hujson.Value {
	items, _ := itemsOf(object)
	for _, it := range slices.Backward(items) {
		if it.name == name {
			return it.value
		}
	}
	return nil
}

func stringOf(v *hujson.Value) string {
	if v != nil {
		if literal, ok := v.Value.(hujson.Literal); ok {
			return literal.String()
		}
	}
	return ""
}

// cutLastBreak splits off the line break and indentation that end e.
func cutLastBreak(e hujson.Extra) (before, after hujson.Extra) {
	rest := bytes.TrimRight(e, " \t")
	if line, ok := bytes.CutSuffix(rest, []byte("\n")); ok {
		rest = bytes.TrimSuffix(line, []byte("\r"))
	}
	return e[:len(rest)], e[len(rest):]
}

// indentOf returns the indentation of what follows e, if that starts a line.
func indentOf(e hujson.Extra) (string, bool) {
	i := bytes.LastIndexByte(e, '\n')
	line := string(e[i+1:])
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))], i >= 0
}

// compactJSON is json.Marshal without HTML escapes, so the shell's && and > stay readable.
func compactJSON[T any](v T) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(v) // only strings, numbers and plain structs come here
	return bytes.TrimSpace(b.Bytes())
}
