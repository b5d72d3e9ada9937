#!/bin/bash
# Plots the log that `sprouts solve --stats FILE` writes. The runs of a resumed solve are joined end
# to end. Needs jq and gnuplot.
#
# Usage: scripts/plot-stats.sh STATS.jsonl OUT.svg|OUT.png
set -euo pipefail

if [ $# -ne 2 ] || [ ! -r "$1" ]; then
    echo "usage: $0 STATS.jsonl OUT.svg|OUT.png" >&2
    exit 2
fi
case $2 in
*.svg) terminal='svg size 900,900 background "white"' ;;
*.png) terminal='pngcairo size 900,900' ;;
*)
    echo "$0: the plot's name must end in .svg or .png" >&2
    exit 2
    ;;
esac

# A kill can cut a line short, and the last line of a run holds averages; both are left out.
rows=$(jq -rR 'fromjson? | objects | select(.state == "running")
    | [.pid, .seconds, .rate, .new_facts, .idle_share, .proof_win // "NaN", .proof_loss // "NaN"]
    | @tsv' "$1" |
    awk '$1 != pid || $2 < seconds { before += seconds; facts_before += facts }
         { pid = $1; seconds = $2; facts = $4
           print before + $2, $3, facts_before + $4, 100 * $5, $6, $7 }')
if [ -z "$rows" ]; then
    echo "$0: $1 holds no statistics of a running solve" >&2
    exit 2
fi

gnuplot >"$2" <<EOF
set terminal $terminal
\$rows <<END
$rows
END
set multiplot layout 4,1
set lmargin 12
set grid
set style data lines
set format y "%.1s%c"
set xrange [0:*]
set yrange [0:*]
unset key
set ylabel "expansions a second"
plot \$rows using 1:2
set ylabel "facts kept"
plot \$rows using 1:3
set ylabel "workers idle"
set format y "%g%%"
plot [][0:100] \$rows using 1:4
set key top left
set xlabel "seconds of solving"
set ylabel "the step's proof numbers"
set logscale y
set format y "10^{%T}"
set yrange [1:10<*]
plot \$rows using 1:5 title "win", \$rows using 1:6 title "loss", 1 notitle linecolor "gray"
EOF
