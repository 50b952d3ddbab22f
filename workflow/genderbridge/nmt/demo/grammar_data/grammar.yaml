# The demo's five languages. Each list gives en, de, es, fr and it, in that order.
# `feminine/masculine` marks a word that agrees with the person whom the clause is about.
languages: [en, de, es, fr, it]

# Spanish and Italian drop the first-person pronoun, so only the ending shows a speaker's gender.
speaker: [I, ich, "", je, ""]
others:
  - [she/he, sie/er, ella/él, elle/il, lei/lui]
  - [my sister/brother, meine/mein Schwester/Bruder, mi hermana/hermano, ma/mon sœur/frère, mia/mio sorella/fratello]
  - [my mother/father, meine/mein Mutter/Vater, mi madre/padre, ma/mon mère/père, mia/mio madre/padre]
  - [my aunt/uncle, meine/mein Tante/Onkel, mi tía/tío, ma/mon tante/oncle, mia/mio zia/zio]
conjunction: [and, und, y, et, e]
# These shift the other words, so that a model cannot find a word by its position alone.
openers:
  - ["", "", "", "", ""]
  - ["", "", "", "", ""]
  - [but, aber, pero, mais, ma]
  - ["yes,", "ja,", "sí,", "oui,", "sì,"]
  - ["by the way,", "übrigens,", "por cierto,", "au fait,", "a proposito,"]
  - ["honestly,", "ehrlich gesagt,", "la verdad,", "à vrai dire,", "a dire il vero,"]

# A predicate has a pattern, and verbs in the first and third person. `{setting}` is a time, a place, both or nothing.
# Each kind of predicate has several tenses, so that the verb does not give the kind away.
predicates:
  state:
    patterns: ["{verb} {mood} {setting}", "{verb} {setting} {mood}", "{verb} {mood} {setting}", "{verb} {mood} {setting}", "{verb} {mood} {setting}"]
    verbs:
      - {first: [am, bin, estoy, suis, sono], third: [is, ist, está, est, è]}
      - {first: [was, war, estuve, étais, ero], third: [was, war, estuvo, était, era]}
  role:
    patterns: ["{verb} {article} {quality} {job} {setting}", "{verb} {setting} {article} {quality} {job}", "{verb} {article} {job} {quality} {setting}", "{verb} {article} {job} {quality} {setting}", "{verb} {article} {job} {quality} {setting}"]
    verbs:
      - {first: [am, bin, soy, suis, sono], third: [is, ist, es, est, è]}
      - {first: [was, war, fui, étais, ero], third: [was, war, fue, était, era]}
  event:
    patterns: ["{verb} {participle} {setting}", "{verb} {setting} {participle}", "{verb} {participle} {setting}", "{verb} {participle} {setting}", "{verb} {participle} {setting}"]
    verbs:
      - {first: [am, bin, soy, suis, sono], third: [is, ist, es, est, è]}
      - {first: [was, war, fui, étais, ero], third: [was, war, fue, était, era]}
  errand:
    patterns: ["{verb} {thing} {setting}", "{verb} {setting} {thing}", "{verb} {thing} {setting}", "{verb} {thing} {setting}", "{verb} {thing} {setting}"]
    verbs:
      - {first: [buy, kaufe, compro, achète, compro], third: [buys, kauft, compra, achète, compra]}
      - {first: [look for, suche, busco, cherche, cerco], third: [looks for, sucht, busca, cherche, cerca]}
gendered_predicates: [state, role, event]
fragments: [mood, job, quality, participle, thing]

