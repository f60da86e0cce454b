### Everything that the bot says, in French. A test holds this file to the keys and arguments of en.ftl.
### Skills and people have no known gender, so no word agrees with them. [one] also covers 0.

## Small pieces

yes = oui
no = non
or = { $others } ou { $last }
and = { $others } et { $last }
not = pas { $item }
and-more = { $items } et { $count } de plus
quoted = « { $text } »
line = { $item }
numbered = { $number }. { $item }
try = Essayez { $steps }.
score = { $percent } %
years = { $count ->
        [one] { $count } an
       *[other] { $count } ans
    }
short-years = { $count ->
        [one] { $count } an
       *[other] { $count } ans
    }
months = { $count ->
        [one] { $count } mois
       *[other] { $count } mois
    }
days = { $count } jours
period = de { $start } à { $end }
since = depuis { $start }
blind-name = Profil { $number }
nameless = CV { $id }
erased-name = une personne effacée
screening-label = le résultat du tri
newly-listed = nouveau
button-why = Pourquoi ?
button-shortlist = Présélectionner

## Getting started

how-to-start = Collez une offre d’emploi, ou écrivez par exemple « cherche Angular, SQL ». Pour en savoir plus : « aide ».
no-search = Pas encore de recherche ici. Collez une offre d’emploi, ou écrivez par exemple « cherche Angular, SQL ».
not-understood = Je n’y ai pas vu de demande : rien n’a changé. « aide » indique ce que je sais faire.
empty-pool = Le vivier est vide. Déposez des CV ici, ou ajoutez-les avec « shortlister import ».
no-criteria = Je n’y trouve ni compétence ni métier. Essayez une liste, comme « cherche Angular, SQL ».
too-long = Ce message dépasse { $limit } caractères : je ne l’ai pas lu.
help =
    Commencer : collez une offre d’emploi, ou « cherche Angular, SQL ».
    Affiner : « plus de poids sur Angular », « moins de poids sur SQL », « ajoute Docker », « retire CMS ».
    Filtrer : « SQL est obligatoire », « pas de profils PHP », « 3 ans minimum », « à Lyon ».
    Comprendre : « pourquoi #2 », « compare 1 et 3 », « combien ont Kafka ? », « statut ».
    Garder : « présélectionne #2 », « note sur #2 : … », « envoie-moi le CV de #2 », « exporte ».
    Naviguer : « la suite », « annule », « recommence ».
    Vous pouvez aussi écrire avec vos mots, en français ou en anglais, et faire plusieurs demandes à la fois.

## What was understood

looking-for = Je cherche { $skills }.
looking-above-all = Je cherche surtout { $main }, puis { $skills }.
counting-less = Avec moins de poids : { $skills }.
required-label = { $skill } (obligatoire)
filters = Filtres : { $filters }.
left-out = Je ne connais pas « { $typed } » et aucun CV n’en parle : je n’en tiens pas compte. Au plus proche : { $nearest }.
unknown-skill = Je ne connais pas « { $typed } » et aucun CV n’en parle : rien n’a changé. Au plus proche : { $nearest }.{ $count ->
        [0] {""}
       *[other] {" "}Répondez par un numéro pour choisir.
    }
most-years = Je ne fixe pas de maximum d’expérience, car il tiendrait lieu d’âge. Un budget ou un intitulé de poste peut dire ce qu’il vous faut.
refused = Je ne filtre ni ne classe selon l’âge, le sexe, l’origine, la religion, la santé, la famille ou tout autre critère discriminatoire.

## Questions

did-you-mean = Vouliez-vous dire « { $command } » ? Répondez oui ou non.
confirm = Faut-il { $command } ? Répondez oui ou non.
which-one = Que voulez-vous dire ? Répondez par un numéro.
cancelled = D’accord, rien n’a changé.
missing = { $what ->
        [Skill] Quelle compétence ? Nommez-la dans la demande, comme dans « ajoute Docker ».
        [Person] Qui ? Donnez un numéro de la liste ou un nom, comme dans « pourquoi #2 ».
        [Place] Quelle ville ? Par exemple : « à moins de 30 km de Lyon ».
        [Employer] Quel employeur ? Par exemple : « personne de chez Acme ».
       *[Value] Il manque une valeur. Par exemple : « Docker à 40 % », « top 10 » ou « moins de 55k ».
    }
