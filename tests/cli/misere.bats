#!/usr/bin/env bats
# Misere and Black-and-White play, as users meet them.
# shellcheck disable=SC2154 # bats sets status, output and stderr

load helpers

STARTS="win loss loss loss win win loss loss loss win win"

@test "misere starts are solved, kept apart from normal play, and then cost nothing" {
    expect 0 sprouts solve 1-11 --rules misere --json
    assert_json .outcome "$STARTS"
    assert_json 'select(.nimber != null)' ""
    expect 0 sprouts query 1-11 --rules misere --json
    assert_json .outcome "$STARTS"
    expect 0 sprouts solve 1-11 --rules misere --json
    assert_json 'select(.expansions > 0)' ""
    expect 1 sprouts query 2 --rules black-white-misere
    expect 1 sprouts query 2
}

@test "workers agree, and their facts merge with those of another run" {
    expect 0 sprouts solve 1-11 --rules misere --jobs 2 --json --db a
    assert_json .outcome "$STARTS"
    expect 0 sprouts solve '0*4+0*4+22' 9 --rules misere --json --db b
    local outcomes
    outcomes=$(jq -r .outcome <<<"$output" | paste -sd ' ')
    expect 0 sprouts merge a --db b
    expect 0 sprouts status --check --db b
    expect 0 sprouts query '0*4+0*4+22' 9 1-11 --rules misere --json --db b
    assert_json .outcome "$outcomes $STARTS"
}

@test "a stopped misere run keeps its facts and resumes" {
    expect 0 sprouts solve 10 --rules misere --json --db whole
    local whole
    whole=$(jq .expansions <<<"$output")
    run sprouts solve 10 --rules misere --budget $((whole * 3 / 4)) --json --quiet
    assert_json .outcome unknown
    expect 0 sprouts solve 10 --rules misere --json
    assert_json "[.outcome, .expansions < $whole]" '["win",true]'
}

@test "equal lands do not cancel in misere play, and the empty position is a win" {
    expect 0 sprouts solve '!' 22. 22+22 '2AB|AB+2AB|AB' --rules misere --json
    assert_json .outcome "win loss win loss"
}

@test "moves finds the misere winning moves" {
    expect 0 sprouts moves 5 --rules misere --solve --json
    assert_equal "$(jq -r .outcome <<<"${lines[0]}")" loss
    expect 0 sprouts moves 4 --rules misere --solve --json
    assert_json 'select(.outcome != "win")' ""
    expect 0 sprouts moves 4 --rules misere --json
    assert_json 'select(.outcome != "win")' ""
}

@test "a sum that is too long for a misere key is refused by name" {
    local land='0*4.1a1a.1a1a.1a1a.1a1a.1a1a.1a1a' sum
    sum=$(printf "$land+%.0s" {1..900})0
    expect 3 sprouts solve "$sum" --rules misere
    assert_contains "$stderr" "past the limit of 8192 packed bytes"
}

@test "the first player loses Black-and-White with four spots" {
    expect 0 sprouts solve 1-6 --rules black-white --nimber --json
    assert_json .nimber "2 2 1 0 1 3"
}
