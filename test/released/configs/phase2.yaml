# Reconstructs digis.csv with geometry.csv, both in --data DIR: Phase-2, or any other pixel detector.
include: phase1.yaml
source: {type: DigiFile}
conditions: {type: GeometryFile}
modules:
  clusters: {type: DigiToCluster, pixels: source}