bad-weight = Un poids va de 0 à 100 % : rien n’a changé.
bad-years = C’est plus long qu’une carrière : rien n’a changé.
no-list = Ce numéro ne renvoie à rien : il n’y a pas encore de liste.
no-such-number = Il n’y a pas de #{ $number } : la liste va de 1 à { $last }. Rien n’a changé.
no-such-name = Personne dans le vivier n’a ce nom ou cet identifiant.
many-namesakes = Plusieurs personnes portent ce nom. Donnez le nom complet, l’e-mail ou l’identifiant.
person-gone = Cette personne n’est plus dans le vivier.
administrators-only = Seul un administrateur peut m’apprendre quelque chose ou effacer quelqu’un.

## Criteria

added = Critère ajouté : { $skill }.
added-at = Critère ajouté : { $skill }, poids { $weight }.
phrase-added = Critère ajouté : « { $skill } ». Je ne connais pas cette compétence, je cherche donc ces mots.
already-a-criterion = { $skill } fait déjà partie des critères.
not-a-criterion = { $skill } ne fait pas partie des critères.
weighted = { $skill } pèse maintenant { $weight } (avant : { $before }).
others-lowered = { $skill } a le poids maximal : j’ai donc baissé les autres.
already-lowest = { $skill } a déjà le poids minimal. Vous pouvez retirer ce critère.
dropped = Critère retiré : { $skill }.
last-criterion = { $skill } est le seul critère qui compte ici. Ajoutez d’abord une autre compétence.
required = { $skill } est maintenant obligatoire.
optional = { $skill } est maintenant un plus, avec un poids de { $weight }.
any-of = Une seule de ces compétences suffit : { $skills }.
made-room = Critère retiré pour ne pas en dépasser { $limit } : { $skill }.
too-many-criteria = Une recherche compte { $limit } critères au plus : j’ai laissé les autres de côté.
more-like = Pour trouver d’autres profils comme { $person }, j’ai ajouté { $skills }.
nothing-distinctive = { $person } n’a aucune autre compétence en commun avec le vivier : rien n’a changé.
aggregate = { $kind ->
        [Min] Le score est maintenant celui du critère le plus faible, ce qui favorise les profils polyvalents.
        [Max] Le score est maintenant celui du meilleur critère, ce qui favorise les spécialistes.
       *[Average] Le score est maintenant la moyenne pondérée des critères.
    }
selection = { $kind ->
        [Sampled] Les profils sont maintenant tirés au sort, avec des chances proportionnelles à leur score. Pour retrouver ce tirage : « refais le tirage { $seed } ».
        [Exponential] Les profils sont maintenant tirés au sort, avec des chances qui suivent l’exponentielle de leur score. Pour retrouver ce tirage : « refais le tirage { $seed } en mode exponentiel ».
       *[Top] Les meilleurs scores passent maintenant en premier.
    }

## Filters

filter-with = { $skill } obligatoire
filter-without = sans { $skill }
filter-years = au moins { $time } d’expérience
filter-skill-years = au moins { $time } en { $skill }
filter-recent = { $skill } il y a moins de { $time }
filter-place = à { $place }
filter-distance = à { $place } dans un rayon de { $distance } km
filter-employer = pas de chez { $employer }
filter-file = seulement le fichier déposé
filter-field = { $column } : { $condition }
at-most = { $value } maximum
at-least = { $value } minimum
by-month = d’ici { $month }
filter-added = Nouveau filtre : { $filter }.
filter-lifted = Filtre levé : { $filter }.
no-filters = Ce filtre n’existe pas : rien n’a changé.
too-many-filters = Une recherche compte { $limit } filtres au plus. Levez-en un d’abord.
unknown-included = Les personnes dont le CV ne le précise pas sont incluses.
unknown-town = Je ne sais pas situer { $place } pour mesurer la distance. Indiquez une ville voisine plus grande.
no-such-column = Aucune colonne importée ne contient { $subject } : ce filtre est impossible.{ $count ->
        [0] {""}
       *[other] {" "}Colonnes disponibles : { $columns }.
    }
