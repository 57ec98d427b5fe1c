package refstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// A draft is a commit that has yet to be made.
type draft struct {
	tree, parent ID // it may have no parent
	name, email  string
	message      string
}

// newDraft describes a commit by the user, since a host may take no one else's. The
// committer is the author too: git tells a hook the author of the commit at hand, who may be anyone.
func newDraft(tree, parent ID, user *gitrepo.Repo, config *gitrepo.Config) draft {
	get := func(key string) string {
		value, _ := config.Get(key)
		return value
	}
	clean := func(s string) string {
		return strings.TrimSpace(strings.NewReplacer("<", "", ">", "", "\n", "").Replace(s))
	}
	name := cmp.Or(user.Getenv("GIT_COMMITTER_NAME"), get("committer.name"), get("user.name"))
	email := cmp.Or(user.Getenv("GIT_COMMITTER_EMAIL"), get("committer.email"), get("user.email"), user.Getenv("EMAIL"))
	return draft{
		tree: tree, parent: parent,
		// Git's own guess would give away the names of the account and the machine.
		name: cmp.Or(clean(name), "git-dibs"), email: cmp.Or(clean(email), "git-dibs@localhost"),
		// Without the nonce, two racers could push the same commit, and both would win.
		message: "Update shared state [skip ci]\n\nNonce: " + rand.Text(),
	}
}

// unsigned makes the commit without starting git.
func (d draft) unsigned() object {
	commit := fmt.Appendf(nil, "tree %s\n", d.tree)
	if d.parent != "" {
		commit = fmt.Appendf(commit, "parent %s\n", d.parent)
	}
	who := fmt.Sprintf("%s <%s> %d +0000", d.name, d.email, time.Now().Unix())
	return object{plumbing.CommitObject, fmt.Appendf(commit, "author %[1]s\ncommitter %[1]s\n\n%s\n", who, d.message)}
}

// pushSignedIfNeeded pushes the unsigned commit of a draft, or else a signed one, which it returns.
// If the key is out of reach it tries without, since the remote may no longer need it.
func (t *transport) pushSignedIfNeeded(ctx context.Context, old, unsigned ID, d draft) (signed ID, err error) {
	marker, content := t.remote.signedFile()
	sign := sync.OnceValues(func() (ID, error) { return t.sign(ctx, d) })
	if t.remote.mustSign() {
		if signed, err := sign(); err == nil {
			return signed, t.push(ctx, old, signed)
		}
	}
	refusal := t.push(ctx, old, unsigned)
	if refusal == nil {
		_ = os.Remove(marker)
	}
	if !wantsSignature(refusal, t.config) {
		return "", refusal
	}
	if signed, err = sign(); err != nil {
		return "", errors.Join(refusal, err)
	}
	if err = t.push(ctx, old, signed); err == nil {
		_ = t.remote.cache.files.overwrite(marker, content) // or else the next push finds out again
	}
	return signed, err
}

// sign has git make the commit in the cache, which must have its tree, with the user's key.
func (t *transport) sign(ctx context.Context, d draft) (ID, error) {
	args := []string{"commit-tree", "--gpg-sign", "-m", d.message, string(d.tree)}
	if d.parent != "" {
		args = append(args, "-p", string(d.parent))
	}
	var env []string
	for _, role := range []string{"GIT_AUTHOR", "GIT_COMMITTER"} {
		env = append(env, role+"_NAME="+d.name, role+"_EMAIL="+d.email, fmt.Sprintf("%s_DATE=%d +0000", role, time.Now().Unix()))
	}
	if !t.remote.interactive {
		env = append(env, "GPG_TTY=", "DISPLAY=", "WAYLAND_DISPLAY=") // where gpg would ask for a passphrase
	}
	out, err := t.run(ctx, env, args...)
	if err != nil {
		return "", fmt.Errorf("the remote wants a signature, and git could not make one: %w", err)
	}
	return ID(strings.TrimSpace(string(out))), nil
}

// wantsSignature reports whether a push may have failed for lack of a signature. Not
// every host gives its reason, so for a user who signs all commits any hook's refusal counts.
func wantsSignature(pushErr error, config *gitrepo.Config) bool {
	if !errors.Is(pushErr, ErrRejected) {
		return false
	}
	// A URL or a ref may have any name, so its words say nothing.
	words := slices.DeleteFunc(strings.Fields(pushErr.Error()), func(word string) bool { return strings.Contains(word, "/") })
	said := strings.ToLower(strings.Join(words, " "))
	has := func(sign string) bool { return strings.Contains(said, sign) }
	return slices.ContainsFunc([]string{"signature", "be signed", "not signed", "unsigned", "unverified commit"}, has) ||
		has("declined") && config.Bool("commit.gpgSign")
}

// The file "signed" names the remote and the ref, once they have been found to take
// only signed commits. No others are signed, since a key may need a touch at each use.
func (r *Remote) signedFile() (path, content string) {
	return filepath.Join(r.cache.dir, "signed"), r.remote + " " + r.ref + "\n"
}

func (r *Remote) mustSign() bool {
	path, want := r.signedFile()
	got, _ := os.ReadFile(path)
	return string(got) == want
}
