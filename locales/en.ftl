### Everything that the bot says, in Fluent's syntax. A test holds fr.ftl to the same keys and arguments.

## Small pieces

yes = yes
no = no
or = { $others } or { $last }
and = { $others } and { $last }
not = not { $item }
and-more = { $items } and { $count } more
quoted = "{ $text }"
line = { $item }
numbered = { $number }. { $item }
try = Try { $steps }.
score = { $percent }%
years = { $count ->
        [one] 1 year
       *[other] { $count } years
    }
short-years = { $count ->
        [one] 1 yr
       *[other] { $count } yrs
    }
months = { $count ->
        [one] 1 month
       *[other] { $count } months
    }
days = { $count } days
period = { $start } to { $end }
since = since { $start }
blind-name = Candidate { $number }
nameless = Resume { $id }
erased-name = someone who has been erased
screening-label = the screening result
newly-listed = new
button-why = Why?
button-shortlist = Shortlist

## Getting started

how-to-start = Paste a job offer, or type something like "find Angular, SQL". "help" says more.
no-search = There is no search here yet. Paste a job offer, or type something like "find Angular, SQL".
not-understood = I did not take that as a request, so nothing has changed. "help" lists what I can do.
empty-pool = The pool is empty. Drop resumes here, or add them with "shortlister import".
no-criteria = I found no skill or job title in that. Try a list, such as "find Angular, SQL".
too-long = That message is longer than { $limit } characters, so I did not read it.
help =
    Start: paste a job offer, or "find Angular, SQL".
    Refine: "more weight on Angular", "less weight on SQL", "add Docker", "drop CMS".
    Filter: "SQL is a must", "no PHP people", "3+ years", "in Lyon".
    Understand: "why #2", "compare 1 and 3", "how many have Kafka?", "status".
    Keep: "shortlist 2", "note on #2: …", "send me #2's CV", "export".
    Move: "more", "undo", "restart". On Matrix, reacting with 2️⃣ asks "why #2".
    Your own words work too, in English or French, and several requests in one message.

## What was understood

looking-for = Looking for { $skills }.
looking-above-all = Looking above all for { $main }, then { $skills }.
counting-less = Counting less: { $skills }.
required-label = { $skill } (required)
filters = Filters: { $filters }.
left-out = I do not know "{ $typed }" and no resume has it, so it is left out. Nearest: { $nearest }.
unknown-skill = I do not know "{ $typed }" and no resume has it, so nothing has changed. Nearest: { $nearest }.{ $count ->
        [0] {""}
       *[other] {" "}Answer with a number to use one.
    }
most-years = I do not set a maximum of experience, since it would stand in for age. A budget or a job title may say what you need.
refused = I do not filter or rank on age, sex, origin, religion, health, family or other protected traits.

## Questions

did-you-mean = Did you mean "{ $command }"? Answer yes or no.
confirm = Shall I { $command }? Answer yes or no.
which-one = Which do you mean? Answer with a number.
cancelled = All right, nothing has changed.
missing = { $what ->
        [Skill] Which skill? Name it in the request, as in "add Docker".
        [Person] Who? Give a number from the list or a name, as in "why #2".
        [Place] Which town? For example, "within 30 km of Lyon".
        [Employer] Which employer? For example, "nobody from Acme".
       *[Value] A value is missing from that request. For example, "Docker 40%", "top 10" or "under 55k".
    }
bad-weight = A weight lies between 0 and 100%, so nothing has changed.
bad-years = That is more years than a career has, so nothing has changed.
no-list = There is no list yet for that number to refer to.
no-such-number = There is no #{ $number }: the list runs from 1 to { $last }. Nothing has changed.
no-such-name = Nobody in the pool has that name or id.
many-namesakes = Several people have that name. Give the full name, the email address or the id.
person-gone = That person is no longer in the pool.
administrators-only = Only an administrator can teach me or erase someone.

## Criteria

