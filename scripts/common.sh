# Sourced by the other scripts: installs packages and builds.
# PIXRECO_BUILD names the build folder, and PIXRECO_CMAKE_FLAGS adds arguments for CMake.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${PIXRECO_BUILD:-$root/build}")

build_packages=(g++ cmake ninja-build pkg-config libboost-program-options-dev libfmt-dev libhdf5-dev libhwy-dev
  libisal-dev libssl-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev)

test_packages=("${build_packages[@]}" catch2 libeigen3-dev libopenmpi-dev openmpi-bin python3-dev python3-venv)

without_packages() {
  cat >&2 <<END
$1 Without them, use conda-forge:
  conda env create -f $root/environment.yml && conda activate pixreco
END
}

install_missing() {
  [[ ! -x ${CONDA_PREFIX:-/nowhere}/bin/g++ ]] || return 0 # environment.yml has seen to it
  if ! command -v apt-get >/dev/null; then
    without_packages "This is not Debian or Ubuntu, so it needs the equivalents of: $*."
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing missing packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  if ! "${as_root[@]}" apt-get update -qq >&2 ||
    ! "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2; then
    without_packages "Those packages could not be installed."
    exit 1
  fi
}

# Puts the Python environment of the tests and the lint on PATH. All build folders share one, unless conda is active.
use_python() {
  local venv=$root/build/venv
  [[ -z ${CONDA_PREFIX:-} ]] || venv=$build/venv
  if ! cmp -s "$root/test/requirements.txt" "$venv/requirements.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$root/test/requirements.txt" >&2
    cp "$root/test/requirements.txt" "$venv/"
  fi
  export PATH=$venv/bin:$PATH
}

# Installs conda-forge's ROOT in the build folder, for a build that takes everything else from the system. Only the
# ROOT plugin is compiled and linked against it.
use_conda_root() {
  local environment=$build/conda-root
  local runtime=$environment/runtime
  if [[ ! -d $runtime ]]; then
    micromamba create --yes --quiet --prefix "$environment" --override-channels --channel conda-forge \
      'root_base>=6.36' 'root_cxx_standard=20' >&2
    # A process has one libcrypto, which is the system's, and conda's libssl does not load with that one.
    micromamba remove --yes --quiet --prefix "$environment" --force openssl >&2
    # ROOT needs a newer libstdc++ and a newer TBB at run time than the system has. They get a folder of their own,
    # so that they are the only libraries that replace the system's.
    mkdir "$runtime"
    mv "$environment"/lib/libtbb* "$runtime/"
    ln -s ../lib/libstdc++.so.6 "$runtime/"
  fi
  export ROOT_ROOT=$environment # This is where CMake looks for the package ROOT.
  export LD_LIBRARY_PATH=$runtime${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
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

# Runs the C++ tests, and then those that use the command and the Python package as a user would.
run_tests() {
  [[ -z ${PIXRECO_REFERENCE_DATA:-} ]] || PIXRECO_REFERENCE_DATA=$(realpath "$PIXRECO_REFERENCE_DATA")
  ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure "$@"
  (($# == 0)) || return 0
  cd "$root"
  PIXRECO_BUILD=$build PYTHONPATH=$build/python python -m pytest --quiet --numprocesses "$(nproc)"
}
