package shell

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/hooks/internal/powershell"
)

// itemSeparator stands between the items of a list that is kept in a variable. No path has one.
const itemSeparator = "\x00"

// An argument is what one word, or one list with commas, comes to.
type argument struct {
	values []string
	dashed bool // it starts with a dash outside quotes, as the name of a parameter does
	commas bool
}

// words returns what a program receives.
func (a argument) words() []string {
	if a.commas {
		return []string{unknown} // one word or several, by the spaces and the version
	}
	return a.values
}

func (p pwsh) arguments(lists []powershell.List) []argument {
	args := make([]argument, len(lists))
	for i, list := range lists {
		first := list[0][0]
		args[i] = argument{p.list(list), first.Kind == powershell.Bare && first.Text[0] == '-', len(list) > 1}
	}
	return args
}

// list returns at least one value.
func (p pwsh) list(list powershell.List) (values []string) {
	for _, word := range list {
		values = append(values, p.word(word)...)
	}
	return values
}

func (p pwsh) joined(word powershell.Word) string { return strings.Join(p.word(word), " ") }

// word returns the values of a word, and follows the commands in it.
func (p pwsh) word(word powershell.Word) []string {
	if len(word) == 1 {
		return p.part(word[0])
	}
	if p.staticCall(word) {
		return []string{unknown}
	}
	var text strings.Builder
	for _, part := range word {
		text.WriteString(strings.Join(p.part(part), " "))
	}
	return []string{text.String()}
}

func (p pwsh) part(part powershell.Part) []string {
	if !p.spend(1 + len(part.Text)/bytesPerStep) {
		return []string{unknown}
	}
	switch part.Kind {
	case powershell.Bare, powershell.Quoted:
		return []string{part.Text}
	case powershell.Variable:
		if value := p.variable(part.Text); p.spend(len(value)/bytesPerStep + strings.Count(value, itemSeparator)) {
			return strings.Split(value, itemSeparator)
		}
	case powershell.Group:
		return p.statements(part.Script).items()
	case powershell.Member:
		if strings.EqualFold(part.Text, ".Path") { // of a location, which reads as its path anyway
			return []string{""}
		}
	case powershell.Arguments:
		p.statements(part.Script)
		p.Reach = Anything
	case powershell.Block, powershell.Table:
		p.Reach = Anything
	}
	return []string{unknown}
}

// staticCall follows a call such as [IO.File]::WriteAllText("a", $text), if word is one.
func (p pwsh) staticCall(word powershell.Word) bool {
	_, method, ok := strings.Cut(strings.ToLower(word[0].Text), "io.file]::")
	writes := strings.HasPrefix(method, "writeall") || strings.HasPrefix(method, "appendall")
	if !ok || !writes && method != "delete" || word[1].Kind != powershell.Arguments || len(word[1].Script) != 1 {
		return false
	}
	args := p.arguments(word[1].Script[0].Pipeline[0].Args)
	name := args[0].values[0]
	// A first argument with an operator in it is not known. And .NET does not follow Set-Location.
	if _, moved := p.vars["OLDPWD"]; len(args) > 1 && !args[0].commas || moved && !filepath.IsAbs(name) {
		name = unknown
	}
	if writes {
		p.put(name, nil)
	} else {
		p.remove(name, false)
	}
	p.Reach = Anything
	return true
}

// variableKey returns the name under which a shell keeps one of PowerShell's variables.
// Only those of the environment are shared with other shells.
func variableKey(name string) string {
	if scope, variable, _ := strings.Cut(name, ":"); strings.EqualFold(scope, "env") {
		return variable
	}
	return "$" + strings.ToLower(name)
}

func (p pwsh) variable(name string) string {
	key := variableKey(name)
	switch key {
	case "$null":
		return ""
	case "$true":
		return "True"
	case "$false":
		return "False"
	case "$pwd", "$home":
		key = strings.ToUpper(name)
	}
	return variables(p).Get(key).Str
}

// itemPath reads a path as a cmdlet does. One such as Env:PATH names no file.
func (p pwsh) itemPath(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	if name == "~" || strings.HasPrefix(name, "~/") {
		return p.variable("home") + name[1:]
	}
	if hasAny(name, ":") {
		return unknown
	}
	return name
}

// matches expands the wildcards in the last part of a path.
func (p pwsh) matches(name string) (names []string) {
	if !hasAny(name, "*?[") || !known(name) {
		return []string{name}
	}
	dir, wildcard := path.Split(name)
	if hasAny(dir, "*?[") {
		return []string{unknown}
	}
	entries, _ := p.readDir(p.path(dir + "."))
	for _, entry := range entries {
		if match, _ := path.Match(strings.ToLower(wildcard), strings.ToLower(entry.Name())); match && entry.Name()[0] != '.' && p.spend(1) {
			names = append(names, dir+entry.Name())
		}
	}
	return names
}

// put records that a file is given new text.
func (sh *shell) put(name string, text stream) {
	sh.writeFile(name)
	sh.fill(name, text)
}
