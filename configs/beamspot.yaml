# Fits the beam spot of the Phase-1 data set in --data DIR, and writes beamspot.csv and beamspot-blocks.csv.
include: tracks.yaml
modules:
  beamSpot: {type: BeamSpotFit, tracks: vertices, vertices: vertices}
