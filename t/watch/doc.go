// Package watch tests the live views and the webhooks from outside. Those that
// drive tmux and Chromium run from .ci/watch.
package watch
