package lines

import "hash/crc32"

// An Index says how like a text is to each of many others. The zero Index is empty.
type Index struct {
	sizes  []int
	shares map[uint32][]share // by the checksum of a line
}

// A share is how many bytes the copies of one line take in a text.
type share struct{ text, bytes int }

// Add gives t the next number. It may be nil, and is then like no other.
func (x *Index) Add(t *Text) {
	if x.shares == nil {
		x.shares = map[uint32][]share{}
	}
	byLine, size := t.weights()
	for line, bytes := range byLine {
		x.shares[line] = append(x.shares[line], share{len(x.sizes), bytes})
	}
	x.sizes = append(x.sizes, size)
}

// Likeness returns, for each text in the index, the share of the longer of it and t that is
// in lines which both have. Git takes a file for renamed from one half.
func (x *Index) Likeness(t *Text) []float64 {
	scores := make([]float64, len(x.sizes))
	byLine, size := t.weights()
	for line, bytes := range byLine {
		for _, s := range x.shares[line] {
			scores[s.text] += float64(min(bytes, s.bytes))
		}
	}
	for i := range scores {
		scores[i] /= float64(max(size, x.sizes[i], 1))
	}
	return scores
}

func (t *Text) weights() (byLine map[uint32]int, size int) {
	if t == nil {
		return nil, 0
	}
	byLine = make(map[uint32]int, len(t.Lines))
	for _, line := range t.Lines {
		byLine[crc32.ChecksumIEEE([]byte(line))] += len(line)
		size += len(line)
	}
	return byLine, size
}
