package replay

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"testing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo/gittest"
	"github.com/git-dibs/git-dibs/t/internal/rig"
)

// TestWorkleaseReport grades tasks that worklease itself ran, outside any
// repository, and wants the report that it printed.
func TestWorkleaseReport(t *testing.T) {
	want, err := os.ReadFile(rig.Data(t, "worklease/expected.json"))
	rig.Check(t, err)
	cmd := exec.Command(rig.Binary(t), "conformance", "--json", rig.Data(t, "worklease/registry.jsonl"), rig.Data(t, "worklease/merges.json"))
	cmd.Dir, cmd.Env = t.TempDir(), gittest.Env(t)
	result := rig.Run(cmd)
	var got bytes.Buffer
	if err := json.Compact(&got, []byte(result.Stdout)); err != nil || result.Code != 2 || result.Stderr != "" {
		t.Fatal(result)
	}
	if !bytes.Equal(got.Bytes(), bytes.TrimSpace(want)) {
		t.Errorf("the report is\n%s\nwant\n%s", &got, want)
	}
}
