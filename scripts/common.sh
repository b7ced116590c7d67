# shellcheck shell=bash
# Set-up that the scripts share. Everything here writes to standard error only.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

libraries=(libvulkan-dev mesa-vulkan-drivers libcjson-dev libsqlite3-dev
    libuv1-dev libsodium-dev libcurl4-openssl-dev)

# install_packages [NAME...]: installs what is missing of the product's Debian packages and these.
install_packages() {
    set -- gcc libc6-dev cmake ninja-build pkg-config glslang-tools spirv-tools \
        "${libraries[@]}" "$@"
    if ! command -v apt-get >/dev/null; then
        echo "No apt-get here; going on as if the equivalents of these are installed: $*" >&2
        return
    fi
    local installed package missing=() as_root=()
    installed=$(dpkg-query -W -f '${Package} ${db:Status-Status}\n' "$@" 2>/dev/null || true)
    for package; do
        grep -qxF "$package installed" <<<"$installed" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    echo "Installing with ${as_root[*]:+sudo }apt-get: ${missing[*]}" >&2
    "${as_root[@]}" apt-get update -qq </dev/null >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null >&2
}

install_server_packages() {
    install_packages libmicrohttpd-dev libpq-dev libzstd-dev libcmark-gfm-dev \
        libcmark-gfm-extensions-dev
}

# Gets what the WebAssembly module needs, and prints the CMake option that has it built. Its
# libraries come from Debian, so elsewhere the module is left out.
web_option() {
    local sources=${XDG_CACHE_HOME:-$HOME/.cache}/gputraits-build/sources package
    if have apt-get "the WebAssembly module"; then
        install_packages clang lld wasi-libc libclang-rt-dev-wasm32 binaryen dpkg-dev || return
        for package in cjson libsodium; do
            "$root/scripts/debian-source" "$sources" "$package" >/dev/null || return
        done
    else
        sources=${GPUTRAITS_WEB_SOURCES-}
    fi
    echo "-DGPUTRAITS_WEB_SOURCES=$sources"
}

# have PROGRAM WORK: whether an optional program is installed. If not, says that the work is left out.
have() {
    command -v "$1" >/dev/null && return
    echo "Leaving out $2. To get that, install $1 on your PATH and run this again." >&2
    return 1
}

# conda_install FOLDER WORK PACKAGE...: puts conda-forge's packages in a folder of their own, once.
conda_install() {
    if [[ ! -f $1/conda-meta/history ]] && have micromamba "$2"; then
        echo "Installing ${*:3} in $1" >&2
        micromamba create -y -q -p "$1" -c conda-forge "${@:3}" >&2
    fi
}

# Debian's glslang is too old for a few kernels. Once this has run, every build has them.
recent_tools=${XDG_CACHE_HOME:-$HOME/.cache}/gputraits-glslang
install_recent_tools() {
    conda_install "$recent_tools" "cooperative matrices and bfloat16" 'glslang>=16' spirv-tools
}

# The release whose webgpu.h the WebGPU back end follows.
# shellcheck disable=SC2034 # Other scripts use it.
wgpu_release=27.0.4.0

# configure FOLDER [CMAKE_OPTION...]: a folder that is already configured keeps its generator.
configure() {
    local folder=$root/$1
    shift
    [[ ! -x $recent_tools/bin/glslang ]] || set -- -DGPUTRAITS_RECENT_TOOLS="$recent_tools/bin" "$@"
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null
}

# build FOLDER [CMAKE_BUILD_OPTION...]: silent unless it fails.
build() {
    local folder=$root/$1 log
    shift
    log=$(cmake --build "$folder" --parallel "$(getconf _NPROCESSORS_ONLN)" "$@" 2>&1) || {
        echo "$log" >&2
        return 1
    }
}

# Every build of the Rust crate shares this, so that wgpu is compiled once.
cargo_folder=${XDG_CACHE_HOME:-$HOME/.cache}/gputraits-tests/cargo

# crate_cargo COMMAND [OPTION...]: runs cargo on the crate, with the kernels of the build in build/.
crate_cargo() (
    cd "$root/bindings/rust" || exit
    CARGO_TARGET_DIR=$cargo_folder GPUTRAITS_KERNELS=$root/build/probes/kernels \
        cargo "$1" --quiet --locked "${@:2}" >&2
)

# version_of PATH: the version of gputraits that the build folder at this path has.
version_of() {
    sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$1/CMakeCache.txt"
}
