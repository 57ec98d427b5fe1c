package install

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tailscale/hujson"
)

// serverName is what clients call the MCP server, and so its tools.
const serverName = "dibs"

// A handler is one hook in a client's settings. Each client reads only some
// of the fields.
type handler struct {
	Type           string `json:"type,omitempty"`
	Command        string `json:"command,omitempty"`
	Bash           string `json:"bash,omitempty"`
	PowerShell     string `json:"powershell,omitempty"`
	CommandWindows string `json:"commandWindows,omitempty"`
	Matcher        string `json:"matcher,omitempty"`
	Timeout        int    `json:"timeout,omitempty"`
	TimeoutSec     int    `json:"timeoutSec,omitempty"`
}

// A group is how Claude Code, and the clients that copy it, list handlers.
type group struct {
	Matcher string    `json:"matcher,omitempty"`
	Hooks   []handler `json:"hooks"`
}

// hookSettings is the "hooks" of a client's JSON settings.
type hookSettings struct {
	client client
	prefix string // of each command: see pathPrefix
}

func (h hookSettings) add(content []byte) ([]byte, error) {
	d, err := parseJSON(content)
	if err != nil {
		return nil, err
	}
	if h.client.versioned && member(&d.root, "version") == nil {
		d.append(&d.root, 0, "version", []byte("1"))
	}
	if h.client.format != "" && content == nil {
		d.append(&d.root, 0, "$version", []byte(h.client.format))
	}
	hooks, err := d.child(&d.root, 0, "hooks", "{}")
	if err != nil {
		return nil, err
	}
	for _, e := range h.client.events {
		list, err := d.child(hooks, 1, e.name, "[]")
		if err != nil {
			return nil, err
		}
		// Codex trusts a hook by its position, so none may move.
		if entry, ours := h.find(list, e); ours == nil {
			d.append(list, 2, "", h.line(e).entry())
		} else {
			h.update(d, entry, ours, e)
		}
	}
	return d.bytes(), nil
}

func (h hookSettings) line(e event) line { return line{h.client, e, h.prefix} }

// find returns dibs's handler in an event's list, and the entry that is or holds it.
func (h hookSettings) find(list *hujson.Value, e event) (entry, ours *hujson.Value) {
	entries, _ := itemsOf(list)
	for _, entry := range entries {
		for v := range entry.value.All() {
			if h.isOurs(v, e) {
				return entry.value, v
			}
		}
	}
	return nil, nil
}

func (h hookSettings) isOurs(handler *hujson.Value, e event) bool {
	return h.line(e).wrote(cmp.Or(stringOf(member(handler, "bash")), stringOf(member(handler, "command"))))
}

// update rewrites the commands of dibs's handler, and keeps what the user may have
// adjusted, such as its timeout.
func (h hookSettings) update(d *jsonDoc, entry, ours *hujson.Value, e event) {
	depth, want := 3, h.line(e).handler()
	if ours != entry {
		depth = 5
	}
	// Codex skips a hook whose command has changed, until the user trusts it again.
	if released := h.line(e).released(); h.client.name == "codex" && stringOf(member(ours, "command")) == released {
		want.Command = released
	}
	for _, field := range [][2]string{{"command", want.Command}, {"bash", want.Bash}, {"powershell", want.PowerShell}, {"commandWindows", want.CommandWindows}} {
		if name, command := field[0], field[1]; command != "" {
			d.set(ours, depth, name, command)
		}
	}
	others, _ := itemsOf(member(entry, "hooks"))
	if len(others) <= 1 && e.matcher != "" && isFormerMatcher(stringOf(member(entry, "matcher"))) {
		d.set(entry, 3, "matcher", e.matcher)
	}
}

// isFormerMatcher reports whether dibs once wrote a matcher. Any other is the user's choice.
func isFormerMatcher(matcher string) bool {
	return slices.Contains([]string{
		"^(Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__dibs__.*)$", "^Bash$",
		"^(apply_patch|Bash|mcp__dibs__.*)$",
		"^(write_file|replace|run_shell_command|mcp_dibs_.*)$",
		"Write|Delete|Shell",
	}, matcher)
}

func (h hookSettings) remove(content []byte) ([]byte, error) {
	if !bytes.Contains(content, []byte(program)) {
		return content, nil
	}
	d, err := parseJSON(content)
	if err != nil {
		return nil, err
	}
	removed := false
	deleteFunc(&d.root, func(name string, hooks *hujson.Value) bool {
		return name == "hooks" && deleteFunc(hooks, func(name string, list *hujson.Value) bool {
			ours := func(_ string, v *hujson.Value) bool {
				found := h.isOurs(v, event{name: name})
				removed = removed || found
				return found
			}
			return deleteFunc(list, func(_ string, entry *hujson.Value) bool {
				if handlers := member(entry, "hooks"); handlers != nil {
					return deleteFunc(handlers, ours)
				}
				return ours("", entry)
			})
		})
	})
	switch {
	case !removed:
		return content, nil
	case h.client.versioned:
		return d.bytesUnlessEmpty("version"), nil
	case h.client.format != "":
		return d.bytesUnlessEmpty("$version"), nil
	}
	return d.bytesUnlessEmpty(""), nil
}

func (h hookSettings) in(content []byte) bool {
	d, err := parseJSON(content)
	return err == nil && !slices.ContainsFunc(h.client.events, func(e event) bool {
		_, ours := h.find(member(member(&d.root, "hooks"), e.name), e)
		return !e.optional && ours == nil
	})
}

// serverSettings is the MCP server's entry in a client's JSON settings.
type serverSettings struct {
	section string
	command string
	entry   []byte
	schema  string // the $schema of a new file, which the client would otherwise add itself
}

func (s serverSettings) add(content []byte) ([]byte, error) {
	d, err := parseJSON(content)
	if err != nil {
		return nil, err
	}
	if s.schema != "" && content == nil {
		d.append(&d.root, 0, "$schema", compactJSON(s.schema))
	}
	servers, err := d.child(&d.root, 0, s.section, "{}")
	if err != nil {
		return nil, err
	}
	old := member(servers, serverName)
	if old == nil {
		d.append(servers, 1, serverName, s.entry)
		return d.bytes(), nil
	}
	// The entry may have been adjusted by the user, so only a dead path is mended.
	for v := range old.All() {
		if isDeadPath(stringOf(v)) {
			v.Value = hujson.Literal(compactJSON(s.command))
		}
	}
	return d.bytes(), nil
}

func (s serverSettings) remove(content []byte) ([]byte, error) {
	if !s.in(content) {
		return content, nil
	}
	d, _ := parseJSON(content) // in has just parsed it
	deleteFunc(&d.root, func(name string, servers *hujson.Value) bool {
		return name == s.section && deleteFunc(servers, func(name string, _ *hujson.Value) bool { return name == serverName })
	})
	return d.bytesUnlessEmpty("$schema"), nil
}

func (s serverSettings) in(content []byte) bool {
	d, err := parseJSON(content)
	return err == nil && member(member(&d.root, s.section), serverName) != nil
}
