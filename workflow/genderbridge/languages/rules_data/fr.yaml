# Pairs are written feminine/masculine. docs/mined-test-set.md explains each key.
drops_subject: false
speaker: {pronouns: [je, j'], copulas: [suis, étais, serai, serais, fus, sois, ai été, avais été, aurais été, me sens, me sentais, deviens, reste, veux être, dois être, voudrais être, vais être, peux être]}
addressee: {pronouns: [tu, vous], copulas: [es, êtes, étais, étiez, seras, serez, as été, avez été, sembles, semblez]}
other:
  pronouns: [elle/il]
  personal_pronouns: []
  copulas: [est, était, sera, serait, fut, a été, avait été, semble, semblait, paraît, paraissait, devient, devint, reste, resta, se sent, se sentait, doit être, veut être, veut devenir, va être, peut être, tomba]
  determiners: [ma/mon, ta/ton, sa/son, votre/votre, notre/notre, leur/leur]
  nouns: [sœur/frère, soeur/frère, mère/père, fille/fils, femme/mari, tante/oncle, grand-mère/grand-père, cousine/cousin]
openers: [oui, non, mais, et, hier, aujourd' hui, maintenant, parfois, alors, ce matin, hier soir, je pense que, je pense qu', je crois que, je crois qu', je sais que, je sais qu']
fillers: [ne, n', me, m', se, s', y, pas, plus, jamais, très, si, trop, assez, bien, mal, déjà, encore, toujours, vraiment, un peu, peu, plutôt, aussi, tellement, presque, souvent, enfin, moins, tout à fait, du tout, juste, simplement, complètement, totalement, extrêmement, absolument, entièrement, terriblement, profondément, finalement, probablement, sûrement, certainement, seulement, soudainement, immédiatement, rapidement, également, maintenant, actuellement, désormais, parfaitement, gravement, fortement, beaucoup]
conjunctions: [et, ou, mais, ni]
boundaries: [à, au, aux, de, d', du, des, en, dans, sur, sous, par, pour, avec, sans, chez, vers, contre, depuis, pendant, avant, après, comme, entre, envers, jusqu', durant, dès, près, devant, derrière, que, qu', quand, lorsque, parce, ici, là, là-bas, hier, aujourd', demain, lundi, mardi, mercredi, jeudi, vendredi, samedi, dimanche, tôt, tard, dehors, ce, cette, voir, faire, chercher, prendre, acheter, manger, dormir]
articles: [le, la, l', les, un, une, mon, ma, mes, son, sa, ses, quelque, quelques]
# Each is the feminine, the masculine, and what the next word must start with.
determiners:
  - [une, un, ""]
  - [l', l', "[aeiouéèêh]"]
  - [la, le, ""]
  - [ton, ton, "[aeiouéèêh]"]
  - [ta, ton, ""]
  - [son, son, "[aeiouéèêh]"]
  - [sa, son, ""]
  - [mon, mon, "[aeiouéèêh]"]
  - [ma, mon, ""]
  - [votre, votre, ""]
endings: [e/, euse/eux, euse/eur, trice/teur, ère/er, ète/et, ve/f, lle/l, nne/n, tte/t, sse/s, che/c, que/c, gue/g, ouce/oux, ouse/oux, ousse/oux]
irregular: [folle/fou, vieille/vieux, belle/beau, nouvelle/nouveau, femme/homme, fille/garçon, mère/père, sœur/frère]
# These are adverbs too, or change their shape before a noun.
only_last: [tout, toute, fort, belle, beau, vieille, vieux, nouvelle, nouveau]
# These often do not agree, or agree with something else.
never: [fait, faite, laissé, dit, demandé, permis, promis, rendu, imaginé, acheté, parlé, plu, professeur, docteur, écrivain, auteur, ingénieur]
# After the predicate, these may start another word's agreement with the same person.
warnings: [être, été, étant, devenir, rester, sentir, paraître, seul, seule, elle-même, lui-même, tant, celle, celui]
# The gender of these is their meaning, or is fixed, so guidance leaves them alone.
lexical: [femme, homme, fille, garçon, fils, mère, père, maman, papa, sœur, soeur, frère, mari, tante, oncle, nièce, neveu, grand-mère, grand-père, reine, roi, dame, monsieur, personne, victime]
# Guidance trusts these endings even where the model has not seen the word.
regular: [ée/é, euse/eux, ienne/ien]
# Words for people whose gender only the determiner shows.
common_gender: ".*(iste|aire|logue|graphe)|enfant|élève|adulte|collègue|athlète|guide|pilote|juge|esclave|jeune"
# What test items may hold beyond one clause with a copula.
wider:
  speaker_words: [je, j', me, m', moi]
  speaker_copulas: [aurai été, serais, deviendrai, deviendrais, devins, devenais, restai, restais, resterai, semble, semblais, parais, tombe, tombai, me sentis, me sentirai, me sentirais, me trouve, me retrouve, me rend, me rendent]
  speaker_phrases: [suis-je, étais-je, serai-je, serais-je, ai-je été, moi qui suis, moi qui me suis, moi qui étais]
  other_copulas: [soit, fût, aura été, aurait été, ait été, sembla, parut, deviendra, devenait, restait, restera, tombe, se sentit, se sentira, demeura]
  infinitives: [être, avoir été, devenir, rester, paraître, sembler, me sentir, se sentir, tomber]
  alone: [seule/seul]
  fillers: [en, point, guère, fort, quelque peu, bientôt, parfois, donc, quand même, pas mal, à peine, de nouveau, à nouveau, le plus souvent]
  adverb: "(?!moment|.*gouverne|.*apparte).{3,}[eéaimu]ment"
  invariable: ".*[^é]e|sympa"
  reflexives: [me, m', se, s']
  auxiliaries: [ai, as, a, avons, avez, ont, avais, avait, avaient, aurai, aura, aurais, aurait, aie, ait, avoir]
  linking: [devenu, resté, demeuré, élu, nommé, considéré, senti, appelé]
  clause_openers: [que, qu', quand, lorsque, lorsqu', si, mais, et, car, où, pourquoi, comme, donc, alors, puis]
  distractors: [tu, te, t', toi, vous, nous, il, elle, ils, elles, lui, eux, leur, le, la, l', les, ce, c', ça, cela, ceci, celui, celle, aucun, aucune, quel, quelle]
  doubtful: [mieux, c' est un, c' est une, c' était un, c' était une]
  complementisers: [que, qu']
  comparatives: [plus, moins, aussi, si, tellement]
  predicate_markers: [comme]
  oblique: [lui]
  elided_before_pronoun: [si, s']
  object_agrees: true
  impersonal: [il y, il n' y, il faut, il fait, il plaît]
  names: [marie/tom, mary/john, jane/ken, marika/dan, layla/sami, kate/bob, lucy/jim, meg/paul, nancy/bill, betty/mike, susan/jack, maria/tony]
