#!/usr/bin/env bash
# Keeps the book of proofs; see docs/certificates.md.
#
#   book.sh verify                        certify and check the whole book
#   book.sh verify SPOTS...               the same for the certificates of some starts, with their hashes
#   book.sh add TARGET... [OPTION...]     add checked results; the options are those of `sprouts book`
#   book.sh add-joint TARGET... [OPTION...]   the same, with one file and one certificate for them all
#   book.sh add-climb WORK_DIR            add the certificates of a climb
#   book.sh rebuild                       make the book anew, after a change to the lemmas or certify
#   book.sh page                          write the tables and the plot of docs/results.md
#
#   BIN            the folder of the programs (default: build)
#   SPROUTS_BOOK   another book than this checkout's; it has no page unless PAGE names one
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
bin=${BIN:-$here/../build}
[[ -n ${SPROUTS_BOOK:-} ]] || PAGE=${PAGE:-$here/../docs/results.md}
export SPROUTS_BOOK=${SPROUTS_BOOK:-$here/../configs/book}
header=$'file\tposition\toutcome\tnimber\tlosing\twinning\tsha256'
mark='^<!-- scripts/book.sh writes'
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
            seq "${BASH_REMATCH[1]}" "${BASH_REMATCH[2]}" | grep . || die 2 "the range $target is empty"
        else
            echo "$target"
        fi
    done
}

# check RULES [NIMBER POSITION...]: certifies results from the book alone, or else the whole book, and
# has them checked. Sets `digest`, and leaves what the two programs say in the scratch folder.
check() {
    local options=(--rules "$1" --book --db "$scratch/gaps.db" --json "${@:3}") what=${*:3}
    [[ ${2:--} == [-0] ]] || options+=(--nimber)
    "$bin/sprouts" certify "${options[@]}" --out "$scratch/proof" >"$scratch/made" </dev/null ||
        die $? "there is no certificate of ${what:-the whole book} in $1 play"
    "$bin/sprouts-check" "$scratch/proof" >"$scratch/proved" ||
        die 1 "the checker rejects the certificate of ${what:-the whole book} in $1 play"
    digest=$(sha256sum <"$scratch/proof" | cut -c-64)
    [[ ! -e $scratch/gaps.db ]] || die 1 "the book lacks some lands of ${what:-its proofs} in $1 play"
}

# additions LIST: prints a line for each file of results: its name, a nimber above 0 if it proves
# one and else `-`, and its positions.
additions() {
    awk -F '\t' 'NR > 1 && $3 != "unknown" {
            if (!($1 in positions)) files[++count] = $1
            positions[$1] = positions[$1] " " $2
            if ($4 > 0 && $4 != "-") nimber[$1] = $4
        }
        END { for (i = 1; i <= count; i++)
            print files[i], (files[i] in nimber ? nimber[files[i]] : "-") positions[files[i]] }' "$1"
}

# statement RULES POSITION OUTCOME NIMBER: a row of the list, in the words of sprouts-check.
statement() {
    local -A player=([win]=first [loss]=second)
    printf 'proved: the %s player wins %s in %s play' "${player[$3]:-}" "$2" "$1"
    [[ $4 == - ]] || printf '; its nimber is %s' "$4"
}

