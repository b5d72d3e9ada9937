#!/usr/bin/env bats
# Version 2 of the certificates: several claims, and lemmas.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

SAMPLE=$ROOT/tests/data/certificate-1.cert

# judged STATUS RULES LINE...: checks a certificate of those lines, which it leaves in `made`.
judged() {
    printf '%s\n' 'sprouts-certificate 2' "rules $2" "${@:3}" >made
    expect "$1" sprouts-check made
}

# lemma STATUS RULES PENDANT REPLACEMENT HEAP
lemma() {
    judged "$1" "$2" "claim ! $([[ $2 == *misere ]] && echo win || echo loss)" "lemma ${*:3}"
}

@test "each claim is checked and printed" {
    judged 0 normal 'claim 0*5 win' 'claim ! loss' 'claim 0*5 nimber 1' "$(tail -n +4 "$SAMPLE")"
    assert_equal "${#lines[@]}" 3
    expect 0 sprouts-check made --json
    assert_json '.position, .nimber' '0*5 null ! 0 0*5 1'
    judged 1 normal 'claim 0*5 win' 'claim 0*6 loss' "$(tail -n +4 "$SAMPLE")"
    assert_equal "$output" ""
}

@test "version 1 has one claim and no lemmas" {
    for line in 'claim ! loss' 'lemma 0.X 2X 0'; do
        { cat "$SAMPLE"; echo "$line"; } >made
        expect 2 sprouts-check made
    done
}

@test "true lemmas are accepted, and with any other heap rejected" {
    local sides heap other
    while read -r heap sides; do
        for other in 0 1 2 3; do
            # shellcheck disable=SC2086
            lemma $((other != heap)) normal $sides $other
        done
    done <<'END'
0 0.X 2X
0 Xa1a 2X
1 1X 2X
1 0.2X 2X
0 XA|Aa1a XA|A2
0 0.XY 2XY
1 22.XY 2XY
1 XYA|A1 XYA|A2
END
    assert_contains "$stderr" "line 4: the two sides of the lemma do not play the same"
}

@test "a lemma that is in print and false is rejected" {
    for heap in 0 1 2 3 4 5 6 7; do lemma 1 normal 12.X 2X $heap; done
}

@test "a lemma holds only under its own rules" {
    lemma 0 misere 0.X 2X 0
    lemma 1 misere 0.X 2X 1
    lemma 1 black-white 0.X 2X 0
}

@test "a lemma is used wherever its pendant hangs, with its heap" {
    local claim='claim 0*40.AB|B2|A1+0*40.AB|B2|A2'
    judged 0 normal "$claim nimber 1" 'lemma 1X 2X 1'
    judged 1 normal "$claim loss" 'lemma 1X 2X 1'
    judged 1 normal "$claim nimber 1"
    judged 0 normal 'claim 0*40.AB|B1|A1+0*40.AB|B2|A2 loss' 'lemma 1X 2X 1'
}

@test "a lemma is not used on the wrong pivots" {
    local true land='0*40.1A2B'
    # One pivot is not two, nor two three.
    judged 0 normal "claim $land|0.AB+$land|2AB loss" 'lemma 0.XY 2XY 0'
    judged 1 normal "claim $land|0.AB+$land|2AB loss" 'lemma 0.X 2X 0'
    judged 1 normal "claim ${land}C|0.ABC+${land}C|2ABC loss" 'lemma 0.XY 2XY 0'
    # This one treats its pivots differently, and the land does too.
    true='lemma XC|YCD|D1 XC|YCD|D2 1' land='0*40.1AB'
    judged 0 normal "claim $land|AC|BCD|D1+$land|AC|BCD|D2 nimber 1" "$true"
    judged 0 normal "claim $land|BC|ACD|D1+$land|BC|ACD|D2 nimber 1" "$true"
    land='0*40.12AB'
    judged 1 normal "claim $land|AC|BCD|D1+$land|BC|ACD|D2 nimber 1" "$true"
    lemma 1 normal 'XC|YCD|D1' 'YC|XCD|D2' 1
}

@test "lemmas that undo each other end in a verdict" {
    judged 1 normal 'claim 0*40.ABC|A1|B1|C1 loss' 'lemma 1X 22X 0' 'lemma 22X 1X 0' 'lemma 1X 1X 0'
    assert_contains "$stderr" "the claim does not follow"
}

@test "a lemma that adds lives, or is malformed, makes no certificate" {
    local sides
    for sides in '2X 0.X 0' '0.XY 2X 0' '0 2 0' '0.X 2X' '0.X 2X 16' '0.X 2X 0 0' '0*7.X 2X 0' \
        '0.X+0 2X 0' '0.X|22 2X 1' '0.XYC 2XYC 0' ''; do
        # shellcheck disable=SC2086
        lemma 2 normal $sides
        assert_contains "$stderr" "line 4"
    done
    lemma 2 misere 0.X 2X 2
}

@test "the stored samples of version 2 are accepted, but not without their lemmas" {
    local sample
    for sample in "$ROOT"/tests/data/certificate-2{,-misere}.cert; do
        expect 0 sprouts-check "$sample"
        assert_equal "${#lines[@]}" 2
        grep -v ^lemma "$sample" >bare
        expect 1 sprouts-check bare
    done
}
