#!/usr/bin/env bash
# Solves starts in order of cost on one growing database, and trains on it in between. Each result
# is certified, checked and recorded. It is one file, as sbatch runs a copy. See docs/climb.md.
#
#SBATCH --job-name=sprouts-climb
#SBATCH --signal=B:USR1@300
#SBATCH --output=sprouts-%j.log
set -euo pipefail
export LC_ALL=C

USAGE='Usage: climb.sh STARTS... [OPTION...] [-- OPTION OF SOLVE...]
Solves, certifies and records starts, such as 53 59 or 48-62. The same command resumes.

  --time T            stop this run after 90, 30m, 1h30m, 12:00:00 or 2-12:00:00 (default: never)
  --slice T           the time for a start in the first round, doubled in each later one (10m)
  --rounds N          leave a start open after N rounds (20)
  --train PERCENT     the share of the time for training (15); with 0 no trained weights are used
  --train-facts N     train on the N costliest facts at most (4000000)
  --weights FILE      the weights to begin with (default: the built-in ones)
  --nimber-budget N   the expansions for the nimber of a win (50000); 0 for none
  --rules NAME        as for solve (normal); only normal play is trained
  --memory SIZE       as for solve
  --jobs N            workers on this machine (default: one for each core); 0 for one process
  --launcher COMMAND  solve under this, such as "srun --mpi=pmix" (in a Slurm job: mpirun)
  --work DIR          the folder for all that is kept (sprouts.work)
  --scratch DIR       keep the live database here, and snapshots in the work folder
                      (in a Slurm job: the temporary folder of the node)'

# Training, until it has been timed here: nanoseconds a fact, as large starts leave them.
# `train --memory` counts so many bytes.
TRAIN_NANOSECONDS=1000000
TRAIN_BYTES=512
# By n mod 6: a start costs about as much as one of the cheapest class with this percentage of its
# spots. In this order the steps of a ladder come before its start, so each gets its own cost.
# A multiple of 6 needs the hard lands of the start three below it and little else, so it follows that.
HARDNESS=(188 135 135 188 125 100)
HEAD_START=(563 0 0 0 0 0)

say() {
    echo "climb $(date '+%F %T'): $*" >&2
}

# die STATUS MESSAGE
die() {
    say "$2"
    exit "$1"
}

# Status 1 means this and nothing else.
alarm() {
    alarmed=yes
    die 1 "ALARM: $1"
}

# ---- The command line ----

# Reads a time as `sprouts solve --time-limit` does.
milliseconds() {
    TIME=$1 awk 'BEGIN {
        text = tolower(ENVIRON["TIME"]); number = "([0-9]+[.]?[0-9]*|[.][0-9]+) *"
        unit["s"] = 1; unit["m"] = 60; unit["h"] = 3600; unit["d"] = 86400
        if (text ~ "^(" number "-)?" number "(:" number ")?(:" number ")?$") {
            if (dash = index(text, "-")) days = substr(text, 1, dash - 1)
            count = split(substr(text, dash + 1), field, ":")
            for (i = 1; i <= (dash ? 3 : count); i++) {
                if (i > 1 && field[i] + 0 >= 60) exit 1
                seconds = 60 * seconds + field[i]
            }
            seconds += 86400 * days
        } else if (text ~ "^(" number "(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?) *)+$") {
            for (; match(text, "[a-z]+"); text = substr(text, RSTART + RLENGTH))
                seconds += substr(text, 1, RSTART - 1) * unit[substr(text, RSTART, 1)]
        }
        if (seconds < 0.001 || seconds > 1e9) exit 1
        printf "%.0f\n", 1000 * seconds
    }' || die 2 "'$1' is no time such as 90, 30m, 1h30m, 12:00:00 or 2-12:00:00"
}

# number OPTION VALUE LEAST MOST
number() {
    if ! [[ $2 =~ ^(0|[1-9][0-9]{0,14})$ ]] || (($2 < $3 || $2 > $4)); then
        die 2 "$1 takes a number from $3 to $4, not '$2'"
    fi
    echo "$2"
}

