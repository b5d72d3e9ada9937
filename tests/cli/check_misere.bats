#!/usr/bin/env bats
# Misere certificates: what certify writes, the stored samples, and damaged copies of them.
# shellcheck disable=SC2154 # bats sets status, output and stderr

load helpers

SAMPLE=$ROOT/tests/data/certificate-1-misere.cert

# certificate CLAIM LINE...: writes the file `made`.
certificate() {
    printf '%s\n' 'sprouts-certificate 1' 'rules misere' "claim $1" "${@:2}" >made
}

# refused STATUS REASON CLAIM LINE...
refused() {
    certificate "${@:3}"
    expect "$1" sprouts-check made
    assert_contains "$stderr" "$2"
}

# each_edit_is_rejected: reads sed commands, one a line, and applies each to the sample.
each_edit_is_rejected() {
    local edit code count=0
    while read -r edit; do
        code=0
        sed "$edit" "$SAMPLE" | sprouts-check - --jobs 1 >/dev/null 2>&1 || code=$?
        [ "$code" -eq 1 ] || fail "status $code after $edit"
        count=$((count + 1))
    done
    [ "$count" -gt 0 ]
}

# proves OUTCOME TARGET OPTION...
proves() {
    expect 0 sprouts certify "${@:2}" --out proof --json
    local made=$output fields='[.position, .rules, .outcome, .nimber]'
    expect 0 sprouts-check proof --json
    assert_json .outcome "$1"
    assert_json "$fields" "$(jq -c "$fields" <<<"$made")"
    output=$made
}

@test "solved starts are certified from the database with no gaps" {
    sprouts solve 9 10 --rules misere --quiet >/dev/null
    proves loss 9 --rules misere
    assert_json .gaps 0
    proves win 10 --rules misere
    assert_json .gaps 0
}

@test "sums, small positions and Black-and-White are certified from scratch" {
    proves win '!' --rules misere
    proves win 1 --rules misere
    proves loss '2AB|AB+2AB|AB' --rules misere
    proves loss '0*4+22+22' --rules misere
    proves loss 4 --rules black-white-misere
    proves win 6 --rules black-white-misere
}

@test "the stored samples of version 1 are accepted, with their lines in any order" {
    expect 0 sprouts-check "$SAMPLE"
    assert_equal "$output" "proved: the first player wins 0*3+AB|A2B in misere play"
    { head -3 "$SAMPLE"; tail -n +4 "$SAMPLE" | tac; } | sprouts-check -
    expect 0 sprouts-check "${SAMPLE/1-misere/1-black-white-misere}" --json
    assert_json .rules black-white-misere
}

@test "any changed value is rejected" {
    awk 'NF == 2 && NR > 3 { for (v = 0; v < 4; v++) if (v != $2) print NR "s/ .*/ " v "/" }
         $1 == "tree" { for (v = 0; v < 4; v++) if (v != $3) print NR "s/ [0-9]* / " v " /" }
         $1 == "not" { print NR "s/ " $3 " / " 1 - $3 " /" }' "$SAMPLE" | each_edit_is_rejected
}

@test "any other tree for a land is rejected" {
    awk '$1 == "same" { for (t = 0; t < 7; t++) if ("t" t != $3) print NR "s/t[0-9]*$/t" t "/" }' \
        "$SAMPLE" | each_edit_is_rejected
}

@test "every line is needed, and so are the claim and the rules as they stand" {
    {
        seq -f '%gd' 4 "$(wc -l <"$SAMPLE")"
        printf '%s\n' 3s/win/loss/ '3s/0\*3/0*4/' 2s/misere/black-white-misere/
    } | each_edit_is_rejected
}

@test "the proviso is checked" {
    local two='tree t2 2 t0 t1' spur='tree t4 0 t2'
    certificate '! win' "$two" "$spur" 'same t4 t4'
    expect 0 sprouts-check made
    # The one move of {*2} can be reversed to the empty game, but {*2} is a loss.
    refused 1 'it is a loss, so it cannot stand for t0' '! win' "$two" "$spur" 'same t4 t0'
}

@test "sums of trees are checked, and two heaps of two do not cancel" {
    local trees=('tree t2 2 t0 t1' 'tree t4 0 t2 t3')
    local lands=('same 22 t1' 'same AB|AB t1' 'same 2AB|AB t2')
    certificate '! win' "${trees[@]}" 'same t2+t2 t4'
    expect 0 sprouts-check made
    refused 1 'cannot stand for t0' '! win' "${trees[@]}" 'same t2+t2 t0'
    refused 1 'neither an option of t2 nor reversible' '! win' "${trees[@]}" 'same t2+t2 t2'
    refused 1 'no move leads to t4' '! win' "${trees[@]}" 'same t2+t2 t5'
    refused 1 'is not shown to be a win' '2AB|AB+2AB|AB win' "${trees[@]}" "${lands[@]}"
}

@test "illegal moves and undefined trees are rejected" {
    local move
    for move in 0:t2 1:t0 0:0-0/0 t0 0; do
        refused 1 'no legal move' '! win' 'tree t2 2 t0 t1' "not t2 1 $move"
    done
    refused 1 'no legal move' '! win' 'not 22 1 0:0~1/0'
    refused 1 't2 is not defined' '! win' 't2 0'
    refused 1 't2 is not defined' '! win' 'same 22 t2'
    refused 1 'which is not defined' '! win' 'tree t4 0 t2'
}

@test "malformed lines are no certificate" {
    local line
    for line in 'tree t2 2 t0 t2' 'tree t3 2 t0' 'tree t0 0 t0' 'tree t2 1' 'tree' 'same 22' \
        'same t3+t2 t0' 'same t0 t1' 'same 22 t1 t1' '22' '22 64' '22+ 0' 'not 22' 'not 22 0' 'same'; do
        refused 2 'line 4' '! win' "$line"
    done
    refused 2 'defined twice' '! win' 'tree t2 2 t0 t1' 'tree t2 0 t0'
    refused 2 'no nimbers' '! nimber 1'
}
