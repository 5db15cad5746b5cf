# The demo with quiet events, and without its page.
include: demo
remove: modules.monitor
source: {pileUp: 1}
