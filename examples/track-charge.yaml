# PIXRECO_PLUGIN_PATH=build/examples build/bin/pixreco run examples/track-charge.yaml --data DIR --output out.h5
include: tracks
modules:
  onTracks: {type: TrackCharge, tracks: tracks, hits: hits, minPt: 2}
