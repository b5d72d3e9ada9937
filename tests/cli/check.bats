#!/usr/bin/env bats
# sprouts-check on its own, with stored certificates and damaged copies of them.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

SAMPLE=$ROOT/tests/data/certificate-1.cert
BLACK_WHITE=$ROOT/tests/data/certificate-1-black-white.cert

# certificate CLAIM LINE...: writes the file `made`.
certificate() {
    printf '%s\n' 'sprouts-certificate 1' 'rules normal' "claim $1" "${@:2}" >made
}

# all_rejected FILE...: there are some, and each gets status 1.
all_rejected() {
    local file code
    [ -f "$1" ]
    for file; do
        code=0
        sprouts-check "$file" --jobs 1 >/dev/null 2>&1 || code=$?
        [ "$code" -eq 1 ] || fail "status $code for" "$(diff "$SAMPLE" "$file")"
    done
}

@test "it accepts the stored samples of version 1, and says what they prove" {
    expect 0 sprouts-check "$SAMPLE"
    assert_equal "$output" "proved: the first player wins 0*5 in normal play; its nimber is 1"
    expect 0 sprouts-check "$BLACK_WHITE" --json
    assert_equal "$output" '{"position":"0*2","rules":"black-white","outcome":"win","nimber":2}'
}

@test "it reads standard input, Windows text, comments, and lines in any order" {
    zstd -q "$SAMPLE" -o packed.zst
    zstdcat packed.zst | sprouts-check -
    expect 2 sprouts-check packed.zst
    assert_contains "$stderr" zstdcat
    { printf '\xef\xbb\xbf# note\n\n'; head -3 "$SAMPLE"; tail -n +4 "$SAMPLE" | tac; } |
        sed 's/$/\r/' >windows
    expect 0 sprouts-check windows
}

@test "any changed nimber is rejected" {
    awk 'NR > 3 && $1 != "not" { print NR, $2 + 1; print NR, 99; if ($2) print NR, $2 - 1 }' "$SAMPLE" |
        while read -r line nimber; do
            sed "${line}s/ .*/ $nimber/" "$SAMPLE" >"changed-$line-$nimber"
        done
    all_rejected changed-*
}

@test "a rejection names the line, the land and the move" {
    certificate '0. nimber 1' '0 1' 'AB|AB 1'
    expect 1 sprouts-check made
    assert_equal "$output" ""
    assert_contains "$stderr" "line 4: 0 is said to have nimber 1, but move 0-0/0 leads to AB|AB, which has nimber 1"
}

@test "a changed claim or rule set is rejected" {
    local claim
    for claim in '0*5 loss' '0*5 nimber 0' '0*5 nimber 2' '0*6 win' '0*6 loss' '0*5+0*5 win' '! win'; do
        sed "3s/.*/claim $claim/" "$SAMPLE" >"claim-$claim"
    done
    sed '2s/normal/black-white/' "$SAMPLE" >claim-rules
    sed '2s/black-white/normal/' "$BLACK_WHITE" >claim-rules-back
    all_rejected claim-*
}

@test "every line of the sample is needed" {
    for line in $(seq 4 "$(wc -l <"$SAMPLE")"); do
        sed "${line}d" "$SAMPLE" >"less-$line"
    done
    all_rejected less-*
}

@test "a hint that is illegal, or leads elsewhere, is rejected" {
    local move
    certificate '0*3 win' "$(tail -n +4 "$SAMPLE")"
    cp made base
    for move in 0-0 0-0/0 0-0/1 0-0/2; do # no move of 0*3 leads to its own nimber, 1
        { cat base; echo "not 0*3 1 $move"; } >"hint-$(tr / _ <<<"$move")"
    done
    all_rejected hint-*
    for move in 0-0/3 0-1 1-0 0~0 0-0/ 0-0/0,0 0-0/0,7 0-0x -0 0 99999999-0; do
        certificate '0*3 win' "not 0*3 0 $move"
        expect 1 sprouts-check made
        assert_contains "$stderr" "$move is no legal move"
    done
    # A spot with one life used twice, a curve that leaves its region, and a split called a join.
    for move in 1-3/0 4-4/0 2-6 0-2 0-4/0 0-1/0,2; do
        certificate '! loss' "not 1aAa.2|2A 0 $move"
        expect 1 sprouts-check made
        assert_contains "$stderr" "$move is no legal move"
    done
}

