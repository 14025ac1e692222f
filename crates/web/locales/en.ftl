## Everywhere

skip = Skip to the content
trail = Where you are
preferences = Preferences
theme-auto = Auto
theme-light = Light
theme-dark = Dark
previous-page = Previous page
next-page = Next page
save = Save
edit = Edit
remove = Remove
confirm-remove = Remove { $name }? No submission is deleted.
copy = Copy
done = Done
download = Download
search = Search
nothing-found = Nothing was found.
name = Name
status = Status
settings = Settings
description = Description (Markdown)
staff-only = For teachers only
status-queued = In the queue
status-running = Running the tests…
status-unknown = Cancelled
status-none = Not started
status-late = Correct, but late

## Refusals

cannot-do = That did not work
go-back = Go back to correct it and try again.
to-home = To your courses
sign-in-first = Sign in first, or send an API token.
forbidden = You have no access to this.
not-found = This does not exist, or no longer.
our-fault = Something went wrong on the server. Try again in a moment; the cause is in the server's log.
request-too-large = This is too large: the limit is { $count } KiB.
request-too-slow = The request did not arrive in time.
malformed = The request is malformed: { $name }
not-a-number = { $name } must be a whole number.
text-too-long = A text is longer than its limit of { $count } characters.
name-needed = Fill in a name.
unknown-choice = That is not one of the choices.
page-too-far = A list has at most { $count } pages: narrow it down.

## Signing in

sign-in = Sign in
sign-out = Sign out
username = Username
password = Password
welcome = Welcome, { $name }
choose-password = New password
current-password = Current password
password-length = A password has 8 to 200 characters.
password-later = At least 8 characters. You may leave this empty and choose one later.
password-changed = Your password is changed, and your other sessions have ended.
forgot-password = No account, or forgot your password? Ask your teacher for a sign-in link.
wrong-password = The username or the password is wrong.
too-many-tries = Too many tries. Wait { $count } min, or ask your teacher for a sign-in link.
link-gone = This link has been used, has expired or was withdrawn. Ask for a new one.
use-school-account = Continue with your school account
school-account = School account
connect-school-account = Connect your school account
school-account-connected = Your school account is connected.
provider-failed = Signing in with the school account failed. The cause is in the server's log.
sign-in-expired = This sign-in took too long or began in another browser. Start again.
not-admitted = This account has no access here. Ask your teacher for a sign-in link.
identity-taken = That school account already belongs to another user here.

## People

account = Account
people = People
student = Student
teacher = Teacher
admin = Admin
students = Students
teachers = Teachers
role = Role
first-name = First name
last-name = Last name
email = E-mail
invite = Invite someone
make-account = Make account
username-taken = That username is taken.
unknown-username = Nobody has that username. To make accounts, import a class list.
disabled = Disabled
disable = Disabled: cannot sign in or use a token
own-role = You cannot change your own role. Ask a colleague.
not-a-teacher = An admin must first give that person the teacher's role.
make-link = New sign-in link
sign-in-link = Sign-in link
sign-in-links = Sign-in links
link-of = Sign-in link of { $name }
links-once = Give each person their own link. It works once, for 14 days, and is shown only now.
had-account = Already had an account, and is now in the course
api-tokens = API tokens
api-tokens-help = A token lets an editor's Dodona plugin work in your name.
token-name = What is the token for?
make-token = Make token
new-token = Your new token
token-once = Copy your token now. It is not shown again.
revoke = Revoke
too-many-tokens = You have { $count } tokens: revoke one first.

## Courses

