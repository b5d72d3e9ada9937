#!/usr/bin/env bats
# Help, bad usage, config files and output that cannot be written.

load helpers

commands() {
    sprouts --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
}

@test "every command has help with examples, a part of the manual page, and a row in the docs" {
    sprouts help --manual | groff -man -ww -Tascii -P-cbou >page 2>warnings
    assert_equal "$(cat warnings)" ""
    [ -n "$(commands)" ]
    for command in $(commands); do
        expect 0 sprouts "$command" --help
        assert_contains "$output" "Usage: sprouts $command"
        assert_contains "${output#*Examples:}" "sprouts $command"
        assert_contains "$(cat page)" "   sprouts $command"
        assert_contains "$(cat "$ROOT/docs/commands.md")" "\`$command"
    done
}

@test "every example's options belong to its command" {
    for command in $(commands); do
        expect 0 sprouts "$command" --help
        listed=${output#*Options:}
        used=$(grep -o "sprouts $command [^|&]*" <<<"${listed#*Examples:}" |
            grep -o -- '--[a-z-]*' || true)
        for option in $used; do
            assert_contains "${listed%Examples:*}" "  $option "
        done
    done
}

@test "bash completes commands, options and values" {
    # shellcheck disable=SC1090
    source <(sprouts help --completion)
    completes() {
        COMP_WORDS=(sprouts "$@") COMP_CWORD=$#
        _sprouts || true
        echo "${COMPREPLY[*]}"
    }
    assert_equal "$(completes que)" query
    assert_equal "$(completes help que)" query
    assert_equal "$(completes query 3 --ni)" --nimber
    assert_equal "$(completes show --ni)" ""
    assert_equal "$(completes query --rules bl)" "black-white black-white-misere"
}

@test "the version names the build" {
    expect 0 sprouts --version
    [[ $output =~ ^sprouts\ [0-9.]+\ \(build\ [0-9a-f]{12}\)$ ]]
}

@test "bad usage is status 2, with the cause on standard error" {
    expect 2 sprouts
    assert_contains "$stderr" "Usage: sprouts COMMAND"
    expect 2 sprouts qeury 3
    assert_contains "$stderr" "did you mean 'query'?"
    expect 2 sprouts show 3 --jobs 5
    assert_contains "$stderr" "--jobs does not apply here"
    expect 2 sprouts query 3 --rules misery
    assert_contains "$stderr" "one of normal|misere|"
    expect 2 sprouts query 3 --rules misere --nimber
    assert_contains "$stderr" "misere play has no nimbers"
    expect 2 sprouts query 3 --config missing.ini
    assert_contains "$stderr" "cannot read missing.ini"
    assert_equal "$output" ""
}

@test "a config sets options, the command line wins, and a section is for its command" {
    printf 'json = yes\njobs = 2\n[query]\nfile = missing.txt\n' >my.ini
    expect 0 sprouts show 3 --config my.ini
    assert_json .lives 9
    expect 0 sprouts show 3 --config my.ini --no-json
    assert_contains "$output" "3 spots: "
    expect 2 sprouts query 3 --config my.ini
    assert_contains "$stderr" missing.txt
}

@test "a piped config works alone, and is refused where the ranks would find it empty" {
    expect 0 sprouts solve 3 --config - <<<'json = yes'
    assert_json .outcome win
    expect 2 sprouts solve 3 --jobs 2 --config /dev/stdin <<<'rules = black-white'
    assert_contains "$stderr" "--config must name a file"
}

@test "the example configs load" {
    for config in "$ROOT"/configs/*.ini; do
        expect 0 sprouts show 3 --config "$config"
    done
}

@test "output that cannot be written is status 3" {
    expect 3 bash -c 'sprouts show 3 >/dev/full'
    assert_contains "$stderr" "cannot write to standard output: No space left"
    expect 3 bash -c 'sprouts show 1-250 1-250 --json >/dev/full'
    assert_contains "$stderr" "No space left"
    expect 3 bash -c 'sprouts --help >&-'
    expect 3 bash -c 'set -o pipefail; sprouts show 1-250{,,,,,,,,,,,,,,,} --json | head -1'
    assert_equal "$stderr" ""
}
