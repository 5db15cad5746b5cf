# Reconstructs the CMS DAQ files, *.raw, in --data DIR, with the conditions files beside them.
include: phase1.yaml
source: {type: DaqFile}
