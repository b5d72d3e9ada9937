#!/usr/bin/env bats
# Game records: replay, and moves with a record as its target.
# shellcheck disable=SC2154 # expect sets stderr

load helpers

canonical() {
    sprouts show --json "$1" | jq -r .position
}

@test "replay prints the position after each move, and makes no database" {
    expect 0 sprouts replay '8+ (Ann, Bo) 1(9)2 1(10)1[3,4] II'
    assert_contains "${lines[2]}" "1(9)2"
    assert_contains "${lines[2]}" "$(canonical '0*6.1a1a')"
    assert_contains "${lines[4]}" "2 legal moves; the first player is to move"
    expect 0 sprouts replay '8+ (Ann, Bo) 1(9)2 1(10)1[3,4] II' --json
    assert_json '[.legal, .moves, .position, .recorded_winner, .finished]' \
        "[true,2,\"$(canonical '0*2.A|0*4.Aa1a')\",\"second\",false]"
    [ ! -e sprouts.db ]
}

@test "a finished game names its winner under each rule" {
    expect 0 sprouts replay '1+ 1(2)1 1(3)2' '1- 1(2)1 1(3)2' --json
    assert_json '[.rules, .finished, .winner]' '["normal",true,"second"] ["misere",true,"first"]'
}

@test "an illegal move is named with the reason, and the other games still play" {
    expect 1 sprouts replay '3+ 1(4)1[2] 2(5)3 1(6)4' '2+ 1(3)2'
    assert_contains "$output" "move 2, 2(5)3, is illegal: spots 2 and 3 share no region"
    expect 1 sprouts replay '3+ 1(4)1[2] 2(5)3 1(6)4' '2+ 1(3)2' --json
    assert_json '[.legal, .moves, .illegal_move.number]' '[false,1,2] [true,1,null]'
}

@test "an ambiguous record lists its readings, and never guesses" {
    expect 0 sprouts replay '4+ 1(5)1[2] 1(6)5' --json
    assert_json '[.legal, .position, (.readings | length)]' '[true,null,2]'
    expect 2 sprouts moves '4+ 1(5)1[2] 1(6)5'
    assert_contains "$stderr" "ambiguous"
}

@test "the sign and --rules together give the rules" {
    expect 1 sprouts replay '2+ 1()2'
    assert_contains "$output" "Black-and-White"
    expect 0 sprouts replay '2+ 1()2' '2- 1()2' --rules black-white --json
    assert_json .rules 'black-white black-white-misere'
    expect 0 sprouts replay '2 1(3)2' --rules misere --json
    assert_json .rules misere
    expect 2 sprouts replay '2+ 1(3)2' --rules misere
    assert_contains "$stderr" "means normal play"
}

@test "a badly written record is refused with its place before any game is played" {
    printf '# games\r\n2+ 1(3)2\r\n\r\n  3+ 1(4)1[2\r\n' >games.txt
    expect 2 sprouts replay --file games.txt --solve
    assert_equal "$output" ""
    assert_contains "$stderr" "games.txt:4:13: expected ',' or ']'"
    [ ! -e sprouts.db ]
    expect 2 sprouts replay '3+ 1(4'
    assert_contains "$stderr" "column 7"
    expect 2 sprouts replay
    expect 2 sprouts replay --file - <<<'# no game'
    assert_contains "$stderr" "holds none"
}

@test "--solve: 8+ 1(9)2 1(10)2[3-5] is a win for the second player" {
    expect 0 sprouts replay '8+ 1(9)2 1(10)2[3-5]' --solve --json
    assert_json '[.winner, .outcome, [.steps[].mistake]]' '["second","loss",[false,false]]'
}

@test "--solve marks a move that threw the win away, and gives one that keeps it" {
    local opening='8+ 1(9)2 1(10)1[3,4] 3(11)10'
    expect 0 sprouts replay "$opening 5(12)6" --solve
    assert_contains "$output" "?? this threw the win away"
    expect 0 sprouts replay "$opening 5(12)6" --solve --json
    assert_json '.steps[] | [.winner, .mistake]' \
        '["second",false] ["second",false] ["second",false] ["first",true]'
    local better
    better=$(jq -r '.steps[3].winning_move' <<<"$output")
    expect 0 sprouts replay "$opening $better" --solve --json --db other.db
    assert_json '[.winner, .steps[3].mistake]' '["second",false]'
}

@test "--solve takes normal and misere games together" {
    expect 0 sprouts replay '2+' '2-' '5+' '5-' '3-' --solve --json
    assert_json .winner 'second second first first second'
}

@test "--solve with workers reads a piped file" {
    expect 0 sprouts replay '3+' --file - --solve --jobs 1 --json <<<'2+ 1(3)2'
    assert_json '[.input, .winner]' '["3+","first"] ["2+ 1(3)2","second"]'
    expect 2 sprouts replay '2+' '2-' --solve --jobs 1
    assert_contains "$stderr" "one rule set"
}

@test "a stopped --solve still prints the game" {
    expect 75 sprouts replay '200+ 1(201)2' --solve --time-limit 0.2 --json
    assert_json '[.legal, .outcome, .winner]' '[true,"unknown",null]'
}

@test "moves answers a record in its notation, and each move leads where it says" {
    local record='5+ 1(6)2 2(7)3 1(8)1[4]'
    expect 0 sprouts moves "$record" --solve --json
    local listed=$output
    jq -r --arg record "$record" '"\($record) \(.move)"' <<<"$listed" >games.txt
    expect 0 sprouts replay --file games.txt --json
    assert_equal "$(jq -r .position <<<"$output")" "$(jq -r .position <<<"$listed")"
    expect 0 sprouts replay "$record" --json
    expect 0 sprouts moves "$(jq -r .position <<<"$output")" --solve --json
    assert_equal "$(jq -c '[.position, .winning]' <<<"$output")" \
        "$(jq -c '[.position, .winning]' <<<"$listed")"
}

@test "moves takes a bare start as a record, and refuses an illegal game" {
    expect 0 sprouts moves '3+' --solve
    assert_contains "$output" "1(4)1[2]"
    expect 1 sprouts moves '2+ 1(3)5'
    assert_contains "$stderr" "there is no spot 5"
}

@test "records as players write them replay, each to one position" {
    expect 0 sprouts replay --file "$ROOT/tests/data/records.txt" --json
    assert_json 'select(.legal and .position) | .moves' "5 5 6 4 5 4"
    assert_json .recorded_winner "first second second null null null"
}

@test "a record can say that it is Black-and-White, and such games are written so" {
    expect 0 sprouts replay '3+ (a game of black-and-white) 1(4)2 3()3' '3- (Black-and-White)' --json
    assert_json '[.rules, .legal]' '["black-white",true] ["black-white-misere",true]'
    expect 2 sprouts replay '3+ (Black-and-White)' --rules normal
    expect 0 sprouts show 0.1a1a --spots 3 --rules black-white --json
    assert_json .game '3+ (Black-and-White) 1(4)2'
}
