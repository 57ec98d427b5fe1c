package mcp

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/git-dibs/git-dibs/lease/board"
)

func allTools() []tool { return slices.Concat(dibsTools(), lockTools()) }

func toolNamed(name string) tool {
	tools := allTools()
	return tools[slices.IndexFunc(tools, func(t tool) bool { return t.name == name })]
}

func TestParseRefuses(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct{ tool, json, want string }{
		{"dibs_note", `["hi"]`, "must be an object: call dibs_note(message: string, to?: string)"},
		{"dibs_note", ``, "message is missing"},
		{"dibs_note", `{"message":null}`, "message is missing"},
		{"dibs_release", `{"pattern":["a"]}`, `no argument "pattern": call dibs_release(patterns?: string[], all?: boolean, to?: string, resources?: string[])`},
		{"dibs_status", `{"agent_name":"bob"}`, `no argument "agent_name"`},
		{"dibs_check", `{"paths":7}`, "paths has the wrong type"},
		{"dibs_check", `{"paths":"a.go,b.go"}`, "paths has the wrong type"},
		{"dibs_check", `{"paths":"a.go b.go"}`, "paths has the wrong type"},
		{"dibs_check", `{"paths":"['a.go']"}`, "paths has the wrong type"},
		{"dibs_check", `{"paths":"[\"a.go\""}`, "paths has the wrong type"},
		{"dibs_check", `{"paths":"[1]"}`, "paths has the wrong type"},
		{"dibs_release", `{"patterns":""}`, "patterns has the wrong type"},
		{"dibs_release", `{"patterns":"null"}`, "patterns has the wrong type"},
		{"dibs_release", `{"all":"yes"}`, "all has the wrong type"},
		{"dibs_release", `"{\"pattern\":[\"a\"]}"`, `no argument "pattern"`},
		{"dibs_release", `"null"`, "must be an object"},
		{"dibs_lesson_search", `{"query":"q","limit":"few"}`, "limit has the wrong type"},
		{"dibs_claim", `{"patterns":["a"],"reason":"r","ttl":"soon"}`, "soon"},
		{"release_lock", `{"filepath":"a","agent_name":""}`, "agent_name is missing"},
	} {
		if _, err := toolNamed(tt.tool).parse(json.RawMessage(tt.json)); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("%s %s: got %v, want %q", tt.tool, tt.json, err, tt.want)
		}
	}
}

func TestParseReadsDurationsAndTheSession(t *testing.T) {
	t.Parallel()
	for extra, want := range map[string]arguments{
		`"ttl":"20m"`:           {TTL: duration(20 * time.Minute)},
		`"ttl":90`:              {TTL: duration(90 * time.Second)},
		`"ttl":"","wait":null`:  {},
		`"wait":"45s"`:          {Wait: waitLimit(45 * time.Second)},
		`"wait":true`:           {Wait: waitLimit(board.Forever)},
		`"wait":"false"`:        {},
		`"wait":0`:              {},
		`"session":"opencode1"`: {Session: "opencode1"},
	} {
		want.Patterns = []string{"a"}
		got, err := toolNamed("dibs_claim").parse(json.RawMessage(`{"patterns":["a"],"reason":"",` + extra + `}`))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v; want %+v", extra, got, err, want)
		}
	}
}

func TestParseAcceptsStringsWhoseMeaningIsPlain(t *testing.T) {
	t.Parallel()
	for _, tt := range []struct {
		tool, json string
		want       arguments
	}{
		{"dibs_check", `{"paths":"[\"a.go\", \"b c.go\"]"}`, arguments{Paths: []string{"a.go", "b c.go"}}},
		{"dibs_check", `{"paths":["[\"a.go\",\"b.go\"]"]}`, arguments{Paths: []string{"a.go", "b.go"}}},
		{"dibs_check", `{"paths":"src/**"}`, arguments{Paths: []string{"src/**"}}},
		{"dibs_check", `{"paths":"[]","resources":" [\"db\"]\n"}`, arguments{Paths: []string{}, Resources: []string{"db"}}},
		{"dibs_check", `"{\"paths\":\"a.go\"}"`, arguments{Paths: []string{"a.go"}}},
		{"dibs_verify", `{"all":"false","again":"True"}`, arguments{All: new(false), Again: true}},
		{"dibs_lesson_search", `{"query":"3","limit":"3"}`, arguments{Query: "3", Limit: 3}},
		// These only look like JSON.
		{"dibs_check", `{"paths":["[12]"]}`, arguments{Paths: []string{"[12]"}}},
		{"dibs_release", `{"patterns":["[]"]}`, arguments{Patterns: []string{"[]"}}},
		{"dibs_note", `{"message":"[\"a.go\"]","to":"true"}`, arguments{Message: `["a.go"]`, To: "true"}},
	} {
		if got, err := toolNamed(tt.tool).parse(json.RawMessage(tt.json)); err != nil || !reflect.DeepEqual(got, tt.want) {
			t.Errorf("%s %s: got %+v, %v; want %+v", tt.tool, tt.json, got, err, tt.want)
		}
	}
}

// A parameter without a field would be accepted, and then ignored.
func TestEveryParameterHasAField(t *testing.T) {
	t.Parallel()
	fields := reflect.VisibleFields(reflect.TypeFor[arguments]())
	for _, tool := range allTools() {
		for _, p := range tool.params {
			if !slices.ContainsFunc(fields, func(f reflect.StructField) bool { return f.Tag.Get("json") == p.name }) {
				t.Errorf("arguments has no field for %s of %s", p.name, tool.name)
			}
		}
	}
}
