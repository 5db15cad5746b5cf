# The same, with the hits copied to the host too.
include: throughput.yaml
modules:
  hitsOnHost: {type: RowCounter, table: hits}
