#!/usr/bin/env bats
# scripts/check-includes.py, on small trees of sources.

load helpers

# source_file PATH INCLUDED...
source_file() {
    mkdir -p "$(dirname "$1")"
    : >"$1"
    for header in "${@:2}"; do echo "#include \"$header\"" >>"$1"; done
}

setup() {
    common_setup
    source_file common/base/error.h
    source_file common/game/position/land.h base/error.h
    source_file common/game/misere/rct.h game/position/land.h
    source_file common/store/store.h game/misere/rct.h base/error.h
    source_file solver/cluster/worker.h store/store.h
    source_file solver/cli/main.c cluster/worker.h base/error.h
}

# refused FILE INCLUDED MESSAGE
refused() {
    source_file "$1" "$2"
    expect 1 "$ROOT/scripts/check-includes.py" .
    assert_contains "$stderr" "$1:1: "
    assert_contains "$stderr" "$3"
    rm "$1"
}

@test "includes in the order pass, and each kind against it fails with its place" {
    expect 0 "$ROOT/scripts/check-includes.py" .
    refused common/base/clock.c store/store.h "store is not below base"
    refused common/game/position/pack.c game/misere/rct.h "misere is not below position"
    refused common/game/position/pack.c ../misere/rct.h "misere is not below position"
    refused solver/search/plan.c store/store.h "store is not below search"
    refused solver/play/main.c cluster/worker.h "cluster is not below play"
    refused solver/check/main.c base/error.h "base is not below check"
    refused solver/new/main.c base/error.h "the folder new has no place"
}

@test "two modules may not include each other, even from their .c files" {
    source_file common/store/wal.h
    source_file common/store/wal.c store/wal.h store/store.h
    expect 0 "$ROOT/scripts/check-includes.py" .
    source_file common/store/store.c store/store.h store/wal.h
    expect 1 "$ROOT/scripts/check-includes.py" .
    assert_contains "$stderr" "a circle of includes"
    assert_contains "$stderr" "store/wal -> store/store"
}
