#!/usr/bin/env bash
# Keeps the book of proofs; see docs/certificates.md.
#
#   book.sh verify [SPOTS...]             certify and check the whole book, or some starts of it
#   book.sh add TARGET... [OPTION...]     add checked results; the options are those of `sprouts book`
#   book.sh add-climb WORK_DIR            add the certificates of a climb
#   book.sh rebuild                       make the book anew, after a change to the lemmas or certify
#   book.sh page                          write the tables and the plot of docs/results.md
#
#   BIN            the folder of the programs (default: build)
#   SPROUTS_BOOK   another book than this checkout's; no page is then written unless PAGE names one
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
bin=${BIN:-$here/../build}
[[ -n ${SPROUTS_BOOK:-} ]] || PAGE=${PAGE:-$here/../docs/results.md}
export SPROUTS_BOOK=${SPROUTS_BOOK:-$here/../configs/book}
header=$'file\tposition\toutcome\tnimber\tlosing\twinning\tsha256'
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

die() {
    echo "book.sh: $2" >&2
    exit "$1"
}

# expand TARGET...: prints them one a line, with ranges spelled out.
expand() {
    local target
    for target; do
        if [[ $target =~ ^([0-9]+)-([0-9]+)$ ]]; then
            seq "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}"
        else
            echo "$target"
        fi
    done
}

