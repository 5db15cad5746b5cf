# Clusters the digis of an earlier HDF5 output again: --set source.file=FILE. Its conditions are in --data DIR.
include: phase1.yaml
remove: outputs.tables.errors
source: {type: Hdf5File}
modules:
  clusters: {type: Recluster, digis: source}
