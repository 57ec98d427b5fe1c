package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// A flagSet is a command's flags, with what pflag has no place for.
type flagSet struct {
	*pflag.FlagSet
	completions map[string]completion // of each flag's value, by the flag's name
	nonEmpty    []string              // the flags that refuse an empty value
}

// flags returns a command's flags, and the action that reads them.
func (a *app) flags(cmd command) (*flagSet, action) {
	f := &flagSet{FlagSet: pflag.NewFlagSet(cmd.name, pflag.ContinueOnError), completions: map[string]completion{}}
	f.SetOutput(io.Discard)
	f.SortFlags = false
	f.Usage = func() {}
	act := cmd.define(a, f)
	if cmd.json != nil {
		f.BoolVar(&a.json, "json", false, "print JSON")
	}
	f.nonEmptyVar(&a.agent, "agent", "act as the agent called `NAME`", offerAgents)
	return f, act
}

// stringVar declares a flag whose default is *value. complete may be nil.
func (f *flagSet) stringVar(value *string, name, usage string, complete completion) {
	f.StringVar(value, name, *value, usage)
	f.completions[name] = complete
}

// nonEmptyVar is stringVar for a flag that must not be given as "". With an
// unset shell variable, --to "$X" would otherwise act as if there were no --to.
func (f *flagSet) nonEmptyVar(value *string, name, usage string, complete completion) {
	f.stringVar(value, name, usage, complete)
	f.nonEmpty = append(f.nonEmpty, name)
}

// listVar declares a flag of items with commas between them, which may be repeated.
// A comma between braces belongs to its pattern.
func (f *flagSet) listVar(list *[]string, name, usage string, complete completion) {
	f.completions[name] = complete
	f.Func(name, usage, func(s string) error {
		depth := 0
		for item := range strings.SplitSeq(s, ",") {
			if depth > 0 {
				(*list)[len(*list)-1] += "," + item
			} else if item = strings.TrimSpace(item); item != "" {
				*list = append(*list, item)
			}
			depth += strings.Count(item, "{") - strings.Count(item, "}")
		}
		return nil
	})
}

// durationVar declares a flag such as 90s, 1h30m or bare seconds.
func (f *flagSet) durationVar(value *time.Duration, name, usage string) {
	f.Func(name, usage, func(s string) (err error) {
		*value, err = lease.ParseDuration(s)
		return err
	})
}

// waitVar declares --wait, which alone means for ever.
func (f *flagSet) waitVar(value *time.Duration, usage string) {
	f.Func("wait", usage, func(s string) (err error) {
		if *value = board.Forever; s != "forever" {
			*value, err = lease.ParseDuration(s)
		}
		return err
	})
	f.Lookup("wait").NoOptDefVal = "forever"
}

// resourceVar declares --resource.
func (f *flagSet) resourceVar(names *[]string, usage string) {
	f.StringArrayVar(names, "resource", nil, usage)
	f.completions["resource"] = offerResources
}

func (f *flagSet) parse(args []string) error {
	if err := f.Parse(args); err != nil {
		return err
	}
	for _, name := range f.nonEmpty {
		if f.Changed(name) && f.Lookup(name).Value.String() == "" {
			return fmt.Errorf("--%s is empty", name)
		}
	}
	return nil
}

// claimFlags declares the flags that claim and run share.
func claimFlags(f *flagSet, req *board.ClaimRequest) {
	f.resourceVar(&req.Resources, "lease the resource `NAME`, or a free member of that pool; may be repeated")
	f.StringVarP(&req.Reason, "reason", "m", "", "tell others why, in `TEXT`")
	f.StringVar(&req.Reason, "intent", "", "the same as --reason `TEXT`")
	f.durationVar(&req.TTL, "ttl", "hold it for `D`, such as 90s or 1h30m, up to 24h (default dibs.ttl, 30m)")
	f.waitVar(&req.Wait, "queue for it if it is held, for at most `D`")
}

// checkWait catches "--wait 5m", which would wait for ever and claim "5m".
func (a *app) checkWait(req board.ClaimRequest) error {
	for _, arg := range req.Patterns {
		if _, err := lease.ParseDuration(arg); err != nil || req.Wait != board.Forever {
			continue
		}
		if _, err := os.Lstat(filepath.Join(a.Dir, arg)); err != nil {
			return usagef("write --wait=%s, or ./%[1]s if it is a path", arg)
		}
	}
	return nil
}
