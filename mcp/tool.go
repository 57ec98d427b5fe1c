package mcp

import (
	"context"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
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
