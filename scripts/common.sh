# The other scripts source this file, which has their functions to install packages, build and test.
# PIXRECO_BUILD names the build folder, and PIXRECO_CMAKE_FLAGS adds arguments for CMake.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$(realpath -m "${PIXRECO_BUILD:-$root/build}")

build_packages=(g++ cmake ninja-build pkg-config libboost-program-options-dev libfmt-dev libhdf5-dev libhwy-dev
  libisal-dev libssl-dev libtbb-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev)

test_packages=("${build_packages[@]}" catch2 libeigen3-dev libopenmpi-dev openmpi-bin python3-dev python3-venv)

advise_conda() {
  cat >&2 <<END
$1 Without them, use conda-forge:
  conda env create -f $root/environment.yml && conda activate pixreco
END
}

is_installed() {
  [[ $(dpkg-query -W -f='${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

apt_install() {
  local as_root=()
  if ((EUID != 0)); then as_root=(sudo); fi
  "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Installs those of the given Debian packages that are missing.
install_missing() {
  # A conda environment with a compiler has been made from environment.yml, and has all that is needed.
  if [[ -x ${CONDA_PREFIX:-/nowhere}/bin/g++ ]]; then return 0; fi
  if ! command -v apt-get >/dev/null; then
    advise_conda "This is not Debian or Ubuntu, so it needs the equivalents of: $*."
    return
  fi
  local package missing=()
  for package in "$@"; do
    if ! is_installed "$package"; then missing+=("$package"); fi
  done
  if ((${#missing[@]} == 0)); then return 0; fi
  echo "Installing missing packages: ${missing[*]}" >&2
  if ! apt_install "${missing[@]}" >&2; then
    advise_conda "Those packages could not be installed."
    exit 1
  fi
}

# Puts the Python environment of the tests and the lint on PATH. All build folders share one, unless conda is active.
use_python() {
  local venv=$root/build/venv
  if [[ -n ${CONDA_PREFIX:-} ]]; then venv=$build/venv; fi
  if ! cmp -s "$root/test/requirements.txt" "$venv/requirements.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check --no-compile -r "$root/test/requirements.txt" >&2
    cp "$root/test/requirements.txt" "$venv/"
  fi
  export PATH=$venv/bin:$PATH
}

# Runs a micromamba command that installs packages, from conda-forge alone.
conda_forge() {
  micromamba "$@" --yes --quiet --override-channels --channel conda-forge >&2
}

# Installs conda-forge's ROOT in the build folder, for a build that takes everything else from the system. Only the
# ROOT plugin is compiled and linked against it.
use_conda_root() {
  local environment=$build/conda-root
  local runtime=$environment/runtime
  install_missing "${test_packages[@]}"
  if [[ ! -d $runtime ]]; then
    conda_forge create --prefix "$environment" 'root_base>=6.36' 'root_cxx_standard=20'
    # A process has one libcrypto, which is the system's, and conda's libssl does not load with that one.
    micromamba remove --yes --quiet --prefix "$environment" --force openssl >&2
    # ROOT needs a newer libstdc++ and a newer TBB at run time than the system has. They get a folder of their own,
    # so that they are the only libraries that replace the system's.
    mkdir "$runtime"
    mv "$environment"/lib/libtbb* "$runtime/"
    ln -s ../lib/libstdc++.so.6 "$runtime/"
    # At its start, ROOT's interpreter asks conda's compiler where the standard headers are.
    ln -s "$environment"/bin/*-conda-linux-gnu-c++ "$runtime/"
  fi
  export ROOT_ROOT=$environment # This is where CMake looks for the package ROOT.
  export PATH=$PATH:$runtime
  export LD_LIBRARY_PATH=$runtime${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  # The linker looks in LD_LIBRARY_PATH too, where it would pair conda's TBB with the compiler's older libstdc++.
  local system_libraries
  system_libraries=/usr/lib/$(g++ -print-multiarch)
  export LDFLAGS="-Wl,-rpath-link,$system_libraries ${LDFLAGS:-}"
}

# Runs CMake, with the given arguments too. This and compile print to standard error, which leaves standard output
# to the job.
configure() {
  local generator=()
  if [[ ! -e $build/CMakeCache.txt ]]; then generator=(-G Ninja); fi
  # shellcheck disable=SC2086 # the flags are meant to be split
  cmake -S "$root" -B "$build" "${generator[@]}" --log-level=NOTICE "$@" ${PIXRECO_CMAKE_FLAGS:-} >&2
}

compile() {
  cmake --build "$build" --parallel "$(nproc)" "$@" >&2
}

# Runs the C++ tests, and then those that use the command and the Python package as a user would. Arguments go
# to ctest, and with any the Python tests are left out.
run_tests() {
  if [[ -n ${PIXRECO_REFERENCE_DATA:-} ]]; then PIXRECO_REFERENCE_DATA=$(realpath "$PIXRECO_REFERENCE_DATA"); fi
  ctest --test-dir "$build" --parallel "$(nproc)" --output-on-failure "$@"
  if (($# > 0)); then return 0; fi
  cd "$root"
  PIXRECO_BUILD=$build PYTHONPATH=$build/python python -m pytest --quiet --numprocesses "$(nproc)"
}