add_starts() {
    local low high
    low=$(number "a start" "${1%%-*}" 1 250) || exit
    high=$(number "the end of a range" "${1#*-}" "$low" 250) || exit
    while ((low <= high)); do starts+=($((low++))); done
}

# Sets the options. `recorded` is the command, less what only describes this machine.
read_options() {
    starts=() extra=() memory=() recorded=climb.sh
    time_limit=0 slice=600000 rounds=20 share=15 train_facts=4000000 first_weights=''
    nimber_budget=50000 rules=normal jobs='' launcher='' work=sprouts.work scratch=''
    while (($#)); do
        case $1 in
        --help) echo "$USAGE" && exit 0 ;;
        --) extra=("${@:2}") recorded+=" ${*##*/}" && break ;;
        --*=*) set -- "${1%%=*}" "${1#*=}" "${@:2}" ;;
        -*) set_option "$1" "${2-}" && shift 2 ;;
        *) add_starts "$1" && recorded+=" $1" && shift ;;
        esac
    done
    ((${#starts[@]})) || die 2 "no start is given; see --help"
    [[ -z $jobs || -z $launcher ]] || die 2 "the launcher decides the number of ranks; drop --jobs"
}

set_option() {
    case $1 in
    --time) time_limit=$(milliseconds "$2") || exit ;;
    --slice) slice=$(milliseconds "$2") || exit ;;
    --rounds) rounds=$(number "$1" "$2" 1 20) || exit ;;
    --train) share=$(number "$1" "$2" 0 100) || exit ;;
    --train-facts) train_facts=$(number "$1" "$2" 2048 1000000000) || exit ;;
    --nimber-budget) nimber_budget=$(number "$1" "$2" 0 1000000000000) || exit ;;
    --jobs) jobs=$(number "$1" "$2" 0 1024) || exit ;;
    --weights) first_weights=$2 ;;
    --rules) rules=$2 ;;
    --memory) memory=(--memory "$2") ;;
    --launcher) launcher=$2 ;;
    --work) work=$2 ;;
    --scratch) scratch=$2 ;;
    *) die 2 "there is no option $1; see --help" ;;
    esac
    [[ -n $2 ]] || die 2 "$1 needs a value"
    [[ $1 =~ ^--(launcher|work|scratch)$ ]] || recorded+=" $1 ${2##*/}"
}

find_programs() {
    local here program
    here=$(dirname "$0")
    for program in "$here/../build/sprouts" "$here/../../bin/sprouts" sprouts; do
        [[ -x $program ]] && break
    done
    sprouts=${SPROUTS:-$program}
    checker=${SPROUTS_CHECK:-$sprouts-check}
    for program in "$sprouts" "$checker" zstd jq flock; do
        command -v "$program" >/dev/null || die 2 "cannot find $program; put it on PATH"
    done
    "$sprouts" show 1 --rules "$rules" >/dev/null
    # Where it can be had, a step ends when this script is killed.
    with_parent=(setpriv --pdeathsig USR1)
    "${with_parent[@]}" true 2>/dev/null || with_parent=(env)
}

