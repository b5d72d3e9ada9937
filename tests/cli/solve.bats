#!/usr/bin/env bats
# sprouts solve, in one process.
# shellcheck disable=SC2154 # the helpers set stderr and solver

load helpers
load solving

teardown() {
    stop_solver
}

@test "the winners of 1 to 11 spots are stored, and a second run searches nothing" {
    local winners='loss loss win win win loss loss loss win win win'
    expect 0 sprouts solve 1-11 --json
    assert_json .outcome "$winners"
    assert_json 'select(.input == "11") | .expansions > 0, has("expansions_by_worker")' 'true false'
    expect 0 sprouts query 1-11 --json
    assert_json .outcome "$winners"
    expect 0 sprouts solve 1-11 --json
    assert_json .expansions '0 0 0 0 0 0 0 0 0 0 0'
}

@test "results keep the order given, with repeats, and progress names each proof" {
    expect 0 sprouts solve 5 2 5
    assert_equal "$(cut -d' ' -f1,4 <<<"$output" | paste -sd,)" '5 first,2 second,5 first'
    assert_contains "$stderr" '2 spots: the second player wins'
    expect 0 sprouts solve 6 --quiet
    assert_equal "$stderr" ''
}

@test "nimbers of lands and sums are found, and query has them afterwards" {
    local targets=('12A2|A.12' '12A2|2A' '12A2|A.12+12A2|2A' '0*9+0*9' '!')
    expect 0 sprouts solve "${targets[@]}" --nimber --json
    assert_json .nimber '4 2 6 0 0'
    expect 0 sprouts query "${targets[@]}" --json
    assert_json .nimber '4 2 6 0 0'
}

@test "query knows a sum's outcome although its cheap facts are not kept" {
    expect 0 sprouts solve '0*2+0*4+12A2|2A' --keep-cost 1000000 --memory 32M --json
    assert_json .outcome win
    expect 0 sprouts query '0*2+0*4+12A2|2A' --json
    assert_json .outcome win
}

@test "bad input is refused before a database is made" {
    expect 2 sprouts solve 3 '0*2.A'
    expect 2 sprouts solve 3 --memory 4M
    assert_contains "$stderr" 'at least 32M'
    expect 2 sprouts solve 3 --memory 40M --jobs 2
    expect 2 sprouts solve 3 --weights missing
    assert_contains "$stderr" 'missing: No such file'
    : >empty
    expect 2 sprouts solve 3 --weights empty
    [ ! -e sprouts.db ]
}

@test "the time limit stops a run with its work saved and every target printed" {
    expect 75 sprouts solve "$ENDLESS" 3 --time-limit 0.3 --json
    assert_json .outcome 'unknown win'
    assert_contains "$stderr" 'the same command resumes'
    expect 0 sprouts status --json
    assert_json '.job.state, .facts > 10' 'stopped true'
}

@test "a target that outruns --budget stays open, and the next is tried" {
    expect 75 sprouts solve "$ENDLESS" '0*99+0*99+0*4' --budget 500 --json
    assert_json '.outcome, .expansions <= 500' 'unknown true win true'
}

@test "a solve in slices repeats little, though its cheap facts are not stored" {
    local whole spots
    # Effort is heavy-tailed, so four starts share the allowance of 14 slices each.
    for spots in 14 16 18 19; do
        rm -rf whole.db "${SPROUTS_DB:-sprouts.db}"
        whole=$(sprouts solve "$spots" --db whole.db --json --quiet | jq .expansions)
        until sprouts solve "$spots" --budget $((whole / 10)) --json --quiet >>slices; do
            [ "$(wc -l <slices)" -lt 56 ]
        done
    done
    [ "$(facts)" -lt $((whole / 2)) ]
}

@test "SIGUSR1, SIGINT and SIGTERM stop a run with its work saved" {
    for signal in USR1 INT TERM; do
        start sprouts solve "$ENDLESS" --db "$signal"
        wait_until 20 has_facts "$signal"
        before=$(facts "$signal")
        kill "-$signal" "$solver"
        finish 75
        assert_contains "$(cat out)" "$ENDLESS spots"
        [ "$(facts "$signal")" -ge "$before" ]
        expect 0 sprouts status --json --db "$signal"
        assert_json .job.state stopped
    done
}

