# Reconstructs Phase-2 digis in --data DIR up to tracks of at least four hits, and vertices, with CMSSW's pairs and cuts.
# No output of CMSSW with these cuts was at hand to compare with; see docs/tracking.md.
# Layers 0 to 3 are the barrel, 4 to 15 the disks at +z, and 16 to 27 those at -z.
include: [phase2.yaml, tracks.yaml]
remove: [modules.tracks.pairs]
modules:
  tracks:
    pairs:
      # The barrel.
      barrel1-barrel2: {layers: [0, 1], window: 350, maxDr: 5, innerZ: [-17, 17], deltaZ: [-16, 16], start: true}
      barrel1-barrel3: {layers: [0, 2], window: 600, maxDr: 10, innerZ: [-14, 14], deltaZ: [-16, 16], start: true}
      barrel2-barrel3: {layers: [1, 2], window: 400, maxDr: 7, innerZ: [-17, 17], deltaZ: [-13, 13], start: true}
      barrel2-barrel4: {layers: [1, 3], window: 650, maxDr: 10, innerZ: [-15, 15], deltaZ: [-15, 15]}
      barrel3-barrel4: {layers: [2, 3], window: 350, maxDr: 7, innerZ: [-18, 18], deltaZ: [-9, 9], start: true}
      # The side at +z.
      barrel1-plus1:   {layers: [0, 4], window: 450, maxDr: 8, innerZ: [4, null], outerR: [null, 10], deltaZ: [0, 25], start: true}
      barrel1-plus2:   {layers: [0, 5], window: 522, maxDr: 5, innerZ: [7, null], deltaZ: [0, 25], start: true}
      barrel2-plus1:   {layers: [1, 4], window: 500, maxDr: 8, innerZ: [6, null], outerR: [6, null], deltaZ: [0, 19], start: true}
      barrel2-plus2:   {layers: [1, 5], window: 730, maxDr: 10, innerZ: [9, null], outerR: [6, null], deltaZ: [0, 21]}
      barrel3-plus1:   {layers: [2, 4], window: 400, maxDr: 7, innerZ: [11, null], outerR: [11, null], deltaZ: [0, 13]}
      plus1-plus2:     {layers: [4, 5], window: 300, maxDr: 4.5, innerR: [null, 14], outerR: [3, null], start: true}
      plus1-plus3:     {layers: [4, 6], window: 522, maxDr: 9, innerR: [null, 14], outerR: [3, null]}
      plus2-plus3:     {layers: [5, 6], window: 300, maxDr: 4.5, innerR: [null, 13], outerR: [3, null], start: true}
      plus2-plus4:     {layers: [5, 7], window: 522, maxDr: 9, innerR: [null, 13], outerR: [3, null]}
      plus3-plus4:     {layers: [6, 7], window: 250, maxDr: 4.5, innerR: [null, 13], outerR: [3, null], start: true}
      plus3-plus5:     {layers: [6, 8], window: 522, maxDr: 9, innerR: [null, 13], outerR: [3, null]}
      plus4-plus5:     {layers: [7, 8], window: 250, maxDr: 4.5, innerR: [null, 13], outerR: [3, null], start: true}
      plus4-plus6:     {layers: [7, 9], window: 522, maxDr: 8, innerR: [null, 13], outerR: [3, null]}
      plus5-plus6:     {layers: [8, 9], window: 250, maxDr: 4, innerR: [null, 13], outerR: [3, null], start: true}
      plus5-plus7:     {layers: [8, 10], window: 522, maxDr: 8, innerR: [null, 13], outerR: [3, null]}
      plus6-plus7:     {layers: [9, 10], window: 300, maxDr: 4.5, innerR: [null, 13], outerR: [4, null], start: true}
      plus6-plus8:     {layers: [9, 11], window: 522, maxDr: 8, innerR: [null, 13], outerR: [4, null]}
      plus7-plus8:     {layers: [10, 11], window: 240, maxDr: 4, innerR: [null, 13], outerR: [3, null], start: true}
      plus7-plus9:     {layers: [10, 12], window: 650, maxDr: 10, innerR: [12, 16], outerR: [20, null]}
      plus8-plus9:     {layers: [11, 12], window: 300, maxDr: 5, innerR: [null, 16], outerR: [6, 21]}
      plus8-plus10:    {layers: [11, 13], window: 200, maxDr: 3, innerR: [null, 6], outerR: [null, 7]}
      plus8-plus11:    {layers: [11, 14], window: 220, maxDr: 3, innerR: [null, 4], outerR: [null, 7]}
      plus8-plus12:    {layers: [11, 15], window: 250, maxDr: 4, innerR: [null, 6]}
      plus9-plus10:    {layers: [12, 13], window: 250, maxDr: 4, innerR: [null, 22], outerR: [7, null]}
      plus10-plus11:   {layers: [13, 14], window: 250, maxDr: 4, innerR: [null, 22], outerR: [7, null]}
      plus11-plus12:   {layers: [14, 15], window: 250, maxDr: 3.5, innerR: [null, 22], outerR: [7, null]}
      # The side at -z.
      barrel1-minus1:  {layers: [0, 16], window: 450, maxDr: 8, innerZ: [null, -4], outerR: [null, 10], deltaZ: [-25, 0], start: true}
      barrel1-minus2:  {layers: [0, 17], window: 522, maxDr: 5, innerZ: [null, -7], deltaZ: [-25, 0], start: true}
      barrel2-minus1:  {layers: [1, 16], window: 500, maxDr: 8, innerZ: [null, -6], outerR: [6, null], deltaZ: [-19, 0], start: true}
      barrel2-minus2:  {layers: [1, 17], window: 730, maxDr: 10, innerZ: [null, -9], outerR: [6, null], deltaZ: [-21, 0]}
      barrel3-minus1:  {layers: [2, 16], window: 400, maxDr: 7, innerZ: [null, -11], outerR: [11, null], deltaZ: [-13, 0]}
      minus1-minus2:   {layers: [16, 17], window: 300, maxDr: 4.5, innerR: [null, 14], outerR: [3, null], start: true}
      minus1-minus3:   {layers: [16, 18], window: 522, maxDr: 9, innerR: [null, 14], outerR: [3, null]}
      minus2-minus3:   {layers: [17, 18], window: 300, maxDr: 4.5, innerR: [null, 13], outerR: [3, null], start: true}
      minus2-minus4:   {layers: [17, 19], window: 522, maxDr: 9, innerR: [null, 13], outerR: [3, null]}
      minus3-minus4:   {layers: [18, 19], window: 250, maxDr: 4.5, innerR: [null, 13], outerR: [3, null], start: true}
      minus3-minus5:   {layers: [18, 20], window: 522, maxDr: 9, innerR: [null, 13], outerR: [3, null]}
      minus4-minus5:   {layers: [19, 20], window: 250, maxDr: 4.5, innerR: [null, 13], outerR: [3, null], start: true}
      minus4-minus6:   {layers: [19, 21], window: 522, maxDr: 8, innerR: [null, 13], outerR: [3, null]}
      minus5-minus6:   {layers: [20, 21], window: 250, maxDr: 4, innerR: [null, 13], outerR: [3, null], start: true}
      minus5-minus7:   {layers: [20, 22], window: 522, maxDr: 8, innerR: [null, 13], outerR: [3, null]}
      minus6-minus7:   {layers: [21, 22], window: 300, maxDr: 4.5, innerR: [null, 13], outerR: [4, null], start: true}
      minus6-minus8:   {layers: [21, 23], window: 522, maxDr: 8, innerR: [null, 13], outerR: [4, null]}
      minus7-minus8:   {layers: [22, 23], window: 240, maxDr: 4, innerR: [null, 13], outerR: [3, null], start: true}
      minus7-minus9:   {layers: [22, 24], window: 650, maxDr: 10, innerR: [12, 16], outerR: [20, null]}
      minus8-minus9:   {layers: [23, 24], window: 300, maxDr: 5, innerR: [null, 16], outerR: [6, 21]}
      minus8-minus10:  {layers: [23, 25], window: 200, maxDr: 3, innerR: [null, 6], outerR: [null, 7]}
      minus8-minus11:  {layers: [23, 26], window: 220, maxDr: 3, innerR: [null, 4], outerR: [null, 7]}
      minus8-minus12:  {layers: [23, 27], window: 250, maxDr: 4, innerR: [null, 6]}
      minus9-minus10:  {layers: [24, 25], window: 250, maxDr: 4, innerR: [null, 22], outerR: [7, null]}
      minus10-minus11: {layers: [25, 26], window: 250, maxDr: 4, innerR: [null, 22], outerR: [7, null]}
      minus11-minus12: {layers: [26, 27], window: 250, maxDr: 3.5, innerR: [null, 22], outerR: [7, null]}
    doubletMinPt: 0.85
    maxZ0: 12.5
    # Each of these has a row for the barrel and one for each side.
    maxSizeDifference: [12, 10, 10, 10,
                        10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10,
                        10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10, 10]
    minSize: [25, 15, 0, 0,
              0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
              0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    maxKink: [0.002, 0.002, 0.002, 0.002,
              0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003,
              0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003, 0.003]
    maxDca: [0.15, 0.25, 0.2, 0.2,
             0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25,
             0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25, 0.25]
    innerLadders: {modulesPerLadder: 18, first: 0}
    chi2Scale: 5
    chi2Polynomial: [1, 0, 0, 0]
    minPt: 0.5
    maxTip: 0.3
