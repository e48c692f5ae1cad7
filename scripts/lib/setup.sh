# shellcheck shell=bash
# Gets a machine ready: system packages, the Python environment and the build.
# With QUANTKERN_NO_INSTALL=1 nothing is installed, and what is missing is named.

source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# The oldest Pythons that run the charts, and that the pinned packages install on.
CHARTS_PYTHON=3.10
PINNED_PYTHON=3.11

may_install() { [[ ${QUANTKERN_NO_INSTALL:-0} == 0 ]]; }

is_present() {
    local probe=$1 name=$2
    case $probe in
    command) command -v "$name" ;;
    protoc) command -v protoc-c || { command -v protoc && command -v protoc-gen-c; } ;;
    library) pkg-config --exists "$name" ;;
    header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$name" | "${CC:-cc}" -E - ;;
    python) python3 -c "import $name" ;;
    python.h) python3 -c 'import os, sysconfig as s; os.stat(s.get_path("include") + "/Python.h")' ;;
    runtime) compgen -G "$(clang -print-resource-dir)/lib/*/libclang_rt.$name*" ;;
    file) compgen -G "$name" ;;
    esac >/dev/null 2>&1
}

# missing_packages GROUP...
missing_packages() {
    local group package probe name
    while read -r group package probe name; do
        if [[ " $* " == *" $group "* ]] && ! is_present "$probe" "$name"; then
            echo "$package"
        fi
    done <"$root/scripts/lib/packages.txt" | xargs
}

