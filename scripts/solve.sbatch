#!/bin/bash
# A solve as a Slurm job that requeues itself until it is done. See docs/cluster.md.
#
#   sbatch --ntasks=64 solve.sbatch FOLDER TARGET... [OPTION...]
#   sbatch --nodes=4 --exclusive solve.sbatch ...          a rank for each CPU
#
# FOLDER, on shared storage, gets the snapshots, the status and the statistics; give each job its
# own. The rest goes to `sprouts solve`. Options of sbatch win over the lines below.
#
#   SPROUTS           the program (default: sprouts, from PATH)
#   SPROUTS_LAUNCHER  mpirun (the default) or srun
#   SPROUTS_SCRATCH   a folder on the node's own disk (default: $SLURM_TMPDIR, $TMPDIR or /tmp)
#
#SBATCH --job-name=sprouts
#SBATCH --time=12:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=sprouts-%j.log

set -u

say() {
    echo "job $(date '+%F %T'): $*" >&2
}

# Sets `tasks` to the ranks that the allocation has room for: the tasks that were asked for, if
# several, and else one for each CPU. A launcher is then told so.
count_tasks() {
    local group copies
    tasks=${SLURM_NTASKS:-$((${SLURM_NTASKS_PER_NODE:-0} * ${SLURM_JOB_NUM_NODES:-1}))}
    ((tasks <= 1)) || return 0
    tasks=0
    for group in $(tr , ' ' <<<"${SLURM_JOB_CPUS_PER_NODE:-1}"); do # such as 64(x3),32
        copies=1
        [[ $group != *x* ]] || copies=${group#*x}
        tasks=$((tasks + ${group%(*} * ${copies%)}))
    done
    export SLURM_TASKS_PER_NODE=${SLURM_JOB_CPUS_PER_NODE:-1} SLURM_NTASKS=$tasks SLURM_NPROCS=$tasks
    unset SLURM_NTASKS_PER_NODE SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK
}

if [ $# -lt 2 ] || [ -z "${SLURM_JOB_ID:-}" ]; then
    echo "usage: sbatch [--ntasks=N] solve.sbatch FOLDER TARGET... [OPTION...]" >&2
    exit 2
fi
folder=$1
shift
sprouts=$(command -v "${SPROUTS:-sprouts}") || {
    say "cannot find the program '${SPROUTS:-sprouts}'; put it on PATH, or set SPROUTS"
    exit 2
}
count_tasks
case ${SPROUTS_LAUNCHER:-mpirun} in
mpirun) launcher=(mpirun --bind-to none --oversubscribe -np "$tasks") ;;
srun) launcher=(srun --mpi=pmix --kill-on-bad-exit --ntasks="$tasks") ;;
*)
    say "SPROUTS_LAUNCHER must be mpirun or srun, not '$SPROUTS_LAUNCHER'"
    exit 2
    ;;
esac
if [ "${launcher[0]}" = mpirun ] && [ "$(id -u)" -eq 0 ]; then
    launcher+=(--allow-run-as-root)
fi
scratch=${SPROUTS_SCRATCH:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}/sprouts-$(id -u)-$SLURM_JOB_ID
mkdir -p "$folder" "$scratch" || exit 3

# The counts of facts in the folder. Only a change in them is progress: a run that gets nowhere
# still makes snapshots on its timer.
saved_facts() {
    "$sprouts" status --db "$folder/latest" 2>/dev/null | grep '^Facts of'
}

# What the solve would have done itself, had it not been killed.
save() {
    if [ -e "$scratch/db/data.mdb" ]; then
        "$sprouts" snapshot --db "$scratch/db" --snapshots "$folder" "${keep[@]}" --quiet || return
    fi
    rm -rf "$scratch"
}

# That snapshot removes no older one: only the solve knows how many the user wants kept.
keep=(--snapshot-keep 1000)
before=$(saved_facts)
rm -f "$scratch/db/status.txt"
say "run $((${SLURM_RESTART_COUNT:-0} + 1)) of job $SLURM_JOB_ID, with $tasks ranks on ${SLURM_JOB_NODELIST:-}"

# Slurm sends TERM when it ends the job itself: it then requeues a pre-empted one, and not one that
# was cancelled.
ended=
trap 'kill -USR1 "${solver:-}" 2>/dev/null' USR1
trap 'ended=yes' TERM
"${launcher[@]}" "$sprouts" solve --stats "$folder/stats.jsonl" "$@" --db "$scratch/db" \
    --snapshots "$folder" &
solver=$!
# A trapped signal cuts a wait short.
while kill -0 "$solver" 2>/dev/null; do
    wait "$solver"
done
wait "$solver"
status=$?
trap '' USR1 TERM

# Launchers have statuses of their own: srun's is 0 when it fails to start a step, and mpirun is
# killed when a host is cut off. The solve's last report is the better witness.
state=
[ ! -e "$scratch/db/status.txt" ] || read -r _ state _ <"$scratch/db/status.txt"
case ${state%,} in
finished) status=0 ;;
stopped | lost) status=75 ;;
failed) status=3 ;;
*) [ "$status" -ne 0 ] || status=1 ;;
esac

if ! save; then
    say "the last snapshot failed; the database is left in $(uname -n):$scratch/db"
    exit 3
fi
if [ "$status" -eq 0 ]; then
    say "finished; the results are in $folder/latest"
elif [ "$status" -eq 2 ] || [ "$status" -eq 3 ]; then
    say "failed with status $status; not requeued"
elif [ -n "$ended" ]; then
    say "ended by Slurm; the work is saved"
elif [ "$(saved_facts)" = "$before" ]; then
    say "this run made no progress (status $status); not requeued"
    status=3
else
    say "stopped with status $status; requeueing"
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
