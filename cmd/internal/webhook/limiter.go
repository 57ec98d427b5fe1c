package webhook

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

const (
	// quietFor is how long a denial that was posted silences its repeats.
	quietFor = 10 * time.Minute
	// perMinute is the most posts that a receiver gets, whatever the agents do.
	perMinute = 20
)

// A limiter decides which messages are posted. It is kept between processes.
type limiter struct {
	Denials map[string]time.Time `json:"denials"` // when each was last posted
	Minute  time.Time            `json:"minute"`  // when the current one began
	Posted  int                  `json:"posted"`  // in that minute
	Omitted int                  `json:"omitted"` // since the last post
}

func (l *limiter) admit(batch []message, now time.Time) (admitted []message) {
	// A time in the future was left before the clock was set back.
	over := func(at time.Time, d time.Duration) bool { return now.Sub(at).Abs() >= d }
	if over(l.Minute, time.Minute) {
		l.Minute, l.Posted = now, 0
	}
	if l.Denials == nil {
		l.Denials = map[string]time.Time{}
	}
	maps.DeleteFunc(l.Denials, func(_ string, at time.Time) bool { return over(at, quietFor) })

	for _, m := range batch {
		key := fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q %q %q %q", m.Agent, m.Details.Holder, m.Details.Patterns, m.Details.Cause)))
		_, repeat := l.Denials[key]
		switch denial := m.Kind == lease.EventDeny; {
		case denial && repeat:
			continue
		case l.Posted >= perMinute:
			l.Omitted += 1 + m.Omitted
			continue
		case denial:
			l.Denials[key] = now
		}
		l.Posted++
		m.Omitted, l.Omitted = m.Omitted+l.Omitted, 0
		m.last = l.Posted == perMinute
		admitted = append(admitted, m)
	}
	return admitted
}
