#!/usr/bin/env bats
# The classroom questions: facts, and what show says of pivots, planarity and reachability.
# shellcheck disable=SC2154 # expect sets stderr

load helpers

@test "facts gives the openings and lengths, and says which were searched" {
    expect 0 sprouts facts 1-3 10 --json
    assert_json '[.opening_moves, .distinct_openings, .shortest_game, .longest_game]' \
        '[1,1,2,2] [3,2,4,5] [6,3,6,8] [55,6,20,29]'
    expect 0 sprouts facts 4
    assert_contains "$output" "10 (theorem)"
    assert_contains "$output" "3 (search)"
}

@test "the example games replay to the end in the stated number of moves" {
    sprouts facts 1-6 40 --json >facts.json
    jq -r '.shortest_example, .longest_example' facts.json >games.txt
    expect 0 sprouts replay --file games.txt --json
    assert_equal "$(jq 'select(.finished) | .moves' <<<"$output")" \
        "$(jq '.shortest_game, .longest_game' facts.json)"
}

@test "a range gives a table" {
    expect 0 sprouts facts 2-4
    assert_equal "$(awk '$1 == 4 { $1 = $1; print }' <<<"$output")" "4 10 3 8 11"
}

@test "no game ends with four lines a spot, or two spots a line" {
    for variant in four-lines two-spots; do
        expect 0 sprouts facts 3 --variant "$variant" --json
        assert_json '[.opening_moves, .shortest_game, .longest_game, .longest_example]' \
            '[6,null,null,null]'
        assert_contains "$output" "no game ends"
    done
}

@test "Brussels Sprouts has a fixed length, and so a fixed winner" {
    expect 0 sprouts facts 1-2 --variant brussels --json
    assert_json '[.opening_moves, .shortest_game, .longest_game, .fixed_winner]' \
        '[6,3,3,"first"] [28,8,8,"second"]'
    expect 0 sprouts facts 1-2 --variant brussels --rules misere --json
    assert_json .fixed_winner 'second first'
}

@test "facts refuses what it cannot count" {
    expect 2 sprouts facts
    expect 2 sprouts facts 0
    expect 2 sprouts facts '0.AB|AB'
    expect 2 sprouts facts 3 --rules black-white
    expect 2 sprouts facts 3 --variant lima
}

@test "show counts pivots, and says why a string cannot be drawn" {
    expect 0 sprouts show '0.1a1a' 'ABCD|ABCD+0.A|0.A' 'ABCD|ACBD' 'aAaB|AB1' --json
    assert_json '[.pivots, .planar]' '[0,true] [5,true] [4,false] [2,false]'
    expect 0 sprouts show 'ABCD|ACBD'
    assert_contains "$output" "cannot be drawn on a plane"
    assert_contains "$output" "would cross"
}

@test "show --spots gives a game that reaches the position" {
    for pair in '4 0.AB|AB+22' '9 12.' '41 0*20.AB|0*20.AB' '3 !' '3 0*3'; do
        expect 0 sprouts show "${pair#* }" --spots "${pair%% *}" --json
        local position
        position=$(jq -r .position <<<"$output")
        expect 0 sprouts replay "$(jq -r .game <<<"$output")" --json
        assert_json '[.spots, .position]' "[${pair%% *},\"$position\"]"
    done
}

@test "show --spots gives the reason that no game does" {
    expect 0 sprouts show 'ABCD|ACBD' '0*5' '0*3.AB|AB.CD|CD' 'ABC|ABC+22+22' --spots 4 --json
    assert_json .reachable 'false false false false'
    assert_contains "${lines[0]}" "cannot be drawn"
    assert_contains "${lines[1]}" "15 lives"
    assert_contains "${lines[3]}" "search"
    expect 0 sprouts show '1AB|1BC|1CD|1DA' --spots 5
    assert_contains "$output" "Euler"
}

@test "show --spots says unknown where it has drawn only a position that plays alike" {
    expect 0 sprouts show 'ABC|ABC+22' --spots 3 --json
    assert_json '[.reachable, .game]' '[null,null]'
    assert_contains "$output" "exchanged"
}

@test "show --spots follows the rules" {
    expect 0 sprouts show '11.' --spots 2 --json
    assert_json .reachable false
    expect 0 sprouts show '11.' --spots 2 --rules black-white --json
    assert_json .game '2+ (Black-and-White) 1()2'
}
