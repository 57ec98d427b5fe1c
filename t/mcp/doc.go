// Package mcp tests "git dibs mcp" from outside, as its clients see it.
package mcp
