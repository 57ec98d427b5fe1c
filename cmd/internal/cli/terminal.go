package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/term"
)

func isTerminal[Stream any](s Stream) bool {
	f, ok := any(s).(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// interactive reports whether there is a person to ask.
func (a *app) interactive() bool { return isTerminal(a.Stdin) && isTerminal(a.Stderr) }

// confirm asks before something is destroyed, unless --yes was given.
func (a *app) confirm(yes bool, question string) error {
	if yes {
		return nil
	}
	if !a.interactive() {
		return fmt.Errorf("this would %s; add --yes to go ahead", question)
	}
	fmt.Fprintf(a.Stderr, "This will %s. Go ahead? [y/N] ", question)
	answer, _ := bufio.NewReader(a.Stdin).ReadString('\n')
	if answer = strings.ToLower(strings.TrimSpace(answer)); answer != "y" && answer != "yes" {
		return errors.New("nothing was changed")
	}
	return nil
}
