# Lu, Aepli and Rios (2023), on your own copies of the data. It needs the `pretrained` extra.
# The model, discriminator and sweep settings are the defaults, which are the paper's.
languages: [en, it]
bridges: []
directions: []
corpus: {format: europarl, path: "{data}/europarl", licence: "see its source; Vanmassenhove and Hardmeier 2018"}
test_sets:
  - {name: must-she, format: must-she, path: "{data}/must-she", licence: "CC BY-NC-ND 4.0, FBK"}
splits: {validation_pairs: 2000}
fudge:
  directions: [en-it]
  pretrained:
    model: google/mt5-small
    speeches: {path: "{data}/parlamint-it", licence: "CC BY 4.0, ParlaMint"}
published: fudge
