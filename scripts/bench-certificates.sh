#!/usr/bin/env bash
# Solves each target from an empty database, certifies it and checks it, and prints the table of
# docs/certificates.md. Fails if a certificate is not accepted. A target may be a range, which gives
# one certificate; the starts from 45 to 50 together have some millions of lines.
#
#     scripts/bench-certificates.sh [TARGET...]
#
#   RULES   the rule set (default: normal)
#   CORES   sets of cores for certify and the checker, one run each, such as "0 0,1" (default: all)
set -euo pipefail
bin=${BIN:-$(dirname "$0")/../build}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
options=(--rules "${RULES:-normal}" --db "$work/db")
read -ra core_sets <<<"${CORES:-$(taskset -cp $$ | sed 's/.* //')}"

declare -A smallest_known=([11]=113 [17]=329 [18]=1997)
[[ ${RULES:-normal} == normal ]] || smallest_known=()

# measure NAME COMMAND...: leaves its output in NAME.out, and in NAME.cost its CPU seconds, its
# elapsed seconds and its peak of kilobytes.
measure() {
    command time -f '%U %S %e %M' -o "$work/$1.time" "${@:2}" --quiet --json >"$work/$1.out"
    awk '{ print $1 + $2, $3, $4 }' "$work/$1.time" >"$work/$1.cost"
}

(($# > 0)) || set -- 11 17 18 35 47
echo '| spots | cores | losing | smallest known | lines | zstd KB | solve CPU s | certify CPU s | elapsed s | MB | check CPU s | elapsed s | MB |'
echo '|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|'
for target; do
    rm -rf "$work/db"
    measure solve "$bin/sprouts" solve "$target" "${options[@]}"
    for cores in "${core_sets[@]}"; do
        measure certify taskset -c "$cores" "$bin/sprouts" certify "$target" "${options[@]}" --out "$work/proof"
        measure check taskset -c "$cores" "$bin/sprouts-check" "$work/proof"
        diff <(jq -c '[.position, .outcome]' "$work/solve.out") <(jq -c '[.position, .outcome]' "$work/check.out")
        {
            echo "$target $(taskset -c "$cores" nproc) $(jq -s '.[0].losing' "$work/certify.out")"
            echo "${smallest_known[$target]:--}"
            wc -l <"$work/proof"
            zstd -c "$work/proof" | wc -c
            cat "$work"/{solve,certify,check}.cost
        } | paste -sd ' ' | awk '{
            printf "| %s | %d | %d | %s | %d | %.0f | %.2f | %.2f | %.2f | %.0f | %.2f | %.2f | %.0f |\n",
                $1, $2, $3, $4, $5, $6 / 1000, $7, $10, $11, $12 / 1024, $13, $14, $15 / 1024
        }'
    done
done
