# shellcheck shell=bash

# With paths relative to the build folder, ccache serves every clone and every build folder: the
# grammars, whose flags never differ, are compiled once. Its depend mode must stay off, because that
# misses the files that the assembler embeds.
export CCACHE_BASEDIR=${CCACHE_BASEDIR:-$PWD} CCACHE_NOHASHDIR=1

# configure_in FOLDER [CMAKE OPTION...]: one at a time, so that the grammars are downloaded once.
configure_in() {
    local folder=$1
    shift
    [ -z "${GATE_STRICT:-}" ] || set -- -DGATE_STRICT="$GATE_STRICT" "$@"
    flock CMakeLists.txt cmake -S . -B "$folder" -G Ninja "$@"
}

# build_in FOLDER [CMAKE OPTION...]: configures and builds, showing the output only on failure.
# A build uses every core, so those of one checkout take turns, and the later finds more in ccache.
build_in() {
    local folder=$1 log=$1/build.log
    mkdir -p "$folder"
    [ -e "$folder/build.ninja" ] || echo "Building in $folder; the first time takes a few minutes" >&2
    if ! { configure_in "$@" && flock . cmake --build "$folder"; } >"$log" 2>&1; then
        grep -v -e '^\[[0-9]*/[0-9]*\]' -e '^-- ' "$log" >&2
        return 1
    fi
}
