# Triplet mode with the Run 3 calibration, and the cuts that CMS's trigger was given for 2025.
# No output of CMSSW with these cuts was at hand to compare with; see docs/tracking.md.
include: [run3.yaml, triplets.yaml]
modules:
  tracks:
    idealConditions: false
    pairs:
      barrel1-barrel2: {window: 965}
      barrel1-plus1:   {window: 1241}
      barrel1-minus1:  {window: 395}
      barrel2-barrel3: {window: 698}
      barrel2-plus1:   {window: 1058}
      barrel2-minus1:  {window: 1211}
      plus1-plus2:     {window: 348}
      minus1-minus2:   {window: 782}
      barrel3-barrel4: {window: 1016}
      barrel3-plus1:   {window: 810}
      barrel3-minus1:  {window: 463}
      plus2-plus3:     {window: 755}
      minus2-minus3:   {window: 694}
      barrel1-barrel3: {window: 531}
      barrel2-barrel4: {window: 770}
      barrel1-plus2:   {window: 471}
      barrel1-minus2:  {window: 592}
      plus1-plus3:     {window: 750}
      minus1-minus3:   {window: 348}
    maxKink: [0.00123302705499, 0.00123302705499, 0.00123302705499, 0.00123302705499,
              0.00355691321774, 0.00355691321774, 0.00355691321774,
              0.00355691321774, 0.00355691321774, 0.00355691321774]
    maxDca: [0.0918113099491, 0.420724617835, 0.420724617835, 0.420724617835,
             0.420724617835, 0.420724617835, 0.420724617835,
             0.420724617835, 0.420724617835, 0.420724617835]
    maxCurvature: 0.503169690002