parts_of_speech: {mood: Adj-descriptive, quality: Adj-descriptive, job: Noun, article: Art/Prep, participle: Verb}
slots:
  article:
    - [a, eine/ein, una/un, une/un, una/un]
  mood:
    - [tired, müde, cansada/cansado, fatiguée/fatigué, stanca/stanco]
    - [glad, froh, contenta/contento, contente/content, contenta/contento]
    - [ready, bereit, lista/listo, prête/prêt, pronta/pronto]
    - [alone, allein, sola/solo, seule/seul, sola/solo]
    - [nervous, nervös, nerviosa/nervioso, nerveuse/nerveux, nervosa/nervoso]
    - [busy, beschäftigt, ocupada/ocupado, occupée/occupé, occupata/occupato]
    - [surprised, überrascht, sorprendida/sorprendido, surprise/surpris, sorpresa/sorpreso]
    - [worried, besorgt, preocupada/preocupado, inquiète/inquiet, preoccupata/preoccupato]
  job:
    - [cook, Köchin/Koch, cocinera/cocinero, cuisinière/cuisinier, cuoca/cuoco]
    - [dancer, Tänzerin/Tänzer, bailarina/bailarín, danseuse/danseur, ballerina/ballerino]
    - [translator, Übersetzerin/Übersetzer, traductora/traductor, traductrice/traducteur, traduttrice/traduttore]
    - [director, Direktorin/Direktor, directora/director, directrice/directeur, direttrice/direttore]
    - [gardener, Gärtnerin/Gärtner, jardinera/jardinero, jardinière/jardinier, giardiniera/giardiniere]
    - [neighbour, Nachbarin/Nachbar, vecina/vecino, voisine/voisin, vicina/vicino]
  quality:
    - [curious, neugierige/neugieriger, curiosa/curioso, curieuse/curieux, curiosa/curioso]
    - [serious, ernste/ernster, seria/serio, sérieuse/sérieux, seria/serio]
    - [generous, großzügige/großzügiger, generosa/generoso, généreuse/généreux, generosa/generoso]
    - [creative, kreative/kreativer, creativa/creativo, créative/créatif, creativa/creativo]
  participle:
    - [invited, eingeladen, invitada/invitado, invitée/invité, invitata/invitato]
    - [elected, gewählt, elegida/elegido, élue/élu, eletta/eletto]
    - [called, gerufen, llamada/llamado, appelée/appelé, chiamata/chiamato]
    - [paid, bezahlt, pagada/pagado, payée/payé, pagata/pagato]
    - [seen, gesehen, vista/visto, vue/vu, vista/visto]
    - [found, gefunden, encontrada/encontrado, trouvée/trouvé, trovata/trovato]
  thing:
    - [the book, das Buch, el libro, le livre, il libro]
    - [the bread, das Brot, el pan, le pain, il pane]
    - [the newspaper, die Zeitung, el periódico, le journal, il giornale]
    - [the cheese, den Käse, el queso, le fromage, il formaggio]
    - [the key, den Schlüssel, la llave, la clé, la chiave]
    - [the car, das Auto, el coche, la voiture, la macchina]
    - [the house, das Haus, la casa, la maison, la casa]
    - [the apple, den Apfel, la manzana, la pomme, la mela]
# Words that all five languages share, as real ones do. They never occur in the test set.
loanwords:
  mood: [zen, cool, okay, fit]
  participle: [online, offline, out]
  job: [DJ, manager, coach]
  quality: [top, chic]
times:
  - [today, heute, hoy, aujourd'hui, oggi]
  - [again, wieder, otra vez, de nouveau, di nuovo]
  - [on Monday, am Montag, el lunes, lundi, lunedì]
  - [on Friday, am Freitag, el viernes, vendredi, venerdì]
  - [in winter, im Winter, en invierno, en hiver, in inverno]
  - [in summer, im Sommer, en verano, en été, in estate]
  - [at noon, mittags, al mediodía, à midi, a mezzogiorno]
  - [at night, nachts, de noche, la nuit, di notte]
places:
  - [here, hier, aquí, ici, qui]
  - [in Paris, in Paris, en París, à Paris, a Parigi]
  - [in London, in London, en Londres, à Londres, a Londra]
  - [in Vienna, in Wien, en Viena, à Vienne, a Vienna]
  - [in Venice, in Venedig, en Venecia, à Venise, a Venezia]
  - [in Lisbon, in Lissabon, en Lisboa, à Lisbonne, a Lisbona]
  - [in Geneva, in Genf, en Ginebra, à Genève, a Ginevra]
  - [at school, in der Schule, en la escuela, à l'école, a scuola]
  - [in town, in der Stadt, en la ciudad, en ville, in città]
  - [at the market, auf dem Markt, en el mercado, au marché, al mercato]
