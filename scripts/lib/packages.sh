# shellcheck shell=bash
# Installs what a list in scripts/packages/ names and the machine lacks. A line of a list is one of
#   apt PACKAGE...             from the distribution
#   conda PACKAGE PROGRAM...   from conda-forge; the programs are linked into $GATE_TOOLS/bin
#   npm PACKAGE@VERSION...     into $GATE_TOOLS/npm/LIST/node_modules

# Root's home is closed to the unprivileged users that some tests run as.
if [ "$(id -u)" = 0 ]; then
    : "${GATE_TOOLS:=/opt/gate-tools}"
else
    : "${GATE_TOOLS:=${XDG_CACHE_HOME:-$HOME/.cache}/gate-tools}"
fi
export GATE_TOOLS

# in_turn FOLDER COMMAND...: runs the command while no other script holds the lock on the folder.
in_turn() {
    mkdir -p "$1"
    (
        flock 9
        # The command does not inherit the lock, which a daemon that it starts would keep.
        "${@:2}" 9<&-
    ) 9<"$1"
}

missing_from_apt() {
    local package
    for package in "$@"; do
        # Node.js from other sources brings its own npm, which the distribution's conflicts with.
        if [[ $package =~ ^(npm|nodejs)$ ]] && command -v npm >/dev/null; then
            continue
        fi
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
            echo "$package"
    done
}

run_apt() {
    local missing as_root=()
    # Another script may have installed them while this one waited.
    mapfile -t missing < <(missing_from_apt "$@")
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    echo "Installing ${missing[*]}" >&2
    "${as_root[@]}" apt-get -qq -o DPkg::Lock::Timeout=300 update >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
        install -y --no-install-recommends "${missing[@]}" >/dev/null
}

install_apt() {
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here; make sure that you have the equivalents of: $*" >&2
    elif [ -n "$(missing_from_apt "$@")" ]; then
        in_turn /var/lib/apt run_apt "$@"
    fi
}

install_conda() {
    local package=$1 program
    local prefix=$GATE_TOOLS/conda/${package//[^A-Za-z0-9._-]/-}
    shift
    if [ ! -e "$prefix/.complete" ]; then
        if ! command -v micromamba >/dev/null; then
            echo "No micromamba here, so no $package: the tests that need it will skip." >&2
            return
        fi
        echo "Installing $package" >&2
        rm -rf "$prefix"
        micromamba create -q -y -p "$prefix" -c conda-forge "$package" >&2
        touch "$prefix/.complete"
    fi
    mkdir -p "$GATE_TOOLS/bin"
    for program in "$@"; do
        ln -sfn "$prefix/bin/$program" "$GATE_TOOLS/bin/$program"
    done
}

install_npm() {
    local prefix=$GATE_TOOLS/npm/$1
    shift
    [ "$(cat "$prefix/.complete" 2>/dev/null)" != "$*" ] || return 0
    echo "Installing $*" >&2
    mkdir -p "$prefix"
    npm install --prefix "$prefix" --silent --ignore-scripts --no-audit --no-fund "$@" >&2
    echo "$*" >"$prefix/.complete"
}

# The words of LIST's lines of one KIND, a line each.
listed() {
    sed -n "s/^$2  *//p" "$1"
}

install_lists() {
    local list words
    read -ra words <<<"$(for list in "$@"; do listed "$list" apt; done | xargs)"
    install_apt "${words[@]}"
    for list in "$@"; do
        while read -ra words <&3; do
            in_turn "$GATE_TOOLS/conda" install_conda "${words[@]}"
        done 3< <(listed "$list" conda)
        read -ra words <<<"$(listed "$list" npm | xargs)"
        [ ${#words[@]} = 0 ] ||
            in_turn "$GATE_TOOLS/npm" install_npm "$(basename "$list" .txt)" "${words[@]}"
    done
}
