# Runs `tracks`, and also stores the hits, and the angles, corrected charge and unbiased residual of those on tracks.
include: tracks.yaml
modules:
  residuals: {type: TrackResiduals, hits: hits, tracks: tracks}
outputs:
  tables: {hits: hits, residuals: residuals}
