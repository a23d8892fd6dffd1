# shellcheck shell=bash

# run_jobs COMMAND...: runs shell commands side by side, and fails if any does. The output of each
# is shown in one piece, in the order given.
run_jobs() {
    local command index failed=()
    [ $# -gt 1 ] || exec bash -c "$1"
    job_commands=("$@")
    job_groups=()
    job_logs=$(mktemp -d)
    trap stop_jobs EXIT
    trap 'exit 130' INT TERM HUP
    for command in "$@"; do
        echo "Starting $command"
        # A process group for each, so that all that it starts can be stopped. Without env, a
        # command in the background would ignore SIGINT.
        TIMEFORMAT='Took %0R s' setsid env --default-signal=INT bash -c "time { $command; }" \
            >"$job_logs/${#job_groups[@]}" 2>&1 &
        job_groups+=($!)
    done
    for index in "${!job_groups[@]}"; do
        wait "${job_groups[index]}" || failed+=("${job_commands[index]}")
        show_job "$index"
    done
    [ ${#failed[@]} -gt 0 ] || return 0
    printf '\nFailed: %s\n' "${failed[@]}" >&2
    return 1
}

show_job() {
    printf '\n==== %s\n' "${job_commands[$1]}"
    cat "$job_logs/$1"
    rm "$job_logs/$1"
}

# signal_groups SIGNAL GROUP...: fails if none of them is left.
signal_groups() {
    local group found=1
    for group in "${@:2}"; do
        ! kill -s "$1" -- "-$group" 2>/dev/null || found=0
    done
    return "$found"
}

# SIGINT lets pytest and ninja stop what they started. What is left after ten seconds is killed.
stop_jobs() {
    local tries=100 running index
    trap '' INT TERM HUP
    # The id of a job that has ended may be a stranger's by now.
    mapfile -t running < <(jobs -pr)
    signal_groups INT "${running[@]}" || true
    while signal_groups 0 "${running[@]}" && ((tries--)); do sleep 0.1; done
    signal_groups KILL "${running[@]}" || true
    for index in "${!job_groups[@]}"; do
        [ ! -e "$job_logs/$index" ] || show_job "$index"
    done
    rm -r "$job_logs"
}
