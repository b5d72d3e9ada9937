#!/usr/bin/env bats
# scripts/solve.sbatch under a real Slurm.

load helpers
load slurm

setup_file() {
    need_root
    slurm_start
}

teardown_file() {
    slurm_stop
}

setup() {
    common_setup
    export SPROUTS_SCRATCH=$PWD/node OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_pml=ob1 \
        OMPI_MCA_btl=self,vader
}

teardown() {
    [ -z "${job:-}" ] || slurm scancel "$job"
    cat sprouts-*.log
    wait_until 60 slurm_is_idle
}

# submit ARGUMENT...: sets $job and $log.
submit() {
    job=$(slurm sbatch --parsable "${allocation:---ntasks=3}" "${sbatch_options[@]}" "$ROOT/scripts/solve.sbatch" \
        shared "$@")
    log=sprouts-$job.log
}

log_has() {
    grep -qs "$1" "$log"
}

is_searching() {
    has_facts node/*/db && log_has "run $1 of" &&
        [ "$(sprouts status --snapshots shared --json | jq -r .state)" = running ]
}

warn_and_requeue() {
    submit 5 "$ENDLESS"
    wait_until 60 is_searching 1
    slurm scancel --batch --signal=USR1 "$job"
    wait_until 60 log_has 'stopped with status 75; requeueing'
    [ -z "$(ls node)" ]
    wait_until 90 is_searching 2
    log_has 'restored shared/snapshot-000001'
    expect 0 sprouts query 5 --db shared/latest
}

@test "mpirun: the warning signal saves the work, and the job requeues itself and resumes" {
    warn_and_requeue
}

@test "srun: the warning signal saves the work, and the job requeues itself and resumes" {
    SPROUTS_LAUNCHER=srun warn_and_requeue
}

@test "a solve finishes under either launcher, and its result can be queried" {
    for launcher in mpirun srun; do
        rm -rf shared
        SPROUTS_LAUNCHER=$launcher submit "$SHORT" --json
        wait_until 90 job_is "$job" COMPLETED
        assert_equal "$(grep '^{' "$log" | jq '.expansions_by_worker | length')" 2
        expect 0 sprouts query "$SHORT" --db shared/latest --json
        assert_json .outcome "$SHORT_OUTCOME"
    done
}

@test "a job that names no tasks uses its whole allocation" {
    for launcher in mpirun srun; do
        for allocation in --exclusive --cpus-per-task=4; do
            rm -rf shared
            SPROUTS_LAUNCHER=$launcher submit 5 --json
            wait_until 90 job_is "$job" COMPLETED
            assert_equal "$(grep '^{' "$log" | jq '.expansions_by_worker | length')" 3
        done
    done
}

@test "--jobs starts no step of Slurm's, also with each Open MPI in OTHER_MPI" {
    for prefix in '' ${OTHER_MPI:-}; do
        rm -rf sprouts.db
        expect 0 slurm salloc --quiet --ntasks=4 env PATH="$prefix/bin:$PATH" \
            LD_LIBRARY_PATH="${prefix:+$prefix/lib}" \
            sh -c 'sprouts solve 5 --jobs 2 --json && srun printenv SLURM_STEP_ID | sort -u'
        assert_json 'objects.expansions_by_worker | length' 2
        assert_equal "${lines[-1]}" 0
    done
}

@test "Slurm's own warning comes before the time limit" {
    sbatch_options=(--time=2 --signal=B:USR1@100)
    submit "$ENDLESS"
    wait_until 110 log_has requeueing
    has_facts shared/latest
}

@test "a killed rank is a requeue, with what it had committed" {
    SPROUTS_LAUNCHER=srun submit "$ENDLESS"
    wait_until 60 is_searching 1
    local before
    before=$(facts node/*/db)
    kill -KILL "$(jq .pid shared/status.json)"
    wait_until 60 log_has requeueing
    [ "$(facts shared/latest)" -ge "$before" ]
}

@test "a cancelled job saves its work and is not requeued" {
    submit "$ENDLESS"
    wait_until 60 is_searching 1
    slurm scancel "$job"
    wait_until 60 job_is "$job" CANCELLED
    log_has 'ended by Slurm'
    has_facts shared/latest
}

@test "bad input is not requeued" {
    submit '0*2.A'
    wait_until 60 job_is "$job" FAILED
    log_has 'failed with status 2; not requeued'
}

@test "a run without progress is not requeued, though it made a timed snapshot" {
    submit "$ENDLESS" --time-limit 0.000001 --snapshot-every 0.000001
    wait_until 60 job_is "$job" FAILED
    log_has 'made no progress'
    [ -d shared/snapshot-000001 ]
}
