package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/pelletier/go-toml/v2"
)

// codexConfig is the part of a config.toml that matters here.
type codexConfig struct {
	Servers  map[string]struct{ Command string } `toml:"mcp_servers"`
	Projects map[string]struct {
		TrustLevel string `toml:"trust_level"`
	} `toml:"projects"`
	Hooks struct {
		State map[string]struct {
			Enabled     *bool  `toml:"enabled"`
			TrustedHash string `toml:"trusted_hash"`
		} `toml:"state"`
	} `toml:"hooks"`
}

func parseCodexConfig(content []byte) (config codexConfig, err error) {
	err = toml.Unmarshal(bytes.TrimPrefix(content, []byte(byteOrderMark)), &config)
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return config, err
}

// codexServer is the MCP server's table in Codex's config.toml. Codex edits that file
// too, and puts new tables anywhere, so ours is known by its name and not by its place.
type codexServer struct{ command string }

func (s codexServer) table() string {
	return fmt.Sprintf("[mcp_servers.%s]\ncommand = %s\nargs = [\"mcp\"]\n", serverName, compactJSON(s.command))
}

func (s codexServer) add(content []byte) ([]byte, error) {
	config, err := parseCodexConfig(content)
	if err != nil {
		return nil, err
	}
	if old, ok := config.Servers[serverName]; ok {
		// The table may have been adjusted by the user, so only a dead path is mended.
		if isDeadPath(old.Command) {
			content = s.setCommand(content)
		}
		return content, nil
	}
	content = appendParagraph(content, s.table())
	// TOML forbids adding to a table that was written inline.
	if _, err := parseCodexConfig(content); err != nil {
		return nil, fmt.Errorf("[mcp_servers.%s] cannot be appended: %w", serverName, err)
	}
	return content, nil
}

func (s codexServer) setCommand(content []byte) []byte {
	bom, text := cutByteOrderMark(content)
	for _, st := range statements(text) {
		if slices.Equal(st.key, []string{"mcp_servers", serverName, "command"}) {
			return slices.Concat(bom, text[:st.value.Offset], compactJSON(s.command), text[st.value.Offset+st.value.Length:])
		}
	}
	return content
}

// remove also takes out the markers that the first release put around the table.
func (codexServer) remove(content []byte) ([]byte, error) {
	if !bytes.Contains(content, []byte(serverName)) {
		return content, nil
	}
	if _, err := parseCodexConfig(content); err != nil {
		return nil, err
	}
	bom, text := cutByteOrderMark(content)
	return slices.Concat(bom, deleteStatements(text, func(st statement) bool {
		return isMarker(text[st.start:st.end]) || len(st.key) >= 2 && st.key[0] == "mcp_servers" && st.key[1] == serverName
	})), nil // nil if both are empty
}

func (s codexServer) in(content []byte) bool {
	config, _ := parseCodexConfig(content)
	_, ok := config.Servers[serverName]
	return ok
}
