#!/usr/bin/env bash
# Solves each start from an empty database, certifies it and checks it, and prints the table of
# docs/certificates.md. Times are CPU seconds. Fails if a certificate is not accepted.
#
#     scripts/bench-certificates.sh [SPOTS...]
set -euo pipefail
bin=${BIN:-$(dirname "$0")/../build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

declare -A smallest_known=([11]=113 [17]=329 [18]=1997)

# measure NAME COMMAND...: leaves its output in NAME.out, and "seconds megabytes" in NAME.cost.
measure() {
    local name=$work/$1 TIMEFORMAT='%U %S'
    shift
    { time command time -f %M -o "$name.memory" "$@" --quiet --json >"$name.out" 2>&3; } 3>&2 2>"$name.time"
    paste "$name.time" "$name.memory" | awk '{ print $1 + $2, $3 / 1024 }' >"$name.cost"
}

[ $# -gt 0 ] || set -- {1..14} {16..20} 29 35
echo '| spots | losing | smallest known | winning | zstd KB | solve s | certify s | check s | check / solve | check µs a line | check MB |'
echo '|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|'
for spots; do
    rm -rf "$work/db"
    measure solve "$bin/sprouts" solve "$spots" --db "$work/db"
    measure certify "$bin/sprouts" certify "$spots" --db "$work/db" --out "$work/proof"
    measure check "$bin/sprouts-check" "$work/proof"
    [ "$(jq -c '[.position, .outcome]' "$work"/{solve,check}.out | uniq | wc -l)" -eq 1 ]
    {
        echo "$spots ${smallest_known[$spots]:--}"
        jq -r '.losing, .winning' "$work/certify.out"
        zstd -19 -c "$work/proof" | wc -c
        cat "$work"/{solve,certify,check}.cost
    } | paste -sd ' ' | awk '{
        printf "| %d | %d | %s | %d | %.1f | %.2f | %.2f | %.2f | %.2f | %.0f | %.1f |\n",
            $1, $3, $2, $4, $5 / 1000, $6, $8, $10, $10 / $6, 1e6 * $10 / ($3 + $4), $11
    }'
done
