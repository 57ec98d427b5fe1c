package install

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// serverName is what clients call the MCP server, and so its tools.
const serverName = "dibs"

// A handler is one hook in a client's settings. Each client reads only some
// of the fields.
type handler struct {
	Type       string `json:"type,omitempty"`
	Command    string `json:"command,omitempty"`
	Bash       string `json:"bash,omitempty"`
	PowerShell string `json:"powershell,omitempty"`
	Matcher    string `json:"matcher,omitempty"`
	Timeout    int    `json:"timeout,omitempty"`
	TimeoutSec int    `json:"timeoutSec,omitempty"`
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
	hooks, err := d.child(&d.root, 0, "hooks", "{}")
	if err != nil {
		return nil, err
	}
	for _, e := range h.client.events {
		list, err := d.child(hooks, 1, e.name, "[]")
		if err != nil {
			return nil, err
		}
		command := h.prefix + h.client.command(e)
		// Codex trusts a hook by its position, so none may move.
		if old := h.find(list, e); old == nil {
			d.append(list, 2, "", h.client.entry(e, command))
		} else if stringOf(old) != command {
			old.Value = hujson.Literal(compactJSON(command))
		}
	}
	return d.bytes(), nil
}

// find returns the command of dibs's handler in an event's list.
func (h hookSettings) find(list *hujson.Value, e event) *hujson.Value {
	if list == nil {
		return nil
	}
	for v := range list.All() {
		if strings.HasSuffix(stringOf(v), h.client.command(e)) {
			return v
		}
	}
	return nil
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
				found := h.find(v, event{name: name}) != nil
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
	}
	return d.bytesUnlessEmpty(""), nil
}

func (h hookSettings) in(content []byte) bool {
	d, err := parseJSON(content)
	return err == nil && !slices.ContainsFunc(h.client.events, func(e event) bool {
		return !e.optional && h.find(member(member(&d.root, "hooks"), e.name), e) == nil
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
