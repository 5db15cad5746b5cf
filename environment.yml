# All that pixreco needs, ROOT included, for users without root or on another Linux than Debian and Ubuntu:
#   conda env create -f environment.yml && conda activate pixreco && scripts/run
# For the GPU, put an nvcc on PATH, or add cuda-nvcc, cuda-cudart-dev and cuda-nvtx-dev here.
name: pixreco
channels: [conda-forge, nodefaults]
dependencies:
  - gxx
  - cmake>=3.25
  - ninja
  - catch2
  - eigen
  - fmt
  - hdf5
  - isa-l
  - libboost-devel
  - libhwy
  - nlohmann_json
  - openssl
  - pkg-config
  - root_base>=6.36
  - tbb-devel
  - yaml-cpp
  - zlib
  - python>=3.11
  - pip
