#!/usr/bin/env bats
# query, and moves: answers from a database, and with --solve.

load helpers

@test "query answers what is known, in order, and never writes" {
    sprouts solve 1-6 --quiet
    before=$(cksum sprouts.db/data.mdb)
    expect 0 sprouts query 6 3 6 1
    assert_equal "$output" "6 spots: the second player wins
3 spots: the first player wins
6 spots: the second player wins
1 spot: the second player wins"
    expect 1 sprouts query 40 2 --json
    assert_json '[.input, .position, .rules, .outcome, .nimber, .expansions]' \
        '["40","0*40","normal","unknown",null,0] ["2","0*2","normal","loss",0,0]'
    assert_equal "$(cksum sprouts.db/data.mdb)" "$before"
}

@test "query answers a sum from its lands, in the rule set that was solved" {
    sprouts solve 2-4 --nimber --quiet
    expect 0 sprouts query '0*3+0*4' '0*2+0*3' '0*40+0*40+0*4' --nimber --json
    assert_json '[.outcome, .nimber]' '["loss",0] ["win",1] ["win",1]'
    expect 1 sprouts query '0*3+0*40' --json
    assert_json .outcome unknown
    expect 1 sprouts query 3 --rules black-white
    assert_equal "$output" "3 spots, black-white: unknown"
}

@test "query without a database is status 3, and creates none" {
    expect 3 sprouts query 3
    assert_contains "$stderr" sprouts.db
    expect 2 sprouts query 0.A
    [ ! -e sprouts.db ]
}

@test "SPROUTS_DB names the database, and --db wins" {
    SPROUTS_DB=one sprouts solve 3 --quiet
    SPROUTS_DB=one expect 0 sprouts query 3
    SPROUTS_DB=one expect 3 sprouts query 3 --db other
}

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
