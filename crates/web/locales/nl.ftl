## Everywhere

skip = Naar de inhoud
trail = Waar je bent
preferences = Voorkeuren
theme-auto = Auto
theme-light = Licht
theme-dark = Donker
previous-page = Vorige pagina
next-page = Volgende pagina
save = Opslaan
edit = Bewerken
remove = Verwijderen
confirm-remove = { $name } verwijderen? Alle ingediende oplossingen blijven bewaard.
copy = Kopiëren
done = Klaar
download = Downloaden
search = Zoeken
nothing-found = Er is niets gevonden.
name = Naam
status = Status
settings = Instellingen
description = Beschrijving (Markdown)
staff-only = Alleen voor leerkrachten
status-queued = In de wachtrij
status-running = De testen lopen…
status-unknown = Geannuleerd
status-none = Niet begonnen
status-late = Correct, maar te laat

## Refusals

cannot-do = Dat lukte niet
go-back = Ga terug om het te verbeteren en probeer opnieuw.
to-home = Naar je cursussen
sign-in-first = Meld je eerst aan, of stuur een API-token mee.
forbidden = Je hebt hier geen toegang toe.
not-found = Dit bestaat niet, of niet meer.
our-fault = Er ging iets mis op de server. Probeer het zo meteen opnieuw; de oorzaak staat in het logboek van de server.
request-too-large = Dit is te groot: de limiet is { $count } KiB.
request-too-slow = De aanvraag kwam niet op tijd aan.
malformed = De aanvraag is ongeldig: { $name }
not-a-number = { $name } moet een geheel getal zijn.
text-too-long = Een tekst is langer dan de limiet van { $count } tekens.
name-needed = Vul een naam in.
unknown-choice = Dat is geen van de keuzes.
page-too-far = Een lijst heeft hoogstens { $count } pagina's: verfijn ze.

## Signing in

sign-in = Aanmelden
sign-out = Afmelden
username = Gebruikersnaam
password = Wachtwoord
welcome = Welkom, { $name }
choose-password = Nieuw wachtwoord
current-password = Huidig wachtwoord
password-length = Een wachtwoord heeft 8 tot 200 tekens.
password-later = Minstens 8 tekens. Je mag dit leeg laten en er later een kiezen.
password-changed = Je wachtwoord is gewijzigd en je andere sessies zijn beëindigd.
forgot-password = Geen account, of je wachtwoord vergeten? Vraag je leerkracht om een aanmeldlink.
wrong-password = De gebruikersnaam of het wachtwoord is fout.
too-many-tries = Te veel pogingen. Wacht { $count } min, of vraag je leerkracht om een aanmeldlink.
link-gone = Deze link is al gebruikt, verlopen of ingetrokken. Vraag om een nieuwe.
use-school-account = Doorgaan met je schoolaccount
school-account = Schoolaccount
connect-school-account = Koppel je schoolaccount
school-account-connected = Je schoolaccount is gekoppeld.
provider-failed = Aanmelden met het schoolaccount is mislukt. De oorzaak staat in het logboek van de server.
sign-in-expired = Deze aanmelding duurde te lang of begon in een andere browser. Begin opnieuw.
not-admitted = Dit account heeft hier geen toegang. Vraag je leerkracht om een aanmeldlink.
identity-taken = Dat schoolaccount hoort hier al bij een andere gebruiker.

## People

account = Account
people = Personen
student = Leerling
teacher = Leerkracht
admin = Beheerder
students = Leerlingen
teachers = Leerkrachten
role = Rol
first-name = Voornaam
last-name = Achternaam
email = E-mail
invite = Iemand uitnodigen
make-account = Account maken
username-taken = Die gebruikersnaam is al in gebruik.
unknown-username = Niemand heeft die gebruikersnaam. Importeer een klaslijst om accounts te maken.
disabled = Geblokkeerd
disable = Geblokkeerd: kan niet aanmelden of een token gebruiken
own-role = Je kan je eigen rol niet wijzigen. Vraag het een collega.
not-a-teacher = Een beheerder moet die persoon eerst de rol van leerkracht geven.
make-link = Nieuwe aanmeldlink
sign-in-link = Aanmeldlink
sign-in-links = Aanmeldlinks
link-of = Aanmeldlink van { $name }
links-once = Geef iedereen zijn eigen link. Die werkt één keer, 14 dagen lang, en wordt alleen nu getoond.
had-account = Had al een account en zit nu in de cursus
api-tokens = API-tokens
api-tokens-help = Met een token werkt de Dodona-plug-in van je editor in jouw naam.
token-name = Waarvoor dient het token?
make-token = Token maken
new-token = Je nieuwe token
token-once = Kopieer je token nu. Het wordt niet meer getoond.
revoke = Intrekken
too-many-tokens = Je hebt { $count } tokens: trek er eerst een in.

