package worklease

import (
	"context"
	"slices"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/state"
)

// batchSize is how many claims one update of the ledger takes in.
const batchSize = 1000

// Store applies news a batch at a time, so that other agents can write in between.
// The news must have been worked out from the journal up to the event numbered seq.
func (news News) Store(ctx context.Context, s *state.Store, seq int64) (Outcome, error) {
	all := Outcome{News: news}
	granted := map[string]bool{} // by another import, meanwhile
	for _, batch := range news.batches() {
		var last *state.View
		o, err := state.Update(ctx, s, func(v *state.View) (Outcome, error) {
			last = v
			events, err := s.Events(ctx, v, seq)
			if err != nil {
				return Outcome{}, err
			}
			for _, e := range events {
				if e.Kind == lease.EventClaim && e.Details.Lease != nil {
					granted[e.Details.Lease.ID] = true
				}
			}
			return batch.without(granted).Apply(v.Ledger, v.Now)
		})
		if err != nil {
			return all, err
		}
		if last.Changed {
			seq = last.Journal.Seq
		}
		all.add(o)
		state.LetOthersIn()
	}
	return all, nil
}

func (news News) batches() (batches []News) {
	for ids := range slices.Chunk(news.Released, batchSize) {
		batches = append(batches, News{Released: ids})
	}
	for claims := range slices.Chunk(news.Claims, batchSize) {
		batches = append(batches, News{Claims: claims})
	}
	return batches
}

// without counts some of the claims as known.
func (news News) without(known map[string]bool) News {
	left := slices.DeleteFunc(slices.Clone(news.Claims), func(c Claim) bool { return known[c.ID] })
	news.Claims, news.Known = left, news.Known+len(news.Claims)-len(left)
	return news
}

func (o *Outcome) add(more Outcome) {
	o.Known += more.Known
	o.Imported, o.Ended = append(o.Imported, more.Imported...), append(o.Ended, more.Ended...)
	o.Denied, o.Remarks = append(o.Denied, more.Denied...), append(o.Remarks, more.Remarks...)
}
