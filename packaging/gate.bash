# shellcheck shell=bash
# Completion for gate. The words come from its own help, so they are never out of date.

_gate_words() {
    local program=$1 current=$2 previous=$3 command=${COMP_WORDS[1]}
    if [ "$COMP_CWORD" = 1 ]; then
        "$program" --help | awk '/^$/ { listed = 0 } listed { print $1 } /^Commands:/ { listed = 1 }'
    elif [[ $current == -* ]]; then
        "$program" "$command" --help | sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p'
    elif [ "$command" = explain ]; then
        "$program" explain '*' | grep -oE '^ *[a-z]+/[a-z0-9-]+'
    else
        case $previous in
        --format) echo text json markdown sarif ;;
        --forge) echo github gitea gitlab ;;
        --only) echo lint secrets sca focused broad ;;
        --base | --head | --branch) git for-each-ref --format='%(refname:short)' ;;
        esac
    fi
}

# The words are matched here and not by `compgen -W`, which would expand a branch's name.
_gate() {
    local word words
    read -d '' -ra words < <(_gate_words "$@" 2>/dev/null)
    COMPREPLY=()
    for word in "${words[@]}"; do
        [[ $word != "$2"* ]] || COMPREPLY+=("$(printf %q "$word")")
    done
}

complete -o default -F _gate gate