# Sets `tasks` to the ranks that the allocation has room for: the tasks that were asked for, if
# several, and else one for each CPU. A launcher is then told so.
count_tasks() {
    local group copies
    tasks=${SLURM_NTASKS:-$((${SLURM_NTASKS_PER_NODE:-0} * ${SLURM_JOB_NUM_NODES:-1}))}
    ((tasks <= 1)) || return 0
    tasks=0
    for group in $(tr , ' ' <<<"${SLURM_JOB_CPUS_PER_NODE:-1}"); do # such as 64(x3),32
        copies=1
        [[ $group != *x* ]] || copies=${group#*x}
        tasks=$((tasks + ${group%(*} * ${copies%)}))
    done
    export SLURM_TASKS_PER_NODE=${SLURM_JOB_CPUS_PER_NODE:-1} SLURM_NTASKS=$tasks SLURM_NPROCS=$tasks
    unset SLURM_NTASKS_PER_NODE SLURM_CPUS_PER_TASK SRUN_CPUS_PER_TASK SLURM_TRES_PER_TASK
}

choose_ranks() {
    [[ -z ${OMPI_COMM_WORLD_RANK:-} && (-z ${PMIX_RANK:-} || ${SLURM_STEP_NUM_TASKS:-} == 1) ]] ||
        die 2 "each solve needs a launch of its own: start this once, with --launcher 'mpirun -np N'"
    if [[ -n ${SLURM_JOB_ID:-} ]]; then
        scratch=${scratch:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}
        if [[ -z $jobs$launcher${PMIX_RANK:-} ]] && count_tasks && ((tasks > 1)); then
            launcher="mpirun --bind-to none --oversubscribe -np $tasks"
            ((EUID)) || launcher+=" --allow-run-as-root"
        fi
    fi
    read -ra solver <<<"$launcher"
    solver+=("$sprouts" solve "${extra[@]}" "${memory[@]}" --rules "$rules" --json)
    jobs=${jobs:-$(nproc)}
    [[ -n $launcher || $jobs == 0 ]] || solver+=(--jobs "$jobs")
}

# ---- The work folder ----

open_work() {
    mkdir -p "$work/certificates" || exit 3
    # A file system without locks fails otherwise; the database then keeps a second writer out.
    exec 9>>"$work/lock"
    flock --wait 15 --conflict-exit-code 99 9 || (($? != 99)) || die 3 "another climb is using $work"
    touch "$work/ledger.tsv" "$work/proofs.tsv"
    step=$work/step db=$work/db live='' unsaved=''
    trap close_work EXIT
    [[ ! -s $step/begun ]] || enter_step
    rm -rf "$step" "$work"/weights.*.partial
    if [[ -n $scratch ]]; then
        [[ ! -d $db ]] || has_snapshots || save_database
        live=$(mktemp -d -p "$scratch" sprouts-climb.XXXXXX) || exit 3
        db=$live/db
    fi
    [[ -z $live && ! -d $work/snapshots ]] || solver+=(--snapshots "$work/snapshots")
    # Only a solve passes over a damaged snapshot.
    ! has_snapshots || "$sprouts" solve 1 "${extra[@]}" "${memory[@]}" \
        --rules "$rules" --db "$db" --snapshots "$work/snapshots" --quiet >/dev/null
}

has_snapshots() {
    [[ -e $work/snapshots/latest ]] || compgen -G "$(printf %q "$work")/snapshots/snapshot-*[0-9]" >/dev/null
}

save_database() {
    "$sprouts" snapshot --db "$db" --snapshots "$work/snapshots" --snapshot-keep 1000 --quiet >&2
}

close_work() {
    local status=$?
    trap '' INT TERM USR1
    tabulate
    if [[ -n $live && -n $unsaved && -d $db ]] && ! save_database; then
        die 3 "the last snapshot failed; the database is left in $(uname -n):$db"
    fi
    [[ -z $live ]] || rm -rf "$live"
    [[ -z $stopped ]] || die 75 "stopped by a signal; the same command resumes"
    [[ $status != 1 || -n $alarmed ]] || die 3 "a command failed; the same climb resumes"
    exit "$status"
}

# fields JSON FILTER...: the values on a line, with | between them and nothing for a null.
fields() {
    local IFS=,
    jq -r "[${*:2}] | map(if . == null then \"\" else tostring end) | join(\"|\")" <<<"${1:-null}"
}

# ask COMMAND ARGUMENT...: what the database says, if there is one. Status 1 is "unknown".
ask() {
    [[ ! -d $db ]] || "$sprouts" "$@" --db "$db" --rules "$rules" --json || (($? == 1))
}

# ---- The ledger: a line for each step that has run ----
#
#   1 rules  2 spots  3 step  4 wall ms  5 CPU ms  6 whether that is measured  7 expansions
#   8 facts in the database before it  9 workers  10 facts that it trained on

# total COLUMN CONDITION: a sum over the ledger.
total() {
    awk -v rules="$rules" "\$1 == rules && ($2) { sum += \$$1 } END { printf \"%.0f\\n\", sum }" \
        "$work/ledger.tsv"
}

now() {
    date +%s%3N
}

# The CPU time of all children that have ended. `times` knows of none in a subshell.
note_cpu() {
    times >"$step/times"
    cpu=$(awk -F '[ms ]+' 'NR == 2 { printf "%.0f", 1000 * (60 * ($1 + $3) + $2 + $4) }' "$step/times")
}

# enter_step [WALL CPU STATUS]: adds the step that has begun to the ledger, once. What could not be
# measured, after a kill or on other hosts, is taken from the last statistics of the solve, as if no
# worker had been idle.
enter_step() {
    local lines its_rules spots name facts read seconds workers expansions
    read -r lines its_rules spots name facts read <"$step/begun"
    [[ ${3-} == 0 ]] || read=0
    state='' seconds='' workers='' expansions=''
    # A kill may have cut the last line short.
    [[ ! -s $step/stats ]] || IFS='|' read -r state seconds workers expansions < <(
        jq -rR 'fromjson? | objects | "\(.state)|\(.seconds)|\(.workers)|\(.expansions)"' "$step/stats" |
            tail -n 1
    ) || true
    (($(wc -l <"$work/ledger.tsv") == lines)) || return 0
    awk -v OFS='\t' -v wall="${1-}" -v cpu="${2-}" -v seconds="$seconds" \
        -v workers="$workers" -v expansions="$expansions" \
        -v head="$its_rules\t$spots\t$name" -v facts="$facts" -v read="$read" 'BEGIN {
            printf "%s\t%.0f\t%.0f\t%d\t%.0f\t%s\t%d\t%s\n", head, wall == "" ? 1000 * seconds : wall,
                cpu == "" ? 1000 * seconds * (workers > 0 ? workers : 1) : cpu, cpu != "",
                expansions, facts, workers, read
        }' >>"$work/ledger.tsv"
    [[ -z $state ]] || cat "$step/stats" >>"$work/stats.jsonl"
}

