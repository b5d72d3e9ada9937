#!/usr/bin/env bash
# Installs what is missing for some groups of work, and says so first. Without root or apt it
# names the packages and fails. Anything that works already counts, such as a cluster's modules.
#
# Usage: scripts/deps.sh [--list] GROUP...      (the first column below names the groups)
set -euo pipefail

# groups, Debian package, how to tell that it is there
NEEDS='
build                      build-essential    compiler
build                      pkg-config         program pkg-config
build                      openmpi-bin        program mpirun
build                      libopenmpi-dev     program mpicc header mpi.h ompi
build                      liblmdb-dev        header lmdb.h lmdb
build                      libxxhash-dev      header xxhash.h libxxhash
build                      libinih-dev        header ini.h inih
build                      libzstd-dev        header zstd.h libzstd
play                       libmicrohttpd-dev  header microhttpd.h libmicrohttpd
play                       libjansson-dev     header jansson.h jansson
test                       libcmocka-dev      header cmocka.h cmocka
test                       bats               program bats
test,bench,results         jq                 program jq
test,bench,results         zstd               program zstd
test                       procps             program pgrep
test                       groff-base         program groff
test                       graphviz           program dot
test,lint                  python3            program python3
test,python                python3-build      python build.__main__,setuptools,wheel
test,python                python3-setuptools python build.__main__,setuptools,wheel
test,python                python3-wheel      python build.__main__,setuptools,wheel
test                       python3-venv       python ensurepip
node                       nodejs             program node
node                       npm                program npm
browser                    chromium           program chromium
lint                       clang-format       program clang-format
lint                       clang-tidy         program clang-tidy
lint                       shellcheck         program shellcheck
lint                       flake8             program flake8
lint                       mypy               program mypy
fuzz,ship                  clang              program clang
fuzz                       libclang-rt-dev    fuzzer
test,bench                 time               program /usr/bin/time
bench                      hyperfine          program hyperfine
test,bench,cluster,results gnuplot-nox        program gnuplot
cluster                    slurm-wlm          program slurmctld
cluster                    munge              program munged
cluster                    iproute2           program ip
'

# present PROBE...: whether every probe succeeds.
present() {
    local flags
    case ${1-} in
    '') ;;
    program) PATH=$PATH:/usr/sbin:/sbin command -v "$2" && present "${@:3}" ;;
    compiler) present header stdio.h libc ;;
    header)
        read -ra flags <<<"${CC:-cc} ${CPPFLAGS-} $(pkg-config --cflags "$3" ||
            { [ "$3" = ompi ] && mpicc --showme:compile; })"
        "${flags[@]}" -E -x c - <<<"#include <$2>"
        ;;
    python) python3 -Ic "import $2" || /usr/bin/python3 -Ic "import $2" ;;
    fuzzer) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.fuzzer*" ;;
    esac
}

explain() {
    cat >&2 <<END
$1
On Debian or Ubuntu, run as root:
    apt-get install ${missing[*]}
On a cluster, load the modules for them (such as 'module load gcc openmpi lmdb'), or install them
in a folder of your own and add its lib/pkgconfig to PKG_CONFIG_PATH.
END
    exit 1
}

list=false
if [ "${1-}" = --list ]; then
    list=true
    shift
fi
[ $# -gt 0 ] || set -- build
for group; do
    if ! grep -Eq "^([a-z]+,)*${group}[ ,]" <<<"$NEEDS"; then
        echo "$0: unknown group '$group'; the groups are in the first column of:$NEEDS" >&2
        exit 2
    fi
done

missing=()
while read -ra row; do
    for group; do
        [[ ,${row[0]-}, == *,"$group",* ]] || continue
        if $list; then
            echo "${row[1]}"
        elif ! present "${row[@]:2}" &>/dev/null; then
            missing+=("${row[1]}")
        fi
        break
    done
done <<<"$NEEDS"
[ ${#missing[@]} -gt 0 ] || exit 0

echo "Missing: ${missing[*]}" >&2
command -v apt-get >/dev/null || explain "There is no apt-get here to install them."
as_root=()
if [ "$(id -u)" -ne 0 ]; then
    # sudo may ask for a password only where a person can give one.
    if ! command -v sudo >/dev/null || ! { sudo -n true 2>/dev/null || [ -t 0 ]; }; then
        explain "Installing them needs root."
    fi
    as_root=(sudo)
fi
echo "Installing them with ${as_root[*]}${as_root:+ }apt-get." >&2
apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
"${apt[@]}" update || echo "apt-get update failed; trying with the lists that are here." >&2
"${apt[@]}" install --no-install-recommends "${missing[@]}" || explain "The installation failed."
