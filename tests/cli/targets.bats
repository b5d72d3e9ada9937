#!/usr/bin/env bats
# Targets in arguments and files, as `show` reads them.

load helpers

# refused TARGET CAUSE
refused() {
    expect 2 sprouts show 3 "$1"
    assert_contains "$stderr" "$2"
    assert_equal "$output" ""
}

@test "digits alone are spots, and with a dot a position" {
    expect 0 sprouts show 12 12. 2-4 12 --json
    assert_json .input "12 12. 2 3 4 12"
    assert_json .position "0*12 12. 0*2 0*3 0*4 0*12"
    assert_json .lives "36 3 6 9 12 36"
}

@test "every spelling of a position has one form, which is valid input" {
    expect 0 sprouts show --json '0*2.AB|0.AB' '0.0.AB.}0.AB.}]!' 'YX.0 / 0.XY.0' '0.3.AB|0*2.BA+2'
    form=$(jq -r .position <<<"${lines[0]}")
    assert_json .position "$form $form $form $form"
    expect 0 sprouts show --json "$form" 1 '!'
    assert_json .position "$form 0. !"
}

@test "show counts lands, regions and lives, and keeps equal lands" {
    expect 0 sprouts show '0*4.A|0*4.A+0*3+0*3' --json
    assert_json '[.lives, .regions, ([.lands[].lives] | sort)]' '[43,4,[9,9,25]]'
    expect 0 sprouts show 5
    assert_equal "${lines[0]}" "5 spots: 0*5 (1 land, 1 region, 15 lives, 0 pivots)"
}

@test "bad targets are refused with the column and cause, before any result" {
    refused 0 "at least 1 spot"
    refused 251 "limit of 250"
    refused 1-99999999999999999999 "column 3: 99999999999999999999 spots is more than the limit"
    refused 9-3 "write 3-9"
    refused 3- "column 3: a range needs"
    refused -3 "column 1: a range needs"
    refused 1..12 "a range takes a hyphen"
    refused 1-3x "column 4"
    refused '11 12' "several numbers"
    refused '' "empty"
    refused '0*2.A?|A' "column 6"
    expect 2 sprouts show
    assert_contains "$stderr" "no target"
}

@test "what could be meant in two ways is refused, with how to write each" {
    for target in '22.22 1' $'22.22\t1' '12. 1' $'12.\t0' '0*2.AB|0.AB 1' 'AB|AB 22' '1 22.22' \
        '0.AB.}0.AB.} 2' '0*2. 0' $'1.\t0*3 x' '1a1a 0.25'; do
        refused "$target" ", or "
    done
    refused 22.22,1 "a second column"
    refused 11.0 "Write 11 for so many spots, or 0.11 for the position"
    refused 47.00 "a number with decimals"
    refused '1. 0*3' "a numbered line"
    refused '12. AB|AB' "a numbered line"
    refused 3+3 "0*2+0*3"
    refused 12+ "write 0*12 for the spots, or '12.' for the land"
    refused '12+*1' "write 0*12 for the spots"
    refused +11 "cannot begin a target"
    refused '| 11 |' "cannot begin a target"
    refused '1 .. 12' "a range takes a hyphen"
}

@test "blanks within a position are still read" {
    expect 0 sprouts show --json '0*2.AB | 0.AB' '0*2. AB / 0. AB' '0 * 2.A B|0.A B' \
        '0. 0. AB.} 0. AB.} ]!' '0*2.AB|0.AB + 2'
    assert_equal "$(jq -r .position <<<"$output" | uniq)" '0.AB|0*2.AB'
    expect 0 sprouts show --json 0.0 0.11 11.0. '12 + 22' 0+0
    assert_json .lives "6 7 7 5 6"
}

@test "a target may hold one heap" {
    expect 0 sprouts solve '0*3+*1' '*2 + 0*3' '12.+*0' '*3' --nimber --json
    assert_json '[.position, .nimber]' '["0*3+*1",0] ["0*3+*2",3] ["12.",0] ["*3",3]'
    expect 0 sprouts query '0*3+*1' --json
    assert_json .outcome loss
    expect 0 sprouts solve '0*2+*1' '0*2+22' '*1' '*2' --rules misere --json
    assert_json .outcome "win win loss win"
    refused '0*3+*1+*2' "one heap at most"
    refused '0*3+*32' "limit of 31"
    refused '0*3+*1.0' "only '+' may follow a heap"
    expect 2 sprouts sample '0*3+*1'
    assert_contains "$stderr" "takes no heap"
}

@test "files read the same however they were saved" {
    printf '%s\n' '# openings' 3 '' '4-5  # a range' '0*2.AB|0.AB' 12. >clean.txt
    expect 0 sprouts show --file clean.txt --json
    assert_json .lives "9 12 15 11 3"
    clean=$output
    sed 's/$/\r/' clean.txt >crlf.txt
    tr '\n' '\r' <clean.txt >cr.txt
    sed 's/.*/ \t& /' clean.txt >spaces.txt
    sed '/#/!s/..*/"&",/' clean.txt >cells.txt
    head -c -1 clean.txt >unended.txt
    printf '\xef\xbb\xbf' | cat - crlf.txt >marked.txt
    for encoding in UTF-16LE UTF-16BE; do
        iconv -f UTF-8 -t "$encoding" marked.txt >"$encoding.txt"
    done
    for file in *.txt; do
        expect 0 sprouts show --file - --json <"$file"
        assert_equal "$output" "$clean"
    done
}

@test "arguments come first, then each file" {
    echo 2 >a
    echo 3 >b
    expect 0 sprouts show --file a 1 --file b --json
    assert_json .input "1 2 3"
}

@test "a fault in a file has its name, line and column" {
    printf '3\n\n  0*2.A?|A\n' >targets.txt
    expect 2 sprouts show --file targets.txt
    assert_contains "$stderr" "targets.txt:3:8: "
    assert_equal "$output" ""
    echo '# nothing' >empty.txt
    expect 2 sprouts show --file empty.txt
    assert_contains "$stderr" "no target: --file empty.txt"
    expect 2 sprouts show --file .
    assert_contains "$stderr" "Is a directory"
    expect 2 sprouts show --file /dev/zero
    assert_contains "$stderr" "/dev/zero:1:1: a NUL byte"
    expect 2 bash -c "yes 1a1a. | tr -d '\n' | sprouts show --file -"
    assert_contains "$stderr" "standard input:1: the line is longer"
}
