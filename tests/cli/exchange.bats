#!/usr/bin/env bats
# import, export and merge.
# shellcheck disable=SC2154 # bats sets stderr

load helpers
load store

exported() {
    sprouts export --out - --trust-imports --db "$1"
}

@test "an import makes claims, which answer queries only on trust" {
    small_spr small.spr
    expect 0 sprouts import small.spr --json
    assert_json '[.read, .derived, .added, .claims, .known, .snapshot]' '[5,1,6,6,0,null]'
    assert_records sprouts.db 0 6
    expect 1 sprouts query 2 22.
    assert_contains "${lines[0]}" '2 spots: unknown; imports claim that the second player wins'
    assert_equal "${lines[1]}" '22.: unknown; imports claim that the player to move wins (nimber 1)'
    expect 0 sprouts query 2 '21.' '12.0.0' '22+0*2.21' --json --trust-imports
    assert_json .nimber '0 0 3 2'
    assert_equal "$(sprouts export --out -)" '[Positions+Nimber]'
    expect 0 sprouts import - --json <small.spr
    assert_json '[.added, .known]' '[0,6]'
}

@test "a winning start is claimed from its losing child" {
    small_spr small.spr
    sprouts import small.spr
    expect 0 sprouts query 3 --json --trust-imports
    assert_json '[.outcome, .excluded]' '["win",[0]]'
    expect 1 sprouts query 4 --trust-imports
}

@test "a false line decides nothing, here or after a merge" {
    spr false.spr '0*3.AB|0*3.AB 0' '0*6 1'
    sprouts import false.spr --db false.db
    sprouts merge false.db
    assert_records sprouts.db 0 3
    expect 1 sprouts query 6 7
    expect 0 sprouts solve 6 7 --json
    assert_json .outcome 'loss loss'
    expect 0 sprouts merge false.db --json
    assert_json '[.read, .added + .known + .dropped, .dropped >= 2]' '[3,3,true]'
    expect 0 sprouts query 6 7 --json --trust-imports
    assert_json '[.outcome, .claimed_outcome]' '["loss",null] ["loss",null]'
}

@test "a certificate gives facts, also from a pipe, and settles the claims beside it" {
    spr false.spr '0*5 0'
    expect 0 sprouts import false.spr - --json <"$ROOT/tests/data/certificate-1.cert"
    assert_json '[.added > 5, .claims, .dropped]' '[true,0,1]'
    expect 0 sprouts query 5 --nimber --json
    assert_json .nimber 1
    cp sprouts.db/data.mdb before
    sed 's/^claim 0\*5 nimber 1/claim 0*5 nimber 2/' "$ROOT/tests/data/certificate-1.cert" >false.cert
    expect 2 sprouts import false.cert
    cmp before sprouts.db/data.mdb
}

@test "a file that Windows saved imports like the original" {
    small_spr small.spr
    sed 's/$/\r/' small.spr | iconv -t UTF-16 >windows.spr
    sprouts import windows.spr
    assert_equal "$(exported sprouts.db | sort)" "$(sort small.spr)"
}

@test "a name that ends in .zst is compressed" {
    sprouts solve 6 --quiet
    sprouts export --out out.spr.zst
    assert_equal "$(od -An -N4 -tx1 out.spr.zst)" ' 28 b5 2f fd'
    sprouts import out.spr.zst --db again.db
    assert_equal "$(exported again.db)" "$(exported sprouts.db)"
    head -c -5 out.spr.zst >cut.spr.zst
    run sprouts import cut.spr.zst --db cut.db
    [ "$status" -ge 2 ]
    [ ! -e cut.db ]
}

@test "an export numbers all letters of a kind once they run out, as each peer does" {
    local k chain='1n(1)' nest=
    for k in $(seq 26); do chain+="|1n($k)n($((k + 1)))"; done
    for k in $(seq 13); do nest="m($k)1$nest""1m($k)"; done
    spr large.spr "$chain|1n(27) 1" "2$nest.A|1A 2"
    sprouts import large.spr
    exported sprouts.db >glop.spr
    sprouts export --out spots.spr --trust-imports --peer spots
    assert_equal "$(sed -n 's/ 1$//p' glop.spr | tr -d '0-9|.' | sed 's/Z()//g')" ''
    assert_equal "$(sed -n 's/ 2$//p' glop.spr | tr -d '0-9|.' | sed 's/m()//g')" AA
    assert_equal "$(grep -o 'Z(27)' glop.spr | wc -l)" 2
    assert_equal "$(tr Z n <glop.spr)" "$(cat spots.spr)"
    expect 0 sprouts import glop.spr spots.spr --json
    assert_json '[.added, .known]' '[0,4]'
}

@test "a file as people save it reads like a clean one" {
    spr clean.spr '0*2 0' '22 1' '0*2.12 3'
    printf '\357\273\277\r\n [Positions+Nimber] \r\n\r\n0*2\t0\r\n# mine\r\n  22   1 \r\n%s' \
        $'[Positions+Nimber]\r\n0.0.21 3' >messy.spr
    sprouts import clean.spr --db clean.db
    sprouts import messy.spr --db messy.db
    assert_equal "$(exported messy.db)" "$(exported clean.db)"
    assert_records messy.db 0 3
}

