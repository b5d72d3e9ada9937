#!/usr/bin/env bash
# The database's benchmarks, as in docs/database.md. They need about 10 GB in $TMPDIR.
#   scripts/bench-store.sh import [LINES]   default 10,000,000
#   scripts/bench-store.sh scale [FACTS]    default 50,000,000
set -euo pipefail
cd "$(dirname "$0")/.."

case ${1-} in
import | scale) ;;
*) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
make -s build/sprouts build/store_scale >&2
PATH=$PWD/build:$PATH
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export SPROUTS_DB=$work/db

# measure NAME COMMAND...: prints its times, and the peak of its private memory as sampled.
measure() {
    local name=$1 peak=0 key size pid
    shift
    (
        TIMEFORMAT='%R %U %S'
        time bash -c 'echo $$ >"$0" && exec "$@"' "$work/pid" "$@" >"$work/output" 2>&3
    ) 3>&2 2>"$work/time" &
    while kill -0 $! 2>/dev/null; do
        sleep 0.05
        read -r pid <"$work/pid" || continue
        while read -r key size _; do
            [[ $key != RssAnon: ]] || peak=$((size > peak ? size : peak))
        done 2>/dev/null <"/proc/$pid/status" || true
    done
    wait $!
    awk -v name="$name" -v peak="$peak" '{
        printf "%-34s %8.3f s %8.3f s CPU", name, $1, $2 + $3
        if ($1 > 0.5) printf " %6d MiB", peak / 1024
        print ""
    }' "$work/time"
}

# Drops the database from the page cache, as if it were larger than memory.
forget() {
    dd if="$SPROUTS_DB/data.mdb" iflag=nocache count=0 status=none
}

# The lands of a real solve, in no order, each again and again with more untouched spots in its
# first and last region. The nimbers are made up.
make_lines() {
    sprouts solve 5-14 16-20 22-26 29 35 --quiet --db "$work/seed" >/dev/null
    echo '[Positions+Nimber]'
    sprouts export --out - --db "$work/seed" | shuf --random-source="$work/seed/data.mdb" |
        awk -v lines="$1" '/\|/ { lands[count++] = $1 }
        END {
            print count " different lands are varied" >"/dev/stderr"
            for (i = 0; i < lines; i++) {
                round = int(i / count)
                printf "0*%d.%s.0*%d 1\n", 1 + round % 100, lands[i % count], 1 + round / 100
            }
        }'
}

bench_import() {
    make_lines "$1" >"$work/lines.spr"
    measure "import $1 lines" sprouts import "$work/lines.spr" --quiet
    awk -v lines="$1" '{ printf "%d lines a second\n", lines / $1 }' "$work/time"
    measure export sprouts export --out /dev/null --trust-imports
    sprouts status | sed -n 1p
}

bench_scale() {
    sprouts solve 1-11 --quiet >/dev/null
    measure "fill with $1 facts" store_scale fill "$SPROUTS_DB" "$1"
    sprouts status | sed -n 1p
    forget && measure 'query, from disk' sprouts query 11
    measure 'query, from memory' sprouts query 11
    forget && measure 'preload a fifth, from disk' store_scale preload "$SPROUTS_DB" $(($1 / 5))
    forget && measure 'open and commit 1 fact, from disk' store_scale commit "$SPROUTS_DB" 1
    forget && measure 'status --check, from disk' sprouts status --check
    measure snapshot sprouts snapshot --out "$work/copy"
    measure 'commit 50000 scattered facts' store_scale commit "$SPROUTS_DB" 50000
    measure 'keep 1000000 as a solve does' store_scale kill "$SPROUTS_DB" 1000000
    measure 'query, after that is killed' sprouts query 11
    measure 'status, after that is killed' sprouts status
}

if [ "$1" = import ]; then
    bench_import "${2-10000000}"
else
    bench_scale "${2-50000000}"
fi
