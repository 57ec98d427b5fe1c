package lessons

import "encoding/binary"

// An encoder builds the binary form of caches. Decoding JSON or gob would
// alone take longer than a claim may spend on lessons.
type encoder []byte

func (e *encoder) number(n int64) {
	*e = binary.AppendUvarint(*e, uint64(n))
}

func (e *encoder) text(s string) {
	e.number(int64(len(s)))
	*e = append(*e, s...)
}

func (e *encoder) list(items []string) {
	e.number(int64(len(items)))
	for _, item := range items {
		e.text(item)
	}
}

func (e *encoder) stamp(s stamp) {
	for _, n := range []int64{s.modified, s.changed, s.size, s.inode} {
		e.number(n)
	}
}

// A decoder is what remains to be read of an encoder's output. It is a string
// so that the texts it returns need no copy. Past the end, it returns zeros.
type decoder string

func (d *decoder) number() int64 {
	var n int64
	for shift := 0; len(*d) > 0; shift += 7 {
		b := (*d)[0]
		*d = (*d)[1:]
		n |= int64(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return n
}

// length reads a count of things that each take at least a byte.
func (d *decoder) length() int {
	n := d.number()
	return int(max(0, min(n, int64(len(*d)))))
}

func (d *decoder) text() string {
	n := d.length()
	s := (*d)[:n]
	*d = (*d)[n:]
	return string(s)
}

func (d *decoder) list() []string {
	items := make([]string, d.length())
	for i := range items {
		items[i] = d.text()
	}
	return items
}

func (d *decoder) stamp() stamp {
	return stamp{d.number(), d.number(), d.number(), d.number()}
}
