package board

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/lease"
	"github.com/git-dibs/git-dibs/lease/internal/ledger"
	"github.com/git-dibs/git-dibs/lease/internal/paths"
	"github.com/git-dibs/git-dibs/lease/internal/share"
	"github.com/git-dibs/git-dibs/lease/pattern"
	"github.com/git-dibs/git-dibs/lease/prose"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A Mode is the value of a setting that offers a few choices.
type Mode string

// The modes, of which each setting takes some.
const (
	On          Mode = "on"
	Off         Mode = "off"
	Warn        Mode = "warn"
	Block       Mode = "block"
	Deny        Mode = "deny"
	Checkout    Mode = "checkout"
	Everywhere  Mode = "everywhere"
	Provisional Mode = "provisional"
	Conflicts   Mode = "conflicts"
	Overlaps    Mode = "overlaps"
	Merge       Mode = "merge"
	Squash      Mode = "squash"
	Rebase      Mode = "rebase"
)

// Settings are the dibs.* keys of git's config, over a team's .dibs/config.
type Settings struct {
	TTL       time.Duration
	Guard     Mode // Block, Warn or Off
	AutoClaim Mode // Checkout, Everywhere or Off
	Unmerged  Mode // Warn, Deny or Off
	Notices   Mode // Conflicts, Overlaps or Off
	Dormant   time.Duration
	Trunk     string
	Land      Mode // Merge, Squash or Rebase
	Tasks     Mode // On or Off

	VerifyTimeout time.Duration

	// These are never read from .dibs/config: a clone must not be able to make
	// a machine run anything, send anything anywhere, or stop saving work.
	Verify    string
	Remote    string
	RemoteRef string
	Offline   Mode // Provisional or Deny
	Save      Mode // On or Off
	Webhooks  []string
	// HookTimeout is a hook's budget: see [WithBudget].
	HookTimeout time.Duration

	exempt          []pattern.Pattern
	lockFiles       bool // the default exemptions apply
	ignoredBranches []string
	pools           settingsReader
}

// settingsReader finds each key's value, and collects the bad ones.
type settingsReader struct {
	own, team *gitrepo.Config
	getenv    func(string) string
	err       error
}

// readSettings puts the default in the place of each value that it returns an error for.
func readSettings(repo *gitrepo.Repo) (Settings, error) {
	r := settingsReader{team: new(gitrepo.Config), getenv: repo.Getenv}
	var err error
	if r.own, err = repo.Config(); err != nil {
		return Settings{}, err
	}
	if repo.Root != "" {
		team, err := gitrepo.ReadConfig(filepath.Join(repo.Root, ".dibs", "config"))
		r.team, r.err = cmp.Or(team, r.team), err
	}
	s := Settings{
		TTL:       r.duration("dibs.ttl", 30*time.Minute, ledger.CheckTTL),
		Guard:     r.mode("dibs.guard", Block, Warn, Off),
		AutoClaim: r.mode("dibs.autoClaim", Checkout, Everywhere, Off),
		Unmerged:  r.mode("dibs.unmerged", Warn, Deny, Off),
		Dormant:   r.duration("dibs.dormant", 72*time.Hour, anyDuration),
		Land:      r.mode("dibs.land", Merge, Squash, Rebase),
		Tasks:     r.mode("dibs.tasks", On, Off),

		VerifyTimeout: r.duration("dibs.verifyTimeout", 30*time.Minute, anyDuration),
	}
	s.Notices = r.mode("dibs.notices", Conflicts, Overlaps, Off)
	if _, source := r.get("dibs.notices"); source == "" && s.Unmerged == Off {
		s.Notices = Off
	}
	s.ignoredBranches = r.ignoredBranches()
	s.Trunk, _ = r.get("dibs.trunk")
	s.exempt, s.lockFiles = r.exemptions()
	s.pools = r

	r.team = new(gitrepo.Config)
	s.Offline = r.mode("dibs.offline", Provisional, Deny)
	s.Save = r.mode("dibs.save", On, Off)
	s.HookTimeout = r.duration("dibs.hookTimeout", 2*time.Second, anyDuration)
	s.Verify, _ = r.get("dibs.verify")
	s.Verify = strings.TrimSpace(s.Verify)
	s.Webhooks = r.own.All("dibs.webhook")
	to := share.Configured(r.own)
	s.Remote, s.RemoteRef = to.Remote, to.Ref
	return s, r.err
}

