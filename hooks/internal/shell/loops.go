package shell

import (
	"iter"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// fewItems is how many items a loop is followed for without asking whether they matter.
const fewItems = 100

func (sh *shell) loop(cmd *syntax.ForClause) {
	over, ok := cmd.Loop.(*syntax.WordIter)
	if !ok {
		sh.maybe(cmd.Do, nil)
		return
	}
	sh.substitutions(over)
	items := slices.Values([]string{unknown})
	if over.InPos.IsValid() || over.Lparen.IsValid() {
		items = sh.eachField(over.Items)
	}
	var names []string
	for _, name := range over.Names { // zsh takes several items at a time
		names = append(names, name.Value)
	}
	if over.Name != nil {
		names = []string{over.Name.Value}
	}
	sh.repeat(names, items, func(sh *shell) { sh.statements(cmd.Do, nil) })
}

// repeat follows a loop's body with the named variables set to each of items in turn.
// If there are many, and it makes no difference which they are, it is followed just once.
func (sh *shell) repeat(names []string, items iter.Seq[string], body func(*shell)) {
	defer sh.reserve()()
	turnWith := func(item string) func(*shell) {
		return func(sub *shell) {
			for _, name := range names {
				sub.set(name, item)
			}
			body(sub)
		}
	}
	matters := func(item string) bool {
		anyTurn := sh.try(turnWith(unknown))
		return anyTurn.Reach != Reads || anyTurn.GaveUp != "" || anyTurn.dir != sh.dir || sh.try(turnWith(item)).learned(sh, names)
	}
	var all []string
	for item := range items {
		if all = append(all, item); len(all) == fewItems && !matters(item) {
			sh.branch(turnWith(unknown))
			return
		}
	}
	for turn := range slices.Chunk(all, len(names)) {
		for i, name := range names {
			if sh.set(name, ""); i < len(turn) {
				sh.set(name, turn[i])
			}
		}
		if body(sh); !sh.spend(0) {
			return
		}
	}
}

// try follows part of a command in a copy of the shell, which it returns. That has effects of its own.
func (sh *shell) try(follow func(*shell)) *shell {
	trial := sh.subshell()
	trial.analysis = &analysis{World: sh.World, steps: sh.steps, allowed: sh.allowed, depth: sh.depth}
	follow(trial)
	sh.steps = trial.steps
	return trial
}

// learned reports whether a variable has gained a known value, by which a later command could name a file.
func (sh *shell) learned(since *shell, except []string) bool {
	for name, value := range sh.vars {
		if known(value) && value != since.vars[name] && !slices.Contains(except, name) {
			return true
		}
	}
	return false
}
