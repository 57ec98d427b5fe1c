// Package worklease reads and writes the registry of the worklease tool, and scores changes against
// claims by its rules.
package worklease

import (
	"cmp"
	"encoding/json"
	"time"
)

// A Claim is an agent's hold on some globs, together with its release if there was one.
type Claim struct {
	ID    string
	Agent string
	// Globs that are to be written must come from [Widen]. For [Score] they may be any patterns.
	Globs            []string
	Intent           string
	TTLSeconds       int64
	Created, Expires time.Time
	ReleasedBy       string
	ReleasedAt       time.Time // zero unless the claim was released
}

// NewClaim returns a claim as worklease would make it, id included. Since worklease counts whole
// seconds and insists on an intent, the term is rounded up and an empty intent is filled in.
func NewClaim(agent string, globs []string, intent string, created, expires time.Time) Claim {
	created = created.UTC().Truncate(time.Millisecond)
	ttl := max((expires.Truncate(time.Millisecond).Sub(created)+time.Second-1)/time.Second, 1)
	c := Claim{
		Agent: agent, Globs: globs, Intent: cmp.Or(intent, "no reason given"),
		TTLSeconds: int64(ttl), Created: created, Expires: created.Add(ttl * time.Second),
	}
	c.ID = recordID(c.record())
	return c
}

// Live reports whether the claim held at t.
func (c Claim) Live(t time.Time) bool {
	return !t.Before(c.Created) && t.Before(c.Expires) && (c.ReleasedAt.IsZero() || t.Before(c.ReleasedAt))
}

// MarshalJSON gives the claim as worklease reports it. Its status is active or released: expiry
// is left for the reader to work out.
func (c Claim) MarshalJSON() ([]byte, error) {
	r := c.record()
	if !c.ReleasedAt.IsZero() {
		r.Status, r.ReleasedBy, r.ReleasedAt = "released", cmp.Or(c.ReleasedBy, c.Agent), timestamp(c.ReleasedAt)
	}
	return json.Marshal(r)
}

// record returns the claim as it stood when it was made, which is how a registry keeps it.
func (c Claim) record() claimRecord {
	return claimRecord{
		ID: c.ID, Agent: c.Agent, Globs: append([]string{}, c.Globs...), Intent: c.Intent, TTLSeconds: float64(c.TTLSeconds),
		Created: timestamp(c.Created), Expires: timestamp(c.Expires), Status: "active",
	}
}

// A Release ends a claim early.
type Release struct {
	ClaimID string
	Agent   string
	At      time.Time
}
