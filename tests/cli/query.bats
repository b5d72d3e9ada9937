#!/usr/bin/env bats
# query: answers from a database and the book.
# shellcheck disable=SC2154 # bats sets stderr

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

@test "query gives the nimbers that are excluded, also of a sum" {
    sprouts solve 22. --nimber --quiet
    sprouts solve 17 --quiet
    expect 1 sprouts query 17 '0*17+22' '0*17+*2' '0*17+0*40' 22. --nimber --json
    assert_json .excluded '[0] [1] [2] [] []'
    expect 1 sprouts query 17 '0*17+22' --nimber
    assert_contains "${lines[0]}" '17 spots: the first player wins (nimber unknown); nimber not 0'
    assert_equal "${lines[1]}" '0*17+22: unknown; nimber not 1'
}

@test "query reads the book only if asked, and otherwise mentions it" {
    mkdir own
    export SPROUTS_BOOK=$PWD/own
    BIN=$BIN "$ROOT/scripts/book.sh" add 8
    rm -r sprouts.db
    expect 3 sprouts query 8
    assert_contains "$stderr" 'add --book'
    expect 1 sprouts query 8 '0*7.AB|AB' 40 --book --json
    assert_json .outcome 'loss win unknown'
    [ ! -e sprouts.db ]
    sprouts solve 2 --rules misere --quiet
    expect 1 sprouts query 8 40
    assert_equal "$output" "8 spots: unknown; the book has it: add --book
40 spots: unknown"
    expect 0 sprouts query 8 --book
    SPROUTS_BOOK=missing expect 1 sprouts query 8
    SPROUTS_BOOK=missing expect 2 sprouts query 8 --book
}
