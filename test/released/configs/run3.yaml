# The same for Run 3, whose gain tables are in electrons already.
include: phase1.yaml
modules:
  clusters:
    vCaltoElectronGain: 1
    vCaltoElectronGain_L1: 1
    vCaltoElectronOffset: 0
    vCaltoElectronOffset_L1: 0
    clusterThreshold_layer1: 4000
    keepAtThreshold: true
