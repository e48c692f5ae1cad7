# shellcheck shell=bash
# Fetches Debian packages without installing them. It needs no root, and writes only in the folder that it is given.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# download_debs FOLDER ARCHITECTURE ARGUMENT...: puts packages and all that they depend on in FOLDER/archives.
# The arguments are the packages, and any options for apt-get.
download_debs() {
    local folder=$1 argument options=()
    command -v apt-get >/dev/null || die "this needs apt-get, so Debian or a relative"
    for argument in "${@:3}"; do
        [[ $argument != -* ]] || options+=("$argument")
    done
    local apt=(apt-get -qq -o "APT::Architecture=$2" -o "APT::Architectures=$2" -o Debug::NoLocking=1
        -o Acquire::Retries=3 -o Acquire::Languages=none -o "APT::Sandbox::User=$(id -un)" -o "Dir::Cache=$folder"
        -o "Dir::State=$folder" -o Dir::State::status=/dev/null)
    mkdir -p "$folder/lists/partial" "$folder/archives/partial"
    # One unreachable source among several is no reason to stop: the next command tells.
    "${apt[@]}" "${options[@]}" update >"$folder/update.log" 2>&1 || true
    "${apt[@]}" install --yes --download-only --no-install-recommends "${@:3}" >&2 ||
        die "the download failed: see also $folder/update.log"
}
