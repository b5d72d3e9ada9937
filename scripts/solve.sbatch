#!/bin/bash
# A solve as a Slurm job that requeues itself until it is done. See docs/cluster.md.
#
#   sbatch --ntasks=64 solve.sbatch FOLDER TARGET... [OPTION...]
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
case ${SPROUTS_LAUNCHER:-mpirun} in
mpirun) launcher=(mpirun --bind-to none --oversubscribe -np "${SLURM_NTASKS:-1}") ;;
srun) launcher=(srun --mpi=pmix --kill-on-bad-exit) ;;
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

# A snapshot is made only of new facts, so a higher number means progress.
last_snapshot() {
    find "$folder/" -maxdepth 1 -name 'snapshot-*' ! -name '*.partial' -printf '%f\n' |
        cut -d. -f1 | sort | tail -n 1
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
before=$(last_snapshot)
rm -f "$scratch/db/status.json"
say "run $((${SLURM_RESTART_COUNT:-0} + 1)) of job $SLURM_JOB_ID, on ${SLURM_JOB_NODELIST:-}"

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
case $(grep -so '"state":"[a-z]*"' "$scratch/db/status.json" | cut -d'"' -f4) in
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
elif [ "$(last_snapshot)" = "$before" ]; then
    say "this run made no progress (status $status); not requeued"
    status=3
else
    say "stopped with status $status; requeueing"
    scontrol requeue "$SLURM_JOB_ID"
fi
exit "$status"
