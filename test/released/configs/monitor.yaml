# Reconstructs the data set in --data DIR, and writes the page monitor.html.
include: phase1.yaml
modules:
  monitor: {type: Monitor, clusters: clusters, hits: hits}