added = { $skill } added.
added-at = { $skill } added with weight { $weight }.
phrase-added = "{ $skill }" added. It is not a skill that I know, so I look for those words.
already-a-criterion = { $skill } is already a criterion.
not-a-criterion = { $skill } is not one of the criteria.
weighted = { $skill } now weighs { $weight } (was { $before }).
others-lowered = { $skill } is at full weight, so the others now weigh less.
already-lowest = { $skill } already has the lowest weight. You can drop it.
dropped = { $skill } dropped.
last-criterion = { $skill } is all that this search counts. Add another skill first.
required = { $skill } is now required.
optional = { $skill } is now a plus, with weight { $weight }.
any-of = Any one of these will do: { $skills }.
made-room = { $skill } dropped to stay within { $limit } criteria.
too-many-criteria = A search holds { $limit } criteria at most, so the rest are left out.
more-like = To find more like { $person }, I added { $skills }.
nothing-distinctive = { $person } shares no other skill with the pool, so nothing has changed.
aggregate = { $kind ->
        [Min] People now score as their weakest criterion, which favours all-rounders.
        [Max] People now score as their best criterion, which favours specialists.
       *[Average] People now score as the weighted average of the criteria.
    }
selection = { $kind ->
        [Sampled] People are now drawn by lot, with chances in proportion to their score. "repeat draw { $seed }" gives this draw again.
        [Exponential] People are now drawn by lot, with chances that follow the exponential of their score. "repeat exponential draw { $seed }" gives this draw again.
       *[Top] The best scores now come first.
    }

## Filters

filter-with = { $skill } required
filter-without = no { $skill }
filter-years = at least { $time } of experience
filter-skill-years = at least { $time } of { $skill }
filter-recent = { $skill } in the last { $time }
filter-place = in { $place }
filter-distance = within { $distance } km of { $place }
filter-employer = not from { $employer }
filter-file = only the uploaded file
filter-field = { $column }: { $condition }
at-most = at most { $value }
at-least = at least { $value }
by-month = by { $month }
filter-added = New filter: { $filter }.
filter-lifted = Filter lifted: { $filter }.
no-filters = There is no such filter, so nothing has changed.
too-many-filters = A search holds { $limit } filters at most. Lift one first.
unknown-included = People whose resume does not say are included.
unknown-town = I do not know where { $place } is, so I cannot measure from it. Name a larger town nearby.
no-such-column = No imported column holds { $subject }, so I cannot filter on it.{ $count ->
        [0] {""}
       *[other] {" "}The columns are: { $columns }.
    }
no-quota-column = No imported column is called "{ $column }", so nobody was shortlisted.
subject-pay = salaries
subject-notice = notice periods
subject-availability = start dates
subject-right-to-work = the right to work
subject-contract = contract types
subject-other = that
hidden-people = hidden people

## The list

count-all = { $good } of { $count } score 50% or more.
count-filtered = { $count ->
        [one] 1 person matches
       *[other] { $count } people match
    }, { $good } at 50% or more.
count-changed = { $count ->
        [one] 1 person matches
       *[other] { $count } people match
    } (was { $before }), { $good } at 50% or more.
count-unknown = { $count ->
        [one] 1 more resume does not say.
       *[other] { $count } more resumes do not say.
    }
count-unknown-among = For { $count } of them the resume does not say.
only-unknown = No resume shows that it passes every filter. These are from the { $count } that do not say.
tied = { $count } more have the same score as #{ $number }, and their order is arbitrary.
nobody-scores = Nobody in the pool scores on these criteria.
nobody-passes = Nobody passes the filters.
nobody-whatever-is-lifted = Nobody passes the filters, even with any one of them lifted.
without-filter = Without "{ $filter }": { $count ->
        [one] 1 person.
       *[other] { $count } people.
    }
no-more = There is nobody else to list.
too-deep = The list stops here. "export" gives the rest.
page-size = Listing { $count } at a time.
page-limited = Listing { $count } at a time, the most that fits a message. "export" gives everyone.
has = Has { $skills }.
has-all = Has all { $count }.
lacks = Not on the resume: { $skills }.
screened-at = Screening: { $percent }%.

