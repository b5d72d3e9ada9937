# A one-node Slurm of the tests' own, in its own network namespace, with its own key and state.
# shellcheck shell=bash

slurm_start() {
    export SLURM_HOME SLURM_CONF SLURM_SPACE=sprouts-slurm-$$
    SLURM_HOME=$(mktemp -d /tmp/sprouts-slurm.XXXXXX)
    SLURM_CONF=$SLURM_HOME/slurm.conf
    chmod 755 "$SLURM_HOME"
    mkdir "$SLURM_HOME"/{state,spool}
    ip netns add "$SLURM_SPACE"
    ip -n "$SLURM_SPACE" link set lo up
    # The resolver gives no address at all while a host has only 127.0.0.1.
    ip -n "$SLURM_SPACE" address add 127.0.0.2/8 dev lo
    local node
    node=$(uname -n)
    node=${node%%.*}
    cat >"$SLURM_CONF" <<EOF
ClusterName=test
SlurmctldHost=$node(127.0.0.1)
AuthInfo=socket=$SLURM_HOME/munge.socket,cred_expire=5
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$SLURM_HOME/state
SlurmdSpoolDir=$SLURM_HOME/spool
SlurmctldPidFile=$SLURM_HOME/slurmctld.pid
SlurmdPidFile=$SLURM_HOME/slurmd.pid
MailProg=/bin/true
NodeName=$node NodeAddr=127.0.0.1 CPUs=4 RealMemory=2000
PartitionName=all Nodes=$node Default=YES
EOF
    # No cgroup is used, but slurmd fails if it has to detect their kind and sees none.
    echo CgroupPlugin=cgroup/v1 >"$SLURM_HOME/cgroup.conf"
    (umask 077 && head -c 128 /dev/urandom >"$SLURM_HOME/munge.key")
    slurm_daemon munged --foreground --socket="$SLURM_HOME/munge.socket" \
        --key-file="$SLURM_HOME/munge.key" --pid-file="$SLURM_HOME/munge.pid" \
        --seed-file="$SLURM_HOME/munge.seed"
    wait_until 10 test -S "$SLURM_HOME/munge.socket"
    slurm_daemon slurmctld -D
    slurm_daemon slurmd -D
    wait_until 30 slurm_is_idle
}

slurm_daemon() {
    slurm "$@" >"$SLURM_HOME/$1.log" 2>&1 3>&- &
}

# slurm COMMAND...: runs it where it can reach this Slurm.
slurm() {
    ip netns exec "$SLURM_SPACE" "$@"
}

slurm_is_idle() {
    [ "$(slurm sinfo --noheader --format=%t 2>/dev/null)" = idle ]
}

slurm_stop() {
    [ -n "${SLURM_SPACE:-}" ] || return 0
    remove_namespace "$SLURM_SPACE"
    rm -rf "$SLURM_HOME"
}

# job_field JOB NAME, such as JobState or Restarts
job_field() {
    slurm scontrol show job "$1" | grep -o "\b$2=[^ ]*" | cut -d= -f2
}

job_is() {
    [ "$(job_field "$1" JobState)" = "$2" ]
}
