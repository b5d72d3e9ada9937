#!/usr/bin/env bash
# Makes the default weights from nothing, by solving and training in turn on two cores.
#
#   scripts/train-weights.sh WORK_DIR [ROUNDS]     then copy WORK_DIR/final.weights to
#                                                  configs/default.weights
#
# The same command resumes at the first round that is not finished. The only targets are starts of
# up to 40 spots and positions from random play. The positions in the first column of $HELD_OUT, by
# default those that scripts/bench.sh times, are never targets.
set -euo pipefail

sprouts=${SPROUTS:-$(dirname "$0")/../build/sprouts}
held_out=${HELD_OUT:-$(dirname "$0")/../../shared/reference/speed.tsv}
work=${1:?usage: train-weights.sh WORK_DIR [ROUNDS]}

# A round has two lanes, starts and random positions. Each is one process with a budget of
# expansions for a target, so that a run can be repeated. A cold lane begins with no facts, and shows
# the net its own mistakes; a warm one begins with all that is known, and gets further.
#    lane starts               budget    lane sampler count spots budget
ROUNDS=(
    "cold 1-20                 40000     cold early   60    8-16  10000"
    "cold 1-26,28,29,35        100000    cold early   100   12-22 15000"
    "warm 1-29,31,32,34,35,40  500000    warm early   150   16-28 30000"
    "warm 1-32,34,35,37,38,40  1000000   warm early   200   20-34 40000"
    "cold 1-32,34,35,37,38,40  600000    warm split   1200  18-28 250000"
    "cold 1-32,34,35,37,38,40  300000    cold split   1200  12-28 150000"
)

# Status 75 only says that some target was given up.
solve() {
    "$sprouts" solve "$@" --keep-cost 1 --memory 4G --quiet || (($? == 75))
}

# Early positions teach the most about starts, so half are two moves in.
sample_early() {
    local round=$1 count=$2 spots=$3 moves
    for moves in 2 2 2 3 3 5; do
        round=$((round + 100))
        "$sprouts" sample "$spots" --moves "$moves" --count $((count / 3)) --seed "$round"
    done
}

# Games that have fallen apart after two moves, smallest first: every large proof is made of the
# nimbers of such lands.
sample_split() {
    local round=$1 count=$2 spots=$3 n
    for n in $(seq "${spots%-*}" "${spots#*-}"); do
        "$sprouts" sample "$n" --moves 2 --count "$count" --seed "$round" | grep -F +
    done
}

# Passes on each position once, unless it is held out.
keep_new() {
    {
        [[ ! -f $held_out ]] || cut -f1 "$held_out" | "$sprouts" show --file - --json |
            jq -r '"held " + .position'
        cat
    } | awk '!seen[$NF]++ && NF == 1'
}

play_round() {
    local round=$1 starts_lane starts start_budget random_lane sampler count spots budget
    read -r starts_lane starts start_budget random_lane sampler count spots budget \
        <<<"${ROUNDS[round - 1]}"
    local here=$work/$round before=$work/$((round - 1))
    rm -rf "$here"
    mkdir -p "$here"
    tr , '\n' <<<"$starts" >"$here/starts.txt"
    "sample_$sampler" "$round" "$count" "$spots" | keep_new >"$here/random.txt"
    [[ $starts_lane == cold ]] || cp -r "$before/all.db" "$here/starts.db"
    [[ $random_lane == cold ]] || cp -r "$before/all.db" "$here/random.db"
    solve --file "$here/starts.txt" --db "$here/starts.db" --budget "$start_budget" --json \
        --weights "$before/weights" >"$here/starts.jsonl" &
    local other=$!
    solve --file "$here/random.txt" --db "$here/random.db" --budget "$budget" --json \
        --weights "$before/weights" >"$here/random.jsonl"
    wait "$other"
    local known=()
    [[ $starts_lane$random_lane != coldcold || ! -d $before/all.db ]] || known=("$before/all.db")
    "$sprouts" merge "$here/starts.db" "$here/random.db" "${known[@]}" --db "$here/all.db" --quiet
    rm -r "$here/starts.db" "$here/random.db"
    cat "$work"/*/{starts,random}.txt | "$sprouts" train --file - --db "$here/all.db" \
        --fresh --epochs 10 --seed "$round" --out "$here/weights"
}

# The first weights are random, but for one fact that takes no ordering to find.
if [[ ! -e $work/0/weights ]]; then
    mkdir -p "$work/0"
    solve 1 --db "$work/0/one.db" >/dev/null
    "$sprouts" train --fresh --epochs 1 --db "$work/0/one.db" --out "$work/0/weights" --quiet
fi
for ((round = 1; round <= ${2:-${#ROUNDS[@]}}; round++)); do
    [[ -e $work/$round/weights ]] || play_round "$round"
    cp "$work/$round/weights" "$work/final.weights"
done