@test "every bad line is reported by number, and no database is created" {
    spr bad.spr '0*2 0' '0.A 1' '22' '22 x' '22 32' '22 -1' '22+12 1' '0 1 2' '! 1' '12 0'
    expect 2 sprouts import bad.spr
    assert_equal "$(grep -o 'bad.spr:[0-9]*' <<<"$stderr" | cut -d: -f2 | paste -sd ' ')" \
        '3 4 5 6 7 8 9 10'
    assert_contains "$stderr" "bad.spr:5:4: expected a nimber from 0 to 31, not 'x'"
    assert_contains "$stderr" '8 bad lines; nothing was changed'
    assert_equal "$(echo sprouts.db* .sprouts*)" 'sprouts.db* .sprouts*'
}

@test "a bad line in the last file leaves the database as it was" {
    small_spr small.spr
    sprouts import small.spr
    cp sprouts.db/data.mdb before
    large_spr large.spr 2000
    spr bad.spr 'abab 0'
    expect 2 sprouts import large.spr bad.spr
    cmp before sprouts.db/data.mdb
}

@test "what is no .spr file of normal play is refused" {
    : >empty.spr
    echo '0*2 0' >headless.spr
    printf '%s\n' '[WinLoss_Misere:Losing_Position]' '0*2' >misere.spr
    small_spr small.spr
    expect 2 sprouts import empty.spr
    assert_contains "$stderr" 'empty.spr is empty'
    expect 2 sprouts import headless.spr
    assert_contains "$stderr" 'headless.spr:1:1: expected the header [Positions+Nimber]'
    expect 2 sprouts import misere.spr
    assert_contains "$stderr" 'of normal play'
    expect 2 sprouts import small.spr --rules black-white
    expect 2 sprouts import missing.spr
    expect 2 sprouts import
    [ ! -e sprouts.db ]
}

@test "a contradiction names both sides and changes nothing" {
    spr self.spr '0*2.12 3' '22 1' '21.0.0 2'
    expect 2 sprouts import self.spr
    assert_contains "$stderr" 'self.spr:4 says that 0*2.12 has nimber 2, but self.spr:2 says nimber 3'
    [ ! -e sprouts.db ]

    small_spr small.spr
    sprouts import small.spr
    cp sprouts.db/data.mdb before
    spr false.spr '0*6 0' '0*3 0'
    expect 2 sprouts import false.spr
    assert_contains "$stderr" 'false.spr:3 says that 0*3 has nimber 0, but an earlier import says nimber not 0'
    cmp before sprouts.db/data.mdb
    sprouts solve 3 --quiet --db proved.db
    expect 2 sprouts import false.spr --db proved.db
    assert_contains "$stderr" 'false.spr:3 says that 0*3 has nimber 0, but the database says nimber'
}

@test "a database that has facts is copied before an import changes it" {
    sprouts solve 4 --quiet
    local facts
    facts=$(sprouts status --json | jq .facts)
    large_spr large.spr 10
    expect 0 sprouts import large.spr
    assert_contains "$output" sprouts.db.before-import-1
    assert_records sprouts.db.before-import-1 "$facts" 0
    assert_records sprouts.db "$facts" 10

    sprouts import large.spr
    [ ! -e sprouts.db.before-import-2 ]
    large_spr larger.spr 11
    sprouts import larger.spr
    assert_records sprouts.db.before-import-2 "$facts" 10
}

@test "an export has the peers' form, and imports to the same facts" {
    small_spr small.spr
    sprouts import small.spr
    expect 0 sprouts export --out out.spr --json --trust-imports
    assert_json .lands 5
    assert_equal "$(head -1 out.spr)" '[Positions+Nimber]'
    grep -qx '22 1' out.spr
    assert_equal "$(wc -l <out.spr)" 6
    sprouts import out.spr --db again.db
    exported again.db | cmp - out.spr
}

@test "an export that fails says why, and keeps the old file" {
    echo old >out.spr
    expect 3 sprouts export --out out.spr
    assert_equal "$(cat out.spr)" old
    small_spr small.spr
    sprouts import small.spr
    expect 3 sprouts export --out /dev/full
    assert_contains "$stderr" 'No space left'
    expect 2 sprouts export --out sprouts.db/data.mdb
    assert_records sprouts.db 0 6
    expect 2 sprouts export
    expect 2 sprouts export --out out.spr --rules misere
}

@test "merge unites jobs and rule sets, and its counts add up" {
    sprouts solve 5 --quiet --db a.db
    sprouts solve 2 --quiet --db b.db --rules black-white
    large_spr large.spr 10
    sprouts import large.spr --db c.db
    expect 0 sprouts merge a.db b.db c.db --db a.db
    assert_contains "$output" a.db.before-merge-1
    expect 0 sprouts query 5 '0*20.A|0*20.1A' --db a.db --json --trust-imports
    assert_json .outcome 'win win'
    expect 0 sprouts query 2 --db a.db --rules black-white
    expect 0 sprouts merge b.db c.db --db a.db --json
    assert_json '[.added, .snapshot]' '[0,null]'
    expect 0 sprouts status --check --json --db a.db
    assert_json .imported 10
    local records
    records=$(jq '.facts + .imported' <<<"$output")
    expect 0 sprouts merge a.db a.db c.db --json
    assert_json '[.read, .added, .claims, .known]' "[$((2 * records + 10)),$records,10,$((records + 10))]"
}

@test "merge changes nothing if a database is missing or damaged" {
    large_spr large.spr 1000
    sprouts import large.spr --db a.db
    cp -r a.db b.db
    truncate -s 20000 b.db/data.mdb
    expect 3 sprouts merge a.db missing.db
    assert_contains "$stderr" 'missing.db: not found'
    expect 3 sprouts merge a.db b.db
    assert_contains "$stderr" 'b.db: damaged'
    [ ! -e sprouts.db ]
}