no-quota-column = Aucune colonne importée ne s’appelle « { $column } » : je n’ai présélectionné personne.
subject-pay = les salaires
subject-notice = les préavis
subject-availability = les dates de disponibilité
subject-right-to-work = l’autorisation de travail
subject-contract = les types de contrat
subject-other = cette information
hidden-people = profils masqués

## The list

count-all = { $good } sur { $count } à 50 % ou plus.
count-filtered = { $count ->
        [one] { $count } personne correspond
       *[other] { $count } personnes correspondent
    }, dont { $good } à 50 % ou plus.
count-changed = { $count ->
        [one] { $count } personne correspond
       *[other] { $count } personnes correspondent
    } (avant : { $before }), dont { $good } à 50 % ou plus.
count-unknown = { $count ->
        [one] { $count } autre CV ne le précise pas.
       *[other] { $count } autres CV ne le précisent pas.
    }
count-unknown-among = Pour { $count } d’entre elles, le CV ne le précise pas.
only-unknown = Aucun CV ne passe clairement tous les filtres. Voici des profils parmi ceux qui ne le précisent pas ({ $count }).
tied = Autres profils à égalité avec #{ $number } : { $count }. Leur ordre est arbitraire.
nobody-scores = Personne dans le vivier n’obtient de points sur ces critères.
nobody-passes = Personne ne passe les filtres.
nobody-whatever-is-lifted = Personne ne passe les filtres, même en levant l’un d’eux.
without-filter = En levant « { $filter } » : { $count ->
        [one] { $count } personne.
       *[other] { $count } personnes.
    }
no-more = Il n’y a personne d’autre à afficher.
too-deep = La liste s’arrête ici. Pour le reste : « exporte ».
page-size = J’en affiche { $count } à la fois.
page-limited = J’en affiche { $count } à la fois, le maximum pour un message. Pour tout voir : « exporte ».
has = Sur le CV : { $skills }.
has-all = Remplit les { $count } critères.
lacks = Pas sur le CV : { $skills }.
screened-at = Tri : { $percent } %.

## Reasons

near = { $held } est { $degree ->
        [very] très proche
        [close] proche
       *[loose] vaguement proche
    } de { $wanted } car { $because }.
both-are = les deux sont { $plural }
both-under = les deux relèvent du domaine « { $group } »
narrower = { $held } relève de { $wanted }.
implies = { $held } implique { $wanted }.
broader = { $held } est le domaine plus large dont relève { $wanted }.
accompanies = Emploie des mots qui accompagnent { $wanted } dans l’offre ou dans ce vivier : { $held }.
supported = Emploie aussi des mots qui l’accompagnent : { $held }.
resembles = L’intitulé « { $held } » a des mots en commun avec { $wanted }.
same-skill = { $held } et { $wanted } sont la même compétence.
unrelated = { $held } n’est pas proche de { $wanted }.
would-score = Avec seulement { $held }, un profil obtiendrait { $percent } % sur { $wanted }.
how-scored = { $kind ->
        [Min] Le score est celui du critère le plus faible.
        [Max] Le score est celui du meilleur critère.
       *[Average] Le score est la somme des points ci-dessous.
    }
points = { $points }/{ $most } points (correspond à { $percent } %)
no-points = Aucun point pour { $skills } : rien de proche dans le CV.
in-skills-field = Parmi ses compétences : « { $text } »
hidden-text = Ce fichier contient du texte caché, que certains modèles de CV ajoutent d’eux-mêmes. Il ne compte ni pour ni contre.
weight-label = poids { $weight }
picture-offer = Demandé
picture-resume = Dans le CV
ahead-on = { $count ->
        [0] Pas d’avance nette sur un critère.
       *[other] En tête sur { $skills }.
    }
by-way-of = { $skill } (via { $held })
all-have = { $count ->
        [2] Les deux ont
       *[other] Tous les profils ont
    } { $skills }.
none-has = { $count ->
        [2] Aucun des deux CV ne mentionne
       *[other] Aucun CV ne mentionne
    } { $skills }.
