package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// A tool is what a model is told that it can call, and what then runs.
type tool struct {
	name, title, about string
	effect             effect
	params             []param
	run                func(context.Context, *call) (result, error)
}

// An effect is what a tool is for. Any call may also renew the caller's leases
// and mark as read the notes that it delivers.
type effect int

const (
	reads    effect = iota
	adds            // it adds something, or gives up something of the caller's
	destroys        // it removes something of another agent's
	runs            // it runs the project's code, outside the client's sandbox
)

// A param is one of a tool's arguments. Its schema is kept to the few types
// that every model's API accepts.
type param struct {
	name     string
	kind     kind
	required bool
	about    string
}

type kind string

const (
	text   kind = "string"
	texts  kind = "array"
	flag   kind = "boolean"
	number kind = "integer"
)

const required, optional = true, false

func (t tool) describe() *sdk.Tool {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range t.params {
		property := &jsonschema.Schema{Type: string(p.kind), Description: p.about}
		if p.kind == texts {
			property.Items = &jsonschema.Schema{Type: string(text)}
		}
		schema.Properties[p.name] = property
		schema.PropertyOrder = append(schema.PropertyOrder, p.name)
		if p.required {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return &sdk.Tool{
		Name: t.name, Title: t.title, Description: t.about, InputSchema: schema,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect >= destroys), OpenWorldHint: new(t.effect == runs),
		},
	}
}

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
	if json.Unmarshal(raw, &given) != nil {
		return args, fmt.Errorf("the arguments must be an object: call %s", t.signature())
	}
	for name := range given {
		if name != "session" && !slices.ContainsFunc(t.params, func(p param) bool { return p.name == name }) {
			return args, fmt.Errorf("there is no argument %.40q: call %s", name, t.signature())
		}
	}
	for _, p := range t.params {
		if given["resources"] != nil && (p.name == "patterns" || p.name == "paths") {
			continue // resources may be asked for alone
		}
		// An empty agent_name would act as someone else, but a reason may be blank.
		if value := string(given[p.name]); p.required && (value == "" || value == "null" || value == `""` && p.name == "agent_name") {
			return args, fmt.Errorf("%s is missing: call %s", p.name, t.signature())
		}
	}
	err := json.Unmarshal(raw, &args)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return args, fmt.Errorf("%s has the wrong type: call %s", wrong.Field, t.signature())
	}
	return args, err
}

// signature is such as "dibs_note(message: string, to?: string)".
func (t tool) signature() string {
	var params []string
	for _, p := range t.params {
		name, kind := p.name, string(p.kind)
		if !p.required {
			name += "?"
		}
		if p.kind == texts {
			kind = "string[]"
		}
		params = append(params, name+": "+kind)
	}
	return t.name + "(" + strings.Join(params, ", ") + ")"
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
