# Prints the section of docs/results.md for one list of the book, whose rule set is `rules`. What
# others had found, and the conjectures, only label results.

function standing(n) {
    if (rules == "misere")
        return n > 20 ? "New" : ""
    if (rules != "normal")
        return ""
    if (index(" 57 60 89 94 95 97 98 100 103 104 ", " " n " "))
        return "Verified for the first time"
    return n <= 62 || (n <= 104 && n % 3 != 0 && n != 101) ? "" : "New"
}

function breaks_pattern(n, win) {
    if (rules == "misere")
        return win != (n == 1 || (n > 4 && (n + 2) % 6 < 3))
    return rules == "normal" && win != (n % 6 >= 3)
}

function label(name, n) {
    if (name != "")
        labelled[name] = labelled[name] (labelled[name] == "" ? "" : ", ") n
}

function grouped(number) {
    return number < 1000 ? number : grouped(int(number / 1000)) sprintf(",%03d", number % 1000)
}

function cell(n) {
    if (!(n in outcome))
        return ""
    return (outcome[n] == "win" ? "**" n "**" : n) (nimber[n] > 0 ? "<sup>" nimber[n] "</sup>" : "") \
        " (" grouped(losing[n]) (rows[file[n]] > 1 ? ", joint" : "") ")"
}

BEGIN { FS = "\t" }

{ rows[$1]++ }

$2 ~ /^0(\.|\*[0-9]+)$/ {
    n = $2 == "0." ? 1 : substr($2, 3) + 0
    if ($3 == "unknown") {
        begun[n] = 1
    } else {
        if (!(n in outcome)) {
            file[n] = $1
            losing[n] = $5
        }
        outcome[n] = $3
        nimber[n] = $4 + 0
        most = n > most ? n : most
    }
    last = n > last ? n : last
}

END {
    if (!last)
        exit
    print "\n## Proved in " rules " play\n"
    print "| 6k + 1 | 6k + 2 | 6k + 3 | 6k + 4 | 6k + 5 | 6k + 6 |\n|--:|--:|--:|--:|--:|--:|"
    for (n = 1; n <= most + (6 - most % 6) % 6; n++)
        printf "| %s %s", cell(n), n % 6 ? "" : "|\n"
    for (n = 1; n <= last; n++) {
        label(n in outcome ? standing(n) : n in begun ? "Open, with solved lands in the book" : "", n)
        label(n in outcome && breaks_pattern(n, outcome[n] == "win") ? "Against the pattern" : "", n)
    }
    split("Against the pattern:New:Verified for the first time:Open, with solved lands in the book",
          names, ":")
    for (i = 1; i in names; i++) {
        if (names[i] in labelled)
            print "\n**" names[i] ":** " labelled[names[i]] "."
    }
}
