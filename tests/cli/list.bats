#!/usr/bin/env bats
# list: the facts of a database, filtered or counted.
# shellcheck disable=SC2154 # bats sets stderr

load helpers
load store

@test "list gives every fact once, under a name that query answers alike" {
    local rules
    for rules in normal misere black-white black-white-misere; do
        sprouts solve 4-7 --rules "$rules" --quiet --keep-cost 1
        sprouts list --rules "$rules" >facts.tsv
        assert_equal "$(grep -v '^#' facts.tsv | cut -f1 | sort -u | wc -l)" \
            "$(sprouts status --json | jq ".facts_by_rules[\"$rules\"]")"
        cut -f1 facts.tsv >targets
        run sprouts query --file targets --rules "$rules" --json
        assert_equal "$(jq -r '[.position, .outcome] | @tsv' <<<"$output")" \
            "$(grep -v '^#' facts.tsv | cut -f1,2)"
    done
}

@test "a listed sum of misere play, trees and all, is solved alike elsewhere" {
    sprouts solve 9 --rules misere --quiet
    sprouts list --rules misere --json --match '%[%' >facts.json
    jq -r 'select(.outcome != "unknown") | .position' facts.json >targets
    [ "$(wc -l <targets)" -gt 10 ]
    expect 0 sprouts solve --file targets --rules misere --db fresh --json
    assert_json .outcome "$(jq -r 'select(.outcome != "unknown") | .outcome' facts.json | paste -sd ' ')"
    expect 2 sprouts query '0*4+[0102]' --rules misere
    assert_contains "$stderr" 'column 5: not the code of a tree'
    expect 2 sprouts query '0*4+[0103]'
}

fill() {
    spr small.spr '0*2 0' '22 1' '0*2.12 3' '0.AB|0.AB 0'
    sprouts import small.spr
}

# listed OPTION...: the first column, sorted, on one line.
listed() {
    sprouts list --trust-imports "$@" | sed 1d | cut -f1 | LC_ALL=C sort | paste -sd ' '
}

@test "list shows excluded nimbers, and claims only on trust" {
    fill
    expect 0 sprouts list
    assert_equal "$output" $'# position\toutcome\tnimber\tlives\tregions\tcost'
    expect 0 sprouts list --trust-imports
    assert_contains "$output" $'0*3\twin\tnot 0\t9\t1\t0'
    assert_contains "$output" $'22.\twin\t1\t2\t1\t0'
    expect 0 sprouts list --trust-imports --json --match '0*3'
    assert_json '[.position, .outcome, .nimber, .excluded, .lives]' '["0*3","win",null,[0],9]'
}

@test "list filters by tests and by a pattern" {
    fill
    assert_equal "$(listed --where nimber=0)" '0*2 0.AB|0.AB'
    assert_equal "$(listed --where 'nimber != 0')" '0*2.12 0*3 22.'
    assert_equal "$(listed --where 'nimber>1')" '0*2.12'
    assert_equal "$(listed --where 'lives>=8, regions<2')" '0*2.12 0*3'
    assert_equal "$(listed --where 'cost>0')" ''
    assert_equal "$(listed --match '0*?')" '0*2 0*3'
    assert_equal "$(listed --match '%2%' --where 'lives<9')" '0*2 22.'
    local tests
    for tests in lives life=3 'lives=1 2' 'lives=<3' 'lives=3,' nimber=-1 ''; do
        expect 2 sprouts list --where "$tests"
    done
}

@test "list counts facts" {
    fill
    expect 0 sprouts list --trust-imports --count-by nimber
    assert_equal "$output" $'# nimber\tfacts\n0\t2\n1\t1\n3\t1\nunknown\t1'
    expect 0 sprouts list --trust-imports --count-by regions --where 'lives>2' --json
    assert_json '[.regions, .facts]' '[1,3] [2,1]'
}

@test "list stops in silence when its reader does, and says why another write fails" {
    large_spr large.spr 10000
    sprouts import large.spr
    expect 0 bash -c 'sprouts list --trust-imports --json | head -1'
    assert_equal "$stderr" ''
    expect 3 bash -c 'sprouts list --trust-imports >/dev/full'
    assert_contains "$stderr" 'No space left'
}
