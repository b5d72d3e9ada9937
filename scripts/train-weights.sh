#!/usr/bin/env bash
# Makes the built-in weights from nothing, by the rounds of configs/training.txt, on one core.
#
#   scripts/train-weights.sh WORK_DIR [ROUNDS]     then copy WORK_DIR/final.weights to
#                                                  configs/default.weights
#
# The same command resumes at the first round that is not finished. The only targets are starts of
# up to 40 spots, 16 in misere play, and positions from random play. The positions in the first
# column of the files in $HELD_OUT, by default those that scripts/bench.sh times, are never targets.
set -euo pipefail

root=$(dirname "$0")/..
sprouts=${SPROUTS:-$root/build/sprouts}
read -ra held_out <<<"${HELD_OUT:-$root/tests/data/reference/speed.tsv $root/configs/bench/*.txt}"
work=${1:?usage: train-weights.sh WORK_DIR [ROUNDS]}

mapfile -t ROUNDS < <(grep '^[a-z]' "$root/configs/training.txt")

sample_starts() {
    seq "${3%-*}" "${3#*-}"
}

# Early positions teach the most about starts, so most are two or three moves in.
sample_early() {
    local seed=$1 count=$2 spots=$3 moves
    for moves in 2 2 2 3 3 5 5 7; do
        seed=$((seed + 100))
        "$sprouts" sample "$spots" --rules "$rules" --moves "$moves" --count $((count / 8)) --seed "$seed"
    done
}

# Games that have fallen apart after two moves, smallest first: every large proof is made of the
# nimbers of such lands.
sample_split() {
    local seed=$1 count=$2 spots=$3 n
    for n in $(seq "${spots%-*}" "${spots#*-}"); do
        "$sprouts" sample "$n" --moves 2 --count "$count" --seed "$seed" | grep -F +
    done
}

# Passes on each position once, unless it is held out.
keep_new() {
    {
        # shellcheck disable=SC2068 # the names are patterns
        cut -f1 ${held_out[@]} | "$sprouts" show --file - --json | jq -r '"held " + .position'
        cat
    } | awk '!seen[$NF]++ && NF == 1'
}

# Adds to all the facts those of a certificate of each target in a file.
shrink() {
    local target
    while read -r target; do
        "$sprouts" certify "$target" --rules "$rules" --db "$all" --weights "$weights" --out "$here/proof" --quiet
        "$sprouts" import "$here/proof" --rules "$rules" --db "$all" --quiet
    done <"$1" >/dev/null
}

# Status 75 only says that some target was given up.
run_solve() {
    local name=$1 kind=$2 sampler=$3 spots=$4 count=$5 budget=$6 db=$all
    [ ! -e "$name.done" ] || return 0
    [ "$kind" != cold ] || db=$name.db
    "sample_$sampler" "$seed" "$count" "$spots" | keep_new >"$name.$rules.txt"
    if [ "$kind" = shrunk ]; then
        shrink "$name.$rules.txt"
    else
        "$sprouts" solve --file "$name.$rules.txt" --rules "$rules" --db "$db" --budget "$budget" \
            --keep-cost 1 --weights "$weights" --memory 6G --quiet --json >"$name.jsonl" || (($? == 75))
    fi
    [ "$kind" != cold ] || "$sprouts" merge "$db" --db "$all" --quiet >/dev/null
    rm -rf "$name.db" "$all".before-* "$here/proof"
    touch "$name.done"
}

# A rule set's first net has learned only the facts of two spots, which take no ordering to find.
begin_rules() {
    local start=(--fresh)
    [ ! -e "$weights" ] || start+=(--weights "$weights")
    "$sprouts" solve 1-2 --rules "$rules" --db "$all" --keep-cost 1 --quiet >/dev/null
    "$sprouts" train --rules "$rules" --db "$all" "${start[@]}" --epochs 1 --out "$here/first.weights" --quiet
}

play_round() {
    local plan i
    read -ra plan <<<"$1"
    rules=${plan[0]} all=$work/${plan[0]}.db
    seed=$(printf '%s\n' "${ROUNDS[@]:0:round}" | grep -c "^$rules ")
    mkdir -p "$here"
    [ -e "$all" ] || begin_rules
    [ ! -e "$here/first.weights" ] || weights=$here/first.weights
    for ((i = 4; i < ${#plan[@]}; i += 5)); do
        run_solve "$here/$i" "${plan[@]:i:5}"
    done
    local start=(--weights "$weights")
    [ "${plan[1]}" = refine ] || start+=(--fresh)
    cat "$work"/*/*."$rules".txt >"$here/targets"
    [ "${plan[3]}" = costly ] || start+=(--file "$here/targets")
    "$sprouts" train --rules "$rules" --db "$all" "${start[@]}" --epochs "${plan[2]}" --seed "$seed" \
        --out "$here/weights"
}

weights=$work/none
for ((round = 1; round <= ${2:-${#ROUNDS[@]}}; round++)); do
    here=$work/$round
    [ -e "$here/weights" ] || play_round "${ROUNDS[round - 1]}"
    weights=$here/weights
    cp "$weights" "$work/final.weights"
done
