package ledger

import (
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

const (
	maxLeases        = 20_000
	maxPatterns      = 100_000
	maxState         = 16 << 20
	maxClaimPatterns = 10_000
	maxReason        = 1 << 10
	maxNote          = 16 << 10
	maxName          = 128
	maxStoredName    = 512 // a derived name holds a folder's, and more
)

// CheckName refuses a name that could not be shown as it is.
func CheckName(name string) error {
	switch {
	case len(name) > maxName:
		return &lease.LimitError{What: "an agent's name", Limit: "128 bytes"}
	case !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) || strings.TrimSpace(name) == "":
		return fmt.Errorf("bad agent name %q: it must be text, with no control characters", name)
	}
	return nil
}

func checkStoredName(name string) error {
	if name == "" || len(name) > maxStoredName {
		return fmt.Errorf("bad agent name %.20q", name)
	}
	return nil
}

// CheckTTL refuses a term that no lease may have.
func CheckTTL(ttl time.Duration) error {
	switch {
	case ttl < 0:
		return fmt.Errorf("bad TTL %s: it must be positive", ttl)
	case ttl > lease.MaxTTL:
		return &lease.LimitError{What: "a TTL of " + ttl.String(), Limit: "24 hours"}
	}
	return nil
}

// CheckClaim refuses a claim that is too large, or empty.
func CheckClaim(patterns int, reason string) error {
	switch {
	case patterns == 0:
		return errors.New("no pattern was given")
	case patterns > maxClaimPatterns:
		return &lease.LimitError{What: fmt.Sprintf("a claim of %d patterns", patterns), Limit: "10,000"}
	case len(reason) > maxReason:
		return &lease.LimitError{What: "the reason", Limit: "1 KiB"}
	}
	return nil
}

func checkTotals(leases, patterns, size int) error {
	switch {
	case leases > maxLeases:
		return &lease.LimitError{What: "the number of live leases", Limit: "20,000"}
	case patterns > maxPatterns:
		return &lease.LimitError{What: "the number of leased patterns", Limit: "100,000"}
	case size > maxState:
		return &lease.LimitError{What: "the stored state", Limit: "16 MiB"}
	}
	return nil
}

// checkRoom refuses a new record that would take l over its limits. Only
// growth is refused, so a full ledger can always be emptied.
func (l *Ledger) checkRoom(r *Record) error {
	size := l.leases.size() + l.agents.size() + len(marshal(r))
	patterns := len(r.Patterns)
	for i := range l.leases.rows {
		if row := &l.leases.rows[i]; row.value != nil {
			patterns += len(row.value.Patterns)
		} else {
			patterns += strings.Count(row.bounds, "\x00") / 3
		}
	}
	for _, w := range l.Waiters {
		patterns += len(w.Patterns)
	}
	return checkTotals(len(l.leases.rows)+len(l.Waiters)+1, patterns, size)
}

func (r *Record) validate() error {
	if r.ID == "" || r.ExpiresAt.IsZero() {
		return errors.New("it lacks an id or an expiry")
	}
	// A reason's bytes that were not UTF-8 are three times as long once stored.
	if err := CheckClaim(len(r.Patterns), ""); err != nil || utf8.RuneCountInString(r.Reason) > maxReason {
		return errors.Join(err, CheckClaim(1, r.Reason))
	}
	for _, s := range r.Patterns {
		p, err := pattern.Parse(s)
		if err != nil {
			return err
		}
		r.parsed = append(r.parsed, p)
	}
	return errors.Join(checkStoredName(r.Agent), CheckTTL(r.term()))
}
