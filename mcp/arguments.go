package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// arguments are those of all the tools. Each tool admits only its own.
type arguments struct {
	Patterns  []string  `json:"patterns"`
	Paths     []string  `json:"paths"`
	Resources []string  `json:"resources"`
	Reason    string    `json:"reason"`
	TTL       duration  `json:"ttl"`
	Wait      waitLimit `json:"wait"`
	All       *bool     `json:"all"`
	To        string    `json:"to"`
	Message   string    `json:"message"`
	Title     string    `json:"title"`
	Body      string    `json:"body"`
	Tags      []string  `json:"tags"`
	Query     string    `json:"query"`
	Limit     int       `json:"limit"`
	Branches  []string  `json:"branches"`
	Again     bool      `json:"again"`

	Filepath  string `json:"filepath"`
	AgentName string `json:"agent_name"`
	Intent    string `json:"intent"`

	// Session is added to any call by our OpenCode plugin, not by a model.
	Session string `json:"session"`
}

// parse refuses what it does not know: with a misspelt argument left out, a
// release of one lease would be a release of all.
func (t tool) parse(raw json.RawMessage) (args arguments, _ error) {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	var given map[string]json.RawMessage
	if inner := stringIn(raw); strings.HasPrefix(inner, "{") {
		raw = json.RawMessage(inner)
	}
	if json.Unmarshal(raw, &given) != nil {
		return args, fmt.Errorf("the arguments must be an object: call %s", t.signature())
	}
	for name := range given {
		if name != "session" && !slices.ContainsFunc(t.params, func(p param) bool { return p.name == name }) {
			return args, fmt.Errorf("there is no argument %.40q: call %s", name, t.signature())
		}
	}
	for _, p := range t.params {
		if value, ok := given[p.name]; ok {
			given[p.name] = p.kind.unquote(value)
		}
		if given["resources"] != nil && (p.name == "patterns" || p.name == "paths") {
			continue // resources may be asked for alone
		}
		// An empty agent_name would act as someone else, but a reason may be blank.
		if value := string(given[p.name]); p.required && (value == "" || value == "null" || value == `""` && p.name == "agent_name") {
			return args, fmt.Errorf("%s is missing: call %s", p.name, t.signature())
		}
	}
	raw, err := json.Marshal(given)
	if err == nil {
		err = json.Unmarshal(raw, &args)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return args, fmt.Errorf("%s has the wrong type: call %s", wrong.Field, t.signature())
	}
	return args, err
}

// unquote returns the value of this kind that a model has plainly meant by a
// string, such as "true" or "[\"a.go\"]". It returns any other value as it is.
func (k kind) unquote(value json.RawMessage) json.RawMessage {
	if k == texts {
		return unquoteList(value)
	}
	s := strings.ToLower(stringIn(value))
	if k == flag && (s == "true" || s == "false") {
		return json.RawMessage(s)
	}
	if n, err := strconv.Atoi(s); k == number && err == nil {
		return json.RawMessage(strconv.Itoa(n))
	}
	return value
}

func unquoteList(value json.RawMessage) json.RawMessage {
	var list []string
	// A client that finds a string where a list should be may put it in one.
	if json.Unmarshal(value, &list) == nil && len(list) == 1 {
		if inner := json.RawMessage(list[0]); json.Unmarshal(inner, &list) == nil && len(list) > 0 {
			return inner
		}
	}
	switch s := stringIn(value); {
	case s == "" || s == "null":
	case json.Unmarshal([]byte(s), &list) == nil:
		return json.RawMessage(s)
	case s[0] != '[' && !strings.ContainsAny(s, ", \t\n\"'"):
		// Only a single word: taken as one path, "a.go, b.go" would be found free.
		one, _ := json.Marshal([]string{s})
		return one
	}
	return value
}

// stringIn returns the text of a JSON string, without the space around it, or ""
// for any other value.
func stringIn(value json.RawMessage) (s string) {
	_ = json.Unmarshal(value, &s)
	return strings.TrimSpace(s)
}

// A duration is written as on the command line, or as a number of seconds.
type duration time.Duration

func (d *duration) UnmarshalJSON(data []byte) error {
	value := strings.Trim(string(data), `"`)
	if value == "" || value == "null" {
		return nil
	}
	parsed, err := lease.ParseDuration(value)
	*d = duration(parsed)
	return err
}

// A waitLimit is a duration, or true to wait for ever, or false not to wait.
type waitLimit time.Duration

func (p *waitLimit) UnmarshalJSON(data []byte) error {
	switch strings.Trim(string(data), `"`) {
	case "true":
		*p = waitLimit(board.Forever)
	case "false", "0", "0s":
	default:
		return (*duration)(p).UnmarshalJSON(data)
	}
	return nil
}