why-not-filter = { $person } ne passe pas le filtre « { $filter } ».
why-not-unknown = Son CV ne dit pas si { $person } passe le filtre « { $filter } ».
why-not-hidden = { $person } : profil masqué dans cette recherche.
why-not-unavailable = { $person } n’est plus disponible, d’après son statut.
why-not-rank = { $person } est au rang { $rank } sur { $count }.
why-not-zero = { $person } n’obtient de points sur aucun critère.
why-not-unread = { $person } : import en cours. Redemandez dans un instant.

## Status and insights

status-title = Critères
status-criterion = { $skill } : poids { $weight }
status-required = { $skill } : poids { $weight }, obligatoire
status-hidden = Profils masqués : { $count }.
how-many = { $skill } : { $count } sur { $size } ({ $percent } %).
tally = { $skill } { $count }
pool-insights = Profils dans le vivier : { $size }.{ $count ->
        [0] {""}
       *[other] {" "}Compétences les plus courantes : { $skills }.
    }
criteria-insights = Vos critères : { $skills }.

## People

hidden = Profil masqué dans cette recherche : { $person }.
unhidden = Profils masqués de retour dans la recherche : { $count }.
sent-hidden = Profils déjà envoyés, maintenant masqués : { $count }.
shortlisted = { $person } rejoint la sélection ({ $count } en tout).
already-shortlisted = { $person } est déjà dans la sélection.
unshortlisted = { $person } quitte la sélection (il en reste { $count }).
not-shortlisted = { $person } n’était pas dans la sélection.
shortlist-full = La sélection est pleine : { $count } personnes.
top-shortlisted = Le top { $taken } est dans la sélection ({ $count } en tout).
quota-kept = Au plus { $count } par valeur de « { $column } ».
empty-shortlist = La sélection est vide. Ajoutez quelqu’un avec « présélectionne #1 ».
shortlist-title = Dans la sélection : { $count }. Les numéros renvoient maintenant à cette liste.
rest-in-export = Et { $count } de plus, à voir avec « exporte la sélection ».
summary-title = { $count ->
        [one] { $count } profil anonymisé.
       *[other] { $count } profils anonymisés.
    } Le score mesure l’adéquation du CV au besoin.
noted = Note ajoutée pour { $person } : « { $text } ».
note-line = Note : { $text }
marked = { $person } a maintenant le statut « { $text } ».
no-longer-offered = Aucune recherche ne proposera ce profil tant qu’il aura ce statut.
sent-privately = { $person } : je vous ai envoyé sa fiche en privé.
no-contact-details = Le CV ne donne pas de coordonnées.
erasure-under-way = Le vivier est grand : retirer les dernières traces de ses fichiers prend quelques minutes.
erased = Profil effacé, avec ses notes et ses fichiers. Les messages déjà dans cette conversation sont des copies à part.
blind-on = Les noms et les lieux sont maintenant masqués.
blind-off = Les noms sont de nouveau affichés.
exported = Je vous ai envoyé le fichier en privé. Nombre de profils : { $count }.
exported-first = Je vous ai envoyé le fichier en privé. Il s’arrête aux { $count } premiers profils.
export-columns = Rang, Identifiant, Nom, Score, Motif, Sélection, Statut, Notes, Années, Lieu, E-mail, Téléphone

## Searches

undone = C’est annulé.
marks-undone = C’est annulé : la note ou le statut est retiré.
erasure-is-final = Un effacement ne s’annule pas. Un autre « annule » revient sur l’étape d’avant.
nothing-to-undo = Il n’y a rien à annuler.
restarted = Retour aux critères de départ.{ $shortlisted ->
        [0] {""}
       *[other] {" "}La sélection est conservée.
    }
named = Cette recherche s’appelle maintenant « { $name } ». L’équipe peut la rouvrir sous ce nom.
reopened = Recherche rouverte. Dans sa sélection : { $shortlisted }.
no-such-search = Je n’ai pas trouvé cette recherche.
searches = { $count ->
        [0] Aucune recherche enregistrée.
       *[other] Dernières recherches, à rouvrir par nom ou par compétence :
    }
named-search = { $name } : { $skills } ({ $count } dans la sélection)
unnamed-search = { $skills } ({ $count } dans la sélection)
watching = Je vous préviendrai ici quand un nouveau CV entrera dans le top { $count }.
not-watching = Alertes arrêtées pour cette recherche.
no-alerts-here = Le terminal ne reçoit toutefois pas d’alertes : rouvrez cette recherche sur Slack ou Matrix pour en avoir.
newcomers = { $count ->
        [one] Un nouveau CV arrive
       *[other] De nouveaux CV arrivent
    } parmi les premiers d’une recherche que vous suivez : { $people }.

