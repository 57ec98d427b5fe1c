package install

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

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

// whyCodexSkipsHooks returns "" if Codex would run the dibs hooks of the
// project at root, and otherwise the reason.
func (in *Installer) whyCodexSkipsHooks(c client, root string) string {
	home := cmp.Or(in.repo.Getenv("CODEX_HOME"), filepath.Join(in.home(), ".codex"))
	content, _ := os.ReadFile(filepath.Join(home, "config.toml")) // without one, nothing is trusted
	config, err := parseCodexConfig(content)
	if err != nil {
		return fmt.Sprintf("its config.toml does not parse: %v", err)
	}
	if config.Projects[root].TrustLevel != "trusted" {
		return "the project is not trusted"
	}
	file := filepath.Join(root, c.teamFile)
	var settings struct{ Hooks map[string][]group }
	if content, err = os.ReadFile(file); err != nil || json.Unmarshal(content, &settings) != nil {
		return c.teamFile + " is not plain JSON"
	}
	var untrusted []string
	for _, e := range c.events {
		for i, g := range settings.Hooks[e.name] {
			for j, h := range g.Hooks {
				state := config.Hooks.State[fmt.Sprintf("%s:%s:%d:%d", file, snakeCase(e.name), i, j)]
				trusted := state.TrustedHash == codexHash(e.name, g.Matcher, h) && (state.Enabled == nil || *state.Enabled)
				if (line{client: c, event: e}).wrote(h.Command) && !trusted {
					untrusted = append(untrusted, e.name)
				}
			}
		}
	}
	if len(untrusted) > 0 {
		return "these are not trusted as they now stand: " + strings.Join(untrusted, ", ")
	}
	return ""
}

// codexHash is the fingerprint by which Codex trusts a hook: that of its
// definition as JSON with sorted keys.
func codexHash(event, matcher string, h handler) string {
	if matcher != "" {
		matcher = fmt.Sprintf(`,"matcher":%s`, compactJSON(matcher))
	}
	if runtime.GOOS == "windows" {
		h.Command = cmp.Or(h.CommandWindows, h.Command)
	}
	definition := fmt.Appendf(nil, `{"event_name":%q,"hooks":[{"async":false,"command":%s,"timeout":%d,"type":"command"}]%s}`,
		snakeCase(event), compactJSON(h.Command), h.Timeout, matcher)
	return fmt.Sprintf("sha256:%x", sha256.Sum256(definition))
}

func snakeCase(name string) string {
	return strings.ToLower(regexp.MustCompile(`\B[A-Z]`).ReplaceAllString(name, "_$0"))
}
