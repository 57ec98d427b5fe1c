// Package t holds the black-box tests, which drive the built binary against
// real git.
package t
