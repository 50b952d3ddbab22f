# Words that name a gender, as masculine/feminine. `pronouns` may also stand for things, or for nobody.
en:
  pronouns: he/she him/her his/her his/hers himself/herself
  nouns: >-
    man/woman men/women boy/girl boys/girls father/mother fathers/mothers dad/mom daddy/mommy son/daughter
    sons/daughters brother/sister brothers/sisters husband/wife husbands/wives uncle/aunt uncles/aunts nephew/niece
    grandfather/grandmother grandpa/grandma grandson/granddaughter boyfriend/girlfriend king/queen kings/queens
    prince/princess gentleman/lady gentlemen/ladies mr/mrs sir/madam widower/widow groom/bride monk/nun
    stepfather/stepmother father-in-law/mother-in-law brother-in-law/sister-in-law son-in-law/daughter-in-law
    emperor/empress duke/duchess male/female
de:
  pronouns: er/sie ihn/sie ihm/ihr
  nouns: >-
    mann/frau männer/frauen männern/frauen junge/mädchen jungen/mädchen vater/mutter vaters/mutter väter/mütter
    papa/mama sohn/tochter sohnes/tochter söhne/töchter bruder/schwester bruders/schwester brüder/schwestern
    ehemann/ehefrau onkel/tante neffe/nichte großvater/großmutter opa/oma könig/königin prinz/prinzessin herr/frau
    herrn/frau herren/damen witwer/witwe bräutigam/braut mönch/nonne stiefvater/stiefmutter
    schwiegervater/schwiegermutter schwiegersohn/schwiegertochter schwager/schwägerin kaiser/kaiserin
es:
  pronouns: él/ella
  nouns: >-
    hombre/mujer hombres/mujeres chico/chica chicos/chicas niño/niña muchacho/muchacha padre/madre papá/mamá hijo/hija
    hijos/hijas hermano/hermana hermanos/hermanas marido/mujer esposo/esposa tío/tía sobrino/sobrina abuelo/abuela
    nieto/nieta novio/novia rey/reina príncipe/princesa señor/señora caballero/dama caballeros/damas viudo/viuda
    monje/monja padrastro/madrastra suegro/suegra yerno/nuera cuñado/cuñada emperador/emperatriz duque/duquesa
fr:
  pronouns: il/elle lui/elle lui-même/elle-même
  nouns: >-
    homme/femme hommes/femmes garçon/fille garçons/filles père/mère pères/mères papa/maman fils/fille frère/sœur
    frères/sœurs mari/femme époux/épouse oncle/tante neveu/nièce grand-père/grand-mère petit-fils/petite-fille roi/reine
    prince/princesse monsieur/madame messieurs/mesdames veuf/veuve moine/nonne beau-père/belle-mère
    beau-frère/belle-sœur gendre/belle-fille empereur/impératrice duc/duchesse
it:
  pronouns: lui/lei egli/ella
  nouns: >-
    uomo/donna uomini/donne ragazzo/ragazza ragazzi/ragazze padre/madre padri/madri papà/mamma figlio/figlia
    figli/figlie fratello/sorella fratelli/sorelle marito/moglie mariti/mogli zio/zia nonno/nonna re/regina
    principe/principessa signore/signora signor/signora vedovo/vedova sposo/sposa monaco/monaca patrigno/matrigna
    suocero/suocera genero/nuora cognato/cognata imperatore/imperatrice duca/duchessa
pt:
  pronouns: ele/ela dele/dela nele/nela
  nouns: >-
    homem/mulher homens/mulheres menino/menina meninos/meninas rapaz/rapariga garoto/garota pai/mãe papai/mamãe
    filho/filha filhos/filhas irmão/irmã irmãos/irmãs marido/esposa tio/tia sobrinho/sobrinha avô/avó neto/neta
    namorado/namorada rei/rainha príncipe/princesa senhor/senhora viúvo/viúva noivo/noiva monge/freira
    padrasto/madrasta sogro/sogra genro/nora cunhado/cunhada imperador/imperatriz duque/duquesa
ru:
  pronouns: он/она его/её ему/ей него/неё нему/ней ним/ней нём/ней
  nouns: >-
    мужчина/женщина мужчины/женщины мужчину/женщину мужчин/женщин мальчик/девочка мальчика/девочку мальчики/девочки
    парень/девушка отец/мать отца/матери отцу/матери отцом/матерью папа/мама сын/дочь сына/дочери сыну/дочери
    сыном/дочерью брат/сестра брата/сестры брату/сестре братом/сестрой братья/сёстры муж/жена мужа/жены мужу/жене
    мужем/женой дядя/тётя племянник/племянница дедушка/бабушка внук/внучка король/королева принц/принцесса
    господин/госпожа вдовец/вдова жених/невеста монах/монахиня отчим/мачеха