## Courses

courses = Cursussen
course = Cursus
no-courses = Je zit nog in geen enkele cursus. Je leerkracht heeft een link om in te schrijven.
open-to-all = Open voor iedereen
new-course = Naam van een nieuwe cursus
make-course = Cursus maken
remove-course = Cursus verwijderen
coming-deadlines = Komende deadlines
members = Leden
add-members = Personen toevoegen
nobody-yet = Nog niemand.
join = Inschrijven voor deze cursus
join-help = De leerkrachten zien dan je naam en wat je voor deze cursus indient.
join-link = Inschrijflink, voor wie kan aanmelden
make-join-link = Inschrijflink maken
close-link = Intrekken
existing-username = Gebruikersnaam van een bestaand account
add-student = Toevoegen als leerling
add-teacher = Toevoegen als leerkracht
class-list = Klaslijst
class-list-help = Een CSV-bestand met een kolom Gebruikersnaam of E-mail, en eventueel Voornaam en Achternaam.
import = Importeren
list-workbook = Dit is een werkmap. Kies in je rekenblad Opslaan als, "CSV UTF-8".
list-not-utf = Dit bestand is niet in UTF-8. Kies in je rekenblad Opslaan als, "CSV UTF-8".
list-no-column = Een rij bovenaan moet de kolommen benoemen, waaronder Gebruikersnaam of E-mail.
list-empty = In het bestand staat niemand.
list-too-long = Een klaslijst telt hoogstens { $count } personen. Er is niemand geïmporteerd.
list-no-key = Rij { $count } heeft geen gebruikersnaam en geen e-mailadres. Er is niemand geïmporteerd.
list-malformed = Rij { $count } heeft een open aanhalingsteken, een regeleinde of een te lange cel. Er is niemand geïmporteerd.
list-twice = Rijen { $count } en { $total } hebben dezelfde gebruikersnaam. Er is niemand geïmporteerd.

## Series

series = Reeksen
no-series = Deze cursus heeft nog geen reeksen.
new-series = Naam van een nieuwe reeks
add-series = Reeks toevoegen
remove-series = Reeks verwijderen
done-of = { $count } van { $total } klaar
deadline = Deadline
time-zone = Tijdzone van de deadline
not-a-time = De deadline is geen datum met een uur.
unknown-zone = Deze server kent die tijdzone niet. Schrijf ze zoals Europe/Brussels; de server heeft het pakket tzdata nodig.
skipped-time = Dat uur bestaat daar niet: de klok slaat het over bij het begin van de zomertijd.
visibility = Wie ziet ze
open = Alle leden
hidden = Alleen met de link
closed = Alleen leerkrachten
series-link = Link die deze reeks opent voor leden
move-up = { $name } naar boven
move-down = { $name } naar beneden
follows-folder = Deze reeks volgt een map op de server: wijzig de oefeningen daar.
no-activities = Deze reeks is leeg.
add-exercises = Oefeningen toevoegen
add-chosen = Aangevinkte toevoegen
too-many-at-once = Voeg er hoogstens { $count } tegelijk toe.
has-problem = Heeft een probleem
preview = Bekijken

## The exercise page

