package mcp

import (
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestResources(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Git("config", "dibs.pool.port", "3000-3001")
	r.Must(0, "claim", "**", "--resource", "port", "--agent", "carol")
	alice, bob := serve(t, r.Dibs("mcp", "--agent", "alice")), serve(t, r.Dibs("mcp", "--agent", "bob"))
	named := func(names ...string) object { return object{"resources": names} }

	alice.want("dibs_claim", with(named("db", "port"), "reason", "tests"), "GRANTED to alice", "resource db", "Your port is 3001.")
	bob.want("dibs_check", with(named("db"), "paths", []string{}), "HELD", `resource db is held by alice ("tests")`)
	bob.want("dibs_check", named("cache"), "FREE: no other agent holds cache")
	bob.want("dibs_claim", with(with(named("port"), "reason", "serve"), "wait", 0.05), "DENIED", "port:3000 is held by carol", "port:3001 is held by alice")
	bob.want("dibs_release", named("db"), "error: ", "held by alice")
	bob.want("dibs_claim", with(named("a b"), "reason", "typo"), "error: bad resource name")

	alice.want("dibs_release", object{"resources": []string{}}, "error: nothing was named")
	alice.want("dibs_release", with(named("db"), "all", true), "error: ", "not both")
	alice.want("dibs_release", named("port"), "Released resource port:3001")
	bob.want("dibs_claim", object{"patterns": []string{}, "resources": []string{"port"}, "reason": "serve"}, "GRANTED", "3001")
	bob.want("dibs_check", named("db"), "HELD")
}

func TestNoteToASessionThatHasEnded(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	here, there := serve(t, r.Dibs("mcp")), serve(t, r.Worktree("other").Dibs("mcp"))
	there.want("dibs_claim", claiming("a.go"), "GRANTED to other")
	hello := object{"to": "other", "message": "hello"}
	here.want("dibs_note", hello, "Sent to other")
	rig.Check(t, there.Close())
	here.want("dibs_note", hello, "other's session has ended")
}
