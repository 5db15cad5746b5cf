import os
import re
import subprocess

from support import SOURCE

# The shared memory of a multiprocessor in kB, by compute capability, as NVIDIA's cuda_occupancy.h gives it.
SHARED_KILOBYTES = {750: 64, 800: 164, 860: 100, 870: 164, 890: 100, 900: 228, 1000: 228, 1100: 228, 1200: 100}


def test_the_launch_bound_is_the_number_of_tiles_that_fit_on_each_gpu():
    """The numbers come from plain functions, which the host's compiler can check without the kernels around them."""
    folder = SOURCE / "plugins/RawToCluster/src/gpu"
    kernels = (folder / "Clusterizer.cu").read_text()
    pixels = int(re.search(r"tileCapacity = (\d+)", kernels)[1])
    words = int(re.search(r"wordsPerPixel = (\d+)", (folder / "Tile.cuh").read_text())[1])
    lines = [
        "#include <cstdint>",
        f"constexpr int tileCapacity = {pixels};",
        f"struct TileMemory {{ static constexpr int wordsPerPixel = {words}; }};",
        *re.findall(r"(?ms)^constexpr int \w+Of\(int architecture\) \{.*?^\}", kernels),
    ]
    reserved_bytes = 1024
    for architecture, kilobytes in SHARED_KILOBYTES.items():
        fitting = kilobytes * 1024 // (pixels * words * 4 + reserved_bytes)
        lines.append(f"static_assert(tilesPerProcessorOf({architecture}) == {fitting});")
    compiler = [os.environ.get("CXX", "c++"), "-std=c++20", "-fsyntax-only", "-x", "c++", "-"]
    done = subprocess.run(compiler, input="\n".join(lines), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
