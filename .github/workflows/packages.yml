name: Packages
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  wheel:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        include:
          - {name: python3.11, image: "python:3.11-bookworm"}
          - {name: python3.12, image: "python:3.12-bookworm"}
          - {name: python3.13, image: "python:3.13-bookworm"}
          - {name: python3.12-cuda, image: "nvidia/cuda:13.0.0-devel-ubuntu24.04"} # Only this one has the GPU back end.
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v4
      - run: scripts/build-wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.name }}
          path: dist/*.whl
  conda:
    runs-on: ubuntu-24.04
    strategy:
      matrix:
        python: ["3.11", "3.12", "3.13"]
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: scripts/build-conda ${{ matrix.python }}
      - uses: actions/upload-artifact@v4
        with:
          name: conda-${{ matrix.python }}
          path: dist/conda/linux-64/*.conda
