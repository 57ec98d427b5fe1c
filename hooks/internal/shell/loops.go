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
// If there are many, and the body writes none of them, it is followed just once.
func (sh *shell) repeat(names []string, items iter.Seq[string], body func(*shell)) {
	defer sh.reserve()()
	anyTurn := func(sub *shell) {
		for _, name := range names {
			sub.set(name, unknown)
		}
		body(sub)
	}
	var all []string
	for item := range items {
		if all = append(all, item); len(all) == fewItems && !sh.mayNameWrites(anyTurn) {
			sh.branch(anyTurn)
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

// mayNameWrites reports whether part of a command could write files that it names, were
// more known of its variables. It leaves the effects as they are.
func (sh *shell) mayNameWrites(follow func(*shell)) bool {
	trial := sh.subshell()
	trial.analysis = &analysis{World: sh.World, steps: sh.steps, allowed: sh.allowed, depth: sh.depth}
	follow(trial)
	sh.steps = trial.steps
	return trial.Reach != Reads || trial.GaveUp != ""
}
