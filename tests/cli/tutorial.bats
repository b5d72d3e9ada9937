#!/usr/bin/env bats
# docs/tutorial.md: its commands run, and print what it shows.

load helpers

# blocks LANGUAGE: the lines of the page's code blocks in that language.
blocks() {
    sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$ROOT/docs/tutorial.md"
}

# Runs the job script at once, as Slurm would on this machine.
sbatch() {
    local tasks=${1#--ntasks=}
    while [[ $1 == --* ]]; do shift; done
    SLURM_JOB_ID=1 SLURM_NTASKS=$tasks SPROUTS_SCRATCH=$PWD OMPI_MCA_ras=^slurm \
        OMPI_MCA_plm=^slurm OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
        OMPI_MCA_oob_tcp_if_include=lo bash "$@"
}

@test "the tutorial goes from a job to a table, a figure and a certificate" {
    mkdir -p .local/share/sprouts
    cp "$ROOT/scripts/solve.sbatch" .local/share/sprouts
    export -f sbatch
    HOME=$PWD expect 0 bash -euo pipefail -c "$(blocks sh)"
    blocks text | grep -vxF ... >shown
    [ -s shown ]
    while IFS= read -r line; do assert_contains "$output" "$line"; done <shown
    assert_equal "$(tail -n 1 family.tex)" "14 & 0 \\\\"
    assert_equal "$(head -c 4 strategy.pdf)" %PDF
}