exercises = Oefeningen
exercise = Oefening
assignment = Opgave
no-description = Deze oefening heeft geen opgave.
in-this-series = In deze reeks
resize = Panelen groter of kleiner maken
needs-scripts = De editor heeft JavaScript nodig.
programming-language = Programmeertaal
start-over = Opnieuw beginnen
hand-in = Indienen
next-exercise = Volgende
results = Resultaten
feedback = Feedback
no-feedback-yet = Dien je code in om te zien hoe ze het doet op de testen.
own-input = Uitvoeren met eigen invoer
input = Invoer
run = Uitvoeren
not-a-hand-in = Dit telt niet als indienen.
no-output = Het programma schreef niets uit.
try-out-busy = Je vorige uitvoering loopt nog, of de server is bezet. Probeer het zo meteen opnieuw.
try-out-failed = Deze oefening kan niet met eigen invoer uitgevoerd worden.
history = Geschiedenis
to-editor = In de editor zetten
older-submissions = Oudere oplossingen
mark-as-read = Markeren als gelezen
to-read = Te lezen
read = Gelezen
exercise-closed = Je kan op dit moment niet indienen voor deze oefening.
language-refused = Deze oefening kan niet in die programmeertaal opgelost worden.
code-too-long = Je code is te lang: ze moet kleiner zijn dan 64 KiB.
too-many-waiting = Je hebt te veel oplossingen in de wachtrij. Je code staat er nog: probeer opnieuw als er een klaar is.
overloaded = De wachtrij is vol. Je code staat er nog: probeer het over een minuut opnieuw.
place-in-queue = { $count ->
    [0] Je bent de volgende in de wachtrij
   *[other] In de wachtrij, met { $count } voor je
}

## Feedback

submissions = Oplossingen
my-submissions = Mijn oplossingen
no-submissions = Er is nog niets ingediend.
handed-in = Ingediend
after-deadline = Na de deadline
tests = Testen
test = Test
test-number = Test { $count }
tests-passed = { $count ->
    [one] De test is geslaagd
   *[other] Alle { $count } testen geslaagd
}
tests-failed = { $total ->
    [one] De test is mislukt
   *[other] { $count } van { $total } testen mislukt
}
your-output = Jouw resultaat
expected-output = Verwacht
nothing = niets
earlier-tests = Toon de { $count } testen hiervoor
more-tests = { $count ->
    [one] Toon de laatste test
   *[other] Toon meer: nog { $count } testen
}
js-tests-so-far = Testen tot nu toe:
equal-lines = Toon { $count } gelijke regels
more-lines = Toon meer: nog { $count } regels
channel-stdout = Uitvoer
channel-stderr = Foutuitvoer
channel-return = Teruggegeven waarde
channel-exception = Uitzondering
channel-exitcode = Exitcode
notes = Opmerkingen bij je code
line-number = Regel { $count }
explanation = Uitleg

## The teacher's view

class-view = Klasresultaten
live = Live
solved = Opgelost
grid-help = Het getal telt de pogingen. De naam van een oefening toont welke testen het vaakst mislukken.
failing-most = Testen die het vaakst mislukken
failures-of = { $count ->
    [0] Geen enkele leerling heeft een mislukte poging.
    [one] In de laatste mislukte poging van één leerling.
   *[other] In de laatste mislukte poging van elk van { $count } leerlingen.
}
example = Voorbeeld
export-scores = Scores (CSV)
export-best = Beste code (zip)
export-all = Alle code (zip)
solved-in-time = Op tijd opgelost
solved-late = Te laat opgelost
late = te laat
rejudge = Herbeoordelen
rejudges = Herbeoordelingen
no-rejudges = Er is niets herbeoordeeld. Start een herbeoordeling bij de klasresultaten, of bij een oplossing.
confirm-rejudge = Elke oplossing voor { $name } opnieuw beoordelen?
rejudged-of = { $count } van { $total } opnieuw beoordeeld.
verdicts-changed = { $count ->
    [0] Geen enkel oordeel is gewijzigd.
    [one] Eén oordeel is gewijzigd.
   *[other] { $count } oordelen zijn gewijzigd.
}
old-verdicts-stay = Leerlingen zien hun oude oordeel tot het nieuwe klaar is.
before = Voordien
now = Nu

## Repositories