// get returns a key's value, and where it was set.
func (r *settingsReader) get(key string) (value, source string) {
	if name := variableFor(key); name != "" && r.getenv(name) != "" {
		return r.getenv(name), name
	}
	if value, ok := r.own.Get(key); ok {
		return value, key + " in git's config"
	}
	if value, ok := r.team.Get(key); ok {
		return value, key + " in .dibs/config"
	}
	return "", ""
}

// variableFor returns the environment variable that overrides a key, if any does.
func variableFor(key string) string {
	switch key {
	case "dibs.guard":
		return "DIBS_GUARD"
	case "dibs.hookTimeout":
		return "DIBS_HOOK_TIMEOUT"
	}
	return ""
}

func (r *settingsReader) fail(source string, err error) {
	r.err = errors.Join(r.err, fmt.Errorf("%s: %w", source, err))
}

func (r *settingsReader) duration(key string, fallback time.Duration, check func(time.Duration) error) time.Duration {
	value, source := r.get(key)
	if source == "" {
		return fallback
	}
	d, err := lease.ParseDuration(value)
	if err == nil {
		err = check(d)
	}
	if err != nil {
		r.fail(source, err)
		return fallback
	}
	return d
}

func anyDuration(time.Duration) error { return nil }

// mode reads a key that takes one of modes. The first is the default.
func (r *settingsReader) mode(key string, modes ...Mode) Mode {
	value, source := r.get(key)
	if source == "" {
		return modes[0]
	}
	mode := Mode(strings.ToLower(value))
	if !slices.Contains(modes, mode) {
		r.fail(source, fmt.Errorf("bad value %q: want one of %v", value, modes))
		return modes[0]
	}
	return mode
}

// list reads a key that may be repeated. As with git's own lists, values add up, and an
// empty one clears those before it, and the defaults.
func (r *settingsReader) list(key string) (values []string, defaults bool) {
	defaults = true
	for _, value := range slices.Concat(r.team.All(key), r.own.All(key)) {
		if values = append(values, value); value == "" {
			values, defaults = nil, false
		}
	}
	return values, defaults
}

// ignoredBranches reads dibs.ignoreBranches. A name also covers the branches below it.
func (r *settingsReader) ignoredBranches() (globs []string) {
	values, defaults := r.list("dibs.ignoreBranches")
	for _, value := range values {
		glob := strings.TrimSuffix(value, "/") + "/**"
		if _, err := pattern.Parse(glob); err != nil {
			r.fail("dibs.ignoreBranches", err)
		}
		globs = append(globs, glob)
	}
	if defaults {
		globs = append(globs, "{dependabot,renovate,depfu,release,releases,backup,backups}/**",
			"{release,backup,snyk,pre-commit-ci}-*/**", "**/*{-backup,_backup,.backup,.bak}")
	}
	return globs
}

// exemptions reads dibs.exempt. As in .gitignore, a bare name applies in every
// folder, and a folder covers what is in it.
func (r *settingsReader) exemptions() (exempt []pattern.Pattern, lockFiles bool) {
	values, lockFiles := r.list("dibs.exempt")
	for _, value := range values {
		for _, glob := range paths.Alternatives(value) {
			if glob = strings.TrimSuffix(glob, "/"); !strings.Contains(glob, "/") {
				glob = "**/" + glob
			}
			p, err := pattern.Parse(strings.TrimPrefix(glob, "/") + "/**")
			if err != nil {
				r.fail("dibs.exempt", err)
			}
			exempt = append(exempt, p)
		}
	}
	return exempt, lockFiles
}

// exempts reports whether a file is never claimed automatically or warned of.
func (s *Settings) exempts(file string) bool {
	return s.lockFiles && isLockFile(path.Base(file)) ||
		slices.ContainsFunc(s.exempt, func(p pattern.Pattern) bool { return p.Match(file) })
}

// isLockFile reports whether a package manager, not a person, writes the file.
func isLockFile(name string) bool {
	switch name {
	case "go.sum", "go.work.sum", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock",
		"bun.lock", "bun.lockb", "deno.lock", "Cargo.lock", "poetry.lock", "uv.lock", "Pipfile.lock", "pdm.lock",
		"Gemfile.lock", "composer.lock", "mix.lock", "pubspec.lock", "Podfile.lock", "Package.resolved",
		"packages.lock.json", "gradle.lockfile", "flake.lock":
		return true
	}
	return false
}

// update returns the command with which a branch should take in trunk.
func (s *Settings) update(trunk string) string {
	if s.Land == Rebase {
		return "git rebase " + prose.Arg(trunk)
	}
	return "git merge " + prose.Arg(trunk)
}
