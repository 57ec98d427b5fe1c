package worklease

import (
	"cmp"
	"io"
)

// WriteClaim writes c's line of a registry, and then its release's if it has one.
// The claim must come from [NewClaim] or [ReadRegistry].
func WriteClaim(w io.Writer, c Claim) error {
	// An id that was read may have covered another spelling of the times, or fields since dropped.
	record := c.record()
	record.ID = recordID(record)
	if _, err := w.Write(appendLine(nil, record)); err != nil || c.ReleasedAt.IsZero() {
		return err
	}
	return WriteRelease(w, Release{ClaimID: record.ID, Agent: cmp.Or(c.ReleasedBy, c.Agent), At: c.ReleasedAt})
}

// WriteRelease writes r's line of a registry.
func WriteRelease(w io.Writer, r Release) error {
	record := releaseRecord{Type: "release", ClaimID: r.ClaimID, Agent: r.Agent, At: timestamp(r.At)}
	record.ID = recordID(record)
	_, err := w.Write(appendLine(nil, record))
	return err
}