courses = Courses
course = Course
no-courses = You are not in a course yet. Your teacher has a link to join one.
open-to-all = Open to everybody
new-course = Name of a new course
make-course = Make course
remove-course = Remove course
coming-deadlines = Coming deadlines
members = Members
add-members = Add people
nobody-yet = Nobody yet.
join = Join this course
join-help = Its teachers will see your name and the work that you hand in for it.
join-link = Link to join, for those who can sign in
make-join-link = Make a link to join
close-link = Withdraw
existing-username = Username of an existing account
add-student = Add as student
add-teacher = Add as teacher
class-list = Class list
class-list-help = A CSV file with a column Username or E-mail, and if you like First name and Last name.
import = Import
list-workbook = This is a workbook. In your spreadsheet, choose Save as, "CSV UTF-8".
list-not-utf = This file is not in UTF-8. In your spreadsheet, choose Save as, "CSV UTF-8".
list-no-column = A row at the top must name the columns, among them Username or E-mail.
list-empty = The file lists nobody.
list-too-long = A class list has at most { $count } people. Nobody was imported.
list-no-key = Row { $count } has no username and no e-mail address. Nobody was imported.
list-malformed = Row { $count } has an unclosed quote, a line break or a cell that is too long. Nobody was imported.
list-twice = Rows { $count } and { $total } have the same username. Nobody was imported.

## Series

series = Series
no-series = This course has no series yet.
new-series = Name of a new series
add-series = Add series
remove-series = Remove series
done-of = { $count } of { $total } done
deadline = Deadline
time-zone = Time zone of the deadline
not-a-time = The deadline is not a date with a time.
unknown-zone = This server does not know that time zone. Write it like Europe/Brussels; the server needs the package tzdata.
skipped-time = That time does not exist there: the clocks skip it when summer time begins.
visibility = Who sees it
open = All members
hidden = Only with its link
closed = Teachers only
series-link = Link that opens this series to members
move-up = Move { $name } up
move-down = Move { $name } down
follows-folder = This series follows a folder that is being served: change its exercises there.
no-activities = This series is empty.
add-exercises = Add exercises
add-chosen = Add the ticked ones
too-many-at-once = Add at most { $count } at once.
has-problem = Has a problem
preview = View

## The exercise page

exercises = Exercises
exercise = Exercise
assignment = Assignment
no-description = This exercise has no description.
in-this-series = In this series
resize = Resize the panels
needs-scripts = The editor needs JavaScript.
programming-language = Programming language
start-over = Start over
hand-in = Hand in
next-exercise = Next
results = Results
feedback = Feedback
no-feedback-yet = Hand in your code to see how it does on the tests.
own-input = Run with my own input
input = Input
run = Run
not-a-hand-in = This does not count as a hand-in.
no-output = The program printed nothing.
try-out-busy = Your last run has not ended, or the server is busy. Try again in a moment.
try-out-failed = This exercise cannot be run with your own input.
history = History
to-editor = Put in the editor
older-submissions = Older submissions
mark-as-read = Mark as read
to-read = To read
read = Read
exercise-closed = You cannot hand in for this exercise at the moment.
language-refused = This exercise cannot be solved in that programming language.
code-too-long = Your code is too long: it must be smaller than 64 KiB.
too-many-waiting = You have too many hand-ins waiting. Your code is still here: try again when one has ended.
overloaded = The queue is full. Your code is still here: try again in a minute.
place-in-queue = { $count ->
    [0] You are next in the queue
   *[other] In the queue, with { $count } before you
}

## Feedback

submissions = Submissions
my-submissions = My submissions
no-submissions = Nothing has been handed in yet.
handed-in = Handed in
after-deadline = After the deadline
tests = Tests
test = Test
test-number = Test { $count }
tests-passed = { $count ->
    [one] The test passed
   *[other] All { $count } tests passed
}
tests-failed = { $total ->
    [one] The test failed
   *[other] { $count } of { $total } tests failed
}
your-output = Your result
expected-output = Expected
nothing = nothing
earlier-tests = Show the { $count } tests before these
more-tests = { $count ->
    [one] Show the last test
   *[other] Show more: { $count } tests to go
}
js-tests-so-far = Tests so far:
equal-lines = Show { $count } equal lines
more-lines = Show more: { $count } lines to go
channel-stdout = Output
channel-stderr = Error output
channel-return = Return value
channel-exception = Exception
channel-exitcode = Exit code
notes = Notes on your code
line-number = Line { $count }
explanation = Explanation

## The teacher's view

