"""From the demo to a plot of the clusters' charge: python examples/charge_plot.py"""

import matplotlib.pyplot as plt
import numpy as np

import pixreco

charge = np.concatenate([event["hits"]["charge"] for event in pixreco.events("demo", max_events=20)])
plt.hist(charge / 1000, bins=100, range=(0, 200))
plt.xlabel("cluster charge (1000 electrons)")
plt.ylabel("clusters")
plt.savefig("charge.png")
print(f"charge.png shows {len(charge)} clusters")