## Lessons

lesson-kind = { $skill } relève de { $group }
lesson-apart = { $one } n’est pas proche de { $other }
taught = Appris pour toute l’équipe : { $lesson }.
lesson-under-way = Le vivier est grand : les listes mettent un moment à en tenir compte.
untaught = Leçon oubliée : { $lesson }.
lessons = { $count ->
        [0] L’équipe ne m’a encore rien appris.
       *[other] Ce que l’équipe m’a appris (« oublie la leçon 1 » en retire une) :
    }
no-such-lesson = Cette leçon n’existe pas. Pour les voir : « liste les leçons ».
lesson-is-circular = Une compétence relèverait alors d’elle-même : je ne l’ai pas retenu.
not-in-ontology = Je ne connais pas la compétence « { $skill } » : je ne peux pas apprendre cela.

## Files

no-file = Je n’ai aucun fichier dans ce fil. Déposez-en un d’abord.
file-failed = « { $file } » : { $cause }.
more-failures = Et { $count } de plus.
imported = Lus : { $read }. Nouveaux : { $added }. Mis à jour : { $updated }. Doublons : { $duplicates }. Illisibles : { $failed }.
expired = Écartés car inchangés et arrivés au terme de leur conservation : { $count }.
with-hidden-text = CV contenant du texte masqué, qui ne compte pas : { $count }.
not-a-known-type = je ne sais pas lire ce type de fichier
table-seen = Lignes dans { $file } : { $rows }. Je lirais { $columns }. Autres colonnes gardées pour filtrer : { $kept }. Doublons : { $duplicates }. Illisibles : { $failed }.
table-not-people = Lignes dans { $file } : { $rows }. Je n’y reconnais aucune colonne de noms ou de compétences.
table-hint = Si ce sont des décisions passées dont je dois apprendre, indiquez-moi la colonne du résultat.
column-as = « { $column } » comme { $meaning ->
        [Id] identifiant
        [Name] nom
        [FirstName] prénom
        [LastName] nom de famille
        [Email] e-mail
        [Phone] téléphone
        [Location] lieu
        [Title] intitulé de poste
        [Skills] compétences
       *[Text] texte du CV
    }
working = Je m’en occupe…
progress = Je m’en occupe : { $percent } %.

## Screening

no-model = Déposez d’abord un tableau de candidatures passées, et indiquez-moi la colonne du résultat.
no-table-to-screen = Déposez maintenant le tableau des nouvelles candidatures.
no-screening = Aucun tri n’a encore été fait dans ce fil.
which-outcome = Quelle colonne donne le résultat ? Par exemple : { $columns }.
which-positive = Dans « { $column } », quelle valeur indique une candidature retenue ? Écrivez par exemple « apprends avec { $column } = { $value } ».
learned = J’ai appris sur { $rows } lignes, selon que « { $column } » vaut « { $value } » ou non. Sur des lignes qu’il n’avait pas vues, le meilleur modèle a eu raison dans { $accuracy } % des cas, contre { $baseline } % en donnant toujours la réponse la plus fréquente.
columns-left-out = Colonnes non utilisées : { $columns }.
column-left-out = { $column } ({ $reason ->
        [Protected] critère protégé
        [Identifier] identifiant
        [GivesOutcomeAway] elle trahit le résultat
        [FreeText] texte libre
        [Constant] toujours la même valeur
       *[Ignored] à votre demande
    })
no-better-than-baseline = Ce n’est pas mieux que de deviner : je ne recommanderai personne avec ce modèle.
screened = Candidatures triées : { $rows }. À lire d’abord : { $recommended }, ensuite : { $later }. Lignes incomplètes : { $incomplete }. Personne n’est écarté. Je vous ai envoyé le fichier en privé.
borderline = Cas limites, à regarder de près : { $count } (lignes { $rows }).
screening-columns = Chances %, Conseil, Raison, Manquant
read-first = à lire d’abord
read-later = à lire ensuite
chance = Les chances sont de { $percent } %{ $count ->
        [0] , et aucun attribut ne les change beaucoup à lui seul.
       *[other] {" "}: { $moves }.
    }
