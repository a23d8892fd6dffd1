# shellcheck shell=sh
# Keeps a driver running under the suite's runner, and joins it to this shell's input and output.
# A runner passes no descriptor on, so the driver finds two named pipes.
GATE_PIPES=$TMPDIR/gate-driver
mkdir "$GATE_PIPES" && mkfifo "$GATE_PIPES/requests" "$GATE_PIPES/answers" || exit
# A call must find the same on both sides, and each is at a commit of its own.
export GIT_DIR=/dev/null
export GATE_PIPES TAP_TIMEOUT=0 TS_NODE_TRANSPILE_ONLY=true
export NODE_OPTIONS="--max-old-space-size=$((GATE_MEMORY / 1048576)) $NODE_OPTIONS"
if [ -n "$GATE_STUB" ]; then
    GATE_STUB=$(pwd -P)/$GATE_STUB
    mkdir -p "${GATE_STUB%/*}" && rm -f "$GATE_STUB" && cp "$GATE_IN/stub" "$GATE_STUB" || exit
fi
cat 0<>"$GATE_PIPES/answers" &
(
    export PYTHONHASHSEED=1
    # shellcheck source=/dev/null
    while (. "$GATE_IN/runner"); rm "$GATE_PIPES/ready"; do
        PYTHONHASHSEED=$((PYTHONHASHSEED + 1))
    done
    kill $$
) </dev/null >&2 &
cat 1<>"$GATE_PIPES/requests"