## Reasons

near = { $held } is { $degree ->
        [very] very close
        [close] close
       *[loose] loosely related
    } to { $wanted } because { $because }.
both-are = both are { $plural }
both-under = both come under "{ $group }"
narrower = { $held } comes under { $wanted }.
implies = { $held } implies { $wanted }.
broader = { $held } is the broader field that { $wanted } belongs to.
accompanies = Uses words that go with { $wanted } in the offer or in this pool: { $held }.
supported = Also uses words that go with it: { $held }.
resembles = The title "{ $held }" shares words with { $wanted }.
same-skill = { $held } and { $wanted } are the same skill.
unrelated = { $held } is not close to { $wanted }.
would-score = Someone with only { $held } would score { $percent }% on { $wanted }.
how-scored = { $kind ->
        [Min] The score is that of the weakest criterion.
        [Max] The score is that of the best criterion.
       *[Average] The points below add up to the score.
    }
points = { $points } of { $most } points ({ $percent }% match)
no-points = No points for { $skills }: the resume shows nothing close.
in-skills-field = Listed as a skill: "{ $text }"
hidden-text = This file has hidden text, which some templates add by themselves. It counts neither for nor against.
weight-label = weight { $weight }
picture-offer = Wanted
picture-resume = In the resume
ahead-on = { $count ->
        [0] Not clearly ahead on any criterion.
       *[other] Ahead on { $skills }.
    }
by-way-of = { $skill } (through { $held })
all-have = { $count ->
        [2] Both have
       *[other] All have
    } { $skills }.
none-has = { $count ->
        [2] Neither shows
       *[other] None shows
    } { $skills }.
why-not-filter = { $person } does not pass the filter "{ $filter }".
why-not-unknown = The resume of { $person } does not say whether they pass "{ $filter }".
why-not-hidden = { $person } was hidden from this search.
why-not-unavailable = { $person } is marked as no longer available.
why-not-rank = { $person } is number { $rank } of { $count }.
why-not-zero = { $person } scores on none of the criteria.
why-not-unread = { $person } is still being imported. Ask again in a moment.

## Status and insights

status-title = Criteria
status-criterion = { $skill }: weight { $weight }
status-required = { $skill }: weight { $weight }, required
status-hidden = People hidden: { $count }.
how-many = { $skill }: { $count } of { $size } people ({ $percent }%).
tally = { $skill } { $count }
pool-insights = People in the pool: { $size }.{ $count ->
        [0] {""}
       *[other] {" "}Commonest skills: { $skills }.
    }
criteria-insights = Your criteria: { $skills }.

## People

hidden = { $person } is hidden from this search.
unhidden = Hidden people who are back in the search: { $count }.
sent-hidden = People marked as sent, now hidden: { $count }.
shortlisted = { $person } is on the shortlist ({ $count } in all).
already-shortlisted = { $person } is already on the shortlist.
unshortlisted = { $person } is off the shortlist ({ $count } left).
not-shortlisted = { $person } was not on the shortlist.
shortlist-full = The shortlist is full, at { $count } people.
top-shortlisted = { $taken ->
        [one] The first is
       *[other] The first { $taken } are
    } on the shortlist ({ $count } in all).
quota-kept = At most { $count } for each value of "{ $column }".
empty-shortlist = The shortlist is empty. Add someone with "shortlist 1".
shortlist-title = On the shortlist: { $count }. Numbers now refer to this list.
rest-in-export = And { $count } more, whom "export the shortlist" lists.
summary-title = { $count ->
        [one] 1 candidate,
       *[other] { $count } candidates,
    } anonymised. The score is how closely the resume matches the brief.
