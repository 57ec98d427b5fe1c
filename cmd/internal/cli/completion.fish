# Fish completion for git-dibs and "git dibs".

# The argument is the place of "dibs" or "git-dibs" among the words.
function __git_dibs_complete -a place
    set -l words (commandline -opc)
    set -e words[1..$place]
    set -l word (commandline -ct | string unescape)
    set -l lines (git-dibs complete -- $words "$word" 2>/dev/null)
    string join \n -- $lines[2..]
    if test "$lines[1]" = files
        __fish_complete_path "$word"
    end
end

complete -c git-dibs -f -a '(__git_dibs_complete 1)'

# Fish means to pass "git dibs" on to git-dibs by itself, but 3.6.0 does not.
complete -c git -f -n '__fish_git_using_command dibs' \
    -a '(__git_dibs_complete (contains -i -- dibs (commandline -opc); or echo 2))'
