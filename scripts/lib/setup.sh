# shellcheck shell=bash
# Gets a machine ready: system packages, the Python environment and the build. Source common.sh first.

is_present() {
    local probe=$1 name=$2
    case $probe in
    command) command -v "$name" ;;
    library) pkg-config --exists "$name" ;;
    header) printf '#if !__has_include(<%s>)\n#error\n#endif\n' "$name" | "${CC:-cc}" -E - ;;
    python) python3 -c "import $name" ;;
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
    done <"${root:?}/scripts/lib/packages.txt" | xargs
}

apt_install() {
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends \
        -o Acquire::Retries=3 -o DPkg::Lock::Timeout=120 "$@" >/dev/null
}

# install_packages GROUP...: fails if something is still missing afterwards, and says what.
install_packages() {
    local missing package
    missing=$(missing_packages "$@")
    if [[ -n $missing && $(id -u) == 0 ]] && command -v apt-get >/dev/null; then
        say "installing Debian packages: $missing"
        apt-get update -qq -o Acquire::Retries=1 || say "some package lists are out of date"
        # Other releases lack a package or two, which must not keep out the rest.
        # shellcheck disable=SC2086
        apt_install $missing || for package in $missing; do apt_install "$package" || true; done
        missing=$(missing_packages "$@")
    fi
    [[ -z $missing ]] && return
    say "missing, by their Debian names: $missing"
    say "on Debian: sudo apt-get install $missing"
    return 1
}

pip_install() {
    [[ -x ${venv:?}/bin/pip ]] || python3 -m venv "$venv" || return
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile --retries 8 "$@"
}

install_python_packages() {
    local pins
    pins=$(cat "$root/requirements.txt" "$root/scripts/lib/constraints.txt")
    [[ $(cat "$venv/installed" 2>/dev/null) == "$pins" ]] && return
    say "installing requirements.txt into $venv"
    pip_install -r "$root/requirements.txt" -c "$root/scripts/lib/constraints.txt" || return
    echo "$pins" >"$venv/installed"
}

# The charts need only a small part of requirements.txt.
install_chart_packages() {
    "$venv/bin/python" -c 'import matplotlib' 2>/dev/null && return
    say "installing matplotlib into $venv"
    pip_install matplotlib -c "$root/requirements.txt" -c "$root/scripts/lib/constraints.txt"
}

ensure_meson() {
    command -v meson >/dev/null && command -v ninja >/dev/null && return
    say "installing Meson and Ninja into $venv"
    pip_install meson==1.4.2 ninja==1.11.1.4
}

# What a build was configured without is remembered, so that it gains whatever is installed later.
build_project() {
    local lacking again=""
    lacking=$(missing_packages run test)
    ensure_meson || return
    if [[ ! -f ${build:?}/build.ninja || $(cat "$build/lacking" 2>/dev/null) != "$lacking" || $# -gt 0 ]]; then
        [[ ! -f $build/build.ninja ]] || again=--reconfigure
        meson setup $again "$@" "$build" "$root" | sed -n '/ERROR\|WARNING\|full log/p' || return
        echo "$lacking" >"$build/lacking"
    fi
    compile "$build"
}

require_command() {
    [[ -x $build/quantkern ]] || die "the library is built in $build, but the command needs the packages listed above"
}
