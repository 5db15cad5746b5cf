# PIXRECO_PLUGIN_PATH=build/examples build/bin/pixreco run examples/pairs.yaml --output pairs/
source: {type: Simulation}
conditions: {type: IdealConditions}
modules:
  clusters: {type: RawToCluster, raw: source}
  hits: {type: RecHits, clusters: clusters}
  bright: {type: BrightHits, hits: hits, minCharge: 80000}
  outer: {type: OuterHits, hits: hits}
  busy: {type: BusyEvents, hits: hits}
  charge: {type: MeanCharge, hits: outer, when: busy}
  close: {type: CloseHits, hits: hits}
  pairs: {type: HitPairs, hits: hits}
outputs:
  tables: {hits: hits, bright: bright, pairs: pairs}
options: {maxEvents: 10}
