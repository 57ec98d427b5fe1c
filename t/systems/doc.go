// Package systems tests git-dibs as a person on Windows or macOS would use it. Its tests
// need no program but git, and the shell in which git runs its hooks.
package systems
