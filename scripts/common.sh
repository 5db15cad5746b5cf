# Sourced by the other scripts: installs packages and builds.
# PIXRECO_BUILD names the build folder, and PIXRECO_CMAKE_FLAGS adds arguments for CMake.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${PIXRECO_BUILD:-$root/build}

build_packages=(g++ cmake ninja-build pkg-config libboost-program-options-dev libfmt-dev libhdf5-dev libhwy-dev
  libisal-dev libssl-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev)

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so see to the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Its arguments go to CMake. Only the job's own results go to standard output.
configure() {
  local generator=()
  [[ -e $build/CMakeCache.txt ]] || generator=(-G Ninja)
  # shellcheck disable=SC2086 # the flags are meant to be split
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=NOTICE "$@" ${PIXRECO_CMAKE_FLAGS:-} >&2
}

compile() {
  cmake --build "$build" --parallel "$(nproc)" "$@" >&2
}
