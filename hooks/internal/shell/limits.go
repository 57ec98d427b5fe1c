package shell

import (
	"cmp"
	"strings"
)

// A Limit says in what way a command is too much to follow.
type Limit string

// The limits.
const (
	TooLong       Limit = "it is too long, or names too many files"
	TooDeep       Limit = "it is nested too deeply"
	FolderTooBig  Limit = "it copies or moves a folder of over 1,000 files"
	PatchTooBig   Limit = "it applies a patch of over 16 MiB"
	TooManyPicked Limit = "it has git write over 1,000 files"
)

const (
	// maxSteps bounds the work of loops, globs and expansions.
	maxSteps = 150_000
	// stepsPerWrite is what the check of one file costs.
	stepsPerWrite = 5
	// stepsPerPick is what the run of git that follows a pick costs.
	stepsPerPick = 1500
	// stepsPerAlias is what reading git's config costs.
	stepsPerAlias = 150
	// stepsPerFolder is what reading or making a folder costs, besides its entries.
	stepsPerFolder = 30
	// entriesPerStep is how many of those cost as much as following a command.
	entriesPerStep = 8
	// bytesPerStep is how much expanded text does.
	bytesPerStep = 256

	// maxDepth bounds shells within shells.
	maxDepth = 8
	// maxCopied is how many files of a folder are followed to where it goes.
	maxCopied = 1000
	// maxPatchFile is the largest file that is read to see what it would patch.
	maxPatchFile = 16 << 20
)

// within reports ok, and notes that the command is over a limit if it is not.
func (a *analysis) within(limit Limit, ok bool) bool {
	if !ok {
		a.GaveUp = cmp.Or(a.GaveUp, limit)
	}
	return ok
}

// spend counts work done, and reports whether there is time for more.
func (a *analysis) spend(steps int) bool {
	a.steps += steps
	return a.within(TooLong, a.steps < a.allowed)
}

// reserve holds back some of the steps that are left until release is called, so that
// one endless part of a command does not hide those after it.
func (a *analysis) reserve() (release func()) {
	reserved := max(0, a.allowed-a.steps) / 20
	a.allowed -= reserved
	return func() {
		a.steps = min(a.steps, a.allowed)
		a.allowed += reserved
	}
}

// failed reports whether there is an error of the parser's or of an expansion's, and notes
// if the cause is a limit of theirs. Only its text tells.
func (a *analysis) failed(err error) bool {
	if err != nil {
		a.within(TooDeep, !strings.Contains(err.Error(), "nesting is deeper"))
		a.within(TooLong, !strings.Contains(err.Error(), "would exceed"))
	}
	return err != nil
}
