package ledger

import (
	"slices"

	"github.com/git-dibs/git-dibs/lease/pattern"
)

// A party is who must go on before a lease can end: its run, or else its agent.
type party struct{ agent, run string }

func partyOf(agent, id string) party {
	if run := runOf(id); run != "" {
		return party{run: run}
	}
	return party{agent: agent}
}

func (r *Record) party() party { return partyOf(r.Agent, r.ID) }

// stalls returns the parties that cannot go on while an agent's claim waits.
func (c Claim) stalls(agent string) []party {
	parties := []party{{agent: agent}}
	for _, run := range append(slices.Clip(c.Within), c.Run) {
		if run != "" {
			parties = append(parties, party{run: run})
		}
	}
	return parties
}

func (r *Record) stalls() []party { return Claim{Run: r.Run(), Within: r.Within}.stalls(r.Agent) }

// A waitGraph lists, for each party, the waiters that it holds up.
type waitGraph map[party][]*Record

// waitGraph returns who waits for whom. A waiter for a pool needs only one of its
// holders to finish, so it waits for none of them for certain: pools says whether to count those.
func (l *Ledger) waitGraph(pools bool) waitGraph {
	g := waitGraph{}
	sets := make([]*pattern.Set, len(l.Waiters))
	for i, w := range l.Waiters {
		certain := slices.DeleteFunc(slices.Clone(w.Parsed()), func(p pattern.Pattern) bool { return isAnyMember(p.String()) })
		if len(certain) > 0 {
			sets[i] = pattern.NewSet(certain...)
		}
		wanted := sets[i]
		if pools && len(certain) < len(w.Patterns) {
			wanted = pattern.NewSet(w.Parsed()...)
		}
		for _, r := range l.Overlapping(wanted) {
			if !slices.Contains(w.stalls(), r.party()) && !r.Tolerates(w) {
				g[r.party()] = append(g[r.party()], w)
			}
		}
	}
	for i, w := range l.Waiters {
		if sets[i] == nil {
			continue
		}
		behind := g.behind(w.stalls())
		for _, earlier := range l.Waiters[:i] {
			if _, yields := behind[earlier.party()]; !yields && overlaps(earlier, sets[i]) && !earlier.Tolerates(w) {
				g[earlier.party()] = append(g[earlier.party()], w)
			}
		}
	}
	return g
}

// behind returns some parties and all that wait for them, even through others. Each has
// the chain of agents that leads from it to one of the first, without that one.
func (g waitGraph) behind(first []party) map[party][]string {
	chains := map[party][]string{}
	for _, p := range first {
		chains[p] = nil
	}
	for queue := slices.Clone(first); len(queue) > 0; queue = queue[1:] {
		for _, w := range g[queue[0]] {
			for _, p := range w.stalls() {
				if _, seen := chains[p]; !seen {
					chains[p], queue = append([]string{w.Agent}, chains[queue[0]]...), append(queue, p)
				}
			}
		}
	}
	return chains
}