@test "a land cannot vouch for itself, nor two lands for each other" {
    certificate '0*2 win' '0*2 1' 'not 0*2 0 0-0'
    expect 1 sprouts-check made
    certificate '0. nimber 1' '0 1' 'not 0 0 0-0/0' 'AB|AB 0' 'not AB|AB 1 0-1/0'
    expect 1 sprouts-check made
    certificate '0. loss' '0 0' 'AB|AB 1' '0 1'
    expect 1 sprouts-check made
}

@test "a file cut short is never accepted" {
    local size code
    size=$(wc -c <"$SAMPLE")
    for bytes in $(seq 0 29 $((size - 12))) $(seq $((size - 11)) $((size - 2))); do
        code=0
        head -c "$bytes" "$SAMPLE" | sprouts-check - >/dev/null 2>&1 || code=$?
        [[ $code == [12] ]] || fail "status $code after $bytes bytes"
    done
}

@test "equal lands cancel, and two lands with no nimbers prove nothing" {
    certificate '0*40.AB|0.AB+0.BA|AB.0*40 loss'
    expect 0 sprouts-check made
    certificate '1.+22 win' 'not 1 0 0-0/0' 'not 22 0 0-1/0'
    expect 1 sprouts-check made
    assert_contains "$stderr" "the claim does not follow"
}

@test "a part never claims the whole, and some part finds any false line" {
    for part in 1 2 3; do
        expect 4 sprouts-check "$SAMPLE" --part $part/3 --json
        assert_json '.outcome, .nimber, .part' "unknown null $part"
    done
    local codes false_line
    for line in 4 5 6 "$(wc -l <"$SAMPLE")"; do
        false_line="${line}a 0*30 0"
        sed "$false_line" "$SAMPLE" >bad
        codes=$(for part in 1 2 3; do sprouts-check bad --part $part/3 &>/dev/null || echo $?; done)
        assert_equal "$(sort <<<"$codes" | paste -sd ' ')" "1 4 4"
    done
    expect 0 sprouts-check "$SAMPLE" --part 1/1
}

@test "what is no certificate gets status 2, with the line" {
    expect 2 sprouts-check /dev/null
    expect 2 sprouts-check missing
    expect 2 sprouts-check .
    sed '1s/1/3/' "$SAMPLE" >newer
    expect 2 sprouts-check newer
    assert_contains "$stderr" "only versions 1 and 2"
    local line
    for line in '0*2' '0*2 -1' '0*2 0 0' '1A 0' '1+1 0' '2 0' 'not' 'not 0*2' 'not 0*2 1' 'not 0*2 64 0-0'; do
        certificate '! loss' "$line"
        expect 2 sprouts-check made
        assert_contains "$stderr" "line 4"
    done
    certificate '12 win'
    expect 2 sprouts-check made
    assert_contains "$stderr" "closing dot"
}

@test "bad usage gets status 2, and a result that cannot be written status 3" {
    expect 2 sprouts-check
    expect 2 sprouts-check "$SAMPLE" "$SAMPLE"
    for option in --part=0/2 --part=3/2 --part=1 --jobs=0 --fast; do
        expect 2 sprouts-check "$SAMPLE" "$option"
    done
    expect 0 sprouts-check --help
    # shellcheck disable=SC2016
    expect 3 sh -c 'sprouts-check "$1" >/dev/full' sh "$SAMPLE"
}

@test "it builds from its own folder alone" {
    cp "$ROOT"/solver/check/*.[ch] .
    cc -D_GNU_SOURCE -pthread ./*.c -o alone
    expect 0 ./alone "$SAMPLE"
}

@test "endless garbage is refused without being read" {
    expect 2 timeout 60 sprouts-check /dev/zero
    assert_contains "$stderr" "line 1: it is not ASCII"
    expect 2 timeout 60 sh -c 'tr "\0" x </dev/zero | sprouts-check -'
    assert_contains "$stderr" "longer than a megabyte"
    # shellcheck disable=SC2016
    expect 2 timeout 60 sh -c '{ cat "$1"; yes; } | sprouts-check -' sh "$SAMPLE"
}

@test "comments and blank lines count in the number of a line" {
    certificate '! loss' '' '# true:' '22 1' '' '' '1 0' '# end'
    expect 1 sprouts-check made
    assert_contains "$stderr" "line 9: 1 is said"
}
