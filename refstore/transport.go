package refstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const transportPrefix = "git-"

// transport is a throwaway bare repository for one fetch or push. It uses the
// cache for its objects, and the user's settings. All else that git writes, such
// as FETCH_HEAD, tracking refs and locks, is deleted with it. It also makes no
// difference to the transfer whether the user's clone is huge, shallow or partial.
type transport struct {
	remote *Remote
	dir    string
	config *gitrepo.Config // the user's
}

// transport makes a shallow repository, whose one commit is boundary if that is
// not empty. Being shallow makes git leave out the blobs that the other side
// already has in a commit that is no ancestor of the one being sent.
func (r *Remote) transport(boundary ID) (*transport, error) {
	if !strings.HasPrefix(r.ref, "refs/") || strings.ContainsAny(r.ref, ":*") {
		return nil, fmt.Errorf("%q is not the full name of a ref", r.ref)
	}
	config, err := r.store.repo.In(r.store.repo.Worktree).Config() // afresh: the remote may have just been added
	if err != nil {
		return nil, err
	}
	t := &transport{remote: r, config: config, dir: filepath.Join(r.cache.dir, transportPrefix+rand.Text())}
	content := map[string]string{
		"HEAD":    "ref: refs/heads/unborn\n",
		"config":  "[core]\nbare = true\nrepositoryFormatVersion = 1\n[extensions]\nobjectFormat = " + r.cache.format.Hash + "\n",
		"shallow": "",
	}
	if boundary != "" {
		content["shallow"] = string(boundary) + "\n"
		content["refs/known"] = string(boundary) + "\n"
	}
	files := r.cache.files
	err = cmp.Or(files.mkdir(r.cache.objects()), files.mkdir(filepath.Join(t.dir, "refs")), files.mkdir(filepath.Join(t.dir, "objects")))
	for name, text := range content {
		err = cmp.Or(err, os.WriteFile(filepath.Join(t.dir, name), []byte(text), 0o666))
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *transport) close() { _ = os.RemoveAll(t.dir) }

// run returns git's standard output, even if it fails. It adds vars to git's environment.
func (t *transport) run(ctx context.Context, vars []string, args ...string) ([]byte, error) {
	r, user := t.remote, t.remote.store.repo
	// With GIT_REFERENCE_BACKEND or GIT_REF_STORAGE_FORMAT, the scratch repository's refs would be the user's.
	env := slices.DeleteFunc(user.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_REF") })
	scratch, err := gitrepo.Find(t.dir, append(env, "GIT_DIR="+t.dir, "GIT_CONFIG_COUNT=0", "GIT_CONFIG_PARAMETERS="))
	if err != nil {
		return nil, err
	}
	settings, err := inherited(t.config, scratch)
	if err != nil {
		return nil, err
	}
	settings = append(settings, r.overrides()...)

	cmd := scratch.Command(ctx, args...)
	cmd.Dir = cmp.Or(user.Root, user.GitDir) // where a relative URL starts
	cmd.Env = append(append(cmd.Env, vars...), "GIT_OBJECT_DIRECTORY="+r.cache.objects(), "GIT_LITERAL_PATHSPECS=0",
		"LANGUAGE=en", "LC_MESSAGES=C", // we read some of what it says
		"GIT_CONFIG_COUNT="+strconv.Itoa(len(settings)))
	// Settings may contain tokens, which other users could see in an argument.
	for i, s := range settings {
		cmd.Env = append(cmd.Env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	if !r.interactive {
		// With no terminal and no askpass, ssh cannot ask either, whatever its command.
		isolate(cmd)
		cmd.Env = append(cmd.Env, "GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "GCM_INTERACTIVE=never", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=never")
	}
	cmd.Cancel = func() error { return killTree(cmd) }
	cmd.WaitDelay = 100 * time.Millisecond

	out, err := gitrepo.Output(cmd)
	if err != nil && ctx.Err() != nil {
		killSurvivors(cmd)
		return out, fmt.Errorf("the remote did not answer in time: %w", ctx.Err())
	}
	return out, err
}

type setting struct{ key, value string }

// inherited returns the user's settings that git would not see in scratch: the
// repository's own, and those included on a condition that only it meets.
func inherited(wanted *gitrepo.Config, scratch *gitrepo.Repo) ([]setting, error) {
	present, err := scratch.Config()
	if err != nil {
		return nil, err
	}
	seen := map[setting]int{}
	for key, value := range present.Settings() {
		seen[setting{key, value}]++
	}
	var settings []setting
	for key, value := range wanted.Settings() {
		s := setting{key, value}
		switch seen[s]--; {
		case strings.HasPrefix(key, "remote.") && strings.HasSuffix(key, ".mirror"):
			settings = append(settings, setting{key, "false"})
		case seen[s] < 0 && !describesClone(key):
			settings = append(settings, s)
		}
	}
	return settings, nil
}

// describesClone reports whether a setting is about the content of the user's
// clone, and so would be false of another repository.
func describesClone(key string) bool {
	section, _, _ := strings.Cut(key, ".")
	name := key[strings.LastIndexByte(key, '.')+1:]
	switch section {
	case "core":
		return slices.Contains([]string{"bare", "worktree", "repositoryformatversion", "partialclonefilter"}, name)
	case "remote":
		return slices.Contains([]string{"fetch", "push", "promisor", "partialclonefilter"}, name)
	}
	return slices.Contains([]string{"branch", "extensions", "fetch", "hook", "include", "includeif", "submodule"}, section) || section == key
}

// overrides keep a transfer small, loose and quiet.
func (r *Remote) overrides() []setting {
	unpackLimit := strconv.Itoa(2 * maxEntries)
	settings := []setting{
		{"core.fsync", "none"},
		{"core.logAllRefUpdates", "false"},
		{"fetch.fsckObjects", "false"}, // it would keep a pack; the tree is checked when it is read
		{"fetch.negotiationAlgorithm", "consecutive"},
		{"fetch.unpackLimit", unpackLimit},
		{"fetch.writeCommitGraph", "false"},
		{"pack.compression", "1"},
		{"pack.threads", "1"},
		{"push.negotiate", "false"},
		{"transfer.unpackLimit", unpackLimit},
	}
	if !r.interactive {
		settings = append(settings, setting{"credential.interactive", "false"})
	}
	return settings
}
