name: tatoeba-english
data: …/data
languages: [en, de, es, fr, it]
bridges: [en]
models: [B, B+CONT, B+AUX, B+ADV, R, R+AUX, R+ADV]
seeds: [1]
directions: [fr-it, it-fr]
systems: []
corpus: {format: opus, path: …/Tatoeba, url: 'https://object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/moses',
  licence: 'CC BY 2.0 FR, the contributors of tatoeba.org'}
test_sets:
- {format: mined, path: …/Tatoeba, url: 'https://object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/moses',
  licence: 'CC BY 2.0 FR, the contributors of tatoeba.org', name: tatoeba, max_words: null}
general:
  directions: [fr-it, it-fr]
  size: 1000
filters: {max_words: 20, max_ratio: 3.0, drop_repeats: true}
splits:
  validation_pairs: 250
  max_pairs: {fr: 37500, it: 16400, en: 10000, de: 10000, es: 10000}
  match_bridges: [de, es]
subwords: {merges: 8000, vocabulary_threshold: 5, max_length: 255}
model: {encoder_layers: 4, decoder_layers: 1, width: 128, feed_forward: 384, heads: 4,
  dropout: 0.0, word_dropout: 0.0}
training: {epochs: 5, patience: 10, checkpoints_per_epoch: 4, average_best: 3, update_tokens: 1500,
  batch_tokens: 8192, learning_rate: 0.004, warmup: 400, cooldown: 0.5, label_smoothing: 0.1,
  align_embeddings: true, compile: false, precision: auto}
continuation: {epochs: 2, aux_weight: 0.1, adv_weight: 0.1}
decoding: {beam: 4, precision: auto}
guidance:
  enabled: true
  weights: [0.5, 1.0, 2.0, 4.0, 8.0]
  validation_sentences: 200
  discriminator: {epochs: 6, patience: 15, checkpoints_per_epoch: 1, average_best: 1,
    layers: 1, width: 128, dropout: 0.1, batch_sentences: 64, learning_rate: 0.005}
fudge:
  enabled: true
  directions: [en-it, en-fr]
  weights: [0.0, 1.0, 2.0, 3.0, 4.0, 5.0]
  epochs: 1
  discriminator: {epochs: 6, patience: 15, checkpoints_per_epoch: 1, average_best: 1,
    layers: 1, width: 128, dropout: 0.1, batch_sentences: 64, learning_rate: 0.005}
  pretrained: null
uses_reader: true
reader_training: null
probes:
  languages: []
  folds: 5
bootstrap: {resamples: 1000, seed: 1}
mining: {items_per_cell: 250}
grammar: {seed: 1, talks: 76, test_sentences: 160}
published: null
