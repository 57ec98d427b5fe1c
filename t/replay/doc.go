// Package replay has eight agents work through a project's history, each in its
// own worktree and through the built binary. By default the history is a short
// generated one. With the data in ../shared/data, it replays 1,000 pull requests
// of a real project:
//
//	DIBS_TEST_LONG=1 go test ./t/replay -v -timeout 1h
//
// To watch the fleet, give it a folder and slow it down, and run git dibs in
// /tmp/fleet/TestLeases/repo:
//
//	go test ./t/replay -run TestLeases -timeout 1h -args -dir /tmp/fleet -tasks 1000 -pace 3s
//
// It also holds the conflict notices to git merge. TestNotices does so on random
// edits, and TestRealMerges on the merges of any clone, which it only reads:
//
//	DIBS_TEST_ROUNDS=400 DIBS_TEST_SEED=2 go test ./t/replay -v -run TestNotices -timeout 1h
//	DIBS_TEST_HISTORY=/path/to/clone go test ./t/replay -v -run TestRealMerges -timeout 1h
//
// The second passes over clean merges whose sides have no file in common, unless
// DIBS_TEST_LONG is set.
package replay
