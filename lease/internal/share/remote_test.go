package share

import (
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/internal/state/statetest"
	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
)

func TestThoseWhoWatchAQuietRemoteSlowDown(t *testing.T) {
	t.Parallel()
	l := linkOf(t, gittest.New(t), "alice")
	statetest.Check(t, l.Start(t.Context(), gittest.New(t, "--bare").Dir, ""))
	start := l.state.Now()
	for _, c := range []struct {
		name  string
		look  func()
		every time.Duration
	}{
		{"a view", func() { l.Remote().Watch(t.Context()) }, time.Minute},
		{"a waiter", func() { l.Remote().poll(t.Context(), start) }, 5 * time.Second},
	} {
		statetest.Advance(l.state, time.Hour)
		l.fetched().Touch(l.state.Now())
		before := l.Remote().SyncedAt()
		statetest.Advance(l.state, c.every-time.Second)
		if c.look(); !l.Remote().SyncedAt().Equal(before) {
			t.Errorf("%s fetched again within %s", c.name, c.every)
		}
		statetest.Advance(l.state, time.Second)
		if c.look(); l.Remote().SyncedAt().Equal(before) {
			t.Errorf("%s did not fetch after %s", c.name, c.every)
		}
	}
}

func TestAQuickFailureSparesHooksOnlyBriefly(t *testing.T) {
	t.Parallel()
	r := &gitRemote{Link: linkOf(t, gittest.New(t), "alice")}
	r.Hook = true
	for waited, spared := range map[time.Duration]bool{time.Millisecond: false, HookPatience: true} {
		r.noteOutage(waited)
		statetest.Advance(r.state, FreshFor+time.Second)
		if err := r.knownDown(quickFetch); (err != nil) != spared {
			t.Errorf("after a failure that took %s: %v", waited, err)
		}
	}
}
