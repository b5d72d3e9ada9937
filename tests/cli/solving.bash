# For tests of solves that run in the background.
# shellcheck shell=bash

# A start that no test will see solved, whose ladder yields facts all the while.
# shellcheck disable=SC2034
ENDLESS=99
# A land with no ladder, which no test will see solved.
# shellcheck disable=SC2034
HARD_LAND='0*6.1.12.112.A|0*6.2.122.A'
# A start that takes a moment, and some thousands of expansions.
# shellcheck disable=SC2034
SHORT=13 SHORT_OUTCOME=loss

# start COMMAND...: runs it in the background, into the files out and err, and sets $solver.
start() {
    "$@" >out 2>err 3>&- &
    solver=$!
}

# finish STATUS: waits for $solver and checks its status.
finish() {
    local got=0
    wait "$solver" || got=$?
    solver=
    [ "$got" -eq "$1" ] || fail "status $got, expected $1" "stdout: $(cat out)" "stderr: $(cat err)"
}

# The processes below one, the deepest last.
descendants() {
    local child
    for child in $(pgrep -P "$1"); do
        echo "$child"
        descendants "$child"
    done
}

# rank_pid PARENT RANK
rank_pid() {
    local pid
    for pid in $(descendants "$1"); do
        if grep -qzx "OMPI_COMM_WORLD_RANK=$2" "/proc/$pid/environ" 2>/dev/null; then
            echo "$pid"
            return
        fi
    done
    return 1
}

# Whether all these processes have ended.
are_gone() {
    local pid
    for pid in "$@"; do
        [[ $(ps -o stat= -p "$pid") != [^Z]* ]] || return 1
    done
}

stop_solver() {
    [ -n "${solver:-}" ] || return 0
    # shellcheck disable=SC2046 # a list of ids
    kill -KILL $(descendants "$solver") "$solver" 2>/dev/null || true
    wait "$solver" 2>/dev/null || true
    solver=
}

# facts [DB]: how many it has committed.
facts() {
    sprouts status --json --db "${1:-sprouts.db}" 2>/dev/null | jq .facts
}

has_facts() {
    [[ $(facts "$@") -gt 0 ]]
}

# nimbers DB: its exact nimbers, sorted.
nimbers() {
    rm -f nimbers.spr
    sprouts export --db "$1" --out nimbers.spr >/dev/null && sort nimbers.spr
}

# victim master|worker|mpirun: that process of $solver's job.
victim() {
    case $1 in
    master) rank_pid "$solver" 0 ;;
    worker) rank_pid "$solver" $((1 + RANDOM % 2)) ;;
    mpirun) ps -o ppid= -p "$(rank_pid "$solver" 0)" | tr -d ' ' ;;
    esac
}

# check_reference_nimbers RANKS STRIDE: solves every STRIDEth land, from an empty database.
check_reference_nimbers() {
    awk -v stride="$2" -v ranks="$1" '!/^#/ && NR % stride == ranks % stride' \
        "$REFERENCE/nimbers.tsv" >expected
    [ -s expected ]
    cut -f1 expected >lands
    ranks "$1" sprouts solve --file lands --nimber --json --quiet --db "reference$1" >found
    jq -r '[.input, .nimber] | @tsv' found | diff - expected
}

# shimmed [SHIM_NAME=VALUE]... COMMAND...: runs it with the faults of fault_shim.c.
shimmed() {
    local shim=$BATS_FILE_TMPDIR/fault_shim.so
    [ -f "$shim" ] || cc -O2 -shared -fPIC -o "$shim" "$ROOT/tests/cli/fault_shim.c" -ldl
    env LD_PRELOAD="$shim" ASAN_OPTIONS=verify_asan_link_order=0 "$@"
}

# newest FOLDER: the path of its snapshot with the highest number.
newest() {
    printf '%s\n' "$1"/snapshot-*[0-9] | tail -n 1
}
