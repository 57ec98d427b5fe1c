package webhook

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/git-dibs/git-dibs/lease/prose"
)

// longestDelay is the most that a receiver's Retry-After counts for.
const longestDelay = 24 * time.Hour

// A backlog is what one receiver has yet to be sent. It is kept between
// processes only while the receiver has asked us to wait.
type backlog struct {
	Messages []message `json:"messages"`
	Until    time.Time `json:"until"` // of the receiver's last Retry-After
}

// backlogs are by a hash of the receiver's URL, which often contains its secret.
type backlogs map[string]*backlog

// send gives each receiver its backlog and then the new messages, and returns what
// is left. It posts to all at once, so that a slow one does not delay the others.
// An error names a URL only by its place in the list.
func (all backlogs) send(ctx context.Context, urls []string, messages []message, now func() time.Time) (backlogs, error) {
	left, errs := backlogs{}, make([]error, len(urls))
	var wg sync.WaitGroup
	for i, target := range urls {
		key := fmt.Sprintf("%.12x", sha256.Sum256([]byte(target)))
		if target == "" || slices.Contains(urls[:i], target) {
			continue
		}
		b := cmp.Or(all[key], &backlog{})
		left[key] = b
		b.add(messages)
		wg.Go(func() {
			if err := b.send(ctx, target, now); err != nil {
				errs[i] = fmt.Errorf("dibs.webhook %d of %d: %w", i+1, len(urls), err)
			}
		})
	}
	wg.Wait()
	maps.DeleteFunc(left, func(_ string, b *backlog) bool { return len(b.Messages) == 0 })
	return left, errors.Join(errs...)
}

// dueBy reports whether any receiver will be ready for its backlog by then.
func (all backlogs) dueBy(t time.Time) bool {
	for _, b := range all {
		if b != nil && !b.waitsAt(t) {
			return true
		}
	}
	return false
}

// waitsAt passes over a time that was left before the clock was set back.
func (b *backlog) waitsAt(t time.Time) bool {
	return t.Before(b.Until) && b.Until.Sub(t) <= longestDelay
}

// add keeps a minute's worth of messages, and only counts the rest.
func (b *backlog) add(messages []message) {
	for _, m := range messages {
		if len(b.Messages) < perMinute {
			b.Messages = append(b.Messages, m)
		} else {
			b.Messages[perMinute-1].Omitted += 1 + m.Omitted
		}
	}
}

// send posts until the receiver asks us to wait. A post that fails in any other way is dropped.
func (b *backlog) send(ctx context.Context, target string, now func() time.Time) (failure error) {
	for len(b.Messages) > 0 {
		if b.waitsAt(now()) {
			return fmt.Errorf("it asked for no posts until %s, which holds back %s",
				b.Until.Local().Format(time.DateTime), prose.Count(len(b.Messages), "post"))
		}
		err := post(ctx, target, b.Messages[0])
		if refused, ok := errors.AsType[*refusal](err); ok {
			if b.Until, ok = refused.retryAt(now()); ok {
				continue
			}
			failure = err
		} else if err != nil {
			b.Messages = nil // the rest would not reach it either
			return err
		}
		b.Messages = b.Messages[1:]
	}
	return failure
}
