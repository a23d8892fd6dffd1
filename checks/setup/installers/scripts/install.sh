# shellcheck shell=sh
# What the scripts of an Install may call. It is read in the sandbox.

managers=$HOME/.managers

# in_project FOLDER SCRIPT. A shell of its own, since `-e` means nothing to the left of `||`.
in_project() {
    (
        cd "./$1" || exit
        # A host that is down should be told in seconds, and nothing may ask a question.
        export npm_config_fetch_retries=1 npm_config_fetch_retry_mintimeout=500 \
            npm_config_fetch_retry_maxtimeout=1000 PIP_RETRIES=2 CARGO_NET_RETRY=1 BUNDLE_RETRY=1 \
            COMPOSER_NO_INTERACTION=1 COREPACK_ENABLE_DOWNLOAD_PROMPT=0 PDM_CHECK_UPDATE=false \
            POETRY_NO_INTERACTION=1 POETRY_KEYRING_ENABLED=false YARN_ENABLE_TELEMETRY=0 \
            POETRY_VIRTUALENVS_IN_PROJECT=true PIPENV_VENV_IN_PROJECT=1 UV_LINK_MODE=copy \
            HUSKY=0 NO_COLOR=1
        sh -ec '. "$GATE_IN/install.sh"; eval "$1"' install "$2"
    ) </dev/null 2>&1
}

# probe NUMBER FOLDER SCRIPT
probe() {
    [ -z "${GATE_ALTERED:-}" ] || export GATE_ALTERED
    if in_project "$2" "{ $3; } >/dev/null"; then : >"$GATE_OUT/$1-installed"; fi
}

# attempt NUMBER FOLDER RESULT SCRIPT LENIENT_SCRIPT. Half of a RESULT would hide what the machine has.
attempt() {
    echo "gate: install $1"
    [ ! -e "./$2/$3" ] || set -- "$1" "$2" "" "$4" "$5"
    in_project "$2" "$4" && : >"$GATE_OUT/$1-installed" && return
    echo "gate: install $1 failed"
    [ "$5" ] && in_project "$2" "$5" && : >"$GATE_OUT/$1-leniently" && return
    [ -z "$3" ] || rm -rf "./$2/$3"
}

has() {
    command -v "$1" >/dev/null
}

# need_node_manager PROGRAM PATTERN_OF_VERSIONS PACKAGE. Another version is better than none.
need_node_manager() {
    if has "$1"; then
        [ "$2" != '*' ] || return 0
        # shellcheck disable=SC2254 # it is a pattern
        case $("$1" --version 2>/dev/null) in $2) return ;; esac
    fi
    registry=$(npm config get registry --workspaces=false)
    (cd / && npm install -g --force --prefix "$managers" --registry "$registry" "$3") || has "$1"
    hash -r
}

need_python_manager() {
    # They would install into the caller's environment, which is read-only.
    unset VIRTUAL_ENV CONDA_PREFIX
    if has "$1"; then return; fi
    python3 -m venv "$managers/$1"
    "$managers/$1/bin/pip" install "$1"
    mkdir -p "$managers/bin"
    ln -s "../$1/bin/$1" "$managers/bin/$1"
}

# Where pytest is installed, someone has prepared the packages, perhaps with more than is declared.
make_environment() {
    prepared=$(python3 -c 'import pytest; print(pytest.__path__[0])' 2>/dev/null) || :
    python3 -m venv --clear .venv
}

venv_install() {
    [ $# -gt 0 ] || return 0
    [ -e .venv/bin/pip3 ] || .venv/bin/python -m ensurepip
    .venv/bin/python -m pip install "$@"
}

# complete_environment TOOL...: those that import the project's packages must lie among them.
complete_environment() {
    for tool; do
        case $tool in
        pytest | coverage | mypy | pylint) [ -e ".venv/bin/$tool" ] || venv_install "$tool" ;;
        *) add_python_tools "$tool" || : ;;
        esac
    done
    for site in .venv/lib/*/site-packages; do
        [ -z "${prepared:-}" ] || dirname "$prepared" >"$site/prepared.pth"
    done
}

add_python_tools() {
    for tool; do
        if has "$tool" || [ -e ".venv/bin/$tool" ]; then
            continue
        elif [ -e .venv/bin/python ]; then
            venv_install "$tool"
        elif python3 -c 'import sys; sys.exit(sys.prefix == sys.base_prefix)'; then
            # A virtual environment of the caller's is read-only, and has no user's folder.
            need_python_manager "$tool"
        else
            python3 -m pip install --user "$tool"
        fi
    done
}

# Where `bundler-cache` puts them. The file that says so may hold a password, and is not shown.
use_vendored_gems() {
    [ ! -d vendor/bundle ] || bundle config set --local path vendor/bundle
}

# Surefire picks what else to download only as it starts the tests, so it starts them, with a JVM
# that prints its version and ends.
start_maven_tests() {
    "$1" --batch-mode --quiet --fail-never test -Dmaven.surefire.debug=-version >"$log" 2>&1
}

# Puts an empty class in the place of each one below this folder.
empty_java_classes() {
    find . -path '*/src/*/java/*.java' ! -name '*-info.java' ! -path '*/resources/*' >.classes &&
        tr '\n' '\0' <.classes | xargs -0 rm -f || return
    awk '{
        name = $0; sub(/^.*\/src\/[^\/]*\/java\//, "", name); sub(/\.java$/, "", name)
        gsub(/\//, ".", name)
        if (match(name, /\.[^.]*$/))
            print "package " substr(name, 1, RSTART - 1) ";" >$0
        print "public class " substr(name, RSTART + 1) " {}" >$0
        close($0)
    }' .classes
}

# The same in a copy of links, with empty classes. That compiles next to nothing and reads no source,
# so it serves the base too. It fails if a plugin needs the real code, or downloads into the tree.
start_empty_maven_tests() (
    copy=$(mktemp -d) || exit
    trap 'rm -rf "$copy"' EXIT
    cp -Rs "$PWD/." "$copy" && cd "$copy" && empty_java_classes || exit
    # An earlier build would be written to through its links.
    [ -z "$(find . -type l -path '*/target/*' ! -path '*/src/*')" ] || exit
    own=$(find . -type f ! -path '*/target/*' | wc -l)
    export MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-}"
    start_maven_tests "$1" && grep -q 'forked VM terminated' "$log" &&
        ! grep -Eq 'Could not|Non-resolvable' "$log" &&
        ! grep 'Failed to execute goal' "$log" | grep -qv maven-surefire-plugin &&
        [ "$(find . -type f ! -path '*/target/*' | wc -l)" = "$own" ]
)

# Code that does not compile is for the tests to report.
fetch_with_maven() {
    has "$1" || "$1"
    log=$(mktemp)
    ! start_empty_maven_tests "$1" || return 0
    earlier=$(find . -type d -name target -prune)
    start_maven_tests "$1" || status=$?
    find . -type d -name target -prune | grep -vxF "$earlier" | while read -r built; do
        [ ! -e "$built/../pom.xml" ] || rm -rf "$built"
    done
    if [ "${status:-}" ] || grep -Eq 'Could not (find|transfer) artifact|Non-resolvable' "$log"; then
        cat "$log"
        return 1
    fi
}
