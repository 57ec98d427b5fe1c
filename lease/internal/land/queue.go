package land

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/git/change"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/memo"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/prose"
)

// A ticket is a lander's place in the queue.
type ticket struct {
	ID       string
	Since    time.Time
	Terms    string // its flags, command and identity; only the same are taken along
	Requests []request
}

// An entry is one request in the queue.
type entry struct {
	request
	ticket string
	answer memo.File
}

const pollEvery = 25 * time.Millisecond

// queue waits until each request has an answer, and does the landing when it is first.
func (l *Lander) queue(ctx context.Context, requests []request, settle func(request, answer)) error {
	if len(requests) == 0 {
		return nil
	}
	terms := fmt.Sprintf("%q %v", []string{l.trunk.name(), string(l.Method), l.Checker.Command, change.Identity(ctx, l.State.Repo)},
		[]bool{l.Push, l.NoVerify, l.Checker.Again}) + l.Checker.Timeout.String()
	ours := ticket{ID: ledger.NewID(), Since: time.Now(), Terms: terms, Requests: requests}
	leave, err := l.join(ours)
	if err != nil {
		return fmt.Errorf("cannot join the queue of landers: %w", err)
	}
	defer leave()

	waiting, ahead := l.entries(ours), 0
	collect := func() {
		waiting = slices.DeleteFunc(waiting, func(e entry) bool {
			var a answer
			answered := json.Unmarshal(e.answer.Bytes(), &a) == nil
			if answered {
				settle(e.request, a)
			}
			return answered
		})
	}
	defer collect() // what has landed has landed, whatever else went wrong
	for ; len(waiting) > 0 && err == nil; collect() {
		switch place := slices.IndexFunc(l.waiting(), func(t ticket) bool { return t.ID == ours.ID }); {
		case place == 0:
			err = l.takeTurn(ctx, ours)
		case place < 0 && !l.ticketFile(ours).Exists():
			err = errors.New("the queue of landers has been deleted")
		default:
			if place > 0 && place != ahead {
				l.Checker.Progress("waiting behind " + prose.Count(place, "lander"))
			}
			ahead, err = place, state.Sleep(ctx, pollEvery)
		}
	}
	return err
}

func (l *Lander) ticketFile(t ticket) memo.File { return l.State.Memos.File(memo.Landing, t.ID) }

func (l *Lander) join(t ticket) (leave func(), _ error) {
	unlock, err := l.State.Memos.LockTicket(t.ID)
	if err != nil {
		return nil, err
	}
	data, _ := json.Marshal(t) // which cannot fail
	l.ticketFile(t).Replace(data)
	return func() {
		unlock()
		l.remove(t)
	}, nil
}

func (l *Lander) remove(t ticket) {
	l.ticketFile(t).Remove()
	for _, e := range l.entries(t) {
		e.answer.Remove()
	}
}

func (l *Lander) entries(t ticket) (all []entry) {
	for _, r := range t.Requests {
		all = append(all, entry{r, t.ID, l.State.Memos.File(memo.Handoff, "landed", t.ID, r.Branch)})
	}
	return all
}

func (l *Lander) unanswered(t ticket) []entry {
	return slices.DeleteFunc(l.entries(t), func(e entry) bool { return e.answer.Exists() })
}

// waiting returns the tickets of the living landers that lack an answer, oldest first.
func (l *Lander) waiting() (tickets []ticket) {
	for _, file := range l.State.Memos.Files(memo.Landing) {
		var t ticket
		switch {
		case json.Unmarshal(file.Bytes(), &t) != nil || file != l.ticketFile(t): // it is being written
		case !l.State.Memos.Waiting(t.ID):
			l.remove(t)
		case len(l.unanswered(t)) > 0:
			tickets = append(tickets, t)
		}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.ID, b.ID)) })
	return tickets
}

// takeTurn plays one round for all who wait on the same terms.
func (l *Lander) takeTurn(ctx context.Context, ours ticket) error {
	// A lander that has its own answers may still be finishing its round.
	unlock, err := l.State.Memos.Named("land.lock").Await(ctx, func() {})
	if err != nil {
		return err
	}
	defer unlock()
	var batch []entry
	for _, t := range l.waiting() {
		if t.Terms == ours.Terms {
			batch = append(batch, l.unanswered(t)...)
		}
	}
	if len(l.unanswered(ours)) == 0 {
		return nil
	}
	return l.play(ctx, batch)
}

func (e entry) reply(a answer) {
	if a.Refusal != nil {
		a.Refusal.Branch = e.Branch
	}
	data, _ := json.Marshal(a) // which cannot fail
	e.answer.Replace(data)
}
