# shellcheck shell=bash
# What the scripts share. It also answers their --help.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=${QUANTKERN_BUILD:-$root/build}
venv=${QUANTKERN_VENV:-$root/.venv}
export QUANTKERN_BUILD=$build PATH=$venv/bin:$PATH
failed_stages=()

say() { printf '== %s\n' "$*" >&2; }

die() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 2
}

# A script's help is its opening comment.
if [[ ${1-} == -h || ${1-} == --help ]]; then
    sed -n '1d; /^#/!q; s/^# \{0,1\}//p' "$0"
    exit 0
fi

# stage NAME COMMAND...: runs and times a command. A failure is remembered, so that one run shows them all.
stage() {
    local name=$1 start=$SECONDS verdict=ok
    shift
    if ! "$@"; then
        verdict=FAILED
        failed_stages+=("$name")
    fi
    say "$name: $verdict ($((SECONDS - start)) s)"
}

job_count() { echo "${QUANTKERN_JOBS:-$(OMP_NUM_THREADS="" nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}"; }

# compile FOLDER [TARGET...]: a log gets the compiler's messages, without a line for each file.
compile() {
    local ninja=(ninja -j "$(job_count)" -C "$@")
    if [[ -t 1 ]]; then
        "${ninja[@]}"
    else
        "${ninja[@]}" -k 0 | sed '/^\[[0-9/]*\] /d; /^ninja: Entering/d; /^ninja: no work/d'
    fi
}

exit_if_a_stage_failed() {
    if ((${#failed_stages[@]})); then
        printf 'FAILED: %s\n' "${failed_stages[@]}" >&2
        exit 1
    fi
}
