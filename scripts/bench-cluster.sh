#!/bin/bash
# The measurements of docs/cluster.md. Every solve starts from an empty database, on this machine.
#
# Usage: scripts/bench-cluster.sh speedup TARGET [RUNS]     two workers against one process
#        scripts/bench-cluster.sh slices TARGET [RUNS]      ten slices against an unbroken solve
#        scripts/bench-cluster.sh memory TARGET [WORKERS]   a quarter of the memory that it takes
#        scripts/bench-cluster.sh scale TARGET [WORKERS...] work and the master's cost, by workers
#
# SPROUTS names the program (default: build/sprouts).
set -euo pipefail

sprouts=${SPROUTS:-$(dirname "$0")/../build/sprouts}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fresh() {
    rm -rf "$scratch/db" "$scratch/stats"
}

# solve WORKERS [OPTION...]: continues the database, with 0 workers in one process.
solve() {
    local jobs=()
    [ "$1" -eq 0 ] || jobs=(--jobs "$1")
    "$sprouts" solve "$target" "${jobs[@]}" "${@:2}" --db "$scratch/db" --stats "$scratch/stats" \
        --json --quiet >"$scratch/result"
}

# The same, for cpu_seconds to give the time of all its processes.
timed_solve() {
    local TIMEFORMAT='%U + %S'
    { time solve "$@" 2>&4; } 4>&2 2>"$scratch/cpu"
}

cpu_seconds() {
    calculate "$(cat "$scratch/cpu")"
}

# last FILTER: of the last run's totals.
last() {
    tail -n 1 "$scratch/stats" | jq -r "$1"
}

median() {
    sort -g | awk '{ v[NR] = $1 } END { print (v[int((NR + 1) / 2)] + v[int(NR / 2) + 1]) / 2 }'
}

calculate() {
    awk "BEGIN { printf \"%.${2:-2}f\", $1 }"
}

speedup() {
    local run workers start
    for ((run = 0; run < ${1:-3}; run++)); do
        for workers in 0 2; do
            fresh
            start=$EPOCHREALTIME
            solve "$workers"
            calculate "$EPOCHREALTIME - $start" | xargs >>"$scratch/seconds$workers"
            echo "$workers workers: $(tail -n 1 "$scratch/seconds$workers") s," \
                "$(last '"\(.expansions) expansions, idle \(.idle_share * 100 | round)%"')"
        done
    done
    echo "speed-up: $(calculate "$(median <"$scratch/seconds0") / $(median <"$scratch/seconds2")")"
}

# The slices take 0, 2, 1 and 3 workers in turn. Each is given the time in which it should do a
# tenth of the unbroken solve's expansions, and the tenth runs to the end.
slices() {
    local run slice whole rate workers limit total status counts=(0 2 1 3) cores
    cores=$(nproc)
    for ((run = 0; run < ${1:-5}; run++)); do
        fresh
        solve 0
        whole=$(last .expansions)
        rate=$(last .rate)
        fresh
        total=0
        status=75
        for ((slice = 0; slice < 10 && status == 75; slice++)); do
            workers=${counts[slice % 4]}
            limit=$(calculate "$whole / 10 / $rate / $((workers < 1 ? 1 : workers < cores ? workers : cores))" 3)
            # The limit includes starting MPI.
            [ "$workers" -eq 0 ] || limit=$(calculate "$limit + $(startup "$workers")" 3)
            [ "$slice" -lt 9 ] || limit=1000d
            status=0
            solve "$workers" --time-limit "$limit" 2>"$scratch/messages" || status=$?
            total=$((total + $(last .expansions)))
        done
        [ "$status" -eq 0 ] || { cat "$scratch/messages" >&2 && exit "$status"; }
        echo "unbroken: $whole expansions; in $slice slices: $total"
        calculate "$total / $whole" | xargs >>"$scratch/ratios"
    done
    echo "median ratio: $(median <"$scratch/ratios")"
}

