package install

import (
	"bytes"
	_ "embed"
	"errors"
	"strings"
)

var (
	//go:embed plugins/hook.js
	hookSource string
	//go:embed plugins/opencode.js
	openCodeSource string
	//go:embed plugins/opencode2.js
	openCode2Source string
	//go:embed plugins/pi.js
	piSource string
)

// plugin is the whole file of a client that loads JavaScript instead of running commands.
type plugin struct {
	client client
	binary string // a JavaScript expression: see pluginBinary
}

func (p plugin) mark() string {
	return "// Written by 'git dibs hook install " + p.client.name + "', which overwrites any change."
}

func (p plugin) add(content []byte) ([]byte, error) {
	if content != nil && !p.in(content) {
		return nil, errors.New("dibs did not write it")
	}
	head := strings.Replace(hookSource, `const binary = "`+program+`"`, "const binary = "+p.binary, 1)
	source := strings.Join(append([]string{p.mark(), head}, p.client.plugin...), "\n")
	return []byte(strings.ReplaceAll(source, "\n", lineEnding(content))), nil
}

func (p plugin) remove(content []byte) ([]byte, error) {
	if p.in(content) {
		return nil, nil
	}
	return content, nil
}

func (p plugin) in(content []byte) bool { return bytes.Contains(content, []byte(p.mark())) }
