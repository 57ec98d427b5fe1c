# Fish completion for git-dibs. Fish's own completion for git uses it for "git dibs".

function __git_dibs_complete
    set -l words (commandline -opc)
    set -l token (commandline -ct)
    set -l word (string unescape -- "$token")
    set -l lines (git-dibs complete -- $words[2..] "$word" 2>/dev/null)
    string join \n -- $lines[2..]
    if test "$lines[1]" = files
        __fish_complete_path "$word"
    end
end

complete -c git-dibs -f -a '(__git_dibs_complete)'