raises-chance = { $attribute } ({ $value }) les augmente de { $points ->
        [one] 1 point
       *[other] { $points } points
    }
lowers-chance = { $attribute } ({ $value }) les réduit de { $points ->
        [one] 1 point
       *[other] { $points } points
    }
screening-hint = Pour en faire un critère : « utilise le tri dans la recherche ».

## The platforms

no-access = Vous n’avez pas accès à ce bot. Demandez à son administrateur d’ajouter { $id } à la liste des accès.
no-access-here = Je n’affiche pas de profils dans cette conversation. Écrivez-moi en privé, ou demandez à l’administrateur d’ajouter { $id } à la liste des accès.
internal-error = Une erreur s’est produite de mon côté, et rien n’a changé. Les détails sont dans le journal du serveur.
edit-ignored = Je ne tiens pas compte des messages modifiés. Envoyez-en un nouveau.
cannot-decrypt = Je n’arrive pas à déchiffrer votre message. Merci de le renvoyer.
private-failed = Je n’ai pas pu vous joindre en privé. Envoyez-moi un message direct, puis redemandez.
answering-privately = Je vous réponds en message privé.
reply-failed = C’est fait, mais je n’ai pas pu rédiger la réponse. « statut » montre où nous en sommes.
too-many-messages = Trop de messages attendent ici, j’ai donc ignoré les derniers. Renvoyez-les dans un instant.

## Requests, as a recruiter could type them
## do-reopen_by_id, do-erase, do-import and do-search_upload are infinitives, to follow "Faut-il".

do-search = cherche { $value }
do-raise = plus de poids sur { $skill }
do-lower = moins de poids sur { $skill }
do-add = ajoute { $skill }
do-drop = retire { $skill }
do-weight = { $skill } à { $value } %
do-require = { $skill } est obligatoire
do-optional = mets { $skill } en option
do-exclude = pas de profils { $skill }
do-any_of = { $skill } au choix
do-relate = quel lien entre { $skill }
do-years = { $value }
do-recent = expérience récente en { $skill }
do-location = { $value }
do-field = { $value }
do-not_from = personne de chez { $value }
do-not_sent_before = pas de profils déjà envoyés
do-only_file = seulement ce fichier
do-lift = lève le filtre { $value }
do-include_unknown = inclus ceux qui ne le précisent pas
do-aggregate = { $value ->
        [Min] privilégie les profils polyvalents
        [Max] privilégie les spécialistes
       *[Average] utilise la moyenne
    }
do-selection = { $value ->
        [Top] les meilleurs d’abord
       *[Sampled] laisse une chance aux autres
    }
do-draw = refais le tirage
do-show = top { $value }
do-more = la suite
do-explain = pourquoi { $who }
do-why_not = pourquoi { $who } n’apparaît pas
do-similar = plus de profils comme { $who }
do-hide = masque { $who }
do-compare = compare { $who }
do-shortlist = présélectionne { $who }
do-unshortlist = retire { $who } de la sélection
do-shortlist_top = présélectionne le top { $value }
do-show_shortlist = affiche la sélection
do-contact = envoie-moi le CV de { $who }
do-export = { $value ->
        [true] exporte la sélection
       *[false] exporte
    }
do-summary = résumé anonymisé
do-blind = { $value ->
        [true] masque les noms
       *[false] affiche les noms
    }
do-undo = annule
do-restart = recommence
do-status = statut
do-insights = statistiques du vivier
do-help = aide
do-reopen_by_id = rouvrir cette recherche
do-searches = liste les recherches
do-watch = { $value ->
        [true] surveille cette recherche
       *[false] arrête les alertes
    }
do-teach_kind = { $value } est un type de { $skill }
do-teach_apart = { $skill } ne sont pas proches
do-lessons = liste les leçons
do-unteach = oublie cette leçon
do-erase = effacer définitivement { $who }
do-import = les ajouter au vivier
do-search_upload = chercher à partir de cette offre d’emploi
do-screen = trie ces candidatures
do-use_screening = utilise le tri dans la recherche
do-refuse = filtre sur un critère discriminatoire
do-answer = réponds à la question
