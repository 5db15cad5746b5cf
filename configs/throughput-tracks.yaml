# The benchmark from raw data to vertices. Only the numbers of tracks and vertices come back from the GPU.
include: [throughput.yaml, tracks.yaml]
