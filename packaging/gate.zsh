#compdef gate
# Completion for gate. The words come from its own help, so they are never out of date.

local -a entries
if ((CURRENT == 2)); then
    entries=(${(f)"$($words[1] --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z-]+) +/\1:/p')"})
    _describe command entries
elif [[ $PREFIX == -* ]]; then
    entries=(${(f)"$($words[1] $words[2] --help | sed -nE 's/^  (--[a-z-]+)[^ ]* +/\1:/p')"})
    _describe option entries
else
    _files
fi
