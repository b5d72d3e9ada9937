#!/usr/bin/env bats
# sprouts certify, judged by sprouts-check.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

# proves EXPECTED TARGET OPTION...: both programs give the outcome and nimber, of the same position.
proves() {
    expect 0 sprouts certify "${@:2}" --out proof --json
    local made=$output fields='[.position, .rules, .outcome, .nimber]'
    expect 0 sprouts-check proof --json
    assert_json '.outcome, .nimber' "$1"
    assert_json "$fields" "$(jq -c "$fields" <<<"$made")"
    assert_equal "$(grep -c '^[^ ]* [0-9]*$' proof)" "$(jq '.losing + 1' <<<"$made")"
    output=$made
}

import_lines() {
    printf '%s\n' '[Positions+Nimber]' "$@" >facts.spr
    sprouts import facts.spr --quiet >/dev/null
}

@test "solved starts are certified with no gaps, and the database is only read" {
    sprouts solve 1-12 --quiet >/dev/null
    cp sprouts.db/data.mdb before
    for spots in 1 2 6 7 8 12; do proves 'loss 0' "$spots"; done
    for spots in 3 4 5 9 10 11; do
        proves 'win null' "$spots"
        assert_json .gaps 0
    done
    expect 2 sprouts certify 5 --out sprouts.db/data.mdb
    cmp before sprouts.db/data.mdb
    mv proof first
    proves 'win null' 11
    cmp first proof
}

@test "with no database it proves from scratch, and makes none" {
    proves 'win 1' 5 --nimber
    proves 'win 4' '12A2|A.12' --nimber
    proves 'win 3' 12.2 --nimber
    [ ! -e sprouts.db ]
}

@test "sums, equal lands and the empty position" {
    proves 'loss 0' '0*3+0*4'
    proves 'win null' '0*3+0*2+0*4+0*5'
    proves 'win 2' '12.2+0*3' --nimber
    proves 'loss 0' '0*60+0*60'
    proves 'loss 0' '!'
    proves 'loss 0' '0.' --nimber
    proves 'win null' '22.'
}

@test "Black-and-White play" {
    proves 'win 2' 2 --rules black-white --nimber
    proves 'loss 0' 4 --rules black-white
}

@test "published nimbers are certified" {
    need_reference nimbers.tsv
    while read -r land nimber; do
        sprouts certify "$land." --nimber --out - --quiet 2>/dev/null | sprouts-check - --json >result
        grep -q "\"nimber\":$nimber}" result || fail "$land is not $nimber" "$(cat result)"
    done < <(awk '!/^#/ && NR % 60 == 0' "$REFERENCE/nimbers.tsv")
}

@test "workers fill the gaps" {
    sprouts solve 5 --quiet >/dev/null
    proves 'loss 0' 8 --jobs 2
    expect 0 ranks 3 sprouts certify 9 --out ranks.cert
    expect 0 sprouts-check ranks.cert
}

@test "an imported fact with nothing beneath it is proved" {
    import_lines '0*8 0' '0*5 1'
    proves 'loss 0' 8
    proves 'win 1' 5 --nimber
}

@test "the peers' databases become accepted proofs" {
    need_reference glop-11.spr
    for sample in 'glop-6 6 loss 0' 'spots-8 8 loss 0' 'glop-11 11 win null'; do
        read -r name spots answer <<<"$sample"
        sprouts import "$REFERENCE/$name.spr" --db "$name" --quiet >/dev/null
        proves "$answer" "$spots" --db "$name"
    done
}

@test "a false stored fact is named, and the old file stays" {
    echo old >proof
    for fact in '0*6 1' '0*5 0' '0*4 2'; do
        rm -rf sprouts.db
        import_lines "$fact"
        expect 1 sprouts certify "${fact% *}" --nimber --out proof
        assert_contains "$stderr" "\"nimber ${fact#* }\" for ${fact% *},"
    done
    assert_equal "$(cat proof*)" old
}

@test "whichever nimber of a proof is changed, that one is named" {
    sprouts certify 6 --out true.cert >/dev/null 2>&1
    mapfile -t facts < <(tail -n +4 true.cert | grep -v '^not')
    for ((at = 0; at < ${#facts[@]}; at += 3)); do
        read -r land nimber <<<"${facts[at]}"
        nimber=$((nimber + 1))
        rm -rf sprouts.db
        # Import itself refuses some false nimbers of starts.
        import_lines "${facts[@]:0:at}" "$land $nimber" "${facts[@]:at+1}" || continue
        expect 1 sprouts certify 6 --out proof
        assert_contains "$stderr" "\"nimber $nimber\" for $land,"
        named=$at
    done
    [ -n "$named" ]
    [ ! -e proof ]
}

@test "bad usage, a place that cannot be written and a time limit leave nothing behind" {
    mkdir work && cd work
    expect 2 sprouts certify 5
    expect 2 sprouts certify 1-5 --out proof
    expect 2 sprouts certify 63 --out nowhere/proof
    expect 2 sprouts certify 63 --out .
    expect 3 sprouts certify 5 --out /dev/full
    expect 75 sprouts certify 63 --out proof --time-limit 1
    assert_equal "$(ls)" ""
}
