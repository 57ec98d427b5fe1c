package install

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// A hook that dibs cannot add a line of shell to, such as a binary, is moved from
// hooks/ to hooks.before-dibs/, and a forwarder script takes its place. The hook
// keeps its name and depth, and its new folder has links to the files in hooks/,
// so paths that it builds from its own location still work.

const (
	asideSuffix   = ".before-dibs"
	forwarderMark = "# git-dibs moved the hook that was here, and puts it back when uninstalled."
)

// forwarder is a format that takes the names of the hooks folder and of the hook.
// The script makes the links each time it runs, to cover files added later.
const forwarder = forwarderMark + `
here=$(dirname "$0")
aside=$here/../%[1]s` + asideSuffix + `
for file in "$here"/* "$here"/.[!.]*; do
	name=${file##*/}
	case $name in *.sample) continue ;; esac
	[ ! -e "$file" ] || [ -e "$aside/$name" ] || ln -s ../%[1]s/"$name" "$aside/$name" 2>/dev/null
done
[ -x "$aside/%[2]s" ] && ! [ "$aside/%[2]s" -ef "$0" ] || exit 0
exec "$aside/%[2]s" "$@"
`

func isForwarder(path string) bool { return fileHasText(path, forwarderMark) }

// isNeighbourLink reports whether a link was made by a forwarder. A displaced hook can be a link too.
func isNeighbourLink(dir, name string) bool {
	target, _ := os.Readlink(filepath.Join(dir+asideSuffix, name))
	return filepath.ToSlash(target) == "../"+filepath.Base(dir)+"/"+name
}

func (in *Installer) displace(path string, hook gitHook) error {
	if isForwarder(path) && !isLink(path) { // ours, but no longer executable
		in.report.changed(path, Changed, hook.name+" hook")
		return os.Chmod(path, 0o755)
	}
	if content, _ := readFile(path); !isLink(path) && hook.block().in(content) {
		in.report.byHand(fmt.Sprintf("git skips a hook that is not executable:\nchmod +x %s", shellQuote(in.display(path))))
		return nil
	}
	dir := filepath.Dir(path)
	aside := filepath.Join(dir+asideSuffix, hook.name)
	if exists(aside) && !isNeighbourLink(dir, hook.name) {
		return in.leftAlone(path, fmt.Errorf("an earlier hook lies in %s; delete the one that is not wanted", in.display(aside)))
	}
	if err := os.MkdirAll(filepath.Dir(aside), 0o777); err != nil {
		return err
	}
	if err := os.Rename(path, aside); err != nil {
		return err
	}
	script := shebang + hook.block().text() + fmt.Sprintf(forwarder, shellQuote(filepath.Base(dir)), hook.name)
	if err := replaceFile(path, []byte(script), 0o777); err != nil {
		return errors.Join(err, os.Rename(aside, path))
	}
	in.report.changed(path, Changed, fmt.Sprintf("%s hook, which goes on to run yours from %s", hook.name, in.display(aside)))
	return nil
}

// restore puts a displaced hook back in its forwarder's place.
func (in *Installer) restore(path string, hook gitHook) (err error) {
	dir := filepath.Dir(path)
	if aside := filepath.Join(dir+asideSuffix, hook.name); exists(aside) && !isNeighbourLink(dir, hook.name) {
		err = os.Rename(aside, path)
	} else {
		err = os.Remove(path)
	}
	if err != nil {
		return err
	}
	in.report.changed(path, Changed, hook.name+" hook")

	entries, _ := os.ReadDir(dir + asideSuffix)
	for _, entry := range entries {
		aside, home := filepath.Join(dir+asideSuffix, entry.Name()), filepath.Join(dir, entry.Name())
		if isNeighbourLink(dir, entry.Name()) {
			err = errors.Join(err, os.Remove(aside))
		} else if !exists(home) { // the hook wrote it next to itself
			err = errors.Join(err, os.Rename(aside, home))
		}
	}
	_ = os.Remove(dir + asideSuffix) // unless another hook still lies there
	return err
}
