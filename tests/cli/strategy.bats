#!/usr/bin/env bats
# strategy: the top of a proof.

load helpers

# check_strategy TARGET OPTION...: the outcomes are those of solve, the winner has one move at each
# step, and the loser has all.
check_strategy() {
    local steps line position
    steps=$(sprouts strategy "$1" --depth 4 --json "${@:2}")
    expect 0 sprouts solve --db other --json "${@:2}" --file <(jq -r .position <<<"$steps")
    assert_json .outcome "$(jq -r .outcome <<<"$steps" | xargs)"
    while read -r line position outcome; do
        given=$(jq -r "select(.parent == $line) | .position" <<<"$steps" | sort)
        all=$(sprouts moves "$position" --json --quiet "${@:2}" | jq -r .position | sort)
        if [ "$outcome" = loss ]; then
            assert_equal "$given" "$all"
        else
            assert_equal "$(grep -cFx "$given" <<<"$all")" 1
        fi
    done < <(jq -r 'select(.kind == "continued") | "\(.line) \(.position) \(.outcome)"' <<<"$steps")
}

@test "a strategy wins against every reply, under each rule set" {
    for rules in normal misere black-white black-white-misere; do
        check_strategy 2 --rules $rules
    done
    check_strategy '0.AB|0.AB+*1'
    [ ! -e sprouts.db ]
}

@test "from a start, the moves along a branch are a record of its position" {
    steps=$(sprouts strategy 4 --depth 5 --json)
    record=$(jq -rs '. as $steps | def moves: if .parent then ($steps[.parent] | moves) + " " + .move
        else "4+" end; max_by(.depth) | moves' <<<"$steps")
    expect 0 sprouts replay "$record" --json
    assert_json '[.moves, .position]' "$(jq -cs 'max_by(.depth) | [5, .position]' <<<"$steps")"
}

@test "the outline refers back to a position that comes again, and ends with the game" {
    expect 0 sprouts strategy 1 --depth 9
    assert_equal "$output" "1 spot: the second player wins
 1  if 1(2)1, leaving AB|AB
 2    play 1(3)2, leaving !  (no move is left)"
    expect 0 sprouts strategy 3 --depth 9 --json
    assert_equal "$(jq -s '. as $steps | map(select(.kind == "repeated") |
        $steps[.same_as] as $first | $first.position == .position and $first.kind == "continued") |
        length > 0 and all' <<<"$output")" true
}

@test "the graph has an arrow for each step" {
    expect 0 sprouts strategy 1 --graphviz
    assert_contains "$output" '"0." -> "AB|AB";'
    assert_contains "$output" '"AB|AB" -> "!" [style=bold];'
    assert_equal "${lines[-1]}" "}"
    expect 2 sprouts strategy 1 --graphviz --json
}

@test "without --solve it only reads, and says what it lacks" {
    expect 1 sprouts strategy 17 --budget 10
    assert_equal "$output" "17 spots: unknown"
    assert_contains "$stderr" "--solve"
    expect 0 sprouts strategy 17 --solve
    before=$(cksum sprouts.db/data.mdb)
    expect 0 sprouts strategy 17 --depth 1 --budget 10
    assert_contains "${lines[1]}" "play 1(18)"
    assert_equal "$(cksum sprouts.db/data.mdb)" "$before"
}