repositories = Repository's
add-repository = Repository toevoegen
git-url = Git-URL
git-url-help = Met https of ssh. Voeg #naam toe voor een andere branch.
optional = Optioneel
access-token = Toegangstoken
access-token-help = Voor een private https-repository
default-judge = Standaardjudge
default-judge-help = Optioneel; als oefeningen er geen noemen
judge = Judge
is-judge = Deze repository is een judge, geen verzameling oefeningen
sync = Synchroniseren en controleren
last-sync = Laatste synchronisatie
syncing = Bezig met synchroniseren…
sync-failed = De laatste synchronisatie is mislukt
never-synced = Nog niet gesynchroniseerd
problems = { $count ->
    [one] Eén probleem
   *[other] { $count } problemen
}
exercise-count = { $count ->
    [one] één oefening
   *[other] { $count } oefeningen
}
judge-missing = Sommige oefeningen hebben de judge "{ $name }" nodig, die een beheerder nog moet toevoegen.
samples = Voorbeeldoplossingen
samples-passed = { $count } van { $total } slagen.
samples-unchecked = { $count ->
    [one] Eén oefening is niet gecontroleerd sinds ze gewijzigd is.
   *[other] { $count } oefeningen zijn niet gecontroleerd sinds ze gewijzigd zijn.
}
sample-must-fail = Aanvaard, maar heet "wrong"
git-host = Instellingen voor de git-host
deploy-key = Deploy key
deploy-key-help = Voeg ze met leestoegang toe aan de repository en synchroniseer daarna.
webhook = Webhook
webhook-help = Hiermee start GitHub of GitLab een synchronisatie bij elke push.
webhook-secret = Het geheim van de webhook

## Shown by scripts

js-editor = Je code. Tab springt in; druk op Escape en dan op Tab om de editor te verlaten.
js-code = De ingediende code
js-cancel = Annuleren
js-close = Sluiten
js-copied = Gekopieerd
js-replaced = De code in de editor is vervangen. Met Ctrl+Z haal je ze daar terug.
js-no-drafts = Deze browser kan je klad niet bewaren: dien in voor je de pagina verlaat.
js-signed-out = Je bent afgemeld. Herlaad de pagina om aan te melden; je code blijft bewaard.
js-unreachable = De server is niet bereikbaar. Je code staat er nog: probeer opnieuw.
js-embedded = Ingesloten inhoud
js-open-embedded = Werkt het niet? Open het in een nieuw tabblad

## Waits

waits = Wachttijden
waits-period = Periode
waits-quarter = Laatste kwartier
waits-hour = Laatste uur
waits-day = Laatste dag
waits-week = Laatste week
waits-judge = Judge en taal
waits-all = Alle
waits-show = Tonen
waits-hand-ins = Ingediend
waits-on-screen = Op het scherm binnen { $name } s
waits-waiting-now = Nu in de wachtrij
waits-running-now = Nu bezig
waits-rejudging-now = Nog te herbeoordelen
waits-sampled = De cijfers hieronder komen uit een gelijkmatige steekproef: { $count } van { $total } oplossingen.
waits-queueing = Wachten
waits-queueing-about = Van het indienen tot een worker eraan begint.
waits-preparing = Voorbereiden
waits-preparing-about = Een sandbox nemen, en compileren.
waits-running = Uitvoeren
waits-running-about = De testen en de linter.
waits-recording = Vastleggen
waits-recording-about = Het oordeel naar de schijf schrijven.
waits-cleaning = Opruimen
waits-cleaning-about = De sandbox verwijderen. Daar wacht geen student op.
waits-delivery = Afleveren
waits-delivery-about = Het netwerk heen en terug, en het tekenen in de browser.
waits-depth = Lengte van de wachtrij
waits-depth-about = Hoeveel er wachtten toen een oplossing binnenkwam.
waits-percentiles = Mediaan / 95e / 99e percentiel, in milliseconden.
waits-workers = Workers
waits-no-workers = Al tien minuten heeft geen worker zich gemeld, dus er wordt niets beoordeeld.
waits-worker = Worker
waits-state = Toestand
waits-seen = Laatst gehoord
waits-runs = Bezig / plaatsen
waits-reserved = Geheugen gereserveerd / budget
waits-resident = Eigen geheugen
waits-idle = Vrij
waits-busy = Bezig
waits-finishing = Rondt af
waits-stopped = Gestopt
waits-silent = Zwijgt
js-waits-median = Mediaan
js-waits-deepest = Hoogste
