package webhook

import (
	"fmt"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease"
)

func denial(path string) []message {
	return []message{{Event: lease.Event{Kind: lease.EventDeny, Agent: "bob", Details: lease.Details{Holder: "alice", Patterns: []string{path}}}}}
}

func TestARetryLoopIsPostedEveryTenMinutes(t *testing.T) {
	var l limiter
	posted := 0
	for second := range int64(30 * 60) {
		posted += len(l.admit(denial("a.go"), time.Unix(second, 0)))
	}
	if posted != 3 {
		t.Errorf("half an hour of retries made %d posts", posted)
	}
}

func TestWhatIsOverTheLimitIsCountedInTheNextPost(t *testing.T) {
	var l limiter
	var posted []message
	start := time.Unix(0, 0)
	for i := range 100 {
		posted = append(posted, l.admit(denial(fmt.Sprint(i)), start)...)
	}
	if len(posted) != perMinute || !posted[perMinute-1].last {
		t.Fatalf("a hundred denials made %d posts, and the last must say that it is", len(posted))
	}
	if next := l.admit(denial("99"), start.Add(time.Minute)); len(next) != 1 || next[0].Omitted != 100-perMinute {
		t.Errorf("a minute later, the posts are %+v", next)
	}
}
