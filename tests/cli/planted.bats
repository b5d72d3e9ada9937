#!/usr/bin/env bats
# A solver that overlooks one kind of move writes certificates that the checker rejects.
# shellcheck disable=SC2154 # bats sets stderr

load helpers

setup_file() {
    make -C "$ROOT" build/plain/planted/sprouts >&2
}

# check_with KIND STATUS TARGET OPTION...
check_with() {
    expect 0 env PLANTED="$1" "$ROOT/build/plain/planted/sprouts" certify "${@:3}" --out proof
    expect "$2" sprouts-check proof
    [ "$2" -eq 0 ] || assert_contains "$stderr" ", but move "
}

@test "with no move dropped, the patched solver is sound" {
    check_with none 0 6
}

@test "dropped joins are caught" {
    check_with join 1 4 --nimber
}

@test "dropped loops are caught" {
    check_with loop 1 4 --nimber
}

@test "dropped splits between two spots are caught" {
    check_with chord 1 4 --nimber
}

@test "dropped moves with no new spot are caught" {
    check_with bare 1 3 --nimber --rules black-white
}

@test "dropped moves are caught in misere play too" {
    expect 0 env PLANTED=loop "$ROOT/build/plain/planted/sprouts" certify 5 --rules misere --out proof
    expect 1 sprouts-check proof
}
