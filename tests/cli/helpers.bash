# Shared by the bats tests: `load helpers`. Each test runs in its own empty folder, with the
# programs on PATH. BIN names another build than build/, such as build/sanitize. A file that needs
# its own setup() calls common_setup first.
# shellcheck shell=bash disable=SC2154 # bats sets status, output and stderr

bats_require_minimum_version 1.5.0

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
BIN=$(cd "$ROOT" && cd "${BIN:-build}" && pwd)
REFERENCE=$ROOT/tests/data/reference
PATH=$BIN:$PATH

common_setup() {
    unset SPROUTS_DB
    cd "$BATS_TEST_TMPDIR" || return
}

setup() {
    common_setup
}

fail() {
    printf '%s\n' "$@" >&2
    return 1
}

# expect STATUS COMMAND...: runs it, sets $output, $lines and $stderr, and checks its status.
expect() {
    local wanted=$1
    shift
    run --separate-stderr "$@"
    [ "$status" -eq "$wanted" ] ||
        fail "$*" "status $status, expected $wanted" "stdout: $output" "stderr: $stderr"
}

# assert_equal ACTUAL EXPECTED
assert_equal() {
    [ "$1" = "$2" ] || fail "expected: $2" "     got: $1"
}

# assert_contains TEXT PART
assert_contains() {
    [[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

# assert_json FILTER EXPECTED: jq's results for the JSON Lines in $output, joined by spaces.
assert_json() {
    assert_equal "$(jq -cr "$1" <<<"$output" | paste -sd ' ')" "$2"
}

# need_reference FILE: fails unless $REFERENCE has that file of published values.
need_reference() {
    [ -f "$REFERENCE/$1" ] || fail "no reference file $1"
}

# ranks N COMMAND...: runs it under mpirun on this machine.
ranks() {
    local as_root=()
    [ "$(id -u)" -ne 0 ] || as_root=(--allow-run-as-root)
    OMPI_MCA_oob_tcp_if_include=lo mpirun "${as_root[@]}" --oversubscribe --bind-to none \
        --mca pml ob1 --mca btl self,vader -np "$@"
}

# wait_until SECONDS COMMAND...: polls until the command succeeds.
wait_until() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        [ "$SECONDS" -lt "$deadline" ] || fail "still false: $*" || return
        sleep 0.05
    done
}
