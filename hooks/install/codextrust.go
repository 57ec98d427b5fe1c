package install

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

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