count_facts() {
    local answer
    answer=$(ask status)
    facts=$(fields "$answer" "(.facts_by_rules[\"$rules\"] // 0)")
}

# run STEP SPOTS COMMAND...: runs it and enters it in the ledger. Sets `status`, `output`, and for a solve `state`.
run() {
    local name=$1 spots=$2 began before
    shift 2
    [[ -z $stopped ]] || exit 75
    mkdir -p "$step"
    rm -f "$step/begun" "$step/stats"
    count_facts
    echo "$(wc -l <"$work/ledger.tsv") $rules $spots $name $facts ${reading:-0}" >"$step/begun"
    note_cpu
    began=$(now) before=$cpu status=0
    "${with_parent[@]}" "$@" >"$step/output" &
    child=$!
    [[ -z $stopped ]] || stop
    # A trapped signal cuts a wait short.
    while kill -0 "$child" 2>/dev/null; do wait "$child" || true; done
    wait "$child" || status=$?
    child=
    note_cpu
    if [[ -n $launcher && -e $step/stats ]]; then cpu=; else cpu=$((cpu - before)); fi
    enter_step $(($(now) - began)) "$cpu" "$status"
    output=$(<"$step/output")
    [[ -z $stopped ]] || exit 75
    ((status != 2)) || exit 2
}

stop() {
    stopped=yes
    [[ -z $child ]] || kill -USR1 "$child" 2>/dev/null || true
}

