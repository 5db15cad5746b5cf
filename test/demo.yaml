# The demo with quiet events, and without its pages.
include: demo-tracks
remove: [modules.monitor, modules.display]
source: {pileUp: 1}
