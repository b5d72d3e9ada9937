#!/usr/bin/env bats
# The book: the one that is shipped, and scripts/book.sh on books of its own.
# shellcheck disable=SC2154,SC2030,SC2031 # bats sets stderr, and each test has its own book

load helpers

book() {
    BIN=$BIN "$ROOT/scripts/book.sh" "$@"
}

own_book() {
    mkdir own
    export SPROUTS_BOOK=$PWD/own
}

digest_of() {
    sprouts certify "$@" --book --out - --quiet | sha256sum | cut -c-64
}

@test "the shipped book gives its published certificates, with no search and no database" {
    expect 0 book verify 1 8 11
    assert_contains "$output" "the first player wins 0*11 in normal play"
    assert_contains "$output" "the second player wins 0*8 in misere play"
    expect 0 sprouts certify 12 5 --book --out proof --json
    assert_json .gaps '0 0'
    [ ! -e sprouts.db ]
    expect 2 book verify 11 249-250
    assert_contains "$stderr" "no result for 0*249 0*250"
}

@test "a misere certificate does not depend on the threads or on the trees that they have met" {
    local published memory
    published=$(awk '$2 == "0*12" { print $7 }' "$ROOT/configs/book/misere.tsv")
    for memory in 32M 40M 64M 128M 1G 1G 1G 1G; do
        assert_equal "$(digest_of 12 --rules misere --memory "$memory")" "$published"
    done
}

@test "neither a database nor later additions change a result's certificate" {
    own_book
    expect 0 book add 11
    local published
    published=$(awk '$2 == "0*11" { print $7 }' own/normal.tsv)
    assert_equal "$(digest_of 11)" "$published"
    expect 0 book add 7-10 '0*4.A|A1'
    expect 0 book add 11 --nimber
    assert_equal "$(digest_of 11)" "$published"
    assert_equal "$(digest_of 11 --db none)" "$published"
    expect 0 book verify
    assert_contains "$output" "7 results are proved"
}

@test "an addition holds only new lands, and a weaker result changes nothing" {
    own_book
    expect 0 book add 8
    expect 0 book add 5 --nimber
    expect 0 sprouts book 5 --nimber --out again.zst --json
    assert_json .losing 0
    cp -r own before
    expect 0 book add 5 8
    assert_contains "$output" "has this already"
    diff -r own before
}

@test "a joint addition has one file and one certificate, for the results that are new" {
    own_book
    expect 0 book add 7
    expect 0 book add-joint 7-10
    assert_equal "$(cut -f1,2 own/normal.tsv | tail -n +3 | xargs)" \
        'normal-002.zst 0*8 normal-002.zst 0*9 normal-002.zst 0*10'
    assert_equal "$(digest_of 8-10)" "$(awk '$2 == "0*9" { print $7 }' own/normal.tsv)"
    expect 0 sprouts certify 9 --book --db none --out proof --json
    assert_json .gaps 0
    expect 0 book rebuild
    expect 0 book verify 9
    assert_contains "$output" "3 results are proved"
}

@test "a result that the checker rejects is not added" {
    own_book
    mkdir bin
    ln -s "$BIN/sprouts" bin/
    printf '#!/bin/sh\nexit 1\n' >bin/sprouts-check && chmod +x bin/sprouts-check
    BIN=$PWD/bin expect 1 book add 5
    assert_equal "$(ls own)" ""
}

@test "the costly lands of an open start are added, and save work" {
    own_book
    expect 0 sprouts solve 14 --db fresh --json --quiet
    local work
    work=$(jq .expansions <<<"$output")
    sprouts solve 14 --budget $((work * 3 / 4)) --quiet >/dev/null || true
    expect 0 book add 14 --keep-cost 8
    assert_contains "$(cat own/normal.tsv)" $'0*14\tunknown'
    expect 1 sprouts query 14 --book --db none
    expect 0 sprouts certify 14 --book --db none --out proof --json
    expect 0 sprouts-check proof
    expect 0 sprouts solve 14 --book --db other --json --quiet
    assert_json ".expansions < $work" true
}

@test "a rebuilt book drops its open starts whole, and the old one is kept" {
    own_book
    expect 0 book add 3
    sprouts solve 8 --rules misere --quiet
    expect 0 book add 12 --rules misere --keep-cost 1
    cp -r own before
    expect 0 book rebuild
    assert_equal "$(cd own && echo *)" 'normal-001.zst normal.tsv'
    diff -r before own.before-rebuild-*
    expect 0 book verify
}

