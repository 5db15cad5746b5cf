# The demo, from the simulation to the vertices. To build on it, include demo-tracks or demo-hits.
include: demo-tracks.yaml
