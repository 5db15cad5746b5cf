# Reconstructs the Phase-1 data set in --data DIR up to tracks of at least four hits, and vertices.
# docs/tracking.md explains the cuts. Layers 0 to 3 are the barrel, 4 to 6 the disks at +z, and 7 to 9 those at -z.
include: phase1.yaml
remove: [outputs.tables]
modules:
  tracks:
    type: PixelTracks
    hits: hits
    minHits: 4
    pairs:
      barrel1-barrel2: {layers: [0, 1], window: 522, maxDr: 20, innerZ: [-20, 20], start: true}
      barrel1-plus1:   {layers: [0, 4], window: 730, maxDr: 9, innerZ: [0, 30], start: true}
      barrel1-minus1:  {layers: [0, 7], window: 730, maxDr: 9, innerZ: [-30, 0], start: true}
      barrel2-barrel3: {layers: [1, 2], window: 522, maxDr: 20, innerZ: [-22, 22]}
      barrel2-plus1:   {layers: [1, 4], window: 626, maxDr: 7, innerZ: [10, 30]}
      barrel2-minus1:  {layers: [1, 7], window: 626, maxDr: 7, innerZ: [-30, -10]}
      plus1-plus2:     {layers: [4, 5], window: 522, maxDr: 5, innerZ: [-70, 70]}
      minus1-minus2:   {layers: [7, 8], window: 522, maxDr: 5, innerZ: [-70, 70]}
      barrel3-barrel4: {layers: [2, 3], window: 626, maxDr: 20, innerZ: [-22, 22]}
      barrel3-plus1:   {layers: [2, 4], window: 626, maxDr: 6, innerZ: [15, 30]}
      barrel3-minus1:  {layers: [2, 7], window: 626, maxDr: 6, innerZ: [-30, -15]}
      plus2-plus3:     {layers: [5, 6], window: 522, maxDr: 5, innerZ: [-70, 70]}
      minus2-minus3:   {layers: [8, 9], window: 522, maxDr: 5, innerZ: [-70, 70]}
    # Each of these has a value for every layer.
    maxSizeDifference: [28, 20, 20, 20, 20, 20, 20, 20, 20, 20]
    minSize: [36, 28, 0, 0, 0, 0, 0, 0, 0, 0]
    maxKink: [0.002, 0.002, 0.002, 0.002, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003]
    maxDca: [0.15, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25]
    innerLadders: {modulesPerLadder: 8, first: 1}
  vertices: {type: PixelVertices, tracks: tracks}
outputs:
  tables:
    tracks: vertices.tracks
    trackHits: tracks.trackHits
    vertices: vertices.vertices
    trackCounts: tracks.counts
