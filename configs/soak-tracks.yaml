# The same as soak, up to vertices.
include: [soak.yaml, tracks.yaml]
modules:
  checksum: {tracks: vertices, trackHits: tracks, vertices: vertices}
