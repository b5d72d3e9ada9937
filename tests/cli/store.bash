# Shared by the tests of the database's commands: `load store`, after `load helpers`.
# shellcheck shell=bash

# spr FILE LINE...: writes a .spr file.
spr() {
    local file=$1
    shift
    printf '%s\n' '[Positions+Nimber]' "$@" >"$file"
}

# A few true nimbers, with the losing child that makes 3 spots a win.
small_spr() {
    spr "$1" '0*2 0' '12 0' '22 1' '0*2.12 3' '0.AB|0.AB 0'
}

# large_spr FILE COUNT: so many different lands, up to 10,000, with made-up nimbers.
large_spr() {
    awk -v count="$2" 'BEGIN {
        print "[Positions+Nimber]"
        for (i = 0; i < count; i++) printf "0*%d.A|0*%d.1A 1\n", 20 + i % 100, 20 + int(i / 100)
    }' >"$1"
}

# assert_records DB FACTS CLAIMS: the database is sound and has so many.
assert_records() {
    expect 0 sprouts status --check --json --db "$1"
    assert_json '[.facts, .imported]' "[$2,$3]"
}

# format_1 SAMPLE: makes sprouts.db of a sample in tests/data.
format_1() {
    mkdir sprouts.db
    gzip -dc "$ROOT/tests/data/$1.mdb.gz" >sprouts.db/data.mdb
}
