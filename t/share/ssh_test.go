package share

import (
	"fmt"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// The user's own git is the transport, so its ssh settings apply.
func TestOverSSH(t *testing.T) {
	t.Parallel()
	sshd := os.Getenv("DIBS_TEST_SSHD")
	if sshd == "" {
		t.Skip("DIBS_TEST_SSHD does not name an sshd: run .ci/share")
	}
	remote, dir := newRemote(t), t.TempDir()
	for key, passphrase := range map[string]string{"host": "", "user": "", "locked": "a passphrase"} {
		if result := rig.Run(exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-N", passphrase, "-f", filepath.Join(dir, key))); result.Code != 0 {
			t.Fatal(result)
		}
	}
	config := fmt.Sprintf("HostKey %[1]s/host\nAuthorizedKeysFile %[1]s/user.pub %[1]s/locked.pub\nAuthenticationMethods publickey\n"+
		"StrictModes no\nPermitUserRC no\nKexAlgorithms curve25519-sha256\nSetEnv HOME=%[1]s GIT_CONFIG_NOSYSTEM=1\n", dir)
	rig.Check(t, os.WriteFile(filepath.Join(dir, "sshd_config"), []byte(config), 0o600))
	addr := inetd(t, func() *exec.Cmd { return exec.Command(sshd, "-i", "-e", "-f", filepath.Join(dir, "sshd_config")) })
	me, err := user.Current()
	rig.Check(t, err)
	ssh := func(key string) string {
		return fmt.Sprintf("ssh -F /dev/null -i %[1]s/%[2]s -o IdentitiesOnly=yes -o IdentityAgent=none -o UserKnownHostsFile=%[1]s/known -o StrictHostKeyChecking=accept-new", dir, key)
	}

	var racers []*racer
	for id := range 3 {
		c := clone(remote, fmt.Sprint("clone", id), "host:"+remote.Dir)
		c.Git("config", fmt.Sprintf("url.ssh://%s@%s.insteadOf", me.Username, addr), "host:")
		c.Git("config", "core.sshCommand", ssh("user"))
		racers = append(racers, newRacer(t, id, c))
	}
	race(t, racers, rig.Scale(5, 20))

	// A key that needs its passphrase counts as an outage where no one can be asked.
	c, asked := racers[0], filepath.Join(dir, "asked")
	c.Git("config", "core.sshCommand", ssh("locked"))
	rig.Check(t, os.WriteFile(filepath.Join(dir, "askpass"), []byte("#!/bin/sh\ntouch "+asked+"\n"), 0o700))
	c.Env = append(c.Env, "SSH_ASKPASS="+filepath.Join(dir, "askpass"), "SSH_ASKPASS_REQUIRE=force")
	rig.Want(t, rig.Run(c.Dibs("claim", "src")), 0, "provisional")
	if _, err := os.Stat(asked); err == nil {
		t.Error("ssh asked for the passphrase")
	}
}
