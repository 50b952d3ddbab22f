# Model-written forms that the open sets hold too few of, as masculine/feminine. A word alone has one form for both.
de: >-
  arzt/ärztin ärzte/ärztinnen anwalt/anwältin anwälte/anwältinnen koch/köchin köche/köchinnen bauer/bäuerin
  bauern/bäuerinnen franzose/französin franzosen/französinnen jude/jüdin juden/jüdinnen graf/gräfin gott/göttin
  kaufmann/kauffrau fachmann/fachfrau beamte/beamtin beamter/beamtin zauberer/zauberin wanderer/wanderin held/heldin
  kunde/kundin kollege/kollegin zeuge/zeugin biologe/biologin russe/russin pole/polin chinese/chinesin erbe/erbin
  soldat/soldatin architekt/architektin fotograf/fotografin pilot/pilotin mitglied kind opfer person mensch gast
es: >-
  actor/actriz actores/actrices emperador/emperatriz héroe/heroína héroes/heroínas alcalde/alcaldesa alcaldes/alcaldesas
  conde/condesa barón/baronesa dios/diosa dioses/diosas sacerdote/sacerdotisa juez/jueza jueces/juezas jefe/jefa
  jefes/jefas presidente/presidenta presidentes/presidentas dependiente/dependienta sirviente/sirvienta cliente/clienta
  español/española españoles/españolas andaluz/andaluza aprendiz/aprendiza francés/francesa franceses/francesas
  alemán/alemana alemanes/alemanas capitán/capitana guardián/guardiana musulmán/musulmana musulmanes/musulmanas
  campeón/campeona campeones/campeonas ladrón/ladrona ladrones/ladronas anfitrión/anfitriona patrón/patrona
  bailarín/bailarina bailarines/bailarinas concejal/concejala colegial/colegiala chaval/chavala padrino/madrina
  algún/alguna ningún/ninguna buen/buena primer/primera tercer/tercera aquel/aquella aquellos/aquellas
  poeta poetas atleta atletas artista artistas colega colegas demócrata demócratas diplomata terapeuta pediatra
  psiquiatra astronauta guía guías policía policías espía guardia indígena indígenas patriota idiota hipócrita belga
  belgas croata persa maya homeópata psicópata burócrata homicida suicida israelita cosmopolita camarada centinela
  testigo testigos piloto pilotos modelo modelos miembro miembros soldado soldados estudiante estudiantes cantante
  agente agentes paciente pacientes residente gerente joven jóvenes mayor mayores menor menores mejor superior líder
  líderes fiscal rehén huésped profesional profesionales familiar familiares militar militares canadiense marroquí
fr: >-
  acteur/actrice producteur/productrice producteurs/productrices inspecteur/inspectrice éditeur/éditrice
  auditeur/auditrice électeur/électrice instituteur/institutrice ambassadeur/ambassadrice sénateur/sénatrice
  inventeur/inventrice tuteur/tutrice sculpteur/sculptrice facteur/factrice auteur/autrice amateur/amatrice
  chanteur/chanteuse menteur/menteuse acheteur/acheteuse lutteur/lutteuse porteur/porteuse visiteur/visiteuse
  conteur/conteuse enquêteur/enquêtrice docteur/docteure professeur/professeure ingénieur/ingénieure mineur/mineure
  majeur/majeure supérieur/supérieure meilleur/meilleure gouverneur/gouverneure procureur/procureure pécheur/pécheresse
  chef/cheffe chefs/cheffes maître/maîtresse hôte/hôtesse traître/traîtresse prêtre/prêtresse comte/comtesse
  dieu/déesse héros/héroïne copain/copine copains/copines compagnon/compagne compagnons/compagnes confrère/consœur
  parrain/marraine jumeau/jumelle jumeaux/jumelles beau/belle beaux/belles nouveau/nouvelle nouveaux/nouvelles
  vieux/vieille fou/folle fous/folles mou/molle roux/rousse doux/douce faux/fausse jaloux/jalouse favori/favorite
  turc/turque turcs/turques grec/grecque grecs/grecques laïc/laïque blanc/blanche blancs/blanches franc/franche
  long/longue gentil/gentille cadet/cadette muet/muette sujet/sujette inquiet/inquiète discret/discrète préfet/préfète
  paysan/paysanne partisan/partisane artisan/artisane gros/grosse métis/métisse malin/maligne andalou/andalouse
  hindou/hindoue lequel/laquelle lesquels/lesquelles quelqu'un/quelqu'une quelques-uns/quelques-unes
  celui-ci/celle-ci celui-là/celle-là ceux-ci/celles-ci ceux-là/celles-là eux-mêmes/elles-mêmes aigu/aiguë
  romain/romaine romains/romaines gallois/galloise espagnol/espagnole espagnols/espagnoles juif/juive
  normal/normale locaux/locales libéraux/libérales champion/championne criminel/criminelle
  élève élèves artiste artistes collègue collègues athlète juge ministre diplomate pilote guide secrétaire adulte belge
  russe suisse jeune jeunes malade poète architecte interprète athée adepte prosélyte cadre peintre médecin témoin
  enfant enfants membre membres mannequin bénévole responsable catholique démocrate psychologue photographe pauvre
