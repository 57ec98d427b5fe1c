package install

import "path/filepath"

const agentsFile = "AGENTS.md"

// protocol is read by every agent at every start, so keep it short.
const protocol = "## Working beside other agents\n\n" +
	"Agents here coordinate with `git dibs`. If that command is missing, skip this section.\n\n" +
	"- Before a task, claim what you will change: `git dibs claim src/auth/ docs/auth.md -m \"why\"`. Claim no more than you need.\n" +
	"- Exit code 2 means another agent holds it. Leave those files alone: do other work, add `--wait=5m`, or write to the holder with `git dibs note --to NAME \"...\"`.\n" +
	"- `git dibs status` shows who holds what, and `git dibs notes` what others told you.\n" +
	"- A claim lasts 30 minutes; `git dibs renew` extends it. When you have committed, run `git dibs release`.\n" +
	"- Save what the next agent should know: `git dibs lesson add \"title\" --body \"...\" --paths src/auth/`.\n"

func agentsBlock() block {
	return block{begin: "<!-- git-dibs: begin -->", end: "<!-- git-dibs: end -->", body: protocol}
}

// AddAgentsBlock keeps one marked block in this worktree's AGENTS.md that
// teaches an agent the protocol.
func (in *Installer) AddAgentsBlock() error {
	if in.root == "" {
		return errNoWorktree
	}
	return in.finish(in.add(filepath.Join(in.root, agentsFile), agentsBlock(), "instructions for agents"))
}
