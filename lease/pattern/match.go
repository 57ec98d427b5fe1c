package pattern

import "math/bits"

// A bitset holds small integers.
type bitset []uint64

func words(size int) int { return (size + 63) / 64 }

func (s bitset) add(i int32)      { s[i>>6] |= 1 << (i & 63) }
func (s bitset) has(i int32) bool { return s[i>>6]&(1<<(i&63)) != 0 }

// match runs the automaton on a folded path, in all of its states at once: no backtracking, so the
// time is at most the product of the two lengths.
func (g *glob) match(path string) bool {
	var small [4]uint64
	buffer, n := bitset(small[:]), words(len(g.nodes))
	if 2*n > len(buffer) {
		buffer = make(bitset, 2*n)
	}
	now, then := buffer[:n], buffer[n:2*n]
	now.add(g.start)
	for path != "" {
		r, size := decode(path)
		if !g.step(now, then, r) {
			return false
		}
		now, then, path = then, now, path[size:]
	}
	g.step(now, then, '/')
	g.step(then, now, '/') // Only to follow the forks that lead to the end.
	return then.has(0)
}

// step adds to then the states that reading r leads to, and reports whether there are any.
// It leaves nothing in now but the accepting state, if that is reached before reading.
func (g *glob) step(now, then bitset, r rune) (alive bool) {
	then[0] &^= 1
	// Edges lead downwards, so one pass from the top also meets the states that it adds to now.
	for w := len(now) - 1; w >= 0; w-- {
		for now[w] != 0 {
			i := int32(w<<6 + bits.Len64(now[w]) - 1)
			if i == 0 {
				break
			}
			now[w] &^= 1 << (i & 63)
			n := g.nodes[i]
			to := n.next
			switch n.op {
			case opFork:
				now.add(n.next)
				now.add(n.arg)
				continue
			case opStar, opDeep:
				now.add(n.next)
				to = i
			}
			if g.reads(n, r) {
				then.add(to)
				alive = true
			}
		}
	}
	return alive
}
