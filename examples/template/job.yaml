# The demo's simulated events, with MODULE_NAME added.
plugins: build/MODULE_NAME.so
include: demo-hits
remove: modules.monitor
modules:
  mine: {type: "MODULE_NAME", hits: hits, minCharge: 80000}
  mineCount: {type: RowCounter, table: mine}
outputs:
  tables: {mine: mine}
options: {maxEvents: 10}
