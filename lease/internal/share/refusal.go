package share

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/git-dibs/git-dibs/refstore"
)

// errRefuses is the verb of an error about a push that is known not to have got through.
var errRefuses = errors.New("refuses")

// A rule is a reason that a host may have to refuse every push.
type rule struct {
	signs []string // what hosts say of it, in lower case
	hint  string
}

// The first of these rules that matches counts.
var rules = []rule{{
	[]string{"http 403", "returned error: 403", "denied for writing", "denied to ", "not allowed to push"},
	"these credentials may not push that ref. A cloud agent may often push only its own branch: " +
		"let it push this ref too, or move every clone to a branch that all may push, with 'git dibs share --ref'",
}, {
	[]string{"signature", "be signed", "not signed", "unsigned", "unverified commit"},
	"the host takes only signed commits: set user.signingKey to a key that it knows, and that needs no prompt",
}, {
	[]string{"email address", "e-mail address", "invalid email", "committer", "author ", "author'", "your own commits"},
	"the host does not accept the commit's author: set user.name and user.email to those of your account there",
}, {
	[]string{"commit message", "signed-off-by"},
	"the host has a rule for commit messages: have it allow 'Update shared state', or share through another remote",
}}

// hintFor returns what to do about a push that broke a known rule, or else "".
func hintFor(pushErr error) string {
	// A URL or a ref may have any name, so its words say nothing.
	words := slices.DeleteFunc(strings.Fields(pushErr.Error()), func(word string) bool { return strings.Contains(word, "/") })
	said := strings.ToLower(strings.Join(words, " "))
	for _, r := range rules {
		if slices.ContainsFunc(r.signs, func(sign string) bool { return strings.Contains(said, sign) }) {
			return r.hint
		}
	}
	return ""
}

// refused explains a push that failed although no one else's got in first.
func (n *connection) refused(pushErr error) error {
	err, hint := fmt.Errorf("%s %w %s: %w", n.to.Remote, errRefuses, n.to.Ref, pushErr), hintFor(pushErr)
	if hint == "" && errors.Is(err, refstore.ErrRejected) && !strings.HasPrefix(n.to.Ref, "refs/heads/") {
		hint = "if the host takes only branches, name one with 'git dibs share --ref'"
	}
	if hint == "" {
		return err
	}
	return fmt.Errorf("%w\n%s", err, hint)
}
