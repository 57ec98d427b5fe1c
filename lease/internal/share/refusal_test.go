package share

import (
	"errors"
	"strings"
	"testing"
)

func TestHintsForWhatHostsSay(t *testing.T) {
	for said, want := range map[string]string{
		"error: RPC failed; HTTP 403 curl 22": "own branch",
		"fatal: unable to access 'https://example.com/a.git/': The requested URL returned error: 403": "own branch",
		"remote: - Commits must have verified signatures.":                                            "user.signingKey",
		"remote: GitLab: Commit must be signed with a GPG key":                                        "user.signingKey",
		"remote: branch dibs is protected from unverified commit 403a":                                "user.signingKey",
		"remote: GitLab: Author 'a@example.com' is not a member of team":                              "user.email",
		"remote: GitLab: Committer email 'a@example.com' is not verified.":                            "user.email",
		"remote: error: GH007: Your push would publish a private email address.":                      "user.email",
		"remote: GitLab: Commit message does not follow the pattern":                                  "commit messages",
		"remote: temporary error, try again or email support":                                         "",
		"remote: you are not authorized":                                                              "",
		"error: failed to push some refs to 'example.com:email/signature.git'":                        "",
		"error: cannot lock ref 'refs/dibs/shared': is at 403f but expected 1a2b":                     "",
	} {
		if got := hintFor(errors.New(said)); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", said, got, want)
		}
	}
}
