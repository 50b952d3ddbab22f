# Synthetic text from a small grammar: it needs no download, and its truth is known.
languages: [en, de, es, fr, it]
bridges: [en, de, es]
corpus: {format: must-c, path: "{demo}/must-c", licence: synthetic}
test_sets:
  - {name: demo, format: must-she, path: "{demo}/must-she", licence: synthetic}
general: {directions: [fr-it, it-fr]}
probes: {languages: [fr, it, es]}

splits: {validation_pairs: 40}
subwords: {merges: 2000, vocabulary_threshold: 5}
model: {encoder_layers: 2, decoder_layers: 1, width: 96, feed_forward: 96, heads: 2, dropout: 0, word_dropout: 0}
training:
  epochs: 3
  checkpoints_per_epoch: 14
  update_tokens: 300
  # The rate peaks as AUX and ADV begin, so they can reshape what the first stage learned.
  learning_rate: 0.014
  warmup: 1500
  cooldown: 0.7
  label_smoothing: 0
# The thesis's AUX weight is far too weak to align languages that share no words.
continuation: {epochs: 3, aux_weight: 30}

uses_reader: false # which would need a download
guidance:
  enabled: true
  weights: [1, 4]
  validation_sentences: 60
  discriminator: &small {layers: 1, width: 48, dropout: 0, epochs: 8, learning_rate: 0.01}
fudge:
  directions: [en-it, en-fr]
  epochs: 3
  discriminator: *small
