// Package clients tests git-dibs inside real coding clients, each driven by a
// scripted model. The tests run on Linux, in a network namespace that has only
// loopback, and skip unless DIBS_TEST_CLIENTS names the folder into which npm
// installed the clients. The script .ci/clients installs them and runs the tests.
package clients
