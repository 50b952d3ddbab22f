# The thesis's ten languages and model (the defaults), on open data.
languages: [cs, de, en, es, fr, it, nl, pt, ro, ru]
bridges: [en, de, es]
corpus:
  format: opus
  path: "{data}/opus/TED2020"
  url: https://object.pouta.csc.fi/OPUS-TED2020/v1/moses
  licence: TED Talks Usage Policy (CC BY-NC-ND 4.0); Reimers and Gurevych 2020
test_sets:
  - name: tatoeba
    format: mined
    path: "{data}/opus/Tatoeba"
    url: https://object.pouta.csc.fi/OPUS-Tatoeba/v2023-04-12/moses
    licence: CC BY 2.0 FR, the contributors of tatoeba.org
  - name: mt-geneval
    format: mt-geneval
    path: "{data}/mt-geneval"
    url: https://raw.githubusercontent.com/amazon-science/machine-translation-gender-eval/c77132ccd248d0b09ac185aebebc94f1051dbc9e
    licence: CC BY-SA 3.0, Currey et al. 2022
general:
  directions: [nl-pt, nl-ro, nl-ru, pt-nl, pt-ro, pt-ru, ro-nl, ro-pt, ro-ru, ru-nl, ru-pt, ru-ro]
