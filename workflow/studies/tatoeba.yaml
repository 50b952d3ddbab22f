# Real text at a size that a CPU can train: short everyday sentences, in direct pairs.
languages: [en, de, es, fr, it]
bridges: [en, de, es]
models: [B, B+CONT, B+AUX, B+ADV, R, R+AUX, R+ADV]
seeds: [1, 2, 3]
corpus: &tatoeba
  format: opus
  path: "{data}/opus/Tatoeba"
  url: https://object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/moses
  licence: CC BY 2.0 FR, the contributors of tatoeba.org
test_sets:
  - {<<: *tatoeba, name: tatoeba, format: mined}
  - name: mt-geneval
    format: mt-geneval
    path: "{data}/mt-geneval"
    url: https://raw.githubusercontent.com/amazon-science/machine-translation-gender-eval/c77132ccd248d0b09ac185aebebc94f1051dbc9e
    licence: CC BY-SA 3.0, Currey et al. 2022
    max_words: 20  # the models never see a longer sentence
general: {directions: [fr-it, it-fr], size: 1000}

filters: {max_words: 20, max_ratio: 3}
splits:
  validation_pairs: 250
  # Every bridge gets as much of each language, so that size cannot pass for a bridge effect: this many pairs, or
  # as many as the poorest bridge has.
  max_pairs: {fr: 37500, it: 16400, en: 10000, de: 10000, es: 10000}
subwords: {merges: 8000, vocabulary_threshold: 5}
model: {encoder_layers: 4, decoder_layers: 1, width: 128, feed_forward: 384, heads: 4, dropout: 0, word_dropout: 0}
training:
  epochs: 5
  checkpoints_per_epoch: 4
  average_best: 3
  update_tokens: 1500
  learning_rate: 0.004
  warmup: 400
  cooldown: 0.5
  align_embeddings: true
continuation: {epochs: 2}

guidance:
  enabled: true
  discriminator: &small {layers: 1, width: 128, dropout: 0.1, epochs: 6, learning_rate: 0.005}
fudge:
  directions: [en-it, en-fr]
  discriminator: *small
