# Pairs are written feminine/masculine. docs/mined-test-set.md explains each key.
drops_subject: true
speaker: {pronouns: [io], copulas: [sono, son, ero, sarò, sarei, fui, mi sento, mi sentivo, divento, resto, rimango, voglio essere, voglio diventare, devo essere, vorrei essere, posso essere, sto diventando, penso di essere, credo di essere, so di essere]}
addressee: {pronouns: [tu], copulas: [sei, eri, sarai, saresti, sembri, sembravi, ti senti, sii]}
other:
  pronouns: []
  personal_pronouns: [lei/lui, ella/egli]
  copulas: [è, era, sarà, sarebbe, fu, sembra, sembrava, diventa, diventò, divenne, rimane, rimase, restò, si sente, si sentiva, deve essere, dev' essere, vuole essere, vuole diventare, può essere]
  determiners: [mia/mio, tua/tuo, sua/suo, nostra/nostro, vostra/vostro]
  nouns: [sorella/fratello, madre/padre, figlia/figlio, moglie/marito, zia/zio, nonna/nonno, cugina/cugino]
openers: [sì, "no", ma, e, ieri, oggi, ora, adesso, a volte, stamattina, ieri sera, penso che, credo che, so che]
fillers: [non, mi, me ne, si, se ne, ne, molto, troppo, così, più, meno, mai, già, ancora, sempre, davvero, veramente, proprio, un po', un pò, poco, tanto, piuttosto, abbastanza, anche, quasi, spesso, appena, ben, bene, affatto, del tutto, per niente, soltanto, solamente, semplicemente, completamente, totalmente, estremamente, assolutamente, terribilmente, profondamente, finalmente, probabilmente, sicuramente, certamente, improvvisamente, immediatamente, rapidamente, attualmente, perfettamente, gravemente, talmente, subito, ora, adesso]
conjunctions: [e, ed, o, ma, né]
boundaries: [a, ad, al, allo, alla, all', ai, agli, alle, di, d', del, dello, della, dell', dei, degli, delle, da, dal, dallo, dalla, dall', dai, dagli, dalle, in, nel, nello, nella, nell', nei, negli, nelle, su, sul, sullo, sulla, sull', sui, sulle, con, col, per, tra, fra, senza, verso, contro, durante, dopo, prima, come, quanto, fino, davanti, dietro, sotto, che, quando, perché, qui, qua, lì, là, ieri, oggi, domani, lunedì, martedì, mercoledì, giovedì, venerdì, sabato, domenica, presto, tardi, fuori, via, indietro, stamattina, stasera, questa, questo]
articles: [il, lo, la, l', i, gli, le, un, uno, una, un']
# Each is the feminine, the masculine, and what the next word must start with.
determiners:
  - [un', un, "[aeiou]"]
  - [una, uno, "s[^aeiou]|z|gn|ps"]
  - [una, un, ""]
  - [l', l', "[aeiou]"]
  - [la, lo, "s[^aeiou]|z|gn|ps"]
  - [la, il, ""]
endings: [a/o, iera/iere, trice/tore, essa/e, ona/one, ora/ore]
irregular: [donna/uomo, madre/padre, sorella/fratello, moglie/marito, mia/mio, tua/tuo, sua/suo, nostra/nostro, vostra/vostro]
# These are adverbs too, or change their shape before a noun.
only_last: [solo, tutto, tutta, mezzo, mezza, buona, buono, bella, bello]
# These often do not agree, or agree with something else.
never: [medico, avvocato, questo, questa, quello, quella, tipo, modello]
# After the predicate, these may start another word's agreement with the same person.
warnings: [essere, esser, essermi, essersi, esserne, esserci, stato, stata, diventare, restare, rimanere, sentirmi, sentirsi, solo, sola, stesso, stessa, sia, fossi, fosse]
# The gender of these is their meaning, or is fixed, so guidance leaves them alone.
lexical: [donna, uomo, ragazza, ragazzo, figlia, figlio, madre, padre, mamma, papà, sorella, fratello, moglie, marito, zia, zio, nonna, nonno, regina, re, signora, signore, maschio, femmina, persona, vittima, guida, guardia, spia]
# Guidance trusts these endings even where the model has not seen the word.
regular: [ata/ato, ita/ito, uta/uto, osa/oso]
# Words for people whose gender only the determiner shows.
common_gender: "(?!studente).*(ista|ante|ente|ese|iatra)|collega|atleta|ospite|nipote|idiota|pilota|giovane|grande"
# What test items may hold beyond one clause with a copula.
wider:
  speaker_copulas: [sia, fossi, vengo, venni, verrò, diventerò, diventai, divenni, rimasi, restai, resterò, rimarrò, sembro, sembravo, mi sentii, mi sentirò, mi sentirei, mi sto sentendo, mi rende, mi rendono]
  other_copulas: [sia, fosse, viene, venne, verrà, pare, pareva, sembrò, diventerà, diventava, resta, restava, resterà, rimarrà, si sentì, si sentirà, sta diventando]
  infinitives: [essere, esser, essermi, essersi, esserne, diventare, restare, rimanere, sembrare, sentirmi, sentirsi]
  alone: [da sola/da solo]
  fillers: [ci, vi, ormai, forse, decisamente, di nuovo, di sicuro, piu, cosi, pure, neanche, nemmeno, mica]
  adverb: ".{3,}mente"
  invariable: "(?!.*(ore|one|iere)$).*(e|ista)|migliore|peggiore"
  auxiliaries: [ho, hai, ha, abbiamo, avete, hanno, avevo, avevi, aveva, avevano, avrò, avrà, avrei, avrebbe, abbia, avessi, avesse, avere, aver, averti, avervi]
  linking: [stato, diventato, divenuto, rimasto, restato, eletto, nominato, considerato, sentito, sembrato, chiamato]
  clause_openers: [che, quando, se, ma, però, e, ed, perché, dove, come, mentre, quindi, poi, anche]
  distractors: [tu, te, ti, voi, vi, noi, lui, lei, loro, lo, la, l', li, le, gli, questo, questa, quello, quella, sei, siete, nessun, nessuna, alcun, alcuna]
  speaker_words: [io, mi, me]
  complementisers: [che]
  comparatives: [più, meno, così, talmente, tanto]
  predicate_markers: [come, da]
  polite: [lei, ella]
  names: [marie/tom, mary/john, jane/ken, marika/dan, layla/sami, kate/bob, lucy/jim, meg/paul, nancy/bill, betty/mike, susan/jack, maria/tony]
