// Package install tests a release as its users meet it: installed outside the
// checkout from the archive, from npm and by go install, and completed in real
// shells. The tests need a built release, so .ci/install runs them.
package install
