# Cabrera (2023), on your own copies of MuST-C and MuST-SHE. The model, subword and training settings
# are the defaults, which are the thesis's.
languages: [cs, de, en, es, fr, it, nl, pt, ro, ru]
bridges: [en, de, es]
corpus: {format: must-c, path: "{data}/must-c", licence: "CC BY-NC-ND 4.0, FBK"}
test_sets:
  - {name: must-she, format: must-she, path: "{data}/must-she", licence: "CC BY-NC-ND 4.0, FBK"}
general:
  directions: [nl-pt, nl-ro, nl-ru, pt-nl, pt-ro, pt-ru, ro-nl, ro-pt, ro-ru, ru-nl, ru-pt, ru-ro]
  size: 100000 # all of tst-COMMON that the four languages share
probes: {languages: [fr, it, es]}
published: thesis

# The thesis drops only empty pairs and those of 256 or more subwords.
filters: {max_words: 255, max_ratio: 255, drop_repeats: false}
splits: {validation_pairs: 100000} # all of dev
