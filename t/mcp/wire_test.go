package mcp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// A wire is a stdio server spoken to with no client in between.
type wire struct {
	t   testing.TB
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

func dial(t testing.TB, cmd *exec.Cmd) *wire {
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	cmd.Stderr = os.Stderr
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = in.Close()
		_ = cmd.Wait()
	})
	return &wire{t, cmd, in, bufio.NewReaderSize(out, 1<<16)}
}

const (
	initialize  = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

func (w *wire) greet() *wire {
	w.ask(initialize)
	w.send(initialized)
	return w
}

func (w *wire) send(message string) {
	w.t.Helper()
	if _, err := io.WriteString(w.in, message+"\n"); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) read() string {
	line, err := w.out.ReadString('\n')
	if err != nil {
		w.t.Fatalf("the server said no more: %v", err)
	}
	return line
}

// next returns the server's next message, other than progress.
func (w *wire) next() string {
	for {
		if line := w.read(); !strings.Contains(line, `"notifications/progress"`) {
			return line
		}
	}
}

func (w *wire) ask(message string) string {
	w.send(message)
	return w.next()
}

func (w *wire) want(message, word string) {
	if got := w.ask(message); !strings.Contains(got, word) {
		w.t.Fatalf("want %s in the answer to %.200s: %.1000s", word, message, got)
	}
}

func request(id int, tool string, args object) string {
	data, _ := json.Marshal(args)
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, id, tool, data)
}

// The list of tools is in a model's context at every turn.
func TestToolListIsSmallAndTruthful(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	for set, count := range map[string]int{"dibs": 11, "agnt-lock": 4} {
		line := dial(t, r.Dibs("mcp", "--tools", set)).greet().ask(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`)
		t.Logf("%s: %d bytes", set, len(line))
		var reply struct {
			Result struct {
				Tools []struct {
					Name        string
					Annotations struct{ DestructiveHint, OpenWorldHint *bool }
				}
			}
		}
		if err := json.Unmarshal([]byte(line), &reply); err != nil {
			t.Fatal(err)
		}
		if len(line) > 8000 || len(reply.Result.Tools) != count || strings.Contains(line, `"session"`) {
			t.Errorf("%s: %d tools in %d bytes: %s", set, len(reply.Result.Tools), len(line), line)
		}
		// Both hints are true if they are left out, and Codex then asks at each call.
		for _, tool := range reply.Result.Tools {
			a := tool.Annotations
			runs := tool.Name == "dibs_verify" || tool.Name == "dibs_land"
			if a.OpenWorldHint == nil || *a.OpenWorldHint != runs || a.DestructiveHint == nil || *a.DestructiveHint != (runs || tool.Name == "force_release_all") {
				t.Errorf("%s is wrongly annotated", tool.Name)
			}
		}
	}
}

func TestRecordedHandshakes(t *testing.T) {
	t.Parallel()
	for _, client := range []string{"claude-code", "codex", "copilot-cli", "gemini-cli", "opencode"} {
		t.Run(client, func(t *testing.T) {
			payload := func(name string) string {
				data, err := os.ReadFile(rig.Data(t, "clients/"+client+"/mcp-"+name+".json"))
				if err != nil {
					t.Fatal(err)
				}
				return strings.Join(strings.Fields(string(data)), " ")
			}
			r := rig.New(t)
			other := r.Worktree("other")
			w := dial(t, r.Dibs("mcp"))
			if client == "claude-code" {
				w.want(payload("server_discover"), "-32601")
			}
			w.want(payload("initialize"), `"instructions"`)
			w.send(initialized)
			got := w.ask(strings.NewReplacer(`"claim"`, `"dibs_claim"`, `"path": "a.txt"`, `"patterns": ["a.txt"], "reason": "r"`).Replace(payload("tools_call")))
			want := "GRANTED to main"
			if strings.Contains(payload("initialize"), `"roots"`) {
				var ask struct{ ID json.RawMessage }
				_ = json.Unmarshal([]byte(got), &ask)
				got, want = w.ask(fmt.Sprintf(`{"jsonrpc":"2.0","id":%s,"result":{"roots":[{"uri":%q}]}}`, ask.ID, fileURL(other.Dir))), "GRANTED to other"
			}
			if !strings.Contains(got, want) {
				t.Errorf("want %s: %s", want, got)
			}
		})
	}
}

func TestScriptGetsEveryAnswerDespiteBadLines(t *testing.T) {
	t.Parallel()
	server := rig.New(t).Dibs("mcp")
	server.Stdin = strings.NewReader(strings.Join([]string{
		initialize, initialized, "", "{oops", `{"hello":1}`, "[]", request(1, "dibs_claim", claiming("a.go")),
	}, "\r\n"))
	got := rig.Run(server)
	if got.Code != 0 || strings.Count(got.Stdout, "-32700") != 1 || strings.Count(got.Stdout, "-32600") != 2 || !strings.Contains(got.Stdout, "GRANTED") {
		t.Error(got)
	}
}
