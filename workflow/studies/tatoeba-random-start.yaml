# Shows which of `tatoeba`'s findings depend on its aligned start: the same text, from the thesis's random embeddings.
extends: tatoeba
bridges: [en]
models: [B, R, R+ADV]
splits: {match_bridges: [de, es]}
training: {align_embeddings: false}
guidance: {enabled: false}
fudge: {enabled: false}
