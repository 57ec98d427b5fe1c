package prose

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/git-dibs/git-dibs/lease"
)

// Incident says what a command has done or would do to someone's work, and what to do about it.
func Incident(i lease.Incident) (what, advice string) {
	who, files, subject := Line(cmp.Or(i.Agent, "another agent")), List(i.Paths), Line(i.Subject)
	note := fmt.Sprintf(`git dibs note --to %s "..."`, Arg(i.Agent))
	switch i.Kind {
	case lease.SwitchesBranch:
		return fmt.Sprintf("%s is at work in this checkout, on %s, and would carry on wherever you switch to", who, branch(i.Subject)),
			"Work on another branch in a worktree of your own: git worktree add <folder> <branch>, or with -b for a new one"
	case lease.RewritesCommit:
		return fmt.Sprintf("commit %.7s is %s's, who is still in this checkout, and this command would drop or replace it", subject, who),
			"Make a new commit on top instead, or ask with: " + note
	case lease.TakesStash:
		return fmt.Sprintf("%s is %s's: all worktrees share one stash", subject, who), ownStash(i)
	case lease.AppliedStash:
		return fmt.Sprintf("%s, which this command applies, is %s's: all worktrees share one stash", subject, who), ownStash(i)
	case lease.ErasesLesson:
		return files + " is a lesson that someone else has left here, and has not been committed",
			commitLessons(i)
	case lease.ChangesGone:
		what = fmt.Sprintf("uncommitted changes of yours to %s have been undone or overwritten", files)
		if i.Agent != "" {
			what += " while a tool of " + who + "'s ran"
		}
		return what, recovery(i)
	case lease.BranchChanged:
		return fmt.Sprintf("this checkout is now on %s, and no longer on %s", branch(i.Subject), branch(i.Instead)),
			"Before you edit or commit, check that this is where your work belongs"
	case lease.WroteHeld:
		return fmt.Sprintf("%s, which %s holds, changed while your command ran", files, who),
			"Leave it as it is now. If your command did that, say why with: " + note
	case lease.HeldWritten:
		return fmt.Sprintf("%s, which you hold, changed in %s while a command of %s's ran", files, subject, who), "Read it again before you edit it"
	case lease.CommittedTheirs:
		return fmt.Sprintf("your commit %.7s also has %s's changes to %s", subject, who, files), "They have been told, so carry on"
	case lease.CommittedYours:
		return fmt.Sprintf("%s's commit %.7s has your changes to %s", who, subject, files), "Nothing is lost, so do not make them again"
	}
	return Line(string(i.Kind)), ""
}

func branch(name string) string { return Line(cmp.Or(name, "a detached HEAD")) }

func ownStash(i lease.Incident) string {
	switch {
	case i.Instead != "":
		return "Pop, apply or drop only your own, by its name: " + Arg(i.Instead)
	case i.Kind == lease.TakesStash:
		return "No entry is known to be yours. If this command makes one, run that part first. See them with: git stash list"
	}
	return "No entry is known to be yours. See them with: git stash list"
}

func commitLessons(i lease.Incident) string {
	git := "git -C " + Arg(cmp.Or(i.Subject, "."))
	return "Leave it out, or first commit it with: " + git + " add .dibs/lessons && " + git + ` commit -m "Add lessons" .dibs/lessons`
}

// recovery names the files too, since the copy may have other agents' as well.
func recovery(i lease.Incident) string {
	if i.Subject == "" {
		return "No copy was saved, so make them again if they are still wanted"
	}
	command := []string{"git dibs recover --from", Arg(i.Subject), "--merge"}
	if len(i.Paths) <= mostRecovered {
		for _, path := range i.Paths {
			command = append(command, Arg(":/"+path))
		}
	}
	return "If that was not meant, this brings them back, and keeps what has changed since: " + strings.Join(command, " ")
}

// mostRecovered is how many files a command to recover them names. Past it, the whole copy is meant.
const mostRecovered = 10
