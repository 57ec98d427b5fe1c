# The shop of docs/tour.md, and a stand-in for its agents.

# Only these programs are on PATH, so that init finds no client but the one that CLAUDE.md suggests.
mkdir ../bin && for program in git-dibs git sh sed cat mkdir touch dirname; do
	ln -s "$(command -v $program)" ../bin
done
PATH=$(cd ../bin && pwd)

mkdir db && touch CLAUDE.md
echo 'create table orders (id, total);' >db/schema.sql
cat >money.sh <<'END'
digits=0

price() { printf "%.${digits}f EUR\n" "$1"; }
END
echo '. ./money.sh; price 10' >cart.sh
echo 'for f in *.sh; do sh "$f" >/dev/null 2>&1 || { echo "FAIL: $f"; exit 1; }; done' >run-tests
git add -A && git commit -m shop

# agent plays one step of a session of Claude Code, in the worktree of that name:
#
#	agent NAME start TASK    begin the session, with its first prompt
#	agent NAME prompt TEXT
#	agent NAME edit FILE SED-SCRIPT
#	agent NAME write FILE TEXT
#	agent NAME run COMMAND...
#	agent NAME stop          end the turn
#	agent NAME quit          end the session
agent() (
	cd "../$1" || exit
	export CLAUDE_CODE_SESSION_ID="$1"
	step=$2 && shift 2
	case $step in
	start) hook SessionStart >/dev/null && prompt "$1" ;;
	prompt) prompt "$1" ;;
	edit) text=$(sed "$2" "$1") && tool Edit file_path "$PWD/$1" write "$1" "$text" ;;
	write) tool Write file_path "$PWD/$1" write "$1" "$2" ;;
	run) tool Bash command "$(printf "'%s' " "$@")" "$@" ;;
	stop) hook Stop ;;
	quit) hook SessionEnd ;;
	esac
)

prompt() { hook UserPromptSubmit ",\"prompt\":\"$1\""; }

write() { printf '%s\n' "$2" >"$1"; }

# tool NAME FIELD VALUE COMMAND... runs the command between a tool's two hooks, unless the first refuses.
tool() {
	call=",\"tool_name\":\"$1\",\"tool_input\":{\"$2\":\"$3\"}" && shift 3
	hook PreToolUse "$call" || return
	"$@"
	hook PostToolUse "$call"
}

# hook EVENT [FIELDS] prints the texts in the hook's reply, and fails if the hook does.
hook() {
	reply=$(printf '{"session_id":"%s","cwd":"%s","hook_event_name":"%s"%s}' "$CLAUDE_CODE_SESSION_ID" "$PWD" "$1" "$2" |
		git dibs hook claude 2>/dev/null)
	code=$?
	text=$(printf '%s\n' "$reply" | sed -nE 's/.*"(additionalContext|permissionDecisionReason|reason|systemMessage)":"((\\.|[^"\\])*)".*/\2/p' | sed 's/\\"/"/g')
	[ -z "$text" ] || printf '%b\n' "$text"
	return $code
}
