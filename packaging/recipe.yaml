# The conda package, for rattler-build. scripts/build-conda builds it, and gives it the version.
package:
  name: pixreco
  version: ${{ env.get("PIXRECO_VERSION") }}

source:
  path: ..

build:
  script:
    # This is an ordinary installation in the environment, and the Python package with it.
    - >-
      cmake -S . -B build -G Ninja $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX="$PREFIX" -DPython_EXECUTABLE="$PYTHON"
      -DPIXRECO_PYTHON=ON -DPIXRECO_TESTS=OFF -DPIXRECO_CUDA=OFF -DCMAKE_DISABLE_FIND_PACKAGE_MPI=ON
    - cmake --build build --parallel "$CPU_COUNT"
    - cmake --install build
    - cp -rL build/python/pixreco "$SP_DIR/"
    - cp python/pixreco/_native.pyi python/pixreco/py.typed "$SP_DIR/pixreco/"

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - cmake >=3.25
    - ninja
    - pkg-config
  host:
    - fmt
    - hdf5
    - isa-l
    - libboost-devel
    - libhwy
    - nanobind
    - nlohmann_json
    - openssl
    - pyarrow # It shares libraries with HDF5, so the build must take an HDF5 that can be installed beside it.
    - python
    - tbb-devel
    - yaml-cpp
    - zlib
  run:
    - awkward >=2.6
    - numpy >=1.24
    - pyarrow >=14
    - python
    - uproot >=5.3

tests:
  - script:
      - pixreco run demo --max-events 2 --output out.h5
      - python -c "import pixreco; assert len(pixreco.open('out.h5')) == len(list(pixreco.events('demo', max_events=2))) == 2"

about:
  summary: Reconstruction for the CMS pixel detector, from raw data to tracks and vertices
  license: Apache-2.0
  license_file: LICENSE
