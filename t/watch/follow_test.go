package watch

import (
	"bufio"
	"encoding/json"
	"testing"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// The journal is sealed into segments under the follower as it reads.
func TestFollowMissesAndRepeatsNothing(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	crowd(t, r, 1)
	cmd := r.Dibs("log", "--follow", "--json")
	out, err := cmd.StdoutPipe()
	rig.Check(t, err)
	background(t, cmd)
	lines := bufio.NewScanner(out)
	want := func(seq int64) {
		t.Helper()
		var e lease.Event
		lines.Scan()
		if err := json.Unmarshal(lines.Bytes(), &e); err != nil || e.Seq != seq {
			t.Fatalf("want event %d, got %s: %v", seq, lines.Text(), err)
		}
	}
	want(1)
	crowd(t, r, 150)
	for _, e := range rig.JSON[[]lease.Event](r, "log", "-n", "1000")[1:] {
		want(e.Seq)
	}
}
