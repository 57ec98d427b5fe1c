package board

import (
	"context"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/worklease"
)

// Conformance says how well changes kept to leases. Its JSON is that of the
// worklease tool's report.
type Conformance struct {
	Score      float64       `json:"score"` // Respected over Total, and 1 if nothing changed
	Total      int           `json:"total"`
	Respected  int           `json:"respected"`
	Violations []Violation   `json:"violations"` // a change can have several
	Warnings   []ChangedFile `json:"warnings"`   // changes that no lease covered

	// Remarks say what in the files was left out or missing.
	Remarks []string `json:"-"`
}

// A ChangedFile is one file of a commit or a merge.
type ChangedFile struct {
	Agent  string `json:"agent"`
	File   string `json:"file"`
	Commit string `json:"commit,omitempty"` // if it is from the journal
}

// A Violation is a change that went into another agent's claim.
type Violation struct {
	ChangedFile
	ConflictingClaim RegistryClaim `json:"conflicting_claim"`
}

// A RegistryClaim is a claim or a lease in worklease's terms.
type RegistryClaim struct {
	ID               string
	Agent            string
	Globs            []string
	Intent           string
	TTLSeconds       int64
	Created, Expires time.Time
	ReleasedBy       string
	ReleasedAt       time.Time // zero unless it was released
}

// MarshalJSON gives the claim as worklease reports it.
func (c RegistryClaim) MarshalJSON() ([]byte, error) { return worklease.Claim(c).MarshalJSON() }

// Conformance grades the commits that the post-commit hook has recorded from
// since onwards, against the leases that were live then.
func (b *Board) Conformance(ctx context.Context, since time.Time) (Conformance, error) {
	events, err := b.Log(ctx, -1)
	if err != nil {
		return Conformance{}, err
	}
	return conformance(worklease.ScoreJournal(events, since, b.settings.exempts)), nil
}

// ScoreRegistry grades the merges in one file, from since onwards, against the
// worklease registry in another. A merge with no time is taken to be made now.
// It needs no repository.
func ScoreRegistry(registryFile, mergesFile string, since, now time.Time) (Conformance, error) {
	report, remarks, err := worklease.ScoreFiles(registryFile, mergesFile, since, now)
	if err != nil {
		return Conformance{}, err
	}
	c := conformance(report)
	c.Remarks = remarks
	return c, nil
}

func conformance(r worklease.Report) Conformance {
	c := Conformance{Score: r.Score, Total: r.Total, Respected: r.Respected, Violations: []Violation{}, Warnings: []ChangedFile{}}
	for _, v := range r.Violations {
		c.Violations = append(c.Violations, Violation{ChangedFile(v.Change), RegistryClaim(v.ConflictingClaim)})
	}
	for _, w := range r.Warnings {
		c.Warnings = append(c.Warnings, ChangedFile(w))
	}
	return c
}
