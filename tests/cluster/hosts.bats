#!/usr/bin/env bats
# Two hosts: network namespaces on a virtual cable, with MPI over TCP.
# shellcheck disable=SC2154 # the helpers set stderr and solver

load helpers

setup() {
    need_root
    common_setup
    NEAR=sprouts-near-$$ FAR=sprouts-far-$$
    ip netns add "$NEAR"
    ip netns add "$FAR"
    ip -n "$NEAR" link add cable type veth peer name cable netns "$FAR"
    local space number=1
    for space in "$NEAR" "$FAR"; do
        ip -n "$space" address add "10.77.0.$((number++))/24" dev cable
        ip -n "$space" link set cable up
        ip -n "$space" link set lo up
    done
    # In place of ssh. The far host has its own name, and sees none of the job's files.
    mkdir job
    cat >agent <<EOF
#!/bin/sh
shift
exec ip netns exec $FAR unshare --uts --mount sh -c \
    "hostname far; mount -t tmpfs none '$PWD/job'; \$*"
EOF
    chmod +x agent
    cd job || return
}

teardown() {
    [ -n "${NEAR:-}" ] || return 0
    stop_solver
    remove_namespace "$NEAR"
    remove_namespace "$FAR"
}

# Ranks 0 and 1 are near, unless NEAR_RANKS says otherwise, and three more are far.
across() {
    ip netns exec "$NEAR" mpirun --allow-run-as-root --oversubscribe --bind-to none \
        --mca plm_rsh_agent "$BATS_TEST_TMPDIR/agent" --mca pml ob1 --mca btl self,tcp \
        --mca oob_tcp_if_include cable --mca btl_tcp_if_include cable \
        --host "10.77.0.1:${NEAR_RANKS:-2},10.77.0.2:3" "$BIN/sprouts" "$@"
}

far_is_empty() {
    [ -z "$(ip netns pids "$FAR")" ]
}

@test "two hosts share a solve, and only the master's needs its files" {
    echo "$SHORT" >targets
    echo 'memory = 200M' >settings.ini
    expect 0 across solve --file targets --config settings.ini --stats log --json
    assert_json '.outcome, (.expansions_by_worker | min > 0)' "$SHORT_OUTCOME true"
    assert_equal "$(tail -n 1 log | jq -c '[.hosts, .workers]')" '[2,4]'
    sprouts certify "$SHORT" --out proof
    sprouts-check proof
}

@test "the far host is sent the facts of an earlier run" {
    sprouts solve "$SHORT" --json >first
    expect 0 across solve "0*$((SHORT - 1)).A|0.A" --json
    local outcome
    outcome=$(jq -r .outcome <<<"$output")
    expect 0 sprouts solve "0*$((SHORT - 1)).A|0.A" --json --db fresh
    assert_json .outcome "$outcome"
    sprouts merge fresh
}

@test "the far host is sent the claims, and a false one is named" {
    printf '[Positions+Nimber]\n0*3.AB|0*3.AB 0\n' >false.spr
    sprouts import false.spr
    NEAR_RANKS=1 expect 0 across solve 7 --json
    assert_json .outcome loss
    assert_contains "$stderr" 'claim is false'
}

@test "the far host waits for a slow restore and a slow last snapshot" {
    sprouts solve 5 --snapshots shared --db first
    expect 0 shimmed SHIM_DELAY=6000 SHIM_PATH=.partial/data.mdb \
        bash -c "$(declare -f across); $(declare -p NEAR BIN BATS_TEST_TMPDIR);
            across solve 8 --link-timeout 2 --snapshots shared"
    expect 0 sprouts query 5 8 --db shared/latest
}

@test "a cut link ends the job with a message, on both hosts, and the work is saved" {
    start across solve "$ENDLESS" --link-timeout 3
    wait_until 30 has_facts
    ip -n "$NEAR" link set cable down
    wait_until 60 are_gone "$solver"
    finish 137 # mpirun is killed, as it would wait for the far host
    assert_contains "$(cat err)" 'on far has been silent for 3 s'
    expect 0 sprouts status --check --json
    assert_json .job.state stopped
    wait_until 30 far_has_no_rank
}

far_has_no_rank() {
    ! ip netns pids "$FAR" | xargs -r ps -o comm= -p | grep -qx sprouts
}

@test "a short cut is only a delay" {
    start across solve "$ENDLESS" --time-limit 10 --json
    wait_until 30 has_facts
    ip -n "$FAR" link set cable down
    sleep 2
    ip -n "$FAR" link set cable up
    finish 75
    assert_contains "$(cat err)" 'stopped at the time limit'
    wait_until 10 far_is_empty
}
