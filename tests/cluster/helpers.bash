# Shared by the long tests, which need root for their network namespaces.
# shellcheck shell=bash

# shellcheck source=../cli/helpers.bash
source "$(dirname "${BASH_SOURCE[0]}")/../cli/helpers.bash"
# shellcheck source=../cli/solving.bash
source "$ROOT/tests/cli/solving.bash"
PATH=$PATH:/usr/sbin:/sbin

need_root() {
    [ "$(id -u)" -eq 0 ] || skip "network namespaces need root"
}

# Ends what the test started in a namespace of its own making, and removes it.
remove_namespace() {
    ip netns pids "$1" | xargs -r kill -KILL 2>/dev/null || true
    ip netns delete "$1"
}