# Writes results.tsv: for each start that was tried, its costs, and its proof if it has one.
tabulate() {
    {
        printf '%s\t' rules spots outcome nimber solve_seconds timing expansions facts_before workers \
            nimber_seconds certify_seconds check_seconds lines bytes sha256 build
        echo command
        awk -F '\t' '
            { key = $1 FS $2 }
            FILENAME ~ /proofs.tsv$/ { if (NF == 9) proof[key] = $0; next }
            $3 == "train" { next }
            !(key in before) { before[key] = $8 }
            { cpu[key, $3] += $5 / 1000 }
            $3 == "solve" { work[key] += $7; guessed[key] += !$6; if ($9) workers[key] = $9 }
            END {
                for (key in before) {
                    split(key in proof ? proof[key] : key "\topen\t-\t-\t-\t-\t-\t-", p)
                    printf "%s\t%s\t%s\t%.2f\t%s\t%.0f\t%s\t%d\t%.2f\t%.2f\t%.2f\t%s\t%s\t%s\t%s\t%s\n",
                        key, p[3], p[4], cpu[key, "solve"], guessed[key] ? "estimated" : "measured",
                        work[key], before[key], workers[key], cpu[key, "nimber"], cpu[key, "certify"],
                        cpu[key, "check"], p[5], p[6], p[7], p[8], p[9]
                }
            }' "$work/proofs.tsv" "$work/ledger.tsv" | sort -k1,1 -k2,2n
    } >"$work/results.partial"
    mv "$work/results.partial" "$work/results.tsv"
}

# ---- The steps ----

choose_weights() {
    weights=()
    [[ -z $first_weights ]] || weights=(--weights "$first_weights")
    [[ $rules != normal || $share == 0 || ! -e $work/weights ]] || weights=(--weights "$work/weights")
}

time_left() {
    echo $((time_limit ? deadline - $(now) : 1 << 50))
}

