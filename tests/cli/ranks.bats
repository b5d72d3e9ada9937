#!/usr/bin/env bats
# sprouts solve, with workers on this machine.
# shellcheck disable=SC2154 # the helpers set stderr and solver

load helpers
load solving

teardown() {
    stop_solver
}

@test "1, 2, 3 and 8 ranks find the same winners and nimbers" {
    for count in 1 2 3 8; do
        expect 0 ranks "$count" sprouts solve 1-11 '12A2|A.12+0*4' --nimber --json --db "$count"
        assert_json .nimber '0 0 1 1 1 0 0 0 1 1 1 5'
        assert_equal "$(jq '.expansions_by_worker | length' <<<"$output" | sort -u)" $((count - 1))
    done
    # Two facts that contradict each other would stop this.
    expect 0 sprouts merge 1 2 3 8
}

@test "1, 2, 3 and 8 ranks reproduce a sample of the reference nimbers" {
    need_reference nimbers.tsv
    for count in 1 2 3 8; do
        check_reference_nimbers "$count" 300
    done
}

@test "one position is split among the workers" {
    expect 0 sprouts solve "$SHORT" --jobs 3 --json
    assert_json '.outcome, (.expansions_by_worker | length)' "$SHORT_OUTCOME 3"
    assert_json '(.expansions_by_worker | add) == .expansions' true
    assert_json '(.expansions_by_worker | min) > .expansions / 20' true
}

@test "facts that were not preloaded are looked up, and the answer is the same" {
    sprouts solve 11
    expect 0 sprouts solve 12 --jobs 2 --preload 10 --json
    assert_json .outcome loss
}

@test "--jobs takes targets from pipes, and notices a failed write" {
    expect 0 sprouts solve 3 --jobs 1 --file - --file <(echo 2) --json <<<'4-5'
    assert_json '.input' '3 4 5 2'
    expect 3 bash -c 'sprouts solve 3 --jobs 1 >/dev/full'
    assert_contains "$stderr" 'cannot write to standard output'
}

@test "--jobs says so when there is no mpirun" {
    expect 3 env PATH="$BIN" sprouts solve 3 --jobs 2
    assert_contains "$stderr" 'mpirun on PATH'
}

@test "under mpirun, bad input is told once and ends all ranks" {
    expect 2 ranks 3 sprouts solve '0*2.A'
    assert_equal "$(grep -c '^sprouts:' <<<"$stderr")" 1
    [ ! -e sprouts.db ]
}

@test "only rank 0 reads files" {
    mkdir master elsewhere
    echo 7 >master/targets
    echo 'memory = 100M' >master/settings.ini
    local solve=(sprouts solve --file targets --config settings.ini --json)
    expect 0 ranks 1 --wdir master "${solve[@]}" : -np 2 --wdir elsewhere "${solve[@]}"
    assert_json .outcome loss
    assert_equal "$(ls elsewhere)" ''
}

@test "a rank of another build is refused by name" {
    local build
    build=$(sprouts --version | grep -oE '[0-9a-f]{12}')
    LC_ALL=C sed "s/$build/another-one./g" "$BIN/sprouts" >other
    chmod +x other
    expect 3 ranks 2 sprouts solve 5 : -np 1 ./other solve 5
    assert_contains "$stderr" "rank 2 on $(uname -n) runs build another-one."
}

@test "Ctrl-C and the time limit stop --jobs with the work saved" {
    start setsid sprouts solve "$ENDLESS" 4 --jobs 2 --json
    wait_until 30 has_facts
    kill -INT -- "-$solver"
    finish 75
    assert_equal "$(jq -r .outcome out | paste -sd' ')" 'unknown win'
    assert_equal "$(tail -n 1 err)" \
        'sprouts: stopped by a signal; the work is saved, and the same command resumes'
    expect 75 sprouts solve "$ENDLESS" --jobs 3 --time-limit 0.5
    expect 0 sprouts status --json
    assert_json '.job.state, .job.workers' 'stopped 3'
}

@test "SIGUSR1 to mpirun, or to one worker, stops the job cleanly" {
    for whom in mpirun worker; do
        start ranks 3 sprouts solve "$ENDLESS" --db "$whom"
        wait_until 30 has_facts "$whom"
        kill -USR1 "$(victim "$whom")"
        finish 75
        expect 0 sprouts status --json --db "$whom"
        assert_json .job.state stopped
    done
}

@test "SIGKILL of the master, a worker or mpirun loses no commit and leaves no rank" {
    for whom in master worker mpirun; do
        start sprouts solve "$ENDLESS" --jobs 2 --db "$whom"
        wait_until 30 has_facts "$whom"
        nimbers "$whom" >before
        local family
        mapfile -t family < <(descendants "$solver")
        kill -KILL "$(victim "$whom")"
        finish 3
        assert_contains "$(cat err)" 'the same command resumes'
        wait_until 10 are_gone "${family[@]}"
        expect 0 sprouts status --check --json --db "$whom"
        assert_json '.job.state | IN("killed", "stopped")' true
        assert_equal "$(nimbers "$whom" | comm -13 - before)" ''
        expect 0 sprouts solve 10-12 --json --db "$whom"
        assert_json .outcome 'win win loss'
    done
}

@test "a worker that freezes ends the job with a message" {
    start sprouts solve "$ENDLESS" --jobs 2 --link-timeout 2
    wait_until 30 has_facts
    kill -STOP "$(rank_pid "$solver" 2)"
    finish 3
    assert_contains "$(cat err)" "rank 2 on $(uname -n) has been silent for 2 s"
}

@test "a worker in a long expansion is not taken for lost" {
    touch busy
    start shimmed SHIM_BUSY="$PWD/busy" sprouts solve "$ENDLESS" --jobs 1 --link-timeout 2
    wait_until 30 test -e busy.held
    sleep 3
    rm busy.held
    kill -USR1 "$(rank_pid "$solver" 0)"
    finish 75
}

@test "--jobs stays on this machine in a Slurm job, even in the one task of an srun" {
    SLURM_JOBID=7 SLURM_JOB_ID=7 SLURM_NODELIST=localhost SLURM_TASKS_PER_NODE=1 \
        OMPI_MCA_plm=slurm PMIX_RANK=0 SLURM_STEP_NUM_TASKS=1 \
        expect 0 sprouts solve 5 --jobs 2 --json
    assert_json '.expansions_by_worker | length' 2
}
