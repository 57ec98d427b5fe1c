// Package replay has eight agents work through a real project's history, each in
// its own worktree and through the built binary. It runs a short prefix of the
// tasks by default, and all 1,000 with:
//
//	DIBS_TEST_LONG=1 go test ./t/replay -v -timeout 1h
//
// To watch the fleet, give it a folder and slow it down, and run git dibs in
// /tmp/fleet/TestLeases/repo:
//
//	go test ./t/replay -run TestLeases -timeout 1h -args -dir /tmp/fleet -tasks 1000 -pace 3s
package replay