# startup WORKERS: the seconds of a run that has next to nothing to search.
startup() {
    "$sprouts" solve 1 --jobs "$1" --db "$scratch/tiny" --stats "$scratch/tiny.stats" --quiet >/dev/null
    tail -n 1 "$scratch/tiny.stats" | jq .seconds
}

family() {
    local child
    for child in $(pgrep -P "$1"); do
        echo "$child"
        family "$child"
    done
}

# measure WORKERS [OPTION...]: solves, and sets $peak to the most KiB that any rank was seen to use:
# its private memory and an equal share of the host's table.
measure() {
    local pid used
    fresh
    timed_solve "$@" &
    local solver=$!
    peak=0
    while kill -0 "$solver" 2>/dev/null; do
        for pid in $(family "$solver"); do
            used=$(awk -v ranks=$(($1 + 1)) '/^Name:/ && $2 != "sprouts" { exit }
                /^RssAnon:/ { own = $2 } /^RssShmem:/ { print own + int($2 / ranks) }' \
                "/proc/$pid/status" 2>/dev/null) || true
            [ "${used:-0}" -le "$peak" ] || peak=$used
        done
        sleep 0.5
    done
    wait "$solver"
    echo "$((peak / 1024)) MiB, $(cpu_seconds) CPU s, $(last .expansions) expansions"
}

memory() {
    local workers=${1:-0} seconds bound
    printf 'unbounded: '
    measure "$workers"
    seconds=$(cpu_seconds)
    bound=$((peak / 4096))
    printf -- '--memory %sM: ' "$bound"
    measure "$workers" --memory "${bound}M"
    echo "CPU time: $(calculate "$(cpu_seconds) / $seconds") times as much"
}

# Workers far outnumber cores here, so times mean nothing, and counts and CPU times are compared.
# The master's CPU time is in three parts, without the start of MPI: its work, which is every turn
# that read messages or scheduled jobs; its waiting, which a busy master does not do; and its thread of commits.
# The last two columns are a model, in which each worker expands as fast as the lone one: how many
# would keep the master at work all the time with jobs of this size, and the size at which 1,024
# keep it at work half of the time, as it then makes them.
scale() {
    local workers one rate counts=("$@")
    [ $# -gt 0 ] || counts=(2 4 16 64)
    echo '| workers | expansions | to one | least-most share | jobs | expansions a job | bytes a job' \
        '| work µs a job | waiting ms | commits ms | could feed | job for 1,024 |'
    echo '|---|---|---|---|---|---|---|---|---|---|---|---|'
    for workers in 1 "${counts[@]}"; do
        fresh
        timed_solve "$workers"
        if [ "$workers" -eq 1 ]; then
            one=$(last .expansions)
            rate=$(calculate "$one / ($(cpu_seconds) - $(last .master_cpu_seconds))")
        fi
        tail -n 1 "$scratch/stats" | jq -r --slurpfile result "$scratch/result" \
            --argjson one "$one" --argjson rate "$rate" '
            def tidy: . * 100 | round / 100;
            ($result[0].expansions_by_worker | (add / length) as $mean | [min, max]
                | map(. / $mean | tidy) | join("-")) as $shares
            | (.master_work_seconds / .jobs) as $cost
            | [.workers, .expansions, (.expansions / $one | tidy), $shares, .jobs]
              + ([.expansions / .jobs, .bytes / .jobs, $cost * 1e6, .master_wait_seconds * 1e3,
                  .commit_cpu_seconds * 1e3, .expansions / .jobs / $cost / $rate,
                  2 * 1024 * $rate * $cost] | map(round))
            | "| \(join(" | ")) |"'
    done
}

case ${1:-}:${2:+target} in
speedup:target | slices:target | memory:target | scale:target)
    target=$2
    "$1" "${@:3}"
    ;;
*)
    sed -n 's/^# \(Usage\|      \)/\1/p' "$0" >&2
    exit 2
    ;;
esac
