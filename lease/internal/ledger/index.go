package ledger

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"slices"
	"unsafe"
)

// An index is a ledger laid out so that it can be opened without parsing its
// rows. It is a cache, and its layout may change with indexMagic:
//
//	magic, blob id, head JSON, then each table's count and rows, then a CRC-32
//
// Numbers are 8 bytes, little-endian. A string follows its length.
const indexMagic = "dibs index 2"

// Index returns the index of l, which was just read from or encoded to blob.
func (l *Ledger) Index(blob string) []byte {
	data := make([]byte, 0, l.flush()+160*len(l.Leases.rows)+16<<10)
	data = appendStrings(data, indexMagic, blob, string(Marshal(&l.head)))
	for _, t := range l.tables() {
		data = t.appendIndex(data)
	}
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// FromIndex opens an index, if it is whole and is that of blob. The ledger
// keeps data, which must not change afterwards.
func FromIndex(data []byte, blob string) (*Ledger, bool) {
	end := len(data) - 4
	if end < 0 || binary.LittleEndian.Uint32(data[end:]) != crc32.ChecksumIEEE(data[:end]) {
		return nil, false
	}
	in := &indexReader{data: data[:end]}
	l := new(Ledger)
	if in.string() != indexMagic || in.string() != blob || json.Unmarshal([]byte(in.string()), &l.head) != nil || l.Version != Version {
		return nil, false
	}
	for _, t := range l.tables() {
		t.readIndex(in)
	}
	return l, !in.short
}

// Fork returns a ledger to make decisions on, at a fraction of the cost of
// opening the index again. l must be fresh from FromIndex, and stays so.
func (l *Ledger) Fork() *Ledger {
	fork := &Ledger{
		Leases: l.Leases.fork(), Agents: l.Agents.fork(), Losses: l.Losses.fork(),
		Published: l.Published.fork(), Outbox: l.Outbox.fork(),
	}
	fork.head = l.clone()
	fork.Journal.events = l.Journal.events.fork()
	return fork
}

// clone makes a deep copy. JSON does it for all but the lists that grow with use.
func (h head) clone() (deep head) {
	sessions, segments := h.Sessions, h.Journal.Segments
	h.Sessions, h.Journal.Segments = nil, nil
	_ = json.Unmarshal(Marshal(&h), &deep)
	deep.Journal.Segments = slices.Clone(segments)
	for _, s := range sessions {
		s = new(*s)
		s.IDs, s.Children = slices.Clone(s.IDs), slices.Clone(s.Children)
		deep.Sessions = append(deep.Sessions, s)
	}
	return deep
}

func (t *Table[T]) fork() Table[T] {
	return Table[T]{rows: append(make([]row[T], 0, cap(t.rows)), t.rows...)}
}

func (t *Table[T]) appendIndex(data []byte) []byte {
	data = binary.LittleEndian.AppendUint64(data, uint64(len(t.rows)))
	for i := range t.rows {
		r := &t.rows[i]
		data = binary.LittleEndian.AppendUint64(data, uint64(r.expires))
		data = binary.LittleEndian.AppendUint64(data, uint64(r.renew))
		data = appendStrings(data, r.agent, r.session, r.bounds, r.text)
	}
	return data
}

func (t *Table[T]) readIndex(in *indexReader) {
	n := in.length()
	t.rows = make([]row[T], n, n+4) // room for what one decision adds
	for i := range t.rows {
		r := &t.rows[i]
		r.expires, r.renew = in.number(), in.number()
		r.agent, r.session, r.bounds, r.text = in.string(), in.string(), in.string(), in.string()
	}
}

func appendStrings(data []byte, strings ...string) []byte {
	for _, s := range strings {
		data = append(binary.LittleEndian.AppendUint64(data, uint64(len(s))), s...)
	}
	return data
}

type indexReader struct {
	data  []byte
	short bool // something was read past the end
}

func (in *indexReader) number() int64 {
	if len(in.data) < 8 {
		in.short = true
		return 0
	}
	n := binary.LittleEndian.Uint64(in.data)
	in.data = in.data[8:]
	return int64(n)
}

func (in *indexReader) length() int {
	n := in.number()
	if n < 0 || n > int64(len(in.data)) {
		in.short = true
		return 0
	}
	return int(n)
}

// string shares the index's memory: copying it would double a hook's cost.
func (in *indexReader) string() string {
	n := in.length()
	s := unsafe.String(unsafe.SliceData(in.data), n)
	in.data = in.data[n:]
	return s
}
