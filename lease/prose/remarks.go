package prose

import "github.com/git-dibs/git-dibs/lease"

// Remarks returns the words for what sets a lease apart from a plain claim.
func Remarks(l lease.Lease) (remarks []string) {
	if l.Automatic {
		remarks = append(remarks, "automatic")
	}
	if l.Provisional {
		remarks = append(remarks, "provisional")
	}
	if l.WhenMerged {
		remarks = append(remarks, "until merged")
	}
	if l.ByRun {
		remarks = append(remarks, "running")
	}
	return remarks
}
