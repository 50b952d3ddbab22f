# The thesis's question, put to a rule-based system: does French lose its speaker's gender on the way to Italian?
# It trains nothing, and needs Debian's apertium-fr-es, apertium-spa-ita and apertium-eng-spa.
directions: [fr-it]
test_sets: [tatoeba]
systems:
  - name: Apertium through Spanish
    system: &short cmd:apertium -u fr-es >es> cmd:apertium -u spa-ita
  - name: mended Apertium through Spanish
    system: *short
    gender: source
  # Apertium has no French-English or English-Italian pair, so this route is the first with a detour.
  - name: Apertium through English
    system: &detour >-
      cmd:apertium -u fr-es >es> cmd:apertium -u spa-eng >en>
      cmd:apertium -u eng-spa >es> cmd:apertium -u spa-ita
  - name: mended Apertium through English
    system: *detour
    gender: source
