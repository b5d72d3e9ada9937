#!/usr/bin/env bats
# SIGKILL at random moments. KILLS says how many, and SEED picks the moments.
# shellcheck disable=SC2154 # the helpers set stderr and solver

load helpers

# A start that outlasts several kills.
HARD=27 HARD_OUTCOME=win

teardown() {
    stop_solver
}

# A solve that ends before its kill is certified, and begun again from nothing.
certify_and_clear() {
    assert_equal "$(jq -r .outcome out)" "$HARD_OUTCOME"
    sprouts certify "$HARD" --out proof --quiet >/dev/null
    assert_equal "$(sprouts-check proof --json | jq -r .outcome)" "$HARD_OUTCOME"
    rm -rf sprouts.db* shared proof
    : >before
    solves=$((solves + 1))
}

# Sets $target once that process has started; to nothing if the solve is over.
pick_target() {
    target=$(victim "$1" 2>/dev/null) || true
    [ -n "$target" ] || are_gone "$solver"
}

@test "kills of master, worker and mpirun lose no commit, leave no rank, and end in a certificate" {
    local whom=(master worker mpirun) kills=0 solves=0 halves=0 family target status
    # Little memory makes for frequent commits, and a snapshot is nearly always under way.
    local solve=(sprouts solve "$HARD" --jobs 2 --json --memory 80M --keep-cost 1
        --snapshots shared --snapshot-every 0.05)
    RANDOM=${SEED:-1}
    : >before
    while [ "$kills" -lt "${KILLS:-100}" ]; do
        start "${solve[@]}"
        wait_until 30 pick_target "${whom[kills % 3]}"
        mapfile -t family < <(descendants "$solver")
        sleep "$((RANDOM % 2)).$((RANDOM % 10))$((RANDOM % 10))"
        [ ! -e sprouts.db/data.mdb ] || nimbers sprouts.db >before
        kill -KILL "$target" 2>/dev/null || true
        status=0
        wait "$solver" || status=$?
        wait_until 10 are_gone "${family[@]}"
        if [ "$status" -eq 0 ]; then
            certify_and_clear
            continue
        fi
        [ "$status" -eq 3 ] || fail "status $status" "$(cat err)"
        assert_equal "$(grep '^sprouts: warning' err)" ''
        kills=$((kills + 1))
        ! compgen -G 'shared/*.partial' >/dev/null || halves=$((halves + 1))
        [ -e sprouts.db/data.mdb ] || [ -s before ] || continue
        sprouts status --check >/dev/null
        assert_equal "$(nimbers sprouts.db | comm -13 - before)" ''
        [ ! -e shared/latest ] || sprouts status --check --db shared/latest >/dev/null
    done
    start "${solve[@]}"
    finish 0
    certify_and_clear
    echo "# $kills kills, $halves of them in a snapshot; $solves certificates" >&3
}

@test "kills of master, worker and mpirun in the middle of a snapshot lose none that was made" {
    sprouts solve 5 --snapshots shared --db first
    for whom in master worker mpirun; do
        local last family
        last=$(newest shared)
        touch hold
        start shimmed SHIM_HOLD="$PWD/hold" SHIM_PATH=shared/snapshot- sprouts solve "$ENDLESS" \
            --jobs 2 --db "$whom" --snapshots shared --snapshot-every 2
        wait_until 60 test -e hold.held
        wait_until 60 has_over "$(facts shared/latest)" "$whom"
        mapfile -t family < <(descendants "$solver")
        kill -KILL "$(victim "$whom")"
        finish 3
        wait_until 10 are_gone "${family[@]}"
        rm hold.held
        compgen -G 'shared/snapshot-*.partial'
        assert_equal "shared/$(readlink shared/latest)" "$last"
        sprouts status --check --db shared/latest

        sprouts snapshot --db "$whom" --snapshots shared
        assert_equal "$(compgen -G 'shared/*.partial')" ''
        assert_equal "$(facts shared/latest)" "$(facts "$whom")"
    done
    expect 0 sprouts query 5 --db shared/latest
}

@test "workers wait for a slow restore and a slow last snapshot" {
    sprouts solve 5 --snapshots shared --db first
    expect 0 shimmed SHIM_DELAY=8000 SHIM_PATH=.partial/data.mdb sprouts solve 8 --jobs 2 \
        --link-timeout 1 --snapshots shared
    expect 0 sprouts query 5 8 --db shared/latest
}

# has_over COUNT [DB]
has_over() {
    [[ $(facts "${2:-}") -gt $1 ]]
}

@test "the facts that a killed solve had put off are seen at once, and kept by the next" {
    start sprouts solve "$ENDLESS" --jobs 2 --keep-cost 1
    wait_until 120 has_over 200000
    stop_solver
    local seen
    seen=$(facts)
    expect 75 sprouts solve "$ENDLESS" --keep-cost 1 --budget 1
    has_over $((seen - 1))
    assert_equal "$(($(facts) < seen + 100))" 1
    sprouts status --check
}
