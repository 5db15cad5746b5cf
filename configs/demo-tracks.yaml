# Simulates events in an idealised Phase-1 detector, reconstructs them up to vertices, and compares the result with the
# truth. It needs no file.
include: [demo-hits.yaml, tracks.yaml]
remove: [outputs.tables]
modules:
  links: {type: TruthLinker, truth: source, hits: hits, tracks: vertices, trackHits: tracks, vertices: vertices}
  validation: {type: TruthValidator, links: links}
  display:
    type: EventDisplay
    hits: hits
    tracks: vertices.tracks
    trackHits: tracks.trackHits
    vertices: vertices.vertices
    page: demo-display.html
    title: Simulated events
    events: 3
  monitor: {tracks: vertices, vertices: vertices, links: links, eventDisplay: demo-display.html}
outputs:
  tables:
    counts: clusters.counts
    digis: clusters.digis
    errors: clusters.errors
    clusters: clusters.clusters
    hits: hits
    truth: source.truth
    particles: source.particles
    collisions: source.collisions
    tracks: vertices.tracks
    trackHits: tracks.trackHits
    vertices: vertices.vertices
options:
  reconstruction: [clusters, hits, tracks, vertices]