@test "a terminal gets one updating line, and --stats a log" {
    TERM=xterm script -qec "sprouts solve $ENDLESS --time-limit 1.3 --stats log" screen \
        >/dev/null </dev/null || true
    grep -q $'\r.* expansions/s, .* facts, commit .* ago\033\\[K' screen
    output=$(cat log)
    assert_equal "$(jq -r .state log | uniq | paste -sd' ')" 'running stopped'
    assert_equal "$(jq '.expansions > 0 and .rate > 0' log | sort -u)" true
}

@test "a run says what it resumes from, and a first run does not" {
    sprouts solve 3 --db finished
    expect 75 sprouts solve "$ENDLESS" --budget 300 --db finished
    [[ $stderr != *"resuming from"* ]]
    expect 75 sprouts solve "$ENDLESS" --budget 300
    [[ $stderr != *"resuming from"* ]]
    expect 75 sprouts solve "$ENDLESS" --budget 300 --stats log
    [[ $stderr =~ "resuming from "[0-9,]+" stored facts, after 300 expansions in ".*" of 1 earlier run" ]]
    assert_equal "$(tail -n 1 log | jq -c '[.expansions, .total_expansions, .total_runs]')" '[300,600,2]'
}

@test "under a time limit a hard target does not keep a larger, easy one waiting" {
    start sprouts solve "$HARD_LAND" '0*99+0*99+0*4' --time-limit 1h
    wait_until 30 sprouts query '0*99+0*99+0*4'
    kill -USR1 "$solver"
    finish 75
    assert_equal "$(cut -d: -f2 out | paste -sd,)" ' unknown, the player to move wins'
}

@test "status --tree shows the ladder, beside the database or from afar" {
    expect 75 sprouts solve 27 --budget 500 --snapshots shared
    expect 0 sprouts status --tree --json
    local here=$output
    assert_json '.target, .total_expansions >= 500' '0*27 true'
    assert_json '[.ladder[].state] | .[0], .[-1], (map(select(. == "open")) | length)' 'done waiting 1'
    expect 0 sprouts status --tree --json --snapshots shared --db nowhere
    assert_json .ladder "$(jq -c .ladder <<<"$here")"
}

@test "the ladder of a position keeps its heap" {
    expect 75 sprouts solve '0*8.A|0*18.A+*1' --budget 100
    expect 0 sprouts status --tree --json
    assert_json '.ladder[].position' '0*2.A|0*6.A+*1 0*2.A|0*12.A+*1 0*8.A|0*18.A+*1'
}

@test "the open proof of status --tree is made of targets, and outlasts a solve of one" {
    for rules in normal misere; do
        expect 75 sprouts solve "$HARD_LAND" --rules "$rules" --budget 1000
        expect 0 sprouts status --tree --json
        local tree=$output
        assert_json '.rules, (.tree | length > 1, .[0].depth, all(.children > 0))' "$rules true 0 true"
        expect 0 sprouts status --tree
        assert_contains "$output" "$(jq -r '.tree[1].position' <<<"$tree")"
        jq -r '.tree[].position' <<<"$tree" >names
        expect 1 sprouts query --file names --rules "$rules" --json
        assert_equal "$(jq -r .outcome <<<"$output" | sort -u)" unknown
        sprouts solve '0*2.1AB|0.2AB' --rules "$rules"
        expect 0 sprouts status --tree --json
        assert_json .tree "$(jq -c .tree <<<"$tree")"
    done
}

@test "status --tree follows the work however deep it goes" {
    expect 75 sprouts solve "$HARD_LAND" --budget 1000
    expect 0 sprouts status --tree --json
    assert_json '[.tree[].depth] | max > 6, length <= 24' 'true true'
}

