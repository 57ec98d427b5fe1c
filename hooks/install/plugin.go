package install

import (
	"bytes"
	_ "embed"
	"errors"
	"strings"
)

//go:embed opencode.js
var pluginSource string

const pluginMark = "// Written by 'git dibs hook install opencode', which overwrites any change."

// plugin is the whole of OpenCode's plugin file.
type plugin struct {
	binary string // a JavaScript expression: see pluginBinary
}

func (p plugin) add(content []byte) ([]byte, error) {
	if content != nil && !p.in(content) {
		return nil, errors.New("dibs did not write it")
	}
	source := strings.Replace(pluginSource, `const binary = "`+program+`"`, "const binary = "+p.binary, 1)
	return []byte(strings.ReplaceAll(pluginMark+"\n"+source, "\n", lineEnding(content))), nil
}

func (p plugin) remove(content []byte) ([]byte, error) {
	if p.in(content) {
		return nil, nil
	}
	return content, nil
}

func (plugin) in(content []byte) bool { return bytes.Contains(content, []byte(pluginMark)) }
