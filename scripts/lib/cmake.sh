# shellcheck shell=bash

# build_in FOLDER [CMAKE OPTION...]: configures and builds, showing the output only on failure.
build_in() {
    local folder=$1 log
    shift
    mkdir -p "$folder"
    log=$folder/build.log
    [ -e "$folder/build.ninja" ] || echo "Building in $folder; the first time takes a few minutes" >&2
    [ -z "${GATE_STRICT:-}" ] || set -- -DGATE_STRICT="$GATE_STRICT" "$@"
    if ! { cmake -S . -B "$folder" -G Ninja "$@" && cmake --build "$folder"; } >"$log" 2>&1; then
        grep -v -e '^\[[0-9]*/[0-9]*\]' -e '^-- ' "$log" >&2
        return 1
    fi
}
