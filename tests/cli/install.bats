#!/usr/bin/env bats
# make install and make uninstall.

load helpers

@test "installed programs work from a prefix, and uninstall leaves no file" {
    make -C "$ROOT" install PREFIX="$PWD/a prefix"
    expect 0 "a prefix/bin/sprouts" solve 3 --quiet
    assert_equal "$output" "3 spots: the first player wins"
    expect 0 "a prefix/bin/sprouts-check" --help
    grep -q '^\.TH SPROUTS' "a prefix/share/man/man1/sprouts.1"
    bash -n "a prefix/share/bash-completion/completions/sprouts"
    [ -f "a prefix/share/sprouts/cluster.ini" ]
    PATH=/usr/bin:/bin expect 0 "a prefix/share/sprouts/climb.sh" 2 --jobs 0
    [ -f "a prefix/share/sprouts/book/normal.tsv" ]
    make -C "$ROOT" uninstall PREFIX="$PWD/a prefix"
    assert_equal "$(find "a prefix" ! -type d)" ""
}

@test "the manual's C program builds through pkg-config, on a library without MPI" {
    make -C "$ROOT" install PREFIX="$PWD/a prefix"
    # shellcheck disable=SC2016
    sed -n '/^```c$/,/^```$/{/^```/!p}' "$ROOT/docs/library.md" >nimbers.c
    flags=$(PKG_CONFIG_PATH="a prefix/lib/pkgconfig" pkg-config --cflags --libs sprouts)
    eval "cc -std=c99 -Wall -Wextra -Wpedantic -Werror nimbers.c -o nimbers $flags"
    expect 0 ./nimbers 12.2 '2AB|AB'
    assert_equal "$(cut -f2 <<<"$output" | paste -sd ' ')" "3 2"
    expect 1 ./nimbers 0.A
    assert_contains "$stderr" "only once"
    [[ $(ldd nimbers) != *libmpi* ]]
    assert_equal "$(nm -D --defined-only "a prefix/lib/libsprouts.so" | grep -v ' sprouts_')" ""
}