# Trains if the new facts are a tenth of the most that it reads, and if training then stays within its
# share of all the time in the ledger.
# shellcheck disable=SC2016 # the conditions are awk's
train_if_due() {
    [[ $rules == normal && $share != 0 ]] || return 0
    count_facts
    local reading=$((facts < train_facts ? facts : train_facts)) learned nanoseconds cost
    read -r learned nanoseconds < <(awk -v rate=$TRAIN_NANOSECONDS '
        $3 == "train" && $10 { facts = $8; rate = 1e6 * $4 / $10 }
        END { printf "%.0f %.0f\n", facts, rate }' "$work/ledger.tsv")
    cost=$((reading * nanoseconds / 1000000))
    ((10 * (facts - learned) > train_facts && 2 * cost < $(time_left))) || return 0
    ((100 * ($(total 4 '$3 == "train"') + cost) <= share * ($(total 4 1) + cost))) || return 0
    say "training on $reading of $facts facts"
    run train 0 "$sprouts" train --db "$db" "${weights[@]}" --out "$work/weights" --quiet \
        --memory $((train_facts * TRAIN_BYTES / 1024))K --seed "$facts"
    ((status == 0)) || say "training failed with status $status; the weights stay as they were"
    choose_weights
}

# solve STEP SPOTS OPTION...: a launcher has statuses of its own, so the solve's report says how it
# ended. Sets `failed` if that was badly.
solve() {
    unsaved=yes
    run "$1" "$2" "${solver[@]}" "${@:2}" "${weights[@]}" --db "$db" --stats "$step/stats"
    if [[ $state =~ ^(finished|stopped)$ ]]; then
        unsaved=
    else
        say "start $2: the solve failed with status $status"
        failed[$2]=yes
    fi
}

# Sets `outcome` and `nimber` from the database.
look_up() {
    local answer
    answer=$(ask query "$1")
    IFS='|' read -r outcome nimber < <(fields "$answer" .outcome .nimber)
    outcome=${outcome:-unknown}
}

# Records a solved start, with the answer that the checker gives. A certificate holds the facts that
# the start shares with others too, so it may take as long as all the solving did.
certify() {
    local n=$1 file=$step/certificate claim="0*$1" limit sum
    ((n > 1)) || claim=0.
    limit=$(($(total 5 "\$3 != \"certify\"") + $2))
    run certify "$n" "$sprouts" certify "$n" ${nimber:+--nimber} "${memory[@]}" "${weights[@]}" \
        --db "$db" --rules "$rules" --time-limit $((limit / 1000)) --out "$file" --json
    ((status != 1)) || alarm "the database is wrong about a part of the proof of $n spots"
    ((status != 0)) || run check "$n" "$checker" "$file" --json --jobs $((jobs ? jobs : 1))
    ((status != 1)) || alarm "the certificate of $n spots is rejected; it is $file"
    if ((status != 0)); then
        say "start $n: solved, but not certified (status $status), so it stays open"
        ((status == 75)) || failed[n]=yes
        return
    fi
    [[ $(fields "$output" .position .rules .outcome .nimber) == "$claim|$rules|$outcome|$nimber" ]] ||
        alarm "the database has a $outcome for $n spots, but the checker proves $output"
    zstd -q -f "$file" -o "$file.zst"
    sum=$(wc -lc <"$file" | awk -v OFS='\t' '{ print $1, $2 }')$'\t'$(sha256sum <"$file" | cut -c-64)
    sync "$file.zst"
    mv "$file.zst" "$work/certificates/$rules-$n.cert.zst"
    printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\n' "$rules" "$n" "$outcome" "${nimber:--}" "$sum" \
        "$("$sprouts" --version)" "$recorded" >>"$work/proofs.tsv"
    rm "$file"
    echo "start $n: a $outcome for the first player${nimber:+, nimber $nimber}; checked"
}

is_recorded() {
    awk -F '\t' -v key="$rules $1" '$1 " " $2 == key && NF == 9 { found = 1 } END { exit !found }' \
        "$work/proofs.tsv"
}

# take_turn SPOTS ALLOWED: solves until the start has had that many milliseconds in all its runs.
take_turn() {
    local n=$1 owed left
    look_up "$n"
    owed=$(($2 - $(total 4 "\$2 == $n && \$3 == \"solve\"")))
    if [[ $outcome == unknown ]] && ((owed > 0 && $(time_left) > 0)); then
        train_if_due
        left=$(time_left)
        left=$((((owed < left ? owed : left) + 999) / 1000))
        say "start $n: solving for up to $left s"
        solve solve "$n" --time-limit $((left > 0 ? left : 1))
        look_up "$n"
    fi
    if [[ $outcome == win && -z $nimber && $rules != *misere && $nimber_budget != 0 ]]; then
        solve nimber "$n" --nimber --budget "$nimber_budget" --quiet
        look_up "$n"
    fi
    [[ $outcome == unknown ]] || certify "$n" "$2"
    tabulate
}

by_cost() {
    local n
    for n; do
        [[ $rules == normal ]] || { echo "$n $n" && continue; }
        echo "$((n * HARDNESS[n % 6] - HEAD_START[n % 6])) $n"
    done | sort -u -k1,1n -k2,2n | cut -d' ' -f2
}

# A start waits while a smaller one of its class is unsolved: its ladder would only go on with that.
# Sets `open`, and `hope` if another round could help.
play_round() {
    local allowed=$((slice * ((1 << $1) - 1))) n stalled=()
    open=() hope=
    for n in "${starts[@]}"; do
        is_recorded "$n" && continue
        if [[ -z ${stalled[n % 6]:-} ]]; then
            outcome=unknown
            [[ -n ${failed[n]:-} ]] || take_turn "$n" "$allowed"
            is_recorded "$n" && continue
            [[ $outcome != unknown ]] || stalled[n % 6]=yes
            [[ -n ${failed[n]:-} ]] || hope=yes
        fi
        open+=("$n")
    done
}

stopped='' alarmed='' child='' failed=()
read_options "$@"
find_programs
choose_ranks
deadline=$(($(now) + time_limit))
trap stop INT TERM USR1
open_work
choose_weights
mapfile -t starts < <(by_cost "${starts[@]}")
for ((round = 1; ; round++)); do
    play_round "$round"
    [[ -n $hope && $round != "$rounds" && $(time_left) -gt 0 ]] || break
done
((${#failed[@]} == 0)) || die 3 "failed: ${!failed[*]}; still open: ${open[*]}"
((${#open[@]} == 0)) || die 75 "still open: ${open[*]}"
say "every start is proved and checked; see $work/results.tsv"
