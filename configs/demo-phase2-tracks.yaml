# The demo up to vertices, in an idealised Phase-2 inner tracker.
include: [demo-tracks.yaml, tracks-phase2.yaml]
source: {type: Phase2Simulation, pileUp: 200}
conditions: {type: IdealPhase2Conditions}
modules:
  display: {events: 1}
options: {maxEvents: 10}
