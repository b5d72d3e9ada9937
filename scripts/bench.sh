#!/usr/bin/env bash
# The speed benchmarks of docs/performance.md. Run them with nothing else on the machine.
#
#   scripts/bench.sh [PART...]     positions, starts, random, workers, plot, techniques;
#                                  by default the first two
#
# Every solve is `sprouts solve` on an empty database, timed from outside, and the median of $RUNS
# (3). $LIMIT (10m) stops one. A ratio is printed only for a program that runs here in turn with
# ours: $OTHER names another build of sprouts, and for `positions`, $PEER is a command line that gets
# each position as its last argument.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
sprouts=${SPROUTS:-$root/build/sprouts}
runs=${RUNS:-3}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Prints the command's wall seconds, CPU seconds and peak MiB. Its output goes to $scratch/out.
timed() {
    local TIMEFORMAT='%3R %3U %3S' status=0
    { time command time -f %M -o "$scratch/peak" "$@" >"$scratch/out" 2>"$scratch/err" ||
        status=$?; } 2>"$scratch/time"
    ((status == 0 || status == 75)) || { cat "$scratch/err" >&2 && exit "$status"; }
    awk -v peak="$(tail -n 1 "$scratch/peak")" '{ print $1, $2 + $3, int(peak / 1024) }' \
        "$scratch/time"
}

# solve PROGRAM ARGUMENT...: prints wall seconds, CPU seconds, peak MiB, expansions and the last
# outcome, of the run with the median wall time.
solve() {
    local program=$1 run
    shift
    for ((run = 0; run < runs; run++)); do
        rm -rf "$scratch/db"
        timed "$program" solve "$@" --db "$scratch/db" --time-limit "${LIMIT:-10m}" --json --quiet \
            >"$scratch/row"
        echo "$(<"$scratch/row") $(jq -rs '"\(map(.expansions) | add) \(last.outcome)"' "$scratch/out")"
    done | sort -n | sed -n "$(((runs + 1) / 2))p"
}

# row ARGUMENT...: prints the arguments as one word, solve()'s fields, and the CPU seconds of the
# peer or the other build, or 0.
row() {
    local ours theirs=0 name="$*"
    ours=$(solve "$sprouts" "$@")
    if [[ -n ${peer:-} ]]; then
        theirs=$(timed sh -c "$peer \"\$1\"" peer "$1" | cut -d' ' -f2)
    elif [[ -n ${OTHER:-} ]]; then
        theirs=$(solve "$OTHER" "$@" | cut -d' ' -f2)
    fi
    echo "${name// /_} $ours $theirs"
}

table() {
    awk 'BEGIN { print "| solve | outcome | wall s | CPU s | expansions | MiB | other, CPU s | ratio |"
                 print "|---|---|--:|--:|--:|--:|--:|--:|" }
        { gsub(/\|/, "\\|", $1); gsub(/_/, " ", $1); times += log($3)
          if ($7) ratios += log($7 / $3)
          printf "| `%s` | %s | %.2f | %.3f | %d | %d | %s | %s |\n", $1, $6, $2, $3, $5, $4,
              $7 ? $7 : "-", $7 ? sprintf("%.2f", $7 / $3) : "-"
          fflush() }
        END { printf "geometric mean: %.3f CPU s", exp(times / NR)
              print ratios ? sprintf(", %.2f times as fast as the other", exp(ratios / NR)) : "" }'
}

bench_positions() {
    local position expected line peer=${PEER:-}
    while read -r -u 3 position expected _; do
        line=$(row "$position")
        [[ $line == *" $expected "* ]] || { echo "$position is a $expected, not: $line" >&2 && exit 1; }
        echo "$line"
    done 3< <(grep -v '^#' "$root/tests/data/reference/speed.tsv") | table
}

bench_starts() {
    local n
    {
        for n in ${STARTS:-27 33 47}; do row "$n"; done
        row "${MISERE:-1-17}" --rules misere
    } | table
}

# Positions two random moves from large starts.
bench_random() {
    local rules position
    for rules in normal misere; do
        while read -r -u 3 position; do
            row "$position" --rules "$rules"
        done 3<"$root/configs/bench/$rules.txt" | table
    done
}

bench_workers() {
    local target=${WORKERS_TARGET:-47}
    { row "$target" && row "$target" --jobs 2; } | table
}

# Each start alone, from nothing, up to $BUDGET expansions; plots them in $PLOT.
bench_plot() {
    local n
    for n in ${STARTS:-$(seq 5 47)}; do
        "$sprouts" bench "$n" --budget "${BUDGET:-1000000}" --json --quiet |
            jq -r --arg n "$n" 'select(.open == 0) | "\($n) \(.seconds) \(.expansions)"'
    done | tee "$scratch/starts"
    "$root/scripts/plot-cost.sh" "${PLOT:-cost.svg}" "CPU seconds from nothing, ladder included" \
        <"$scratch/starts"
}

bench_techniques() {
    local technique
    for technique in nothing net shadow ladder lazy vectors; do
        echo "without $technique: $("$sprouts" bench "${TECHNIQUES_TARGET:-29}" \
            --without "$technique" --budget "${BUDGET:-1000000}" --quiet)"
    done
}

(($#)) || set -- positions starts
for part in "$@"; do
    case $part in
    positions | starts | random | workers | plot | techniques) "bench_$part" ;;
    *) echo "bench.sh: no part is called $part" >&2 && exit 2 ;;
    esac
done
