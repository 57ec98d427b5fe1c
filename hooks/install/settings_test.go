package install

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAdditionsFollowTheAuthorsLayout(t *testing.T) {
	server := serverSettings{section: "s", entry: []byte(`{"k":1}`)}
	for before, want := range map[string]string{
		"{\n    \"a\": 1 // why\n}\n":             "{\n    \"a\": 1, // why\n    \"s\": {\n        \"dibs\": {\n            \"k\": 1\n        }\n    }\n}\n",
		"{\r\n\t\"s\": {\"x\": 0,},\r\n}":         "{\r\n\t\"s\": {\"x\": 0,\"dibs\": {\"k\":1},},\r\n}",
		"{\r\n\t\"s\": {\r\n\t\t\"x\": 0\r\n\t}}": "{\r\n\t\"s\": {\r\n\t\t\"x\": 0,\r\n\t\t\"dibs\": {\r\n\t\t\t\"k\": 1\r\n\t\t}\r\n\t}}",
	} {
		if got, err := server.add([]byte(before)); err != nil || string(got) != want {
			t.Errorf("adding to %q\n got %q, %v\nwant %q", before, got, err, want)
		}
	}
}

// A teammate's clone has no record of the original, so removal alone must do.
func TestRemovalUndoesAdditionInAnyLayout(t *testing.T) {
	c, _ := clientNamed("claude")
	hooks := hookSettings{client: c}
	tokens := strings.Fields(`{ "a" : [ 1 ] , "hooks" : { "Stop" : [ { "hooks" : [ { "command" : "mine" } ] } ] } }`)
	gaps := []string{"", "", " ", "\n", "\n  ", "\r\n\t", " // c\n", " // c \r\n  ", "/* \n */", "\n\n"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var b strings.Builder
		plain := random.IntN(2) == 0
		for _, token := range tokens {
			if gap := gaps[random.IntN(len(gaps))]; !plain || !strings.Contains(gap, "/") {
				b.WriteString(gap)
			}
			if !plain && (token == "]" || token == "}") && random.IntN(3) == 0 {
				b.WriteString(",")
			}
			b.WriteString(token)
		}
		if !plain {
			b.WriteString([]string{"", "\n", " // c"}[random.IntN(3)])
		}
		before := b.String()
		added, err := hooks.add([]byte(before))
		if err != nil || !hooks.in(added) || plain && !json.Valid(added) {
			t.Fatalf("adding to %q gave %q, %v", before, added, err)
		}
		if after, err := hooks.remove(added); err != nil || string(after) != before {
			t.Fatalf("%q came back as %q, %v", before, after, err)
		}
	}
}

func TestRemovalKeepsAHookAddedToOurGroup(t *testing.T) {
	c, _ := clientNamed("claude")
	ours := string(compactJSON(handler{Command: line{client: c}.eitherShell()}))
	got, err := hookSettings{client: c}.remove([]byte(`{"hooks":{"Stop":[{"hooks":[` + ours + `,{"command":"mine"}]}]}}`))
	if want := `{"hooks":{"Stop":[{"hooks":[{"command":"mine"}]}]}}`; err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestClaudeHooksOfTheFirstReleaseStillCount(t *testing.T) {
	c, _ := clientNamed("claude")
	first := c
	first.events = slices.DeleteFunc(slices.Clone(c.events), func(e event) bool { return e.name == "PostToolUseFailure" })
	old, err := hookSettings{client: first}.add([]byte("{}"))
	hooks := hookSettings{client: c}
	if err != nil || !hooks.in(old) {
		t.Fatalf("%s does not count as set up: %v", old, err)
	}
	if updated, err := hooks.add(old); err != nil || !strings.Contains(string(updated), "PostToolUseFailure") {
		t.Errorf("installing again gave %s, %v", updated, err)
	}
}

func TestABlockIsUpdatedWhereItStands(t *testing.T) {
	b := commentBlock("new\n")
	got, err := b.add([]byte("a\r\n# git-dibs: begin\r\nold\r\n# git-dibs: end\r\nz"))
	if want := "a\r\n# git-dibs: begin\r\nnew\r\n# git-dibs: end\r\nz"; err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := b.add([]byte("a\n# git-dibs: begin\nthe user's text\n")); err == nil || !strings.HasPrefix(err.Error(), "line 2") {
		t.Errorf("a block without its end: %v", err)
	}
}