it: >-
  attore/attrice autore/autrice direttore/direttrice lettore/lettrice pittori/pittrici senatore/senatrice
  dottore/dottoressa dottori/dottoresse professore/professoressa professori/professoresse studente/studentessa
  studenti/studentesse poeta/poetessa poeti/poetesse campione/campionessa campioni/campionesse conte/contessa
  sacerdote/sacerdotessa oste/ostessa eroe/eroina eroi/eroine dio/dea pastore/pastora assessore/assessora
  revisore/revisora difensore/difenditrice padrone/padrona padroni/padrone signori/signore infermiere/infermiera
  infermieri/infermiere cameriere/cameriera consigliere/consigliera consiglieri/consigliere ingegnere/ingegnera
  artisti/artiste giornalisti/giornaliste atleti/atlete colleghi/colleghe amici/amiche nemici/nemiche greci/greche
  medici/mediche politici/politiche cattolici/cattoliche psicologi/psicologhe biologi/biologhe tedeschi/tedesche
  belgi/belghe operai/operaie proprietari/proprietarie vecchi/vecchie saggi/sagge miei/mie tuoi/tue suoi/sue
  pediatri/pediatre piloti/pilote padrino/madrina essi/esse esso/essa colui/colei qualcuno/qualcuna nessuno/nessuna
  artista giornalista atleta collega pilota pediatra psichiatra terapeuta astronauta belga idiota omicida patriota
  insegnante insegnanti cantante cantanti migrante migranti abitanti adolescente adolescenti cliente clienti paziente
  pazienti agente agenti dipendente dipendenti parente parenti docenti utente utenti residenti dirigente presidente
  nipote nipoti giudice giudici custode ospite ospiti erede interprete interpreti testimone testimoni giovane giovani
  francese francesi inglese inglesi cinese cinesi militare militari criminale criminali responsabile responsabili
  migliore migliori minori superiore felice felici senzatetto leader manager partner
pt: >-
  ator/atriz atores/atrizes embaixador/embaixadora herói/heroína heróis/heroínas poeta/poetisa juiz/juíza juízes/juízas
  réu/ré judeu/judia judeus/judias europeu/europeia europeus/europeias ateu/ateia mau/má bom/boa bons/boas dois/duas
  patrão/patroa ladrão/ladra ladrões/ladras campeão/campeã campeões/campeãs cidadão/cidadã cidadãos/cidadãs
  alemão/alemã alemães/alemãs capitão/capitã cristão/cristã anfitrião/anfitriã português/portuguesa
  portugueses/portuguesas freguês/freguesa espanhol/espanhola espanhóis/espanholas padrinho/madrinha conde/condessa
  artista artistas atleta colega colegas democrata pediatra terapeuta guia belga indígena idiota estudante estudantes
  cliente clientes paciente agente gerente chefe jovem jovens líder piloto modelo membro membros melhor menor superior
ru: >-
  актёр/актриса поэт/поэтесса герой/героиня певец/певица продавец/продавщица учитель/учительница писатель/писательница
  ученик/ученица художник/художница работник/работница лётчик/лётчица уборщик/уборщица студент/студентка
  журналист/журналистка американец/американка немец/немка француз/француженка англичанин/англичанка
  гражданин/гражданка москвич/москвичка друг/подруга сосед/соседка хозяин/хозяйка шёл/шла пришёл/пришла нашёл/нашла
  мог/могла помог/помогла нёс/несла принёс/принесла вёз/везла умер/умерла погиб/погибла исчез/исчезла достиг/достигла
  замёрз/замёрзла спас/спасла пересёк/пересекла должен/должна согласен/согласна свободен/свободна голоден/голодна
  врач директор инженер адвокат автор профессор президент судья коллега
