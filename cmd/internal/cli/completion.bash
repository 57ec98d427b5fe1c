# Bash completion for git-dibs. Git's own completion calls _git_dibs.

# $1 is the place of "dibs" or "git-dibs" among the words. The reply is already
# quoted for the line, and is only ever read: compgen -W would run what is in it.
__git_dibs_complete() {
	local kind='' reply
	COMPREPLY=()
	{
		read -r kind
		while IFS= read -r reply; do
			COMPREPLY[${#COMPREPLY[@]}]=$reply
		done
	} <<<"$(git-dibs complete --bash="$1" --breaks="$COMP_WORDBREAKS" -- "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)"

	# Bash 3 has no compopt.
	type compopt >/dev/null 2>&1 || return 0
	[ "$kind" = files ] || compopt +o default +o bashdefault
	case ${COMPREPLY[0]-} in
	*/) compopt -o nospace ;;
	*) compopt +o nospace ;;
	esac
}

_git_dibs() { __git_dibs_complete "${__git_cmd_idx:-1}"; }
__git_dibs_direct() { __git_dibs_complete 0; }

complete -o default -F __git_dibs_direct git-dibs
