package board

import (
	"context"
	"os/exec"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/state"
	"github.com/git-dibs/git-dibs/lease/pattern"
)

// runVariable lists the runs that a command is inside of.
const runVariable = "DIBS_RUN"

// A Run is a command that holds resources. They exclude everyone outside the command,
// its own agent included, and are free once both it and this process have ended.
type Run struct {
	board *Board
	state *state.Run
}

// NewRun returns a run to put in a [ClaimRequest]. Close it after releasing the lease.
func (b *Board) NewRun(ctx context.Context) (*Run, error) {
	r, err := b.state.NewRun()
	if err != nil {
		// Taking the writers' lock gives the better error for a read-only repository.
		return nil, b.state.Change(ctx, func(*state.View) error { return err })
	}
	return &Run{b, r}, nil
}

// Start starts the command. Its environment names each member of a pool among the granted
// resources, as in DIBS_PORT=3000, and lets the claims that it makes inherit them all.
func (r *Run) Start(cmd *exec.Cmd, granted []lease.Resource) error {
	cmd.Env = append(cmd.Environ(), runVariable+"="+strings.Join(append(r.board.enclosingRuns(), r.state.ID), " "))
	for _, resource := range slices.Backward(granted) { // the last value counts
		if variable, err := poolVariable(resource.Name); err == nil && resource.Member != "" {
			cmd.Env = append(cmd.Env, variable+"="+resource.Member)
		}
	}
	return r.state.Start(cmd)
}

// Close ends the run.
func (r *Run) Close() { r.state.Close() }

func (b *Board) enclosingRuns() []string { return strings.Fields(b.Repo().Getenv(runVariable)) }

// addResources adds named resources to a claim.
func (b *Board) addResources(c *ledger.Claim, names []string) error {
	c.Within, c.Pools = b.enclosingRuns(), map[string][]string{}
	var asked []lease.Resource
	for _, name := range names {
		r, members, err := b.settings.resource(name)
		if err != nil {
			return err
		}
		if members != nil {
			c.Pools[r.Name] = members
		}
		p := ledger.ResourcePattern(r)
		if !slices.ContainsFunc(c.Patterns, func(q pattern.Pattern) bool { return q.Key() == p.Key() }) {
			c.Patterns, asked = append(c.Patterns, p), append(asked, r)
		}
	}
	// A member that is named meets the wish for any.
	c.Patterns = slices.DeleteFunc(c.Patterns, func(p pattern.Pattern) bool {
		pool, _ := lease.ResourceOf(p.String())
		return pool.Member == ledger.AnyMember && slices.ContainsFunc(asked, func(r lease.Resource) bool { return r.Name == pool.Name && r != pool })
	})
	return nil
}

// resourceTargets reads the resources of a release. It does without the settings, so
// that a member can be released after its pool has changed.
func resourceTargets(names []string) (targets []ledger.Target, _ error) {
	for _, name := range names {
		if err := ledger.CheckResource(name); err != nil {
			return nil, err
		}
		plain := ledger.ResourcePattern(lease.Resource{Name: name})
		pool := ledger.ResourcePattern(lease.Resource{Name: name, Member: ledger.AnyMember})
		targets = append(targets, ledger.Target{Arg: name, Meant: plain, Readings: []pattern.Pattern{plain, pool}})
	}
	return targets, nil
}
