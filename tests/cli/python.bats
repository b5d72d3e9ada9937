#!/usr/bin/env bats
# The wheel of `make python`, in a new environment that knows nothing of the checkout.

load helpers

setup_file() {
    cd "$BATS_FILE_TMPDIR" || return
    make -C "$ROOT" wheel >&2
    python3 -m venv venv || /usr/bin/python3 -m venv --clear venv
    venv/bin/pip install --quiet --no-index --disable-pip-version-check "$ROOT"/build/sprouts-*.whl
    cp "$ROOT/tests/python/test_sprouts.py" "$REFERENCE"/*.tsv .
}

python() {
    "$BATS_FILE_TMPDIR/venv/bin/python" -I "$@"
}

@test "the package passes its tests" {
    python "$BATS_FILE_TMPDIR/test_sprouts.py"
}

@test "the package maps nothing of the checkout, and no MPI" {
    expect 0 python -c 'import sprouts; print(open("/proc/self/maps").read())'
    assert_contains "$output" "site-packages/sprouts/libsprouts.so"
    [[ $output != *"$ROOT/"* && $output != *libmpi* ]]
}

@test "the manual's examples give what it shows" {
    python -m doctest "$ROOT/docs/library.md"
}
