# Synthetic text from a small grammar: it needs no download, and its truth is known.
languages: [en, de, es, fr, it]
bridges: [en, de, es]
corpus: {format: must-c, path: "{demo}/must-c", licence: synthetic}
test_sets:
  - {name: demo, format: must-she, path: "{demo}/must-she", licence: synthetic}
general: {directions: [fr-it, it-fr]}
probes: {languages: [fr, it, es]}

splits: {validation_pairs: 100}
subwords: {merges: 2000, vocabulary_threshold: 5}
model: {encoder_layers: 3, decoder_layers: 2, width: 64, feed_forward: 128, heads: 4, dropout: 0, word_dropout: 0}
training:
  epochs: 3
  checkpoints_per_epoch: 8
  update_tokens: 600
  learning_rate: 0.004
  warmup: 100
  cooldown: 0.3
continuation: {epochs: 1, aux_weight: 0.3}