apt_install() {
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# install_packages GROUP...: fails if something is still missing afterwards, and says what.
install_packages() {
    local missing package
    missing=$(missing_packages "$@")
    if [[ -n $missing && $(id -u) == 0 ]] && may_install && command -v apt-get >/dev/null; then
        say "installing Debian packages: $missing"
        apt-get update -qq -o Acquire::Retries=1 || say "some package lists are out of date"
        # Other releases lack a package or two, which must not keep out the rest.
        # shellcheck disable=SC2086
        apt_install $missing || for package in $missing; do apt_install "$package" || true; done
        missing=$(missing_packages "$@")
    fi
    [[ -z $missing ]] && return
    if command -v apt-get >/dev/null; then
        say "packages are missing; to install them: sudo apt-get update && sudo apt-get install $missing"
    else
        say "packages are missing, by their Debian names: $missing"
    fi
    return 1
}

# is_at_least VERSION OLDEST
is_at_least() { printf '%s\n' "$2" "$1" | sort -C -V; }

python_version() { "$1" -c 'import sys; print(*sys.version_info[:2], sep=".")' 2>/dev/null; }

# The environment's Python, or the one to make it from: a newer one may be installed beside an old default.
chosen_python() {
    local python
    [[ ! -x $venv/bin/pip ]] || { echo "$venv/bin/python" && return; }
    for python in python3 python3.{11..14}; do
        is_at_least "$(python_version "$python")" "$PINNED_PYTHON" && echo "$python" && return
    done
    echo python3
}

# require_python PYTHON OLDEST WHAT
require_python() {
    local found advice="install a newer one"
    found=$(python_version "$1") || true
    is_at_least "$found" "$2" && return
    [[ $1 != "$venv"/* ]] || advice+=", and remove $venv"
    say "$3 need Python $2 or later, and $1 is ${found:-missing}: $advice"
    return 1
}

# pip_install WHAT ARGUMENT...
pip_install() {
    if ! may_install; then
        say "not installing $1 into $venv, because QUANTKERN_NO_INSTALL is set"
        return 1
    fi
    say "installing $1 with the pip of $venv"
    [[ -x $venv/bin/pip ]] || "$(chosen_python)" -m venv "$venv" || return
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile --retries 8 "${@:2}"
}

install_python_packages() {
    local pins
    pins=$(cat "$root/requirements.txt" "$root/scripts/lib/constraints.txt")
    [[ $(cat "$venv/installed" 2>/dev/null) == "$pins" ]] && return
    require_python "$(chosen_python)" "$PINNED_PYTHON" "the packages in requirements.txt" || return
    pip_install requirements.txt -r "$root/requirements.txt" -c "$root/scripts/lib/constraints.txt" || return
    echo "$pins" >"$venv/installed"
}

# The charts need only matplotlib. The system's will do, and so will the last one for a Python below the pins.
install_chart_packages() {
    local pins=(-c "$root/requirements.txt" -c "$root/scripts/lib/constraints.txt") python
    is_at_least "$(python_version python3)" "$CHARTS_PYTHON" &&
        python3 -c 'import importlib.util as u, sys; sys.exit(not u.find_spec("matplotlib"))' && return
    python=$(chosen_python)
    require_python "$python" "$CHARTS_PYTHON" "the charts" || return
    is_at_least "$(python_version "$python")" "$PINNED_PYTHON" || pins=()
    pip_install matplotlib matplotlib ${pins[@]+"${pins[@]}"} && hash -r
}

# conda_install WHAT FOLDER PACKAGE...: makes an environment from conda-forge, in a folder that is not there yet.
conda_install() {
    local installer
    installer=$(type -P micromamba mamba conda | head -n 1)
    [[ -n $installer && ! -e $2 ]] || return
    may_install || return
    say "installing $1 into $2"
    "$installer" create --yes --quiet --prefix "$2" --override-channels --channel conda-forge "${@:3}" >&2
}

# The build whose bytes the GGUF types must match.
install_llama_cpp() {
    local folder=$root/.cache/llama.cpp
    [[ -x $folder/bin/llama-quantize ]] || conda_install llama.cpp "$folder" 'llama.cpp=9222=cpu*'
}

# install_torch FOLDER: from conda-forge, because PyPI's PyTorch brings gigabytes of CUDA.
install_torch() {
    [[ -x $1/bin/python ]] || conda_install PyTorch "$1" python=3.11 pip numpy 'pytorch=2.13=cpu_generic*'
}

install_transformers() {
    local folder=$root/.cache/torch pins=(transformers==5.27.1 compressed-tensors==0.21.0)
    [[ $(cat "$folder/installed" 2>/dev/null) == "${pins[*]}" ]] && return
    install_torch "$folder" || return
    may_install || return
    "$folder/bin/python" -m pip install --quiet --disable-pip-version-check --retries 8 "${pins[@]}" || return
    echo "${pins[*]}" >"$folder/installed"
}

# Debian 12's are from 2022. XNNPACK has no package of its own, but is a library in the wheel of ExecuTorch.
# Prints those that could not be installed.
install_peers() {
    local xnnpack=$root/.cache/peers/xnnpack onednn=$root/.cache/peers/onednn executorch=1.6.0
    [[ -d $xnnpack/executorch-$executorch.dist-info ]] ||
        pip_install "XNNPACK" --no-deps --only-binary :all: --upgrade --target "$xnnpack" "executorch==$executorch" >&2 ||
        echo xnnpack
    [[ -f $onednn/include/dnnl.h ]] || conda_install oneDNN "$onednn" 'onednn=3.13=omp*' ||
        echo onednn
}

ensure_meson() {
    local oldest
    oldest=$(sed -n "s/.*meson_version: '>=\(.*\)'.*/\1/p" "$root/meson.build")
    is_at_least "$(meson --version 2>/dev/null)" "$oldest" && command -v ninja >/dev/null && return
    pip_install "Meson $oldest or later and Ninja" meson==1.4.2 ninja==1.11.1.4 && hash -r
}

# What a build was configured without is remembered, so that it gains whatever is installed later.
build_project() {
    local lacking again=""
    lacking="$(missing_packages run test) $(install_peers)"
    ensure_meson || return
    if [[ ! -f $build/build.ninja || $(cat "$build/lacking" 2>/dev/null) != "$lacking" || $# -gt 0 ]]; then
        [[ ! -f $build/build.ninja ]] || again=--reconfigure
        meson setup $again "$@" "$build" "$root" |
            sed -n '/ERROR\|WARNING\|full log/p; s/^Message: \(.* left out\)/== \1/p' || return
        echo "$lacking" >"$build/lacking"
    fi
    compile "$build"
}

require_command() {
    [[ -x $build/quantkern ]] || die "the library is built in $build, but the command needs the packages listed above"
}
