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

// The limits on one claim.
const (
	MaxClaimPatterns = 10_000
	MaxReason        = 1 << 10
)

const (
	maxLeases     = 20_000
	maxPatterns   = 100_000
	maxState      = 16 << 20
	maxName       = 128
	maxStoredName = 512 // a derived name includes a folder's name and a clone's id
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

// CheckStoredName refuses a name that no version could have stored.
func CheckStoredName(name string) error {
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
	case patterns > MaxClaimPatterns:
		return &lease.LimitError{What: fmt.Sprintf("a claim of %d patterns", patterns), Limit: "10,000"}
	case len(reason) > MaxReason:
		return &lease.LimitError{What: "the reason", Limit: "1 KiB"}
	}
	return nil
}

// CheckRecords refuses more leases and waiters than a ledger may have.
func CheckRecords(records []*Record) error {
	patterns := 0
	for _, r := range records {
		patterns += len(r.Patterns)
	}
	return checkTotals(len(records), patterns, 0)
}

// CheckSize refuses a blob that is too large to store.
func CheckSize(data []byte) error { return checkTotals(0, 0, len(data)) }

// CheckSharedSize is CheckSize for the remote, with room for the newest events.
func CheckSharedSize(data []byte) error { return checkTotals(0, 0, len(data)-1<<20) }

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
	size := l.Leases.size() + l.Agents.size() + len(Marshal(r))
	patterns := len(r.Patterns)
	for i := range l.Leases.rows {
		if row := &l.Leases.rows[i]; row.value != nil {
			patterns += len(row.value.Patterns)
		} else {
			patterns += strings.Count(row.bounds, "\x00") / 3
		}
	}
	for _, w := range l.Waiters {
		patterns += len(w.Patterns)
	}
	return checkTotals(len(l.Leases.rows)+len(l.Waiters)+1, patterns, size)
}

func (r *Record) validate() error {
	if r.ID == "" || r.ExpiresAt.IsZero() {
		return errors.New("it lacks an id or an expiry")
	}
	// A reason's bytes that were not UTF-8 are three times as long once stored.
	if err := CheckClaim(len(r.Patterns), ""); err != nil || utf8.RuneCountInString(r.Reason) > MaxReason {
		return errors.Join(err, CheckClaim(1, r.Reason))
	}
	for _, s := range r.Patterns {
		p, err := pattern.Parse(s)
		if err != nil {
			return err
		}
		r.parsed = append(r.parsed, p)
	}
	return errors.Join(CheckStoredName(r.Agent), CheckTTL(r.term()))
}