class-view = Class results
live = Live
solved = Solved
grid-help = The number counts attempts. An exercise's name shows which tests fail most.
failing-most = Tests that fail most
failures-of = { $count ->
    [0] No student has a failed attempt.
    [one] In the last failed attempt of one student.
   *[other] In the last failed attempt of each of { $count } students.
}
example = Example
export-scores = Scores (CSV)
export-best = Best code (zip)
export-all = All code (zip)
solved-in-time = Solved in time
solved-late = Solved late
late = late
rejudge = Rejudge
rejudges = Rejudges
no-rejudges = Nothing has been rejudged. Start a rejudge from the class results, or from a submission.
confirm-rejudge = Judge every submission to { $name } again?
rejudged-of = { $count } of { $total } judged again.
verdicts-changed = { $count ->
    [0] No verdict changed.
    [one] One verdict changed.
   *[other] { $count } verdicts changed.
}
old-verdicts-stay = Students see their old verdict until the new one is ready.
before = Before
now = Now

## Repositories

repositories = Repositories
add-repository = Add a repository
git-url = Git URL
git-url-help = With https or ssh. Add #name for another branch.
optional = Optional
access-token = Access token
access-token-help = For a private https repository
default-judge = Default judge
default-judge-help = Optional; where exercises name none
judge = Judge
is-judge = This repository is a judge, not a set of exercises
sync = Sync and check
last-sync = Last sync
syncing = Syncing…
sync-failed = The last sync failed
never-synced = Not synced yet
problems = { $count ->
    [one] One problem
   *[other] { $count } problems
}
exercise-count = { $count ->
    [one] one exercise
   *[other] { $count } exercises
}
judge-missing = Some exercises need the judge "{ $name }", which an admin has yet to add.
samples = Sample solutions
samples-passed = { $count } of { $total } pass.
samples-unchecked = { $count ->
    [one] One exercise has not been checked since it changed.
   *[other] { $count } exercises have not been checked since they changed.
}
sample-must-fail = Accepted, but named wrong
git-host = Settings for the git host
deploy-key = Deploy key
deploy-key-help = Add it to the repository with read access, and then sync.
webhook = Webhook
webhook-help = With it, GitHub or GitLab starts a sync at each push.
webhook-secret = The webhook's secret

## Shown by scripts

js-editor = Your code. Tab indents; press Escape and then Tab to leave the editor.
js-code = The code that was handed in
js-cancel = Cancel
js-close = Close
js-copied = Copied
js-replaced = The code in the editor was replaced. Ctrl+Z there brings it back.
js-no-drafts = This browser cannot keep your draft: hand in before you leave the page.
js-signed-out = You are signed out. Reload the page to sign in; your code is kept.
js-unreachable = The server cannot be reached. Your code is still here: try again.
js-embedded = Embedded content
js-open-embedded = Not working? Open it in a new tab

## Waits

waits = Waits
waits-period = Period
waits-quarter = Last 15 minutes
waits-hour = Last hour
waits-day = Last day
waits-week = Last week
waits-judge = Judge and language
waits-all = All
waits-show = Show
waits-hand-ins = Hand-ins
waits-on-screen = On screen within { $name } s
waits-waiting-now = Waiting now
waits-running-now = Running now
waits-rejudging-now = Left to rejudge
waits-sampled = The figures below come from an even sample: { $count } of { $total } hand-ins.
waits-queueing = Queueing
waits-queueing-about = From the hand-in until a worker takes it.
waits-preparing = Preparing
waits-preparing-about = Getting a sandbox, and compiling.
waits-running = Running
waits-running-about = The tests and the linter.
waits-recording = Recording
waits-recording-about = Writing the verdict to disk.
waits-cleaning = Cleaning up
waits-cleaning-about = Removing the sandbox. No student waits for this.
waits-delivery = Delivery
waits-delivery-about = The network both ways, and painting in the browser.
waits-depth = Queue depth
waits-depth-about = How many were waiting when a hand-in came.
waits-percentiles = Median / 95th / 99th percentile, in milliseconds.
waits-workers = Workers
waits-no-workers = No worker has been heard from in ten minutes, so nothing is being judged.
waits-worker = Worker
waits-state = State
waits-seen = Last heard
waits-runs = Runs / slots
waits-reserved = Memory reserved / budget
waits-resident = Own memory
waits-idle = Idle
waits-busy = Busy
waits-finishing = Finishing
waits-stopped = Stopped
waits-silent = Silent
js-waits-median = Median
js-waits-deepest = Most
