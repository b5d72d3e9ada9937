#!/usr/bin/env bats
# scripts/climb.sh: what it records, and how it resumes.

load helpers

climb() {
    SPROUTS=${SPROUTS:-$BIN/sprouts} SPROUTS_CHECK=${SPROUTS_CHECK:-$BIN/sprouts-check} \
        "$ROOT/scripts/climb.sh" --work "a work" "$@"
}

# columns FILE LIST: those columns of a table in the work folder, on one line.
columns() {
    grep -v '^rules' "a work/$1.tsv" | cut -f "$2" | tr '\t' : | paste -sd ' '
}

# wrap SCRIPT: a sprouts that runs the script first, with the real program as $real.
wrap() {
    printf '#!/bin/bash\nreal=%q\n%s\nexec "%s" "$@"\n' "$BIN/sprouts" "$1" "$BIN/sprouts" >wrapped
    chmod +x wrapped
    export SPROUTS=$PWD/wrapped
}

@test "starts are proved by cost, and recorded with the certificates that were checked" {
    expect 0 climb 3-5 1 --jobs 0
    assert_equal "$(columns proofs 2)" "1 4 5 3"
    assert_equal "$(columns results 2-4,6)" \
        "1:loss:0:measured 3:win:1:measured 4:win:1:measured 5:win:1:measured"
    zstd -dq "a work/certificates/normal-5.cert.zst" -o 5.cert
    expect 0 sprouts-check 5.cert --json
    assert_json '[.position, .nimber]' '["0*5",1]'
    assert_contains "$(columns results 2,14,15)" "5:$(wc -c <5.cert):$(sha256sum <5.cert | cut -c-64)"
    assert_equal "$(columns results 17 | grep -c 'a work')" 0
    cp "a work/ledger.tsv" before
    expect 0 climb 3-5 1 --jobs 0
    cmp before "a work/ledger.tsv"
}

@test "a multiple of six comes right after the start three below it" {
    expect 0 climb 8 9 12 13 --nimber-budget 0 --jobs 0
    assert_contains "$(columns proofs 2)" "9 12"
}

@test "misere starts get no nimber and no training" {
    expect 0 climb 4-5 --rules misere --jobs 0 --train 100
    assert_equal "$(columns results 1-4)" "misere:4:loss:- misere:5:win:-"
    assert_equal "$(columns ledger 3)" "solve certify check solve certify check"
}

@test "an open start holds up only its own class, and comes back with a longer slice" {
    # shellcheck disable=SC2016
    wrap '[[ $1 != solve || $* != *" 7 --time"* ]] || set -- "$@" --budget 5'
    expect 75 climb 7 13 11 --nimber-budget 0 --jobs 0 --slice 1h --rounds 2
    assert_equal "$(columns results 2,3)" "7:open 11:win"
    assert_contains "$stderr" "start 7: solving for up to 3600 s"
    [[ $stderr =~ "start 7: solving for up to 10"[78] ]]
    assert_contains "$stderr" "still open: 7 13"
}

@test "a kill after any step loses no result, and counts no work twice" {
    expect 0 climb 5 --jobs 0 --nimber-budget 0
    whole=$(columns results 2,3,7,15)
    for step in solve certify; do
        rm -r "a work"
        wrap "[[ \$1 != $step ]] || { \$real \"\$@\"; kill -KILL \$PPID; exit; }"
        expect 137 climb 5 --jobs 0 --nimber-budget 0
        unset SPROUTS
        expect 0 climb 5 --jobs 0 --nimber-budget 0
        assert_equal "$(columns results 2,3,7,15)" "$whole"
        assert_equal "$(columns results 6)" "$([ $step = solve ] && echo estimated || echo measured)"
    done
}

@test "a signal stops a solve cleanly, and the costs of its runs add up" {
    # shellcheck disable=SC2016
    wrap '[[ $1 != solve ]] || { until [ -s "a work/step/stats" ]; do sleep 0.05; done; kill $PPID; } &'
    expect 75 climb 99 --jobs 0
    assert_contains "$stderr" "stopped by a signal"
    unset SPROUTS
    expect 75 climb 99 --jobs 0 --time 1 --train 0
    read -r first second <<<"$(columns ledger 7)"
    [ "$first" -gt 0 ]
    assert_equal "$(columns results 3,6,7)" "open:measured:$((first + ${second:-0}))"
}

@test "training keeps to its share, and later solves use its weights" {
    # shellcheck disable=SC2016
    wrap 'echo "$*" >>calls'
    expect 0 climb 11 --jobs 0
    printf 'normal\t0\ttrain\t3600000\t0\t1\t0\t0\t0\t0\n' >>"a work/ledger.tsv"
    expect 0 climb 12 --jobs 0 --train-facts 2048
    [ ! -e "a work/weights" ]
    expect 0 climb 13 --jobs 0 --train-facts 2048 --train 100
    grep -q '^solve .* 13 .*--weights a work/weights' calls
    expect 0 climb 2 --jobs 0 --train 0
    assert_equal "$(grep '^certify 2 ' calls | grep -vc -e --weights)" 1
}