@test "the growth of a position counts the expansions of the present target alone" {
    expect 75 sprouts solve "${HARD_LAND//0\*6/0*12}" --budget 2000
    expect 75 sprouts solve "$HARD_LAND" --budget 1000
    expect 0 sprouts status --tree --json
    assert_json '[.tree[].growth[].target_expansions] | length > 0, max <= 1000' 'true true'
}

@test "a resumed run keeps the work on its target, and its count of solved children" {
    expect 75 sprouts solve "$HARD_LAND" --budget 1000
    local before
    before=$(sprouts status --tree --json)
    expect 75 sprouts solve "$HARD_LAND" --budget 300
    expect 0 sprouts status --tree --json
    assert_json '.target_expansions, .total_runs' '1300 2'
    assert_json '.ladder, .tree[0].children' "$(jq -c '.ladder, .tree[0].children' <<<"$before" | paste -sd' ')"
}

@test "a false import is named, changes no answer, and is dropped" {
    printf '[Positions+Nimber]\n0*3.AB|0*3.AB 0\n' >false.spr
    for jobs in '' --jobs=2; do
        rm -rf sprouts.db
        sprouts import false.spr
        expect 0 sprouts solve 7 --json ${jobs:+"$jobs"}
        assert_json .outcome loss
        assert_contains "$stderr" 'claim is false: 0*3.AB|0*3.AB'
        expect 0 sprouts status --json
        assert_json .imported 0
    done
}

@test "a false claim on a couple that the master has split is named once" {
    printf '[Positions+Nimber]\n0*%s 1\n' "$SHORT" >false.spr
    sprouts import false.spr
    expect 0 sprouts solve "$SHORT" --jobs 2 --json
    assert_json .outcome "$SHORT_OUTCOME"
    assert_equal "$(grep -c "claim is false: 0\*$SHORT " <<<"$stderr")" 1
}

@test "the time limit ends a wait for another writer's lock" {
    start sprouts solve 5 "$ENDLESS" --memory 64M
    wait_until 30 sprouts query 5
    expect 75 sprouts solve 6 --time-limit 0.1
    assert_contains "$stderr" 'waiting for another writer: stopped at the time limit'
}

@test "the time limit ends a wait for a silent lease, and leaves the lease" {
    sprouts solve 3 --snapshots shared
    for folder in shared/.job sprouts.db; do
        mkdir "$folder/writer.lease"
        expect 75 sprouts solve 6 --snapshots shared --time-limit 0.1
        assert_contains "$stderr" 'waiting for another writer: stopped at the time limit'
        rmdir "$folder/writer.lease"
    done
    expect 0 sprouts solve 6 --snapshots shared
}

@test "one huge expansion neither outlasts the time limit nor outgrows the memory" {
    land=1.2.11.12.22.111.112.122.222.1111.1112.1122.1212.1222.2222.11111.11112.11122.11212.11222
    expect 75 timeout 20 sprouts solve "$land" --time-limit 0.2 --memory 2G
    expect 3 timeout 20 sprouts solve "$land" --memory 32M
    assert_contains "$stderr" "the search's share of --memory allows"
}

@test "--book answers a published start at once, and leaves it out of the database" {
    expect 0 sprouts solve 11 --book --json
    assert_json '.outcome, .expansions' 'win 0'
    expect 0 sprouts solve 11 --json
    assert_json '.outcome, .expansions > 0' 'win true'
}

@test "--memory has to hold the book too" {
    mkdir large
    export SPROUTS_BOOK=$PWD/large
    printf 'lands.zst\t0*2\tloss\t0\n' >large/normal.tsv
    {
        zstd -dc "$ROOT/configs/book/normal-001.zst" | head -n 1
        seq -f '<>%06g<' 100000 | tr -d '\n' | tr '<>' '\0\6' # made-up keys of six bytes
    } | zstd -q -o large/lands.zst
    expect 2 sprouts solve 2 --book --memory 34M
    assert_contains "$stderr" 'needs at least 32M, and 4.8 MiB more for --book'
    expect 0 sprouts solve 2 --book --memory 37M
}
