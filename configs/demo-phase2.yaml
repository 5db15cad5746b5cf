# The demo in an idealised Phase-2 inner tracker. Under `include`, this name means demo-phase2-hits.
include: demo-phase2-tracks.yaml
