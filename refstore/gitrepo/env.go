package gitrepo

import (
	"runtime"
	"slices"
	"strings"
)

// Detach returns env without the variables that pin git to one repository or
// index, as git sets them for hooks and aliases.
func Detach(env []string) []string {
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		key, _, _ := strings.Cut(entry, "=")
		switch key {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
			"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_QUARANTINE_PATH",
			"GIT_SHALLOW_FILE", "GIT_GRAFT_FILE", "GIT_CONFIG":
			return true
		}
		return false
	})
}

// overridesRefStorage reports whether env has a variable that takes the place of
// extensions.refStorage. Which of its names counts depends on the version of git.
func overridesRefStorage(env []string) bool {
	return Getenv(env, "GIT_REFERENCE_BACKEND") != "" || Getenv(env, "GIT_REF_STORAGE_FORMAT") != ""
}

// Getenv returns the value of key in env. The last setting counts, as in os/exec.
func Getenv(env []string, key string) string {
	value, _ := lookupEnv(env, key)
	return value
}

func lookupEnv(env []string, key string) (string, bool) {
	for _, entry := range slices.Backward(env) {
		if len(entry) <= len(key) || entry[len(key)] != '=' {
			continue
		}
		if name := entry[:len(key)]; name == key || runtime.GOOS == "windows" && strings.EqualFold(name, key) {
			return entry[len(key)+1:], true
		}
	}
	return "", false
}

func (r *Repo) home() string {
	if home := r.Getenv("HOME"); home != "" || runtime.GOOS != "windows" {
		return home
	}
	return r.Getenv("USERPROFILE")
}
