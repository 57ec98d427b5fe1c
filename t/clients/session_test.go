//go:build linux

package clients

import (
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// patience is how long a client may take over one step, on a busy machine.
const patience = 2 * time.Minute

// A session is a running client, held at the point where it waits for the model.
type session struct {
	*world
	dir     string
	log     string
	model   *model
	exited  chan struct{}
	cmd     *exec.Cmd
	stdin   io.Writer
	waiting exchange
}

// start runs the client in a checkout until it has sent its first request.
func (w *world) start(checkout *gittest.Repo) *session {
	w.t.Helper()
	s := w.spawn(checkout)
	s.await()
	return s
}

func (w *world) spawn(checkout *gittest.Repo) *session {
	w.t.Helper()
	s := &session{
		world: w, dir: checkout.Dir, log: filepath.Join(w.t.TempDir(), "output"),
		model: &model{exchanges: make(chan exchange)}, exited: make(chan struct{}),
	}
	server := httptest.NewServer(s.model)
	output, err := os.Create(s.log)
	rig.Check(w.t, err)
	defer output.Close()

	args, env := w.client.launch(w, s.dir, server.URL)
	s.cmd = w.command(s.dir, w.client.command, args...)
	s.cmd.Env = append(s.cmd.Env, env...)
	s.cmd.Stdout, s.cmd.Stderr = output, output
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if w.client.input != nil {
		s.stdin, err = s.cmd.StdinPipe()
		rig.Check(w.t, err)
		s.send(w.client.input)
	}
	rig.Check(w.t, s.cmd.Start())
	go func() {
		_ = s.cmd.Wait() // finish looks at the result
		close(s.exited)
	}()
	w.t.Cleanup(func() {
		s.kill()
		server.CloseClientConnections()
		server.Close()
	})
	return s
}

func (s *session) send(line object) {
	s.t.Helper()
	_, err := fmt.Fprintln(s.stdin, encode(line))
	rig.Check(s.t, err)
}

func (s *session) kill() {
	select {
	case <-s.exited:
	default:
		_ = syscall.Kill(-s.cmd.Process.Pid, syscall.SIGKILL)
		<-s.exited
	}
}

func (s *session) output() string {
	output, _ := os.ReadFile(s.log)
	return string(output)
}

func (s *session) await() {
	s.t.Helper()
	select {
	case s.waiting = <-s.model.exchanges:
	case <-s.exited:
		s.t.Fatalf("the client ended early: %v\n%s", s.cmd.ProcessState, s.output())
	case <-time.After(patience):
		s.t.Fatalf("the client sent no request\n%s", s.output())
	}
}

// answer says what the model does next. A client that was kept waiting, while another
// started on a busy machine, may have given up on its request and be sending it again.
func (s *session) answer(c call) {
	s.t.Helper()
	select {
	case <-s.waiting.abandoned:
		s.await()
	default:
	}
	s.waiting.answer <- c
}

// do makes the calls, and returns what the model's next request has that the
// one before them had not: the results, and whatever hooks added.
func (s *session) do(calls ...call) string {
	s.t.Helper()
	before := s.waiting.request
	for _, c := range calls {
		s.answer(c)
		s.await()
	}
	return inserted(before, s.waiting.request)
}

// inserted returns the strings in the JSON after that are not in before.
func inserted(before, after string) string {
	split := func(request string) []string { return strings.Split(strings.ReplaceAll(request, `\"`, "'"), `"`) }
	seen := map[string]int{}
	for _, text := range split(before) {
		seen[text]++
	}
	var fresh []string
	for _, text := range split(after) {
		if seen[text]--; seen[text] < 0 && strings.Trim(text, "{}[],: ") != "" {
			fresh = append(fresh, text)
		}
	}
	return strings.Join(fresh, " ")
}

// edit replaces one word by another, with the client's own tool for that.
func (s *session) edit(file, from, to string) string {
	s.t.Helper()
	return s.do(s.client.edit(filepath.Join(s.dir, file), from, to)...)
}

func (s *session) shell(command string) string {
	s.t.Helper()
	return s.do(s.client.shell(command))
}

// finish ends the model's turn, and with it the session.
func (s *session) finish() {
	s.t.Helper()
	s.answer(call{})
	select {
	case <-s.exited:
	case e := <-s.model.exchanges:
		s.t.Fatalf("the client was kept from stopping: %s", inserted(s.waiting.request, e.request))
	case <-time.After(patience):
		s.t.Fatalf("the client did not end\n%s", s.output())
	}
	if !s.cmd.ProcessState.Success() {
		s.t.Errorf("the client failed: %v\n%s", s.cmd.ProcessState, s.output())
	}
}
