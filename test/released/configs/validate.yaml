# Reconstructs the data set in --data DIR, and fails unless every event's counts are those in its digicluster.bin.
include: phase1.yaml
modules:
  validator: {type: CountValidator, counts: clusters}
