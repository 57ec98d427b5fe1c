package install

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyOurTableLeavesCodexsConfig(t *testing.T) {
	const (
		begin, end = "# git-dibs: begin\n", "# git-dibs: end\n"
		ours       = "[mcp_servers.dibs]\ncommand = \"git-dibs\"\nargs = [\"mcp\"]\n"
		theirs     = "# Mine.\n[mcp_servers.docs]\ncommand = \"docs\" # why\n"
		quoted     = "notes = '''\n" + begin + ours + end + "'''\n"
	)
	for name, c := range map[string]struct{ before, want string }{
		"a server between the markers":   {begin + ours + "\n" + theirs + end, theirs},
		"a server before ours":           {"a = 1\n\n" + begin + theirs + "\n" + ours + end, "a = 1\n" + theirs},
		"a marker that was lost":         {theirs + "\n" + begin + ours, theirs},
		"ours in the middle":             {"a = 1\n\n" + ours + "\n" + theirs, "a = 1\n\n" + theirs},
		"tables below ours":              {ours + "\n" + theirs + "\n[mcp_servers.\"dibs\".tools.claim]\nx = [\n  1,\n\n]", theirs},
		"a longer name":                  {ours + "[mcp_servers.dibs2]\n", "[mcp_servers.dibs2]\n"},
		"inline":                         {"[mcp_servers]\ndibs = { command = \"git-dibs\" }\nb.command = \"b\"\n", "[mcp_servers]\nb.command = \"b\"\n"},
		"text that only looks like ours": {quoted + "\n" + ours, quoted},
	} {
		for _, save := range []func(string) string{
			func(s string) string { return s },
			func(s string) string { return byteOrderMark + strings.ReplaceAll(s, "\n", "\r\n") },
		} {
			if got, err := (codexServer{}).remove([]byte(save(c.before))); err != nil || string(got) != save(c.want) {
				t.Errorf("%s: got %q, %v\nwant %q", name, got, err, save(c.want))
			}
		}
	}
}

func TestMendingCodexsServerChangesOnlyItsCommand(t *testing.T) {
	gone := "'" + filepath.Join(t.TempDir(), program) + "'"
	config := "# git-dibs: begin\n[mcp_servers.dibs]\ncommand = " + gone + " # why\nenv.A = \"1\"\n[mcp_servers.docs]\n# git-dibs: end\n"
	got, err := codexServer{program}.add([]byte(config))
	if want := strings.Replace(config, gone, `"git-dibs"`, 1); err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}
