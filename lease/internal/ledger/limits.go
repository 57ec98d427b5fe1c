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
	maxStars      = 64
	maxAfterStar  = 1 << 10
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

// CheckGlobs refuses new patterns that would be slow to compare. From their first stars
// on, two globs take the product of their lengths. Stored patterns are not held to this.
func CheckGlobs(patterns ...pattern.Pattern) error {
	for _, p := range patterns {
		if _, literal := p.Path(); literal {
			continue
		}
		switch _, rest, _ := strings.Cut(p.String(), "*"); {
		case strings.Count(strings.ReplaceAll(p.String(), "**", "*"), "*") > maxStars:
			return &lease.LimitError{What: fmt.Sprintf("pattern %.40q...", p), Limit: "64 wildcards (* or **)"}
		case len(rest) > maxAfterStar:
			return &lease.LimitError{What: fmt.Sprintf("what follows the first * in pattern %.40q...", p), Limit: "1 KiB"}
		}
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

// usage is how much of each limit a ledger has used.
type usage struct{ leases, patterns, size int }

func (l *Ledger) usage() usage {
	u := usage{leases: len(l.Leases.rows) + len(l.Waiters), size: l.Leases.size() + l.Agents.size()}
	for i := range l.Leases.rows {
		if row := &l.Leases.rows[i]; row.value != nil {
			u.patterns += len(row.value.Patterns)
		} else {
			u.patterns += strings.Count(row.bounds, "\x00") / 3
		}
	}
	for _, w := range l.Waiters {
		u.patterns += len(w.Patterns)
	}
	return u
}

// add counts a new record, and refuses one that goes over a limit. Only growth
// is refused, so a full ledger can always be emptied.
func (u *usage) add(r *Record) error {
	*u = usage{u.leases + 1, u.patterns + len(r.Patterns), u.size + len(Marshal(r))}
	return checkTotals(u.leases, u.patterns, u.size)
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
