package shell

import (
	"path"
	"slices"
	"strings"
)

// cmdletNamed knows the cmdlets that change files or say where they are, also by their aliases.
func cmdletNamed(name string) (_ cmdlet, ok bool) {
	const (
		literal = "literalpath|pspath|lp= "
		items   = literal + "filter= include= exclude= force credential= "
	)
	switch name {
	case "set-content", "add-content", "ac", "clear-content", "clc":
		return cmdlet{"path= value=", items + "passthru nonewline encoding= asbytestream", setContent}, true
	case "out-file":
		return cmdlet{"path|filepath= encoding=", literal + "append force noclobber|nooverwrite width= nonewline inputobject=", setContent}, true
	case "export-csv", "epcsv":
		return cmdlet{"path= delimiter=", literal + "append force noclobber|nooverwrite encoding= notypeinformation|nti inputobject=", setContent}, true
	case "tee-object", "tee":
		return cmdlet{"path|filepath=", literal + "append encoding= variable= inputobject=", setContent}, true
	case "new-item", "ni":
		return cmdlet{"path=", "name= itemtype|type= value|target= force credential=", newItem}, true
	case "remove-item", "ri", "rm", "rmdir", "rd", "del", "erase":
		return cmdlet{"path=", items + "recurse", removeItem}, true
	case "copy-item", "cpi", "cp", "copy":
		return cmdlet{"path= destination=", items + "recurse container passthru", copyItem}, true
	case "move-item", "mi", "mv", "move":
		// Where mv is the usual program, it replaces a file without being forced to.
		return cmdlet{"path= destination=", items + "passthru", func(c *cmdletCall) { c.move(c.transfer(), c.has("force") || name == "mv") }}, true
	case "rename-item", "rni", "ren":
		return cmdlet{"path= newname=", literal + "force passthru credential=", renameItem}, true
	case "set-location", "sl", "cd", "chdir":
		return cmdlet{"path=", literal + "passthru", func(c *cmdletCall) { cd(c.onPaths()) }}, true
	case "push-location", "pushd":
		return cmdlet{"path=", literal + "passthru", func(c *cmdletCall) { pushd(c.onPaths()) }}, true
	case "pop-location", "popd":
		return cmdlet{"", "passthru", func(c *cmdletCall) { popd(c.onPaths()) }}, true
	case "get-location", "gl", "pwd":
		return cmdlet{"", "", func(c *cmdletCall) { c.out.values = []string{c.dir} }}, true
	case "resolve-path", "rvpa", "convert-path", "cvpa":
		return cmdlet{"path=", literal, resolvePath}, true
	case "join-path":
		return cmdlet{"path= childpath= additionalchildpath=", "resolve", joinPath}, true
	case "get-content", "gc", "cat", "type":
		return cmdlet{"path=", literal + "raw encoding=", getContent}, true
	case "invoke-expression", "iex":
		return cmdlet{"command=", "", func(c *cmdletCall) { c.script(c.one("command"), nil, PowerShell) }}, true
	}
	return cmdlet{}, false
}

// cmdletReads reports whether a cmdlet or a keyword changes no file, whatever its arguments.
func cmdletReads(name string) bool {
	switch name {
	case "get-childitem", "gci", "dir", "get-item", "gi", "get-content", "gc", "get-command", "gcm", "get-date", "get-process",
		"get-filehash", "get-member", "test-path", "split-path", "resolve-path", "join-path", "select-string", "sls",
		"select-object", "select", "sort-object", "group-object", "measure-object", "measure", "compare-object",
		"format-table", "ft", "format-list", "fl", "format-hex", "out-string", "out-null", "out-host", "convertfrom-json", "convertto-json",
		"write-output", "write-host", "write-error", "write-warning", "start-sleep", "findstr", "return", "throw", "break", "continue":
		return true
	}
	return false
}

// onPaths returns a run of a program with the cmdlet's paths, if it was given any.
func (c *cmdletCall) onPaths() *invocation {
	run := &invocation{shell: c.shell}
	if c.has("path", "literalpath") {
		run.args = append(c.paths(), unknown)[:1] // a wildcard may match nothing
	}
	return run
}

func setContent(c *cmdletCall) {
	if c.Reach = Anything; c.has("value") {
		c.in = output{values: c.given["value"]}
	}
	for _, name := range c.paths() {
		if !c.has("noclobber") || c.entry(name) == nil {
			c.put(name, c.in.stream())
		}
	}
}

func getContent(c *cmdletCall) {
	if paths := c.paths(); len(paths) == 1 {
		c.out.text = c.contents(paths[0])
	}
}

func newItem(c *cmdletCall) {
	c.Reach = Anything
	names := c.given["path"]
	if names == nil {
		names = []string{"."}
	}
	for _, name := range names {
		if name = c.itemPath(name); c.has("name") {
			name += "/" + c.itemPath(c.one("name"))
		}
		switch kind := c.one("itemtype"); {
		case shortens(kind, "directory"):
			mkdir(&invocation{shell: c.shell, args: []string{"--", name}})
		case c.has("itemtype") && !known(kind):
		case c.entry(name) == nil || c.has("force"):
			c.writeFile(name)
		}
	}
}

func removeItem(c *cmdletCall) {
	c.Reach = Anything
	for _, name := range c.paths() {
		if !c.has("force", "erroraction") || c.entry(name) != nil || !known(name) { // with either, the file is not expected
			c.remove(name, c.has("recurse"))
		}
	}
}

// transfer returns the operands with which cp or mv would do the same.
func (c *cmdletCall) transfer() options {
	c.Reach = Anything
	destination := "."
	if c.has("destination") {
		destination = c.itemPath(c.one("destination"))
	}
	sources := c.paths()
	if slices.Contains(sources, unknown) { // it may be a folder, which is not written as a whole
		destination = unknown
	}
	return options{operands: append(sources, destination)}
}

func copyItem(c *cmdletCall) {
	for _, t := range c.transfers(c.transfer()) {
		if !c.isFolder(t.from) || c.has("recurse") {
			c.arrive(t, false, true)
		}
	}
}

func renameItem(c *cmdletCall) {
	c.Reach = Anything
	for _, name := range c.paths() {
		renamed := path.Join(path.Dir(name), path.Base(c.itemPath(c.one("newname"))))
		c.remove(name, true)
		if known(name) {
			c.arrive(transfer{name, renamed}, true, false)
		}
	}
}

func resolvePath(c *cmdletCall) {
	for _, name := range c.paths() {
		c.out.values = append(c.out.values, c.path(name))
	}
}

func joinPath(c *cmdletCall) {
	c.out.values = []string{strings.Join(slices.Concat([]string{c.one("path"), c.one("childpath")}, c.given["additionalchildpath"]), "/")}
}
