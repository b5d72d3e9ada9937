#!/usr/bin/env bats
# All the reference values, with each number of ranks.

load helpers

@test "1, 2, 3 and 8 ranks reproduce every reference nimber" {
    need_reference nimbers.tsv
    for count in 1 2 3 8; do
        check_reference_nimbers "$count" 1
    done
}

@test "1, 2, 3 and 8 ranks agree with the published winners of 1 to 20 spots" {
    need_reference starts.tsv
    for count in 1 2 3 8; do
        expect 0 ranks "$count" sprouts solve 1-20 --json --db "$count"
        assert_json .outcome "$(awk '!/^#/ && $1 <= 20 { print $2 }' "$REFERENCE/starts.tsv" | xargs)"
    done
}