# confirm RULES [FILE]: compares the rows of the list, or those of one file, with the last check.
confirm() {
    local file position outcome nimber losing winning sum line
    while IFS=$'\t' read -r file position outcome nimber losing winning sum || [[ -n $position ]]; do
        [[ $outcome != unknown && $file == "${2:-$file}" ]] || continue
        [[ $# == 1 || $digest == "$sum" ]] ||
            die 1 "the certificate of $position in $1 play has not the published SHA-256"
        [[ $# == 1 || $(<"$scratch/made") == *"\"losing\":$losing,\"winning\":$winning,"* ]] ||
            die 1 "the certificate of $position in $1 play has not the published size"
        line=$(statement "$1" "$position" "$outcome" "$nimber")
        grep -qxF "$line" "$scratch/proved" ||
            die 1 "the list says of $position in $1 play what the checker has not proved"
        echo "$line"
        count=$((count + 1))
    done < <(tail -n +2 "$SPROUTS_BOOK/$1.tsv")
}

# Only what the lists name is checked, so they must name every file and every result of the page.
confirm_lists() {
    local path name
    for path in "$SPROUTS_BOOK"/*-[0-9]*.zst; do
        name=${path##*/}
        [[ ! -e $path ]] || grep -qs "^$name"$'\t' "${path%-*}.tsv" ||
            die 1 "${name%-*}.tsv has no row for $name"
    done
    [[ -n ${PAGE:-} ]] || return 0
    page_text | diff "$PAGE" - >&2 || die 1 "the tables of $PAGE (<) are not those of the book (>)"
}

verify() {
    local list rules addition count=0 wanted missing
    confirm_lists
    wanted=$(expand "$@" | sed 's/^1$/0./; s/^[0-9]*$/0*&/')
    missing=$(awk -F '\t' 'FILENAME != "-" { if ($3 != "unknown") has[$2]; next } !($0 in has)' \
        "$SPROUTS_BOOK"/*.tsv - <<<"$wanted" | paste -sd ' ')
    [[ -z $missing ]] || die 2 "the book has no result for $missing"
    for list in "$SPROUTS_BOOK"/*.tsv; do
        rules=$(basename "$list" .tsv)
        if (($# == 0)); then
            check "$rules"
            confirm "$rules"
            continue
        fi
        while read -ra addition; do
            printf '%s\n' "${addition[@]:2}" | grep -xF "$wanted" >/dev/null || continue
            check "$rules" "${addition[@]:1}"
            confirm "$rules" "${addition[0]}"
        done < <(additions "$list")
    done
    ((count > 0)) || die 2 "the book has no result"
    if (($# == 0)); then
        echo "$count results are proved, and so is every land of the book"
    else
        echo "$count results are proved, and have the published SHA-256"
    fi
}

# add_file TARGET... OPTION...: tries the new file in a copy of the book, and moves it in once checked.
# It is first written in the book's folder, where a stopped run finds its resume file again.
add_file() {
    local rules lands list trial file addition
    "$bin/sprouts" book "$@" --out "$SPROUTS_BOOK/addition.zst" --json >"$scratch/answers" </dev/null
    mv "$SPROUTS_BOOK/addition.zst" "$scratch/lands.zst"
    read -r rules lands < <(jq -rs '.[0] | "\(.rules) \(.losing)"' "$scratch/answers")
    list=$SPROUTS_BOOK/$rules.tsv trial=$scratch/book/$rules.tsv
    rm -rf "$scratch/book" && mkdir "$scratch/book"
    if [[ -f $list ]]; then cat "$list"; else echo "$header"; fi >"$scratch/old"
    file=$rules-$(printf %03d "$(wc -l <"$scratch/old")").zst
    jq -r --arg file "$file" '[$file, .position, .outcome, .nimber // "-"] | @tsv' "$scratch/answers" |
        awk -F '\t' -v lands="$lands" 'NR == FNR { has[$2, $3, "-"]; has[$2, $3, $4]; next }
            $3 == "unknown" ? lands > 0 : !(($2, $3, $4) in has) { print; has[$2, $3, $4] }' \
            "$scratch/old" - >"$scratch/rows"
    if [[ ! -s $scratch/rows ]]; then
        echo "$(jq -r .position "$scratch/answers" | paste -sd ' ') in $rules play: the book has this already"
        return
    fi
    cat "$scratch/old" "$scratch/rows" >"$trial"
    find "$(realpath "$SPROUTS_BOOK")" -name "$rules-[0-9]*.zst" -exec ln -st "$scratch/book" {} +
    mv "$scratch/lands.zst" "$scratch/book/$file"
    if read -ra addition < <(additions "$trial" | grep -F "$file "); then
        SPROUTS_BOOK=$scratch/book check "$rules" "${addition[@]:1}"
        jq -rs --arg digest "$digest" '.[0] | [.losing, .winning, $digest] | @tsv' "$scratch/made"
    else
        SPROUTS_BOOK=$scratch/book check "$rules"
        printf '%s\t-\t-\n' "$lands"
    fi >"$scratch/columns"
    sed "s/\$/\t$(<"$scratch/columns")/" "$scratch/rows" | cat "$scratch/old" - >"$trial"
    cp "$scratch/book/$file" "$SPROUTS_BOOK/$file"
    cp "$trial" "$list.partial" && mv "$list.partial" "$list"
    awk -v rules="$rules" '{ print $2 " in " rules " play: " $3 ", nimber " $4 }' "$scratch/rows"
    echo "checked, and $file adds $lands lands"
}

add_joint() {
    [[ ${1:---} != --* ]] || die 2 "add takes its targets first, and then options"
    add_file "$@"
}

add() {
    local targets=() target
    while (($# > 0)) && [[ $1 != --* ]]; do
        targets+=("$1") && shift
    done
    ((${#targets[@]} > 0)) || die 2 "add takes its targets first, and then options"
    expand "${targets[@]}" >"$scratch/targets"
    mapfile -t targets <"$scratch/targets"
    for target in "${targets[@]}"; do add_file "$target" "$@"; done
}

# add_imported RULES NIMBER POSITION...: from the scratch folder's database.
add_imported() {
    local nimber=()
    [[ $2 == [-0] ]] || nimber=(--nimber)
    add_file "${@:3}" --rules "$1" --db "$scratch/imported.db" "${nimber[@]}"
}

add_climb() {
    local rules spots outcome nimber
    [[ -f ${1:-}/results.tsv ]] || die 2 "add-climb takes the work folder of a climb"
    while IFS=$'\t' read -r rules spots outcome nimber _; do
        [[ $outcome != open ]] || continue
        "$bin/sprouts" import "$1/certificates/$rules-$spots.cert.zst" --rules "$rules" \
            --db "$scratch/imported.db" >/dev/null </dev/null
        add_imported "$rules" "$nimber" "$spots"
    done < <(tail -n +2 "$1/results.tsv")
}

# The old book guides a certificate, which guides the new one. The lands of open starts are dropped,
# so the old book is kept.
rebuild() {
    local list rules addition book kept
    book=$(realpath "$SPROUTS_BOOK")
    cp -r "$book" "$scratch/new"
    rm -f "$scratch"/new/{*.tsv,*-[0-9]*.zst}
    for list in "$SPROUTS_BOOK"/*.tsv; do
        rules=$(basename "$list" .tsv)
        "$bin/sprouts" certify --book --rules "$rules" --db "$scratch/imported.db" --out "$scratch/old.zst"
        "$bin/sprouts" import "$scratch/old.zst" --rules "$rules" --db "$scratch/imported.db"
        while read -ra addition; do
            SPROUTS_BOOK=$scratch/new add_imported "$rules" "${addition[@]:1}"
        done < <(additions "$list")
    done
    kept=$(mktemp -d "$book.before-rebuild-XXX")
    rm -rf "$book.partial" && cp -r "$scratch/new" "$book.partial"
    mv -T "$book" "$kept" && mv -T "$book.partial" "$book"
    echo "the old book is in $kept"
}

# Prints the page with the tables of the book.
page_text() {
    local list
    grep -q "$mark" "$PAGE" || die 2 "$PAGE has no mark for the tables"
    sed "\\|$mark|q" "$PAGE"
    for list in "$SPROUTS_BOOK"/{normal,misere,black-white,black-white-misere}.tsv; do
        [[ ! -f $list ]] || awk -v rules="$(basename "$list" .tsv)" -f "$here/book-table.awk" "$list"
    done
    printf '\n![Losing positions against spots, for each class modulo 6](results.svg)\n'
}

page() {
    [[ -n ${PAGE:-} ]] || return 0
    page_text >"$scratch/page"
    cp "$scratch/page" "$PAGE"
    awk 'NR == FNR { rows[$1]++; next } rows[$1] == 1 && $3 != "unknown" && $2 ~ /^0\*[0-9]+$/ {
        print substr($2, 3), $5 }' "$SPROUTS_BOOK/normal.tsv" "$SPROUTS_BOOK/normal.tsv" |
        sort -snu | "$here/plot-cost.sh" "$(dirname "$PAGE")/results.svg" "losing positions, normal play"
}

[[ -d $SPROUTS_BOOK ]] || die 2 "there is no book at $SPROUTS_BOOK"
case ${1:-} in
verify) verify "${@:2}" ;;
add | add-joint | add-climb | rebuild)
    exec 9<"$SPROUTS_BOOK" && flock 9
    "${1/-/_}" "${@:2}"
    page
    ;;
page) page ;;
*) die 2 "usage: book.sh verify [SPOTS...] | add[-joint] TARGET... [OPTION...] | add-climb DIR | rebuild | page" ;;
esac