# check RULES [POSITION NIMBER]: certifies a result from the book alone, or else the whole book, and
# has it checked. Sets `digest`, and leaves what the two programs say in the scratch folder.
check() {
    local options=(--rules "$1" --book --db "$scratch/gaps.db" --json)
    (($# == 1)) || options+=("$2")
    [[ ${3:--} == [-0] ]] || options+=(--nimber)
    "$bin/sprouts" certify "${options[@]}" --out "$scratch/proof" >"$scratch/made" </dev/null
    "$bin/sprouts-check" "$scratch/proof" >"$scratch/proved" ||
        die 1 "the checker rejects the certificate of ${2:-the whole book} in $1 play"
    digest=$(sha256sum <"$scratch/proof" | cut -c-64)
    [[ ! -e $scratch/gaps.db ]] || die 1 "the book lacks some lands of ${2:-its proofs} in $1 play"
}

# statement RULES POSITION OUTCOME NIMBER: a row of the list, in the words of sprouts-check.
statement() {
    local -A player=([win]=first [loss]=second)
    printf 'proved: the %s player wins %s in %s play' "${player[$3]:-}" "$2" "$1"
    [[ $4 == - ]] || printf '; its nimber is %s' "$4"
}

verify() {
    local list rules position outcome nimber sum count=0 wanted
    wanted=$(expand "$@" | sed 's/^1$/0./; s/^[0-9]*$/0*&/')
    for list in "$SPROUTS_BOOK"/*.tsv; do
        rules=$(basename "$list" .tsv)
        while IFS=$'\t' read -r _ position outcome nimber _ _ sum || [[ -n $position ]]; do
            [[ $outcome != unknown ]] || continue
            (($# == 0)) || grep -qxF "$position" <<<"$wanted" || continue
            check "$rules" "$position" "$nimber"
            [[ $digest == "$sum" ]] ||
                die 1 "the certificate of $position in $rules play has not the published SHA-256"
            [[ $(<"$scratch/proved") == "$(statement "$rules" "$position" "$outcome" "$nimber")" ]] ||
                die 1 "the list says of $position in $rules play what the checker has not proved"
            cat "$scratch/proved"
            count=$((count + 1))
        done < <(tail -n +2 "$list")
        (($# > 0)) || check "$rules"
        (($# > 0)) || echo "checked: every land of the book of $rules play"
    done
    ((count > 0)) || die 2 "the book has no such result"
    echo "$count results are proved, and have the published SHA-256"
}

# add_one TARGET OPTION...: tries the new file in a copy of the book, and moves it in once checked.
add_one() {
    local rules position outcome nimber lands list file
    "$bin/sprouts" book "$@" --out "$scratch/lands.zst" --json >"$scratch/answer" </dev/null
    read -r rules position outcome nimber lands < <(jq -r \
        '[.rules, .position, .outcome, .nimber // "-", .losing] | join(" ")' "$scratch/answer")
    list=$SPROUTS_BOOK/$rules.tsv
    rm -rf "$scratch/book" && mkdir "$scratch/book"
    if [[ -f $list ]]; then cat "$list"; else echo "$header"; fi >"$scratch/book/$rules.tsv"
    if [[ $outcome == unknown ]] && ((lands == 0)) || awk -v position="$position" -v nimber="$nimber" \
        -v outcome="$outcome" '$2 == position && $3 == outcome && $3 != "unknown" &&
            (nimber == "-" || $4 == nimber) { found = 1 } END { exit !found }' \
        "$scratch/book/$rules.tsv"; then
        echo "$position in $rules play: the book has this already"
        return
    fi
    file=$rules-$(printf %03d "$(wc -l <"$scratch/book/$rules.tsv")").zst
    find "$(realpath "$SPROUTS_BOOK")" -name "$rules-[0-9]*.zst" -exec ln -st "$scratch/book" {} +
    mv "$scratch/lands.zst" "$scratch/book/$file"
    printf '%s\t%s\t%s\t%s' "$file" "$position" "$outcome" "$nimber" >>"$scratch/book/$rules.tsv"
    if [[ $outcome == unknown ]]; then
        SPROUTS_BOOK=$scratch/book check "$rules"
        printf '\t%s\t-\t-\n' "$lands"
    else
        SPROUTS_BOOK=$scratch/book check "$rules" "$position" "$nimber"
        jq -r --arg digest "$digest" '["", .losing, .winning, $digest] | @tsv' "$scratch/made"
    fi >"$scratch/columns"
    cat "$scratch/columns" >>"$scratch/book/$rules.tsv"
    cp "$scratch/book/$file" "$SPROUTS_BOOK/$file"
    cp "$scratch/book/$rules.tsv" "$list.partial" && mv "$list.partial" "$list"
    echo "$position in $rules play: $outcome, nimber $nimber; checked, and $file adds $lands lands"
}

add() {
    local targets=() target
    while (($# > 0)) && [[ $1 != --* ]]; do
        targets+=("$1") && shift
    done
    ((${#targets[@]} > 0)) || die 2 "add takes its targets first, and then options"
    mapfile -t targets < <(expand "${targets[@]}")
    for target in "${targets[@]}"; do add_one "$target" "$@"; done
}

# add_row RULES POSITION NIMBER: from the scratch folder's database.
add_row() {
    local nimber=()
    [[ $3 == [-0] ]] || nimber=(--nimber)
    add_one "$2" --rules "$1" --db "$scratch/imported.db" "${nimber[@]}"
}

add_climb() {
    local rules spots outcome nimber
    [[ -f ${1:-}/results.tsv ]] || die 2 "add-climb takes the work folder of a climb"
    while IFS=$'\t' read -r rules spots outcome nimber _; do
        [[ $outcome != open ]] || continue
        "$bin/sprouts" import "$1/certificates/$rules-$spots.cert.zst" --rules "$rules" \
            --db "$scratch/imported.db" >/dev/null </dev/null
        add_row "$rules" "$spots" "$nimber"
    done < <(tail -n +2 "$1/results.tsv")
}

# The old book guides a certificate, which guides the new one. The lands of open starts are dropped.
rebuild() {
    local list rules position outcome nimber
    mkdir "$scratch/new"
    for list in "$SPROUTS_BOOK"/*.tsv; do
        rules=$(basename "$list" .tsv)
        "$bin/sprouts" certify --book --rules "$rules" --db "$scratch/imported.db" --out "$scratch/old.zst"
        "$bin/sprouts" import "$scratch/old.zst" --rules "$rules" --db "$scratch/imported.db"
        while IFS=$'\t' read -r _ position outcome nimber _; do
            [[ $outcome == unknown ]] || SPROUTS_BOOK=$scratch/new add_row "$rules" "$position" "$nimber"
        done < <(tail -n +2 "$list")
    done
    rm -f "$SPROUTS_BOOK"/*-[0-9]*.zst
    cp "$scratch"/new/* "$SPROUTS_BOOK"
}

page() {
    local list mark='^<!-- scripts/book.sh writes'
    [[ -n ${PAGE:-} ]] || return 0
    grep -q "$mark" "$PAGE" || die 2 "$PAGE has no mark for the tables"
    {
        sed "\\|$mark|q" "$PAGE"
        for list in "$SPROUTS_BOOK"/{normal,misere,black-white,black-white-misere}.tsv; do
            [[ ! -f $list ]] || awk -v rules="$(basename "$list" .tsv)" -f "$here/book-table.awk" "$list"
        done
        printf '\n![Losing positions against spots, for each class modulo 6](results.svg)\n'
    } >"$scratch/page"
    cp "$scratch/page" "$PAGE"
    sed -nE 's/^[^\t]*\t0\*([0-9]+)\t(win|loss)\t[^\t]*\t([0-9]+).*/\1 \3/p' "$SPROUTS_BOOK/normal.tsv" |
        sort -snu | "$here/plot-cost.sh" "$(dirname "$PAGE")/results.svg" "losing positions, normal play"
}

[[ -d $SPROUTS_BOOK ]] || die 2 "there is no book at $SPROUTS_BOOK"
case ${1:-} in
verify) verify "${@:2}" ;;
add | add-climb | rebuild)
    exec 9<"$SPROUTS_BOOK" && flock 9
    "${1/-/_}" "${@:2}"
    page
    ;;
page) page ;;
*) die 2 "usage: book.sh verify [SPOTS...] | add TARGET... [OPTION...] | add-climb DIR | rebuild | page" ;;
esac
