# The same in triplet mode.
include: [throughput-tracks.yaml, triplets.yaml]
