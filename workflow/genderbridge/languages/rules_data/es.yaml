# Pairs are written feminine/masculine. docs/mined-test-set.md explains each key.
drops_subject: true
speaker: {pronouns: [yo], copulas: [soy, estoy, fui, estuve, seré, estaré, he sido, he estado, me siento, me sentí, me quedé, me puse, quiero ser, quiero estar, debo estar]}
addressee: {pronouns: [tú, vos], copulas: [eres, estás, sos, eras, estabas, fuiste, estuviste, pareces, te ves]}
other:
  pronouns: []
  personal_pronouns: [ella/él]
  copulas: [es, está, era, estaba, fue, estuvo, será, estará, ha sido, ha estado, parece, parecía, se siente, se sintió, se quedó, se puso, se volvió, se hizo, se ve, quiere ser, debe estar, debe ser]
  determiners: [mi/mi, tu/tu, su/su, nuestra/nuestro]
  nouns: [hermana/hermano, madre/padre, hija/hijo, esposa/esposo, mujer/marido, tía/tío, abuela/abuelo, prima/primo]
openers: [sí, pero, "y", ayer, hoy, ahora, a veces, creo que, pienso que, sé que]
fillers: ["no", muy, tan, más, menos, nunca, ya, todavía, aún, siempre, demasiado, bastante, un poco, poco, algo, casi, también, bien, mal, realmente, de verdad, simplemente, completamente, totalmente, extremadamente, absolutamente, terriblemente, profundamente, finalmente, probablemente, ahora, sólo]
conjunctions: ["y", e, o, pero, ni]
boundaries: [a, al, de, del, en, con, sin, por, para, sobre, entre, hacia, hasta, desde, contra, durante, ante, antes, después, como, que, cuando, porque, aquí, acá, allí, allá, ahí, ayer, hoy, mañana, esta, este]
articles: [el, la, los, las, un, una, mi, su]
# Each is the feminine, the masculine, and what the next word must start with.
determiners:
  - [una, un, ""]
  - [la, el, ""]
  - [tu, tu, ""]
  - [su, su, ""]
  - [mi, mi, ""]
endings: [a/o, ora/or, esa/és, ana/án, ona/ón, ina/ín, ola/ol]
irregular: [mujer/hombre, madre/padre, actriz/actor]
# These are adverbs too, or change their shape before a noun.
only_last: [solo, todo, toda, medio, media, buena, bueno, mala, malo, primera, primero]
# These often do not agree, or agree with something else.
never: [médico, tipo, modelo, eso, esa, esto]
# After the predicate, these may start another word's agreement with the same person.
warnings: [ser, estar, sido, estado, quedarme, quedarse, sentirme, sentirse, solo, sola, mismo, misma, sea, esté]
# The gender of these is their meaning, or is fixed, so guidance leaves them alone.
lexical: [mujer, hombre, chica, chico, hija, hijo, madre, padre, mamá, papá, hermana, hermano, esposa, esposo, marido, tía, tío, abuela, abuelo, reina, rey, señora, señor, persona, víctima]
# Guidance trusts these endings even where the model has not seen the word.
regular: [ada/ado, ida/ido, osa/oso]
# Words for people whose gender only the determiner shows.
common_gender: ".*(ista|ante|ente|iatra)|colega|atleta|idiota|piloto|joven|gran"
# What test items may hold beyond one clause with a copula.
wider:
  speaker_words: [yo, me, mí]
  speaker_copulas: [parezco, me sentía, me volví, me hice, me quedo, me pongo, sigo]
  infinitives: [ser, estar, quedarme, quedarse, sentirme, sentirse]
  adverb: ".{3,}mente"
  invariable: ".*(e|ista|l|z)"
  auxiliaries: [he, has, ha, hemos, han, había, habría, haya, haber]
  linking: [considerado, elegido, nombrado, llamado]
  clause_openers: [que, cuando, si, pero, "y", porque, como]
  distractors: [tú, te, ti, vos, usted, nos, él, ella, lo, la, le, los, las, les, eso, esto, eres, estás]
  complementisers: [que]
  comparatives: [más, menos, tan]
  predicate_markers: [como]
  names: [mary/tom, maría/john]
