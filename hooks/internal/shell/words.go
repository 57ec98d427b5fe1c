package shell

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// unknown stands in a word for a part that only running the command would tell.
// Unicode reserves the character for such uses.
const unknown = "\uFFFF"

func known(word string) bool { return !strings.Contains(word, unknown) }

// fields expands words as a command's arguments, globs included.
func (sh *shell) fields(words ...*syntax.Word) []string { return slices.Collect(sh.eachField(words)) }

func (sh *shell) eachField(words []*syntax.Word) iter.Seq[string] {
	return func(yield func(string) bool) {
		config := sh.config()
		for _, word := range words {
			for field := range sh.fieldsOf(config, word) {
				if !yield(field) {
					return
				}
			}
		}
	}
}

// fieldsOf yields the fields of one word. The last is unknown if it stands for the rest.
func (sh *shell) fieldsOf(config *expand.Config, word *syntax.Word) iter.Seq[string] {
	return func(yield func(string) bool) {
		if sh.dialect == Zsh && onlyZshExpands(word.Parts, false) {
			yield(unknown)
			return
		}
		for field, err := range expand.FieldsSeq(config, word) {
			if sh.failed(err) || !sh.spend(1+len(field)/bytesPerStep) {
				yield(unknown)
				return
			}
			if !yield(field) {
				return
			}
		}
	}
}

// literal expands a word as the value of a variable.
func (sh *shell) literal(word *syntax.Word) string {
	text, err := expand.AssignValue(sh.config(), word)
	if sh.failed(err) || !sh.spend(len(text)/bytesPerStep) || sh.dialect == Zsh && word != nil && onlyZshExpands(word.Parts, false) {
		return unknown
	}
	return text
}

// onlyZshExpands reports whether a word has something that package expand would take for
// plain text: a glob such as *(.) or <1-9>, a modifier as in $f:r, or =ls.
func onlyZshExpands(parts []syntax.WordPart, quoted bool) bool {
	afterVariable := false
	for i, part := range parts {
		switch part := part.(type) {
		case *syntax.DblQuoted:
			if onlyZshExpands(part.Parts, true) {
				return true
			}
		case *syntax.Lit:
			text := part.Value
			modifies := afterVariable && len(text) > 1 && text[0] == ':' && strings.ContainsAny(text[1:2], "aAcehlPqQrstug")
			if modifies || !quoted && (hasUnescaped(text, "(<") || i == 0 && len(text) > 1 && text[0] == '=') {
				return true
			}
		}
		variable, ok := part.(*syntax.ParamExp)
		afterVariable = ok && variable.Short
	}
	return false
}

func hasUnescaped(text, chars string) bool {
	i := strings.IndexAny(text, chars)
	return i == 0 || i > 0 && text[i-1] != '\\'
}

// document returns the text of a here-document.
func (sh *shell) document(r *syntax.Redirect) string {
	if r.Hdoc == nil {
		return ""
	}
	text := r.Hdoc.Lit()
	if quoted := r.Word.Lit() == "" || strings.Contains(r.Word.Lit(), `\`); !quoted {
		text, _ = expand.Document(sh.config(), r.Hdoc)
	}
	if !sh.spend(len(text) / bytesPerStep) {
		return ""
	}
	if r.Op == syntax.Hdoc {
		return text
	}
	var trimmed strings.Builder
	for line := range strings.Lines(text) {
		trimmed.WriteString(strings.TrimLeft(line, "\t"))
	}
	return trimmed.String()
}

func (sh *shell) config() *expand.Config {
	return &expand.Config{
		Env:       variables{sh},
		GlobStar:  sh.dialect == Zsh,
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return unknown, nil },
		CmdSubst: func(w io.Writer, cmd *syntax.CmdSubst) error {
			_, err := io.WriteString(w, sh.output(cmd))
			return err
		},
		ReadDir2: sh.readDir,
	}
}

func (sh *shell) readDir(dir string) ([]fs.DirEntry, error) {
	if !sh.spend(stepsPerFolder) {
		return nil, errors.New("too many folders")
	}
	entries, err := os.ReadDir(dir)
	sh.spend(len(entries) / entriesPerStep)
	return entries, err
}

// output returns what a substitution prints. It knows the usual ways to ask
// where the repository is, and to quote a long text.
func (sh *shell) output(cmd *syntax.CmdSubst) string {
	if len(cmd.Stmts) != 1 {
		return unknown
	}
	stmt := cmd.Stmts[0]
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	if !ok {
		return unknown
	}
	var words []string
	for _, word := range call.Args {
		words = append(words, word.Lit())
	}
	switch strings.Join(words, " ") {
	case "pwd":
		return sh.dir
	case "git rev-parse --show-toplevel":
		return sh.toplevel()
	case "cat":
		if len(stmt.Redirs) == 1 && stmt.Redirs[0].Hdoc != nil {
			return sh.document(stmt.Redirs[0])
		}
	}
	return printedBy(words)
}

// toplevel returns the root of the checkout that the shell is in.
func (sh *shell) toplevel() string {
	for dir := filepath.Clean(sh.dir); dir != filepath.Dir(dir) && known(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return unknown
}

// variables are those that the command has set, over those that it inherits.
// Any other is unknown rather than empty: an earlier command may have set it.
type variables struct{ *shell }

func (v variables) Get(name string) expand.Variable {
	value, ok := v.vars[name]
	switch {
	case ok:
	case name == "IFS": // zsh does not split a variable into words
		return expand.Variable{Set: v.dialect == Zsh, Kind: expand.String}
	case name == "HOME":
		value = cmp.Or(v.Getenv(name), v.Getenv("USERPROFILE"), unknown)
	case name == "PWD":
		value = v.dir
	case name == "OLDPWD" || name == "_":
		value = unknown
	default:
		value = cmp.Or(v.Getenv(name), unknown)
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (variables) Each(func(string, expand.Variable) bool) {}
