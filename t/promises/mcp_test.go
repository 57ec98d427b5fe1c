package promises

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

func TestMCPSchemas(t *testing.T) {
	t.Parallel()
	var lines []string
	for _, tools := range []string{"dibs", "agnt-lock"} {
		transport := &mcp.CommandTransport{Command: rig.New(t).Dibs("mcp", "--tools", tools)}
		session, err := mcp.NewClient(&mcp.Implementation{Name: "promises"}, nil).Connect(t.Context(), transport, nil)
		rig.Check(t, err)
		listed, err := session.ListTools(t.Context(), nil)
		rig.Check(t, err)
		rig.Check(t, session.Close())
		for _, tool := range listed.Tools {
			text, err := json.Marshal(tool.InputSchema)
			rig.Check(t, err)
			// All on one line, since requiring one more argument is a break too.
			var schema struct{ Required []string }
			rig.Check(t, json.Unmarshal(text, &schema))
			slices.Sort(schema.Required)
			lines = append(lines, tool.Name+" requires ("+strings.Join(schema.Required, ", ")+")")
			lines = append(lines, flatten(t, tool.Name, text, func(path, value string) string { return path + " " + value })...)
		}
	}
	free := regexp.MustCompile(`^\S*\.(description|required\S*) `)
	keep(t, "mcp.txt", slices.DeleteFunc(lines, free.MatchString))
}