@test "a stopped addition resumes, and an empty range is refused" {
    own_book
    sprouts solve 14 --quiet
    expect 75 book add 14 --time-limit 0.001
    [ -e own/addition.zst.resume ]
    expect 0 book add 14
    assert_equal "$(cd own && echo *)" 'normal-001.zst normal.tsv'
    expect 2 book add 5-3
}

@test "a solve that leaves a published start open mentions the book" {
    expect 75 sprouts solve 23 250 --budget 10
    assert_equal "$(grep book <<<"$stderr")" "sprouts: the book has a proof of 23: add --book"
}

@test "a row whose outcome and nimber disagree is refused" {
    local row
    own_book
    expect 0 book add 3 --nimber
    cp own/normal.tsv sound.tsv
    for row in 'loss\t1' 'win\t0' 'unknown\t1' 'Win\t1' 'win\t1x'; do
        sed "s/win\t1/$row/" sound.tsv >own/normal.tsv
        expect 3 sprouts query 3 --book
        expect 3 book verify
    done
}

@test "a wrong list, a lost file and a damaged file are found out" {
    own_book
    expect 0 book add 5 6 --rules misere
    cp -r own sound
    sed -i '$s/win/loss/' own/misere.tsv
    expect 1 book verify
    sed '$s/.$/x/' sound/misere.tsv >own/misere.tsv
    expect 1 book verify 6
    assert_contains "$stderr" "has not the published SHA-256"
    awk -v OFS='\t' 'NR == 3 { $5++ } 1' sound/misere.tsv >own/misere.tsv
    expect 1 book verify 6
    assert_contains "$stderr" "has not the published size"
    cp sound/* own
    head -c 30 sound/misere-001.zst >own/misere-001.zst
    expect 3 book verify
    assert_contains "$stderr" "misere-001.zst: it is damaged"
    rm own/misere-001.zst
    expect 3 sprouts certify 6 --rules misere --book --out proof
}

@test "a result that has gone from a list is found out" {
    own_book
    export PAGE=$PWD/page.md
    echo '<!-- scripts/book.sh writes all below this line. -->' >page.md
    expect 0 book add 4
    expect 0 book add-joint 5 6
    expect 0 book add 5 6 --rules misere
    expect 0 book verify 5
    cp -r own sound
    sed -i '$d' own/misere.tsv
    PAGE='' expect 1 book verify 6
    assert_contains "$stderr" "misere.tsv has no row for misere-002.zst"
    rm own/misere.tsv
    PAGE='' expect 1 book verify
    cp sound/* own
    sed -i '$d' own/normal.tsv
    expect 1 book verify
    assert_contains "$stderr" "are not those of the book"
}

@test "the sample of version 1 is read, and rebuilt" {
    cp -r "$ROOT/tests/data/book-1" own
    export SPROUTS_BOOK=$PWD/own
    expect 0 book rebuild
    expect 0 book verify
    assert_contains "$output" "the second player wins 0*8 in normal play"
    assert_contains "$output" "the second player wins 0*7 in misere play"
}

@test "a climb's certificates are added, and the page shows them" {
    own_book
    mkdir -p work/certificates
    sprouts certify 5 --nimber --out work/certificates/normal-5.cert.zst >/dev/null
    printf '%s\t%s\t%s\t%s\n' rules spots outcome nimber normal 5 win 1 normal 9 open - >work/results.tsv
    printf '%s\n' kept '<!-- scripts/book.sh writes all below this line. -->' gone >page.md
    PAGE=$PWD/page.md expect 0 book add-climb work
    assert_contains "$(cat page.md)" '| **5**<sup>1</sup> ('
    assert_equal "$(grep -c 'kept\|gone' page.md)" 1
    [ -s results.svg ]
    sed -i 's/0\*5/0*63/; $s/win/loss/' own/normal.tsv
    PAGE=$PWD/page.md expect 0 book page
    assert_contains "$(cat page.md)" '**Against the pattern:** 63.'
    assert_contains "$(cat page.md)" '**New:** 63.'
}

@test "a listed result that contradicts the database is refused" {
    cp -r "$ROOT/configs/book" own
    export SPROUTS_BOOK=$PWD/own
    sed -i 's/\t0\*3\twin\t1\t/\t0*3\tloss\t0\t/' own/normal.tsv
    sprouts solve 3 --quiet
    local command
    for command in solve query; do
        expect 3 sprouts "$command" 3 --book
        assert_contains "$stderr" "the book's result for 0*3 contradicts the database"
        [[ $output != *"second player"* ]]
    done
}
