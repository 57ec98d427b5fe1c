// Package bench measures whole processes of git-dibs, each as a multiple of one
// "git rev-parse --git-common-dir" interleaved with it in the same run.
//
//	go test ./t/bench -run '^$' -bench . -benchtime 100x
package bench
