#!/usr/bin/env bats
# scripts/deps.sh on a machine that lacks things, made of a PATH with few programs.

load helpers

setup() {
    common_setup
    mkdir bin
    for program in bash env grep sed cat clang-format clang-tidy flake8 mypy python3; do
        ln -s "$(command -v "$program" || command -v cat)" "bin/$program"
    done
}

# fake PROGRAM SCRIPT
fake() {
    printf '#!/bin/sh\n%s\n' "$2" >"bin/$1"
    chmod +x "bin/$1"
}

deps() {
    PATH=$PWD/bin "$ROOT/scripts/deps.sh" "$@" </dev/null
}

@test "what is missing is named, and then installed" {
    fake id 'echo 0'
    fake apt-get 'echo "apt-get $*" >&2'
    expect 0 deps lint
    assert_contains "${stderr%%apt-get -*}" "Missing: shellcheck"
    assert_contains "$stderr" "install --no-install-recommends shellcheck"
    fake shellcheck true
    expect 0 deps lint
    assert_equal "$stderr" ""
}

@test "without apt or root it names the packages and fails" {
    expect 1 deps lint
    assert_contains "$stderr" "no apt-get"
    fake apt-get 'exit 0'
    fake id 'echo 1000'
    expect 1 deps lint
    assert_contains "$stderr" "needs root"
    assert_contains "$stderr" "apt-get install shellcheck"
    assert_contains "$stderr" "module load"
}
