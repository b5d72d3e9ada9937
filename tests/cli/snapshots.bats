#!/usr/bin/env bats
# The folder of --snapshots.
# shellcheck disable=SC2154 # the helpers set stderr and solver

load helpers
load solving

teardown() {
    stop_solver
}

@test "snapshots are made on a timer and at the end, and only a few are kept" {
    expect 75 sprouts solve "$ENDLESS" --time-limit 1.5 --snapshots shared/job \
        --snapshot-every 0.1 --snapshot-keep 2
    local kept=(shared/job/snapshot-*)
    assert_equal "${#kept[@]}" 2
    [ ! -e shared/job/snapshot-000001 ]
    assert_equal "$(facts shared/job/latest)" "$(facts)"
    expect 0 sprouts status --snapshots shared/job --db nowhere
    assert_contains "$output" "$ENDLESS (normal), 0 of 1 solved"
    expect 0 sprouts status --snapshots shared/job --json
    assert_json '.state, .snapshot_time > 0' 'stopped true'
}

@test "a new node starts from the newest snapshot, and makes none without news" {
    sprouts solve 6 --snapshots shared --db one
    expect 0 sprouts solve 6 --snapshots shared --db two --json
    assert_json .expansions 0
    assert_contains "$stderr" 'restored shared/snapshot-000001'
    [ ! -e shared/snapshot-000002 ]
}

@test "a database left on a node catches up with the snapshots made elsewhere" {
    sprouts solve 3 --snapshots shared --db one
    sprouts solve '0*4.A|0*3.A' --snapshots shared --db two
    expect 0 sprouts solve '0*5.A|0.A' --snapshots shared --db one --snapshot-keep 1
    assert_contains "$stderr" 'merged shared/snapshot-000002'
    expect 0 sprouts query 3 '0*4.A|0*3.A' '0*5.A|0.A' --db shared/latest
}

@test "a damaged snapshot falls back to the one before, but never to nothing" {
    sprouts solve 4 --snapshots shared --db one
    sprouts solve 7 --snapshots shared --db one
    truncate -s 9000 shared/snapshot-000002/data.mdb
    expect 0 sprouts solve 4 --snapshots shared --db two --json
    assert_json .expansions 0
    assert_contains "$stderr" 'falling back to the snapshot before'
    [ -d shared/snapshot-000002.damaged ]
    expect 0 sprouts query 4 --db shared/latest

    : >shared/snapshot-000001/data.mdb
    for _ in 1 2; do
        expect 3 sprouts solve 4 --snapshots shared --db three
        assert_contains "$stderr" 'no snapshot in shared is sound'
    done
    [ ! -e three ]
}

@test "snapshot --snapshots saves what a killed run left" {
    sprouts solve 5
    sprouts snapshot --snapshots shared
    sprouts snapshot --snapshots shared
    assert_equal "$(echo shared/snapshot-*)" shared/snapshot-000001
    expect 0 sprouts query 5 --db shared/latest
    expect 3 sprouts snapshot --snapshots shared --db missing
}

@test "snapshot --snapshots saves a fact that has only grown" {
    sprouts solve 3 --snapshots shared
    expect 1 sprouts query 3 --nimber --trust-imports --db shared/latest
    printf '[Positions+Nimber]\n0*3 1\n' >three.spr
    sprouts import three.spr
    sprouts snapshot --snapshots shared
    expect 0 sprouts query 3 --nimber --trust-imports --db shared/latest
}

@test "a snapshot that cannot be read just now is neither passed over nor marked" {
    sprouts solve 4 --snapshots shared --db one
    sprouts solve 7 --snapshots shared --db one
    expect 3 shimmed SHIM_EIO=1 SHIM_PATH=snapshot-000002/ sprouts solve 4 --snapshots shared
    assert_contains "$stderr" 'Input/output error'
    [ ! -e sprouts.db ]
    expect 0 sprouts solve 7 --snapshots shared --json
    assert_json .expansions 0
}

@test "without symbolic links, latest is a copy of the newest" {
    for spots in 4 7; do
        shimmed SHIM_NO_LINKS=1 sprouts solve "$spots" --snapshots shared --db "$spots"
        [ ! -L shared/latest ]
        expect 0 sprouts query 4 "$spots" --db shared/latest
        touch shared/latest/status.txt # as a long certify leaves it
    done
    assert_equal "$(echo shared/latest* shared/snapshot-*)" \
        'shared/latest shared/snapshot-000001 shared/snapshot-000002'
}

@test "latest is mended in a folder that was copied without its link, or with a stale one" {
    sprouts solve 4 --snapshots first --db one
    sprouts solve 7 --snapshots first --db one
    for how in dropped stale followed; do
        cp -a first "$how"
        rm "$how/latest"
        [ "$how" != stale ] || ln -s snapshot-000001 stale/latest
        [ "$how" != followed ] || cp -r first/snapshot-000001 followed/latest
        expect 0 sprouts solve 4 --snapshots "$how" --db "$how.db"
        assert_equal "$how/$(readlink "$how/latest")" "$(newest "$how")"
        expect 0 sprouts query 7 --db "$how/latest"
    done
}

@test "a latest that was copied alone is resumed from" {
    sprouts solve 7 --snapshots first --db one
    mkdir second
    cp -rL first/latest second
    expect 0 sprouts solve 7 --snapshots second --json
    assert_json .expansions 0
    expect 0 sprouts query 7 --db second/snapshot-000001
}

@test "a second job is refused the folder, and the first keeps its work" {
    start sprouts solve 5 "$ENDLESS" --snapshots shared
    wait_until 30 sprouts query 5
    expect 3 sprouts solve 3 --snapshots shared --db two
    assert_contains "$stderr" "process $solver"
    [ ! -e two ]
    kill -USR1 "$solver"
    finish 75
    expect 0 sprouts query 5 --db shared/latest
}

@test "a timed snapshot is made even while a commit hangs" {
    sprouts solve 5
    touch hold
    start shimmed SHIM_HOLD=hold SHIM_PATH=sprouts.db/data.mdb \
        sprouts solve "$ENDLESS" --snapshots shared --snapshot-every 0.2 --snapshot-keep 1000
    wait_until 30 test -e hold.held
    local made=(shared/snapshot-*)
    wait_until 30 test -e "$(printf 'shared/snapshot-%06d' $((${#made[@]} + 2)))"
}

@test "a kill in the middle of a snapshot leaves the one before, and the next run saves all" {
    sprouts solve 4 --snapshots shared
    touch hold
    start shimmed SHIM_HOLD=hold SHIM_PATH=.partial/data.mdb sprouts solve 7 --snapshots shared
    wait_until 30 test -e hold.held
    stop_solver
    [ -d shared/snapshot-000002.partial ]
    expect 0 sprouts status --check --db shared/latest
    expect 1 sprouts query 7 --db shared/latest
    expect 0 sprouts solve 4 --snapshots shared
    assert_equal "$(echo shared/snapshot-*)" 'shared/snapshot-000001 shared/snapshot-000002'
    expect 0 sprouts query 4 7 --db shared/latest
}
