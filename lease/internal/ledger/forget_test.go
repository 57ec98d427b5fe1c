package ledger

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/identity"
)

func TestEndedSessionsDoNotCrowdOutLiveOnesElsewhere(t *testing.T) {
	l, now := new(Ledger), time.Now()
	l.Clone, l.Link = "here", new(Link)
	l.Agents.Add(&Agent{Agent: lease.Agent{Name: "main:live@there", LastSeen: now.Add(-time.Hour)}, Origin: "there"})
	for i := range 2 * keptOtherNames {
		l.Agents.Add(&Agent{Agent: lease.Agent{Name: fmt.Sprint("main:", i), LastSeen: now}, Origin: "there", Ended: true})
	}
	l.Forget(identity.Process.Runs)
	if l.agent("main:live@there") == nil || l.Agents.Len() != keptLaterNames+1 {
		t.Errorf("kept %s", Marshal(&l.Agents))
	}
}
