package share

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// giteaConfig has Gitea listen on a socket in its folder, and reach for nothing outside it.
const giteaConfig = `WORK_PATH = %[1]s
[server]
PROTOCOL = http+unix
HTTP_ADDR = %[1]s/socket
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 30000
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[repository.signing]
TRUSTED_SSH_KEYS = %[2]s
[actions]
ENABLED = false
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Warn
`

// A forge is a running Gitea, on which ann may push to ann/remote and guest may only read it.
type forge struct {
	t    *testing.T
	addr string
}

func (f forge) url(account string) string {
	return fmt.Sprintf("http://%s:scratch-password@%s", account, f.addr)
}

func startGitea(t *testing.T, program, trustedKey string) forge {
	// Gitea refuses to run as root, and no one else may be able to reach root's folders.
	dir, err := os.MkdirTemp("/tmp", "gitea")
	rig.Check(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	rig.Want(t, rig.Run(exec.Command("install", program, dir)), 0, "")
	config := filepath.Join(dir, "app.ini")
	rig.Check(t, os.WriteFile(config, fmt.Appendf(nil, giteaConfig, dir, trustedKey), 0o600))
	as := &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	if os.Getuid() == 0 {
		const nobody = 65534
		as.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		rig.Check(t, os.Chown(dir, nobody, nobody))
		rig.Check(t, os.Chown(config, nobody, nobody))
	}
	gitea := func(line string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(dir, "gitea"), append(strings.Fields(line), "--config", config)...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = dir, []string{"HOME=" + dir, "USER=git", "PATH=" + os.Getenv("PATH")}, as
		return cmd
	}
	account := "admin user create --username %[1]s --email %[1]s@example.com --password scratch-password --must-change-password=false"
	for _, line := range []string{"migrate", fmt.Sprintf(account, "ann"), fmt.Sprintf(account, "guest")} {
		if got := rig.Run(gitea(line)); got.Code != 0 {
			t.Fatalf("gitea %s: %s", line, got)
		}
	}
	web := gitea("web")
	web.Stdout, web.Stderr = t.Output(), t.Output()
	rig.Check(t, web.Start())
	t.Cleanup(func() {
		_ = syscall.Kill(-web.Process.Pid, syscall.SIGKILL)
		_ = web.Wait()
	})

	socket := filepath.Join(dir, "socket")
	rig.Eventually(t, "Gitea listens", func() bool {
		conn, err := net.Dial("unix", socket)
		return err == nil && conn.Close() == nil
	})
	f := forge{t, listen(t, func(client *net.TCPConn) {
		if server, err := net.Dial("unix", socket); err == nil {
			go func() {
				_, _ = io.Copy(server, client)
				_ = server.Close()
			}()
			_, _ = io.Copy(client, server)
		}
	})}
	f.post("user/repos", `{"name":"remote"}`)
	return f
}

func (f forge) post(path, body string) {
	reply, err := http.Post(f.url("ann")+"/api/v1/"+path, "application/json", strings.NewReader(body))
	rig.Check(f.t, err)
	defer reply.Body.Close()
	if said, _ := io.ReadAll(reply.Body); reply.StatusCode != http.StatusCreated {
		f.t.Fatalf("%s: %s: %s", path, reply.Status, said)
	}
}

func TestOnGitea(t *testing.T) {
	t.Parallel()
	program := os.Getenv("DIBS_TEST_GITEA")
	if program == "" {
		t.Skip("DIBS_TEST_GITEA does not name a gitea: run .ci/share")
	}
	seed := newRemote(t)
	signer := clone(seed, "signer", seed.Dir)
	f := startGitea(t, program, signWith(t, signer))
	url := f.url("ann") + "/ann/remote.git"
	seed.Git("push", "--quiet", url, "main")

	t.Run("clones exclude each other", func(t *testing.T) {
		var racers []*racer
		for id := range 3 {
			racers = append(racers, newRacer(t, id, clone(seed, fmt.Sprint("clone", id), url)))
		}
		race(t, racers, rig.Scale(4, 20))
	})

	t.Run("a reader is told why not", func(t *testing.T) {
		c := clone(seed, "guest", f.url("guest")+"/ann/remote.git")
		rig.Want(t, rig.Run(c.Dibs("share", "origin")), 1, "may not push that ref")
	})

	t.Run("a branch that wants signatures gets them", func(t *testing.T) {
		f.post("repos/ann/remote/branch_protections", `{"rule_name":"dibs","enable_push":true,"require_signed_commits":true}`)
		wantHint(t, clone(seed, "keyless", url), "set user.signingKey", "share", "origin", "--ref", "dibs")
		signer.Git("remote", "set-url", "origin", url)
		signer.Must(0, "share", "origin", "--ref", "dibs")
		rig.Want(t, rig.Run(signer.Dibs("claim", "src")), 0, "granted")
	})
}