noted = Noted on { $person }: "{ $text }".
note-line = Note: { $text }
marked = { $person } is marked "{ $text }".
no-longer-offered = No search will offer them until that status changes.
sent-privately = I sent you the details of { $person } privately.
no-contact-details = The resume gives no contact details.
erasure-under-way = The pool is large, so clearing the last traces from its files takes a few minutes.
erased = Erased, with every note and file. Messages that are already in this chat are separate copies.
blind-on = Names and places are now hidden.
blind-off = Names are shown again.
exported = I sent you the file privately. People in it: { $count }.
exported-first = I sent you the file privately. It stops at the first { $count } people.
export-columns = Rank, Id, Name, Score, Reason, Shortlisted, Status, Notes, Years, Location, Email, Phone

## Searches

undone = Undone.
marks-undone = Undone: the note or status is taken back.
erasure-is-final = An erasure cannot be undone. Another "undo" takes back the step before it.
nothing-to-undo = There is nothing to undo.
restarted = Back to the first criteria.{ $shortlisted ->
        [0] {""}
       *[other] {" "}The shortlist is kept.
    }
named = This search is now called "{ $name }". The team can reopen it by that name.
reopened = Reopened, with { $shortlisted } on its shortlist.
no-such-search = I found no such search.
searches = { $count ->
        [0] There are no saved searches.
       *[other] Latest searches, to reopen by name or by skill:
    }
named-search = { $name }: { $skills } ({ $count } shortlisted)
unnamed-search = { $skills } ({ $count } shortlisted)
watching = I will tell you here when a new resume enters the top { $count }.
not-watching = No more alerts for this search.
no-alerts-here = The terminal gets no alerts, though: reopen this search on Slack or Matrix for those.
newcomers = { $count ->
        [one] A new resume has
       *[other] New resumes have
    } entered the top of a search that you watch: { $people }.

## Lessons

lesson-kind = { $skill } comes under { $group }
lesson-apart = { $one } is not close to { $other }
taught = Learned for the whole team: { $lesson }.
lesson-under-way = The pool is large, so lists take a moment to reflect it.
untaught = Forgotten: { $lesson }.
lessons = { $count ->
        [0] The team has taught me nothing yet.
       *[other] What the team taught me ("forget lesson 1" takes one back):
    }
no-such-lesson = There is no such lesson. "list the lessons" shows them.
lesson-is-circular = That would put a skill under itself, so I did not learn it.
not-in-ontology = "{ $skill }" is not a skill that I know, so I cannot learn that.

## Files

no-file = I have no file from this thread. Drop one here first.
file-failed = "{ $file }": { $cause }.
more-failures = And { $count } more.
imported = Read: { $read }. New: { $added }. Updated: { $updated }. Duplicates: { $duplicates }. Unreadable: { $failed }.
expired = Left out, since their retention period is over and they have not changed: { $count }.
with-hidden-text = Resumes with hidden text, which is not scored: { $count }.
not-a-known-type = it is not of a type that I can read
table-seen = "{ $file }" has { $rows } rows. I would read { $columns }, and keep { $kept } other columns to filter on. Duplicates: { $duplicates }. Unreadable: { $failed }.
table-not-people = "{ $file }" has { $rows } rows, and no column that I recognise as a name or skills.
table-hint = If these are past decisions to learn from, tell me the outcome column.
column-as = "{ $column }" as { $meaning ->
        [Id] the id
        [Name] the name
        [FirstName] the first name
        [LastName] the last name
        [Email] the email address
        [Phone] the phone number
        [Location] the location
        [Title] the job title
        [Skills] skills
       *[Text] resume text
    }
working = Working on it…
progress = Working on it: { $percent }%.

## Screening

no-model = First drop in a table of past applicants, and tell me which column is the outcome.
no-table-to-screen = Now drop in the table of new applicants.
no-screening = Nothing has been screened in this thread yet.
which-outcome = Which column is the outcome? It could be: { $columns }.
which-positive = Which value of "{ $column }" means selected? Say, for example, "learn from { $column } = { $value }".
learned = Learned from { $rows } rows where "{ $column }" is "{ $value }" or not. On rows that it had not seen, the best model was right { $accuracy }% of the time, against { $baseline }% for always giving the commoner answer.
columns-left-out = Not used: { $columns }.
column-left-out = { $column } ({ $reason ->
        [Protected] a protected trait
        [Identifier] an identifier
        [GivesOutcomeAway] it gives the outcome away
        [FreeText] free text
        [Constant] always the same
       *[Ignored] as asked
    })
