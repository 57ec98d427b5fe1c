package hooks

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/git-dibs/git-dibs/lease/board"
	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

const (
	maxFailures    = 20
	maxFailureText = 1 << 10
	// remindAfter is how long a failure that goes on is not mentioned again.
	remindAfter = 10 * time.Minute
)

// A Failure is a time when a hook could not do all of its job.
type Failure struct {
	At      time.Time `json:"at"`
	Hook    string    `json:"hook"` // a client, or one of git's hooks
	Message string    `json:"message"`
}

// Failures returns the last few failures of hooks in a repository, oldest first.
// One that keeps happening is listed once.
func Failures(repo *gitrepo.Repo) []Failure {
	var failures []Failure
	if json.Unmarshal([]byte(failureLog(repo).Read()), &failures) != nil {
		return nil
	}
	return failures
}

// ForgetFailures empties the list that [Failures] returns.
func ForgetFailures(repo *gitrepo.Repo) error {
	if err := os.Remove(failureLog(repo).Path()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func failureLog(repo *gitrepo.Repo) board.Memo { return board.MemoOf(repo, "hook-failures") }

// logFailures returns the messages that were not logged lately. Hooks that fail
// at the same moment may lose each other's entries, which a lock is not worth.
func logFailures(repo *gitrepo.Repo, hook string, messages []string, now time.Time) (fresh []string) {
	if board.UninstallMark(repo).Read() != "" {
		return nil
	}
	failures := Failures(repo)
	for _, message := range messages {
		i := slices.IndexFunc(failures, func(f Failure) bool { return f.Hook == hook && gist(f.Message) == gist(message) })
		if i >= 0 {
			if now.Sub(failures[i].At).Abs() < remindAfter {
				continue
			}
			failures = slices.Delete(failures, i, i+1)
		}
		failures, fresh = append(failures, Failure{now.UTC().Truncate(time.Second), hook, message}), append(fresh, message)
	}
	if data, err := json.Marshal(failures[max(0, len(failures)-maxFailures):]); err == nil && len(fresh) > 0 {
		failureLog(repo).Write(string(data))
	}
	return fresh
}

// gist leaves out the figures in a message, such as an age, which differ each time.
func gist(message string) string {
	return strings.Join(strings.FieldsFunc(message, unicode.IsDigit), "#")
}
