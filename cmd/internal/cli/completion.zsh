#compdef git-dibs
#description let many coding agents work on one repository

# Zsh's completion for git calls this too, with "dibs" as the first word.
_git-dibs() {
	local -a lines described
	local line value ret=1
	lines=("${(@f)$(git-dibs complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
	for line in "${(@)lines[2,-1]}"; do
		value=${${${line%%$'\t'*}//\\/\\\\}//:/\\:}
		line=${line#*$'\t'}
		described+=("$value${line:+:$line}")
	done
	_describe -t values git-dibs described && ret=0
	if [[ $lines[1] == files ]]; then
		compset -P '--[^=]#='
		_files && ret=0
	fi
	return ret
}

if [[ $funcstack[1] == _git-dibs ]]; then
	_git-dibs "$@" # loaded from fpath
else
	compdef _git-dibs git-dibs
fi