no-better-than-baseline = That is no better than guessing, so I will not recommend anyone with it.
screened = Screened { $rows }: read { $recommended } first, then { $later }. Rows with a missing value: { $incomplete }. Nobody is rejected. I sent you the file privately.
borderline = Borderline, worth a person's eye: { $count } (rows { $rows }).
screening-columns = Chance %, Advice, Reason, Missing
read-first = read first
read-later = read later
chance = The chance is { $percent }%{ $count ->
        [0] , and no single attribute moves it much.
       *[other] : { $moves }.
    }
raises-chance = { $attribute } ({ $value }) raises it by { $points ->
        [one] 1 point
       *[other] { $points } points
    }
lowers-chance = { $attribute } ({ $value }) lowers it by { $points ->
        [one] 1 point
       *[other] { $points } points
    }
screening-hint = "use the screening in the search" adds it as a criterion.

## The platforms

no-access = You do not have access to this bot. Ask its administrator to add { $id } to the allow list.
no-access-here = I do not show candidates in this conversation. Message me directly, or ask the administrator to add { $id } to the allow list.
internal-error = Something went wrong on my side, and nothing has changed. The server's log has the details.
edit-ignored = I do not act on edits. Send the change as a new message.
cannot-decrypt = I cannot decrypt your message. Please send it again.
private-failed = I could not reach you privately. Send me a direct message, then ask again.
answering-privately = I will answer in our direct messages.
reply-failed = That took effect, but I could not write the reply. "status" shows where things stand.
too-many-messages = Too many messages are waiting here, so I skipped the latest. Send them again in a moment.

## Requests, as a recruiter could type them

do-search = find { $value }
do-raise = more weight on { $skill }
do-lower = less weight on { $skill }
do-add = add { $skill }
do-drop = drop { $skill }
do-weight = { $skill } { $value }%
do-require = { $skill } is a must
do-optional = make { $skill } optional
do-exclude = no { $skill } people
do-any_of = { $skill } is fine
do-relate = how close are { $skill }
do-years = { $value }
do-recent = { $skill } used recently
do-location = { $value }
do-field = { $value }
do-not_from = nobody from { $value }
do-not_sent_before = nobody already sent
do-only_file = only this file
do-lift = lift the filter { $value }
do-include_unknown = include those who don't say
do-aggregate = { $value ->
        [Min] favour all-rounders
        [Max] favour specialists
       *[Average] use the average
    }
do-selection = { $value ->
        [Top] best first
       *[Sampled] give others a chance
    }
do-draw = repeat the draw
do-show = top { $value }
do-more = more
do-explain = why { $who }
do-why_not = why isn't { $who } listed
do-similar = more like { $who }
do-hide = hide { $who }
do-compare = compare { $who }
do-shortlist = shortlist { $who }
do-unshortlist = take { $who } off the shortlist
do-shortlist_top = shortlist the top { $value }
do-show_shortlist = show the shortlist
do-contact = send me the CV of { $who }
do-export = { $value ->
        [true] export the shortlist
       *[false] export
    }
do-summary = anonymised summary
do-blind = { $value ->
        [true] hide names
       *[false] show names
    }
do-undo = undo
do-restart = restart
do-status = status
do-insights = pool insights
do-help = help
do-reopen_by_id = reopen that search
do-searches = list the searches
do-watch = { $value ->
        [true] watch this search
       *[false] stop the alerts
    }
do-teach_kind = { $value } is a kind of { $skill }
do-teach_apart = { $skill } are not close
do-lessons = list the lessons
do-unteach = forget that lesson
do-erase = erase { $who } for good
do-import = add them to the pool
do-search_upload = search with it as a job offer
do-screen = screen these
do-use_screening = use the screening in the search
do-refuse = filter on a protected trait
do-answer = answer the question