@test "nothing is recorded unless the checker proves that very claim" {
    SPROUTS_CHECK=false expect 1 climb 2 --jobs 0
    assert_contains "$stderr" "rejected"
    SPROUTS_CHECK=true expect 1 climb 2 --jobs 0
    assert_contains "$stderr" "ALARM"
    assert_equal "$(columns results 2,3)" "2:open"
}

@test "a solve that fails leaves the other starts their turns" {
    # shellcheck disable=SC2016
    wrap '[[ $1 != solve || $* != *" 1 --time"* ]] || exit 3'
    expect 3 climb 1-2 --jobs 0
    assert_equal "$(columns results 2,3)" "1:open 2:loss"
}

@test "a Slurm job goes on from a local climb under mpirun, and leaves only snapshots" {
    expect 0 climb 2 --jobs 0
    mkdir node
    OMPI_MCA_ras=^slurm OMPI_MCA_plm=^slurm OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_oob_tcp_if_include=lo SLURM_JOB_ID=1 SLURM_NTASKS=3 SLURM_TMPDIR=$PWD/node \
        expect 0 climb 6
    assert_equal "$(columns results 2,3,6,9)" "2:loss:measured:0 6:loss:estimated:2"
    assert_equal "$(ls node)" ""
    expect 0 sprouts query 2 6 --db "a work/snapshots/latest"
}

@test "bad usage is refused before a work folder is made" {
    for words in '' 0 5-3 251 x '5 --time soon' '5 --slice 0' '5 --train 101' '5 --rules chess' \
        '5 --jobs' '5 --what 1' '5 --jobs 2 --launcher mpirun'; do
        read -ra words <<<"$words"
        expect 2 climb "${words[@]}"
        [ -n "$stderr" ]
    done
    PMIX_RANK=1 expect 2 climb 5
    assert_contains "$stderr" "--launcher"
    [ ! -e "a work" ]
}

@test "a damaged snapshot is passed over, and other damage is no alarm" {
    mkdir node
    expect 0 climb 4 5 --jobs 0 --scratch node
    truncate -s 100 "a work/snapshots/latest/data.mdb"
    expect 0 climb 4-6 --jobs 0 --scratch node
    assert_contains "$stderr" damaged
    assert_equal "$(columns proofs 2)" "4 5 6"

    rm -r "a work"
    expect 0 climb 4 --jobs 0
    truncate -s 100 "a work/db/data.mdb"
    expect 3 climb 5 --jobs 0
}

@test "a time is read as solve reads it" {
    # shellcheck disable=SC2016
    wrap '[[ $1 != solve ]] || exit 3'
    for time in 2-12:00:00=216000 1-2=93600 1-2:30=95400 30:00=1800 '1.5 hours=5400' 1h30m=5400 90=90; do
        rm -rf "a work"
        expect 3 climb 5 --jobs 0 --slice "${time%=*}"
        assert_contains "$stderr" "solving for up to ${time#*=} s"
    done
    for time in 1h30 1:60 1- 100ms; do
        expect 2 climb 5 --slice "$time"
    done
}

@test "a Slurm job that names no tasks gets a rank for each CPU of each node" {
    mkdir bin
    # shellcheck disable=SC2016
    printf '#!/bin/sh\necho "$* on $SLURM_TASKS_PER_NODE" >>launched\nexit 3\n' >bin/mpirun
    chmod +x bin/mpirun
    export PATH=$PWD/bin:$PATH SLURM_JOB_ID=1 SLURM_TMPDIR=$PWD SLURM_JOB_CPUS_PER_NODE='64(x3),32'
    expect 3 climb 5
    expect 3 "$ROOT/scripts/solve.sbatch" shared 5
    SLURM_NTASKS_PER_NODE=8 SLURM_JOB_NUM_NODES=4 expect 3 "$ROOT/scripts/solve.sbatch" shared 5
    assert_equal "$(grep -c -- '-np 224 .* on 64(x3),32$' launched)" 2
    assert_contains "$(tail -n 1 launched)" '-np 32 '
}

@test "a work folder of format 1 keeps its results, and the climb goes on from it" {
    mkdir "a work" node
    tar -xzf "$ROOT/tests/data/climb-work-1.tar.gz" -C "a work"
    local before
    before=$(grep '^normal.[45].' "a work/results.tsv")
    expect 0 climb 4 5 7 --jobs 0 --scratch node
    assert_equal "$(grep '^normal.[45].' "a work/results.tsv")" "$before"
    assert_equal "$(columns results 2,3)" "4:win 5:win 7:loss"
    expect 0 sprouts query 4 5 7 --db "a work/snapshots/latest"
    zstd -dc "a work/certificates/normal-5.cert.zst" | sprouts-check -
}
