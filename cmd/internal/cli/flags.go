package cli

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/board"
)

// forever is the value of a bare --wait.
const forever = "forever"

// A duration is a flag such as 90s, 1h30m or bare seconds.
type duration struct {
	value   *time.Duration
	endless bool // it may be forever
}

func (d duration) Set(s string) (err error) {
	if d.endless && s == forever {
		*d.value = board.Forever
		return nil
	}
	*d.value, err = lease.ParseDuration(s)
	return err
}

func (duration) String() string { return "" }
func (duration) Type() string   { return "duration" }

func durationVar(f *pflag.FlagSet, value *time.Duration, name, usage string) {
	f.Var(duration{value: value}, name, usage)
}

// claimFlags declares the flags that claim and run share.
func claimFlags(f *pflag.FlagSet, req *board.ClaimRequest) {
	f.StringVarP(&req.Reason, "reason", "m", "", "tell others why, in `TEXT`")
	f.StringVar(&req.Reason, "intent", "", "the same as --reason `TEXT`")
	durationVar(f, &req.TTL, "ttl", "hold it for `D`, such as 90s or 1h30m, up to 24h (default dibs.ttl, 30m)")
	f.VarPF(duration{&req.Wait, true}, "wait", "", "queue for it if it is held, for at most `D`").NoOptDefVal = forever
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

// A commaList is a flag of items that may be repeated. A comma between braces
// belongs to its pattern.
type commaList []string

func (l *commaList) Set(s string) error {
	depth := 0
	for item := range strings.SplitSeq(s, ",") {
		if depth > 0 {
			(*l)[len(*l)-1] += "," + item
		} else if item = strings.TrimSpace(item); item != "" {
			*l = append(*l, item)
		}
		depth += strings.Count(item, "{") - strings.Count(item, "}")
	}
	return nil
}

func (l *commaList) String() string { return strings.Join(*l, ",") }
func (*commaList) Type() string     { return "list" }
