#!/usr/bin/env bats
# moves: answers from a database, and with --solve.

load helpers

@test "moves lists each distinct result without a database, and creates none" {
    expect 0 sprouts moves 3 --json
    wanted=$(sprouts show --json 0.1a1a '0*2.AB|AB' '0.AB|0.AB' | jq -r .position | sort)
    assert_equal "$(jq -r .position <<<"$output" | sort)" "$wanted"
    assert_json '[.outcome, .nimber, .winning]' \
        '["unknown",null,null] ["unknown",null,null] ["unknown",null,null]'
    [ ! -e sprouts.db ]
    expect 0 sprouts moves '!'
    assert_equal "$output" "!: the player to move loses; no move is left"
    expect 2 sprouts moves 3-4
    assert_contains "$stderr" "one target"
}

@test "moves --solve puts the winning moves first, agrees with solve, and stores the answers" {
    expect 0 sprouts moves 5 --solve --nimber --json
    solved=$output
    assert_equal "$(jq -r .winning <<<"$solved" | uniq | xargs)" "true false"
    expect 0 sprouts solve --db fresh --nimber --json --file <(jq -r .position <<<"$solved")
    assert_json '[.position, .outcome, .nimber]' \
        "$(jq -c '[.position, .outcome, .nimber]' <<<"$solved" | paste -sd ' ')"
    expect 0 sprouts moves 5 --json
    assert_equal "$output" "$solved"
    expect 0 sprouts moves 5 --solve --nimber --json --db parallel --jobs 2
    assert_equal "$output" "$solved"
}

@test "every move from a stored loss loses" {
    sprouts solve 7 --quiet
    expect 0 sprouts moves 7 --json
    assert_json .outcome "win win win win win"
}

@test "a stopped moves --solve still lists every move" {
    expect 75 sprouts moves 63 --solve --time-limit 0.2 --json
    assert_equal "${#lines[@]}" 33
    assert_contains "$stderr" "the same command resumes"
}

@test "--budget gives up the hard moves, and goes on to the others" {
    expect 75 sprouts moves 23 --solve --budget 1000 --json
    assert_contains "$stderr" "still open after the budget"
    assert_equal "$(jq -r '.winning == null' <<<"$output" | sort -u | xargs)" "false true"
    expect 2 sprouts moves 23 --budget 1000
    assert_contains "$stderr" "needs --solve"
}

@test "moves calls nothing unknown that solve answers with no expansion" {
    sprouts solve 17 --quiet
    sprouts moves 17 --json | jq -r 'select(.outcome == "unknown") | .position' >unknown.txt
    [ -s unknown.txt ]
    while read -r position; do
        rm -rf copy && cp -r sprouts.db copy
        run --separate-stderr sprouts solve "$position" --db copy --budget 1 --json
        assert_json '.expansions > 0' true
    done <unknown.txt
}

@test "a heap in a target has its moves, in normal and misere play" {
    expect 0 sprouts moves '0*2+*2' --solve --nimber --json
    assert_equal "$(jq -c 'select(.position | startswith("0*2")) | [.position, .nimber]' \
        <<<"$output" | xargs)" "[0*2,0] [0*2+*1,1]"
    expect 0 sprouts moves '*2' --solve --rules misere --json
    assert_json '[.position, .winning]' '["*1",true] ["!",false]'
}

@test "with --book and no database, moves has the winning move and strategy the whole proof" {
    mkdir book
    export SPROUTS_BOOK=$PWD/book
    BIN=$BIN "$ROOT/scripts/book.sh" add 11-12 --db solved
    expect 0 sprouts moves 11
    assert_equal "${lines[0]}" "11 spots: unknown; 7 distinct moves"
    assert_contains "$stderr" "add --book"
    expect 0 sprouts moves 11 --book --json
    assert_equal "$(jq .winning <<<"${lines[0]}")" true
    expect 0 sprouts moves 12 --book --json
    assert_equal "$(jq .winning <<<"$output" | sort -u)" false
    expect 0 sprouts strategy 12 --book --budget 1 --depth 2
    [ ! -e sprouts.db ]
}
