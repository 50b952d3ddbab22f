# English links only vouch for an item: they show that "il" or "è" is a person, or that a source shows no gender.
feminine: [she, woman, girl, lady, mother, mom, mum, sister, daughter, wife, aunt, grandmother, girlfriend, queen, princess, actress, waitress, widow, businesswoman, policewoman, saleswoman, housewife, female, pregnant, niece, stewardess, hostess]
masculine: [he, man, boy, guy, gentleman, father, dad, brother, son, husband, uncle, grandfather, boyfriend, king, prince, actor, waiter, widower, businessman, policeman, salesman, fisherman, fireman, male, nephew, bachelor, handsome]
