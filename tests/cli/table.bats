#!/usr/bin/env bats
# table: families of positions.

load helpers

@test "a table has the nimbers that solve finds, and stores them" {
    expect 0 sprouts table '0*{p}.A|0*{q+1}.A' p=1-3 q=0-3 --json
    table=$output
    assert_equal "$(jq -c .variables <<<"${lines[6]}")" '{"p":2,"q":2}'
    wanted=$(for p in 1 2 3; do for q in 1 2 3 4; do echo "0*$p.A|0*$q.A"; done; done |
        sprouts solve --file - --db other --nimber --json | jq -c '[.position, .nimber]')
    assert_equal "$(jq -c '[.position, .nimber]' <<<"$table")" "$wanted"
    expect 0 sprouts query '0*3.A|0*4.A' --nimber
    expect 0 sprouts table '0*{p}.A|0*{q}.A' p=0-1 q=3-4
    assert_equal "$output" '0*{p}.A|0*{q}.A, normal play: nimbers
    p\q   3   4
      0   1   0
      1   0   0
no period is seen in p
no period is seen in q'
}

@test "a period is given as an observation, once it has repeated" {
    expect 0 sprouts table '{n}' n=1-13
    assert_equal "${lines[-1]}" "observed, not proved: period 6 in n, from n = 1 to 13"
    expect 0 sprouts table '{n}' n=1-11 --json
    assert_equal "$(jq -c .observed_period <<<"${lines[0]}")" '{"n":null}'
    expect 0 sprouts table '{n}' n=2-13 --json --jobs 2 --db parallel
    assert_equal "$(jq -c .observed_period <<<"${lines[0]}")" '{"n":{"length":6,"from":2,"to":13}}'
}

@test "misere play has outcomes, and a heap can be the variable" {
    expect 0 sprouts table '{n}' n=1-6 --rules misere --json
    assert_json .outcome "win loss loss loss win win"
    expect 0 sprouts table '0*3+*{k}' k=0-3 --json
    assert_json .nimber "1 0 3 2"
}

@test "open cells are marked, and the status is 75" {
    expect 75 sprouts table '0*{n}.A|0*{n}.A' n=1-30 --budget 200
    assert_equal "$(xargs <<<"${lines[2]}")" "1 1"
    assert_equal "$(xargs <<<"${lines[31]}")" "30 ?"
}

@test "a faulty family is refused with the cause, and nothing is made" {
    while IFS=';' read -r family ranges cause; do
        # shellcheck disable=SC2086 # the ranges are words
        expect 2 sprouts table "$family" $ranges
        assert_contains "$stderr" "$cause"
    done <<'END'
0*{n};;one or two variables
0*{n};m=1-3;{n} has no range
0*{n};n=1-3 m=1;has no {m}
0*{n};n=3-1;no range
0*{n};n=1-251;no range
0*{n};n=1 n=2;has a range already
0*{n-2};n=1-3;below zero
0*{n;n=1-3;as in {n}
2{n}.;n=1-2;a whole count after '*'
0*{n}1;n=1-2;a whole count after '*'
0*{n}.A;n=1-2;member '0*1.A', column 5
0*{n}.A;n=0-2;member with a count of 0: the letter A
END
    [ ! -e sprouts.db ]
}
