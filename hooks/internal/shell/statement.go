package shell

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A shell is the state that a subshell gets a copy of.
type shell struct {
	*analysis
	dialect Dialect
	dir     string // or unknown
	pushed  []string
	vars    map[string]string
}

func (sh *shell) subshell() *shell {
	sh.spend(len(sh.vars)/8 + len(sh.pushed)/8)
	return &shell{analysis: sh.analysis, dialect: sh.dialect, dir: sh.dir, pushed: slices.Clone(sh.pushed), vars: maps.Clone(sh.vars)}
}

// in returns a subshell in another folder, as an option such as -C asks for.
func (sh *shell) in(dir string) *shell {
	sub := sh.subshell()
	sub.dir = sh.path(dir)
	return sub
}

func (sh *shell) set(name, value string) {
	if sh.vars == nil {
		sh.vars = map[string]string{}
	}
	sh.vars[name] = value
}

// setArguments sets $0, $1 and so on.
func (sh *shell) setArguments(args []string) {
	for i, arg := range args[:min(len(args), 10)] {
		sh.set(strconv.Itoa(i), arg)
	}
}

func (sh *shell) maybe(stmts []*syntax.Stmt, stdin stream) {
	sh.branch(func(sub *shell) { sub.statements(stmts, stdin) })
}

// branch follows something that may not run. Its writes count, and what it
// changes in the shell is no longer known.
func (sh *shell) branch(follow func(*shell)) {
	sub := sh.subshell()
	follow(sub)
	if sub.dir != sh.dir {
		sh.dir = unknown
	}
	for name, value := range sub.vars {
		if sh.vars[name] != value {
			sh.set(name, unknown)
		}
	}
}

func (sh *shell) statements(stmts []*syntax.Stmt, stdin stream) {
	for _, stmt := range stmts {
		sh.statement(stmt, stdin)
	}
}

func (sh *shell) statement(stmt *syntax.Stmt, stdin stream) (stdout stream) {
	if stmt == nil || !sh.spend(1) {
		return nil
	}
	if stmt.Background || stmt.Disown {
		sh, sh.Background = sh.subshell(), true
	}
	stdin, file := sh.redirect(stmt.Redirs, stdin)
	sh.printsTo = file
	stdout = sh.command(stmt.Cmd, stdin)
	if file == "" {
		return stdout
	}
	sh.fill(file, stdout)
	return nil
}

// redirect returns a command's input, and the file that takes its output.
func (sh *shell) redirect(redirects []*syntax.Redirect, stdin stream) (_ stream, stdout string) {
	for _, r := range redirects {
		sh.substitutions(r)
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = func() string { return sh.document(r) }
		case syntax.WordHdoc:
			stdin = func() string { return sh.literal(r.Word) }
		case syntax.RdrIn:
			stdin = sh.contents(sh.literal(r.Word))
		case syntax.DplIn:
		default:
			names := sh.fields(r.Word)
			if len(names) != 1 {
				sh.Reach = Anything
			}
			if len(names) != 1 || r.Op == syntax.DplOut && strings.Trim(names[0], "0123456789-") == "" {
				continue
			}
			sh.writeFile(names[0])
			if r.N == nil {
				stdout = sh.path(names[0])
			}
		}
	}
	return stdin, stdout
}

func (sh *shell) command(cmd syntax.Command, stdin stream) (stdout stream) {
	switch cmd := cmd.(type) {
	case *syntax.CallExpr:
		sh.substitutions(cmd)
		if len(cmd.Args) > 0 {
			return sh.call(cmd, stdin)
		}
		sh.assign(cmd.Assigns)
	case *syntax.DeclClause:
		sh.substitutions(cmd)
		sh.assign(cmd.Args)
	case *syntax.BinaryCmd:
		switch cmd.Op {
		case syntax.AndStmt:
			sh.statement(cmd.X, stdin)
			return sh.statement(cmd.Y, stdin)
		case syntax.OrStmt:
			sh.statement(cmd.X, stdin)
			sh.maybe([]*syntax.Stmt{cmd.Y}, stdin)
		default:
			return sh.subshell().statement(cmd.Y, sh.subshell().statement(cmd.X, stdin))
		}
	case *syntax.Block:
		sh.statements(cmd.Stmts, stdin)
	case *syntax.Subshell:
		sh.subshell().statements(cmd.Stmts, stdin)
	case *syntax.TimeClause:
		return sh.statement(cmd.Stmt, stdin)
	case *syntax.IfClause:
		for branch := cmd; branch != nil; branch = branch.Else {
			sh.statements(branch.Cond, stdin)
			sh.maybe(branch.Then, stdin)
		}
	case *syntax.CaseClause:
		for _, item := range cmd.Items {
			sh.maybe(item.Stmts, stdin)
		}
	case *syntax.WhileClause:
		sh.statements(cmd.Cond, nil)
		sh.maybe(cmd.Do, nil)
	case *syntax.ForClause:
		sh.loop(cmd)
	case *syntax.RepeatClause:
		sh.maybe(cmd.Do, nil)
	case *syntax.TryClause:
		sh.statements(slices.Concat(cmd.Try.Stmts, cmd.Always.Stmts), stdin)
	case *syntax.FuncDecl:
		if cmd.Name == nil && cmd.Names == nil { // zsh runs a function without a name at once
			sh.branch(func(sub *shell) {
				sub.setArguments(append([]string{unknown}, sub.fields(cmd.Args...)...))
				sub.statement(cmd.Body, stdin)
			})
		}
	case *syntax.CoprocClause:
		sh.Reach = Anything
	}
	return nil
}

func (sh *shell) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		switch {
		case a.Name == nil || a.Naked:
		case a.Append || a.Index != nil || a.Array != nil:
			sh.set(a.Name.Value, unknown)
		default:
			sh.set(a.Name.Value, sh.literal(a.Value))
		}
	}
}

// substitutions follows the commands that run while node's words are expanded.
func (sh *shell) substitutions(node syntax.Node) {
	nodes := 0
	syntax.Walk(node, func(node syntax.Node) bool {
		nodes++
		switch node := node.(type) {
		case *syntax.CmdSubst:
			sh.subshell().statements(node.Stmts, nil)
		case *syntax.ProcSubst:
			sh.subshell().statements(node.Stmts, nil)
		default:
			return true
		}
		return false
	})
	sh.spend(nodes / 64)
}
