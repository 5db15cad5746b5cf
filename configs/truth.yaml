# Finds the tracks and vertices of the simulated data set in --data DIR, and compares them with its truth.
include: tracks.yaml
modules:
  truth: {type: TruthFile, raw: source}
  links: {type: TruthLinker, truth: truth, hits: hits, tracks: vertices, trackHits: tracks, vertices: vertices}
  validation: {type: TruthValidator, links: links}
outputs:
  tables:
    particles: truth.particles
    collisions: truth.collisions
    particleLinks: links.particles
    trackLinks: links.tracks
    vertexLinks: links.vertices
    collisionLinks: links.collisions
