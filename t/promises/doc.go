// Package promises holds git-dibs to what it has released: its Go API, its
// commands and their JSON, its MCP tools, and the state that it stored.
//
// Each listing in testdata has a line for each thing promised. A line that no
// longer holds is a breaking change. Add new lines with
//
//	DIBS_TEST_UPDATE=1 go test ./t/promises
package promises
