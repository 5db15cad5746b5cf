# The same with tracks of three hits too. They may begin further out, and may skip a layer.
include: tracks.yaml
modules:
  tracks:
    minHits: 3
    pairs:
      barrel2-barrel3: {start: true}
      barrel2-plus1:   {start: true}
      barrel2-minus1:  {start: true}
      plus1-plus2:     {start: true}
      minus1-minus2:   {start: true}
      barrel1-barrel3: {layers: [0, 2], window: 522, maxDr: 20, innerZ: [-20, 20], start: true}
      barrel2-barrel4: {layers: [1, 3], window: 522, maxDr: 20, innerZ: [-22, 22], start: true}
      barrel1-plus2:   {layers: [0, 5], window: 522, maxDr: 9, innerZ: [0, 30], start: true}
      barrel1-minus2:  {layers: [0, 8], window: 522, maxDr: 9, innerZ: [-30, 0], start: true}
      plus1-plus3:     {layers: [4, 6], window: 522, maxDr: 9, innerZ: [-70, 70], start: true}
      minus1-minus3:   {layers: [7, 9], window: 522, maxDr: 9, innerZ: [-70, 70], start: true}
