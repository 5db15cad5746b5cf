# Reconstructs the data set in --data DIR up to vertices, and writes the page monitor.html with the tracks on it.
include: [monitor.yaml, tracks.yaml]
modules:
  monitor: {tracks: vertices, vertices: vertices}
