//! Feedback as HTML: the same pieces while a submission runs and when it is read back.

mod diff;
mod live;
mod marks;
mod message;

use std::fmt::Write;
use std::ops::Range;

use askama::Template;
use selloi_feedback::{Annotation, Context, Feedback, Locale, Message, Severity, Status, Test};

pub use diff::Diff;
pub use live::Live;
pub use message::error_with_links;

use crate::markup::Escaped;
use crate::text::Text;

/// Bytes of contexts' insides that are sent unasked. The others are fetched when they are opened.
const SENT_UNASKED: usize = 24 * 1024;
/// Contexts of one tab that are sent at once. The others are fetched as the reader comes to them.
const PART: usize = 200;
/// Contexts shown before the one that opens, where that lies beyond the first part.
const LEAD: usize = 3;
/// Bytes shown of a right output.
const RIGHT_OUTPUT: usize = 4000;

/// Renders the feedback of one submission, already filtered for its reader.
pub struct Renderer {
    t: Text,
    submission: i64,
    sent: usize,
    tab_with_open_failure: Option<usize>,
    stopped_at: Option<(usize, usize)>,
}

#[derive(Template)]
#[template(path = "feedback/verdict.html")]
struct Verdict<'a> {
    t: Text,
    feedback: &'a Feedback,
    tally: String,
    messages: String,
    panels: Vec<String>,
    selected: usize,
    notes: String,
}

impl Verdict<'_> {
    /// Most summaries only repeat the status, in the language of the hand-in.
    fn summary_adds_something(&self) -> bool {
        let Feedback { status, description, .. } = self.feedback;
        Locale::ALL.iter().all(|&locale| !description.eq_ignore_ascii_case(status.human(locale)))
    }
}

#[derive(Template)]
#[template(path = "feedback/notes.html")]
struct Notes<'a> {
    t: Text,
    notes: &'a [Annotation],
}

impl Notes<'_> {
    fn link(note: &Annotation) -> Option<&str> {
        note.external_url.as_deref().filter(|url| url.starts_with("https://") || url.starts_with("http://"))
    }

    fn severity(note: &Annotation) -> &'static str {
        match note.severity {
            Severity::Info => "info",
            Severity::Warning => "warning",
            Severity::Error => "error",
        }
    }
}

pub fn notes(notes: &[Annotation], t: Text) -> String {
    Notes { t, notes }.to_string()
}

/// How many tests passed or failed, in words.
pub fn tally(feedback: &Feedback, t: Text) -> String {
    let total = feedback.testcases().count();
    match feedback.testcases().filter(|testcase| !testcase.accepted).count() {
        0 if total == 0 || !feedback.accepted => String::new(),
        0 => t.count("tests-passed", total),
        failed => t.share("tests-failed", failed, total),
    }
}

/// What a context is about, as one line of HTML.
pub fn title(context: &Context, t: Text, number: usize) -> String {
    match subject(context) {
        // Judges describe a program's run by its bare input.
        Some(input) if input.format == "console" && !input.description.starts_with(['$', '>']) => {
            format!(r#"<span class="channel">{}</span> {}"#, t.say("input"), message::heading(input).0)
        }
        Some(description) => message::heading(description).0,
        None => format!(r#"<span class="title">{}</span>"#, t.count("test-number", number + 1)),
    }
}

fn subject(context: &Context) -> Option<&Message> {
    let testcases = context.testcases.iter().map(|testcase| &testcase.description);
    [&context.description]
        .into_iter()
        .chain(testcases)
        .flatten()
        .find(|found| !found.description.trim().is_empty())
}

/// The tab and the context in which a limit ended the run. The tree has no status per test, but
/// the limit's note is the last to name an amount: what follows only says that it did not run.
fn stopped_at(feedback: &Feedback) -> Option<(usize, usize)> {
    use Status::{MemoryLimitExceeded, OutputLimitExceeded, TimeLimitExceeded};
    if !matches!(feedback.status, MemoryLimitExceeded | OutputLimitExceeded | TimeLimitExceeded) {
        return None;
    }
    let names_amount = |context: &Context| {
        let mut notes = context.testcases.iter().flat_map(|testcase| &testcase.messages);
        !context.accepted && notes.any(|note| note.description.contains(|c: char| c.is_ascii_digit()))
    };
    feedback
        .tabs
        .iter()
        .enumerate()
        .rev()
        .find_map(|(at, tab)| Some((at, tab.contexts.iter().rposition(names_amount)?)))
}

fn status(accepted: bool) -> &'static str {
    if accepted { "correct" } else { "wrong" }
}

impl Renderer {
    pub fn new(submission: i64, t: Text) -> Self {
        Self { t, submission, sent: 0, tab_with_open_failure: None, stopped_at: None }
    }

    pub fn verdict(mut self, feedback: &Feedback) -> String {
        let t = self.t;
        let fails = |tab: &selloi_feedback::Tab| tab.contexts.iter().any(|context| !context.accepted);
        self.stopped_at = stopped_at(feedback);
        let selected =
            self.stopped_at.map(|(tab, _)| tab).or(feedback.tabs.iter().position(fails)).unwrap_or(0);
        let mut panels = Vec::new();
        for (number, tab) in feedback.tabs.iter().enumerate() {
            panels.push(self.messages(&tab.messages) + &self.panel(number, &tab.contexts));
        }
        let (messages, notes) = (self.messages(&feedback.messages), notes(&feedback.annotations, t));
        Verdict { t, feedback, tally: tally(feedback, t), messages, panels, selected, notes }.to_string()
    }

    /// The part of a tab with the context that opens.
    fn panel(&mut self, tab: usize, contexts: &[Context]) -> String {
        let opens = match self.stopped_at {
            Some((at, number)) if at == tab => Some(number),
            _ => contexts.iter().position(|context| !context.accepted),
        };
        let start = opens.filter(|number| *number >= PART).map_or(0, |number| number - LEAD);
        self.stand_in(tab, 0..start, "", "earlier-tests") + &self.part(tab, contexts, start..contexts.len())
    }

    /// More of a tab, for a reader who has its first failure already.
    pub fn more(mut self, tab: usize, contexts: &[Context], wanted: Range<usize>) -> String {
        self.tab_with_open_failure = Some(tab);
        self.part(tab, contexts, wanted.start..wanted.end.min(contexts.len()))
    }

    fn part(&mut self, tab: usize, contexts: &[Context], wanted: Range<usize>) -> String {
        let end = wanted.end.min(wanted.start.saturating_add(PART));
        let html: String = (wanted.start..end).map(|at| self.context(tab, at, &contexts[at])).collect();
        html + &self.stand_in(tab, end..wanted.end, " data-more", "more-tests")
    }

    fn stand_in(&self, tab: usize, left: Range<usize>, attributes: &str, label: &str) -> String {
        if left.is_empty() {
            return String::new();
        }
        let (Range { start, end }, label) = (&left, self.t.count(label, left.len()));
        let address = format!("/submissions/{}/feedback/{tab}?from={start}&amp;to={end}", self.submission);
        format!(
            r#"<button type="button" class="more-tests" data-rows="{address}"{attributes}>{label}</button>"#
        )
    }

    /// A context as a line that opens. Each tab's first failure is open, or else the one that met a limit.
    pub fn context(&mut self, tab: usize, number: usize, context: &Context) -> String {
        let open = match self.stopped_at {
            Some(place) if place.0 == tab => place.1 == number,
            _ => !context.accepted && self.tab_with_open_failure.replace(tab) != Some(tab),
        };
        let inside = if open || self.sent < SENT_UNASKED {
            self.inside(tab, number, context)
        } else {
            format!(r#"<div data-body="{}"></div>"#, self.url(tab, number))
        };
        self.sent += inside.len();
        let result = match context.testcases.as_slice() {
            [only]
                if context.accepted
                    && only.tests.len() == 1
                    && !only.tests[0].generated.trim().is_empty() =>
            {
                let start = Escaped(start_of(&only.tests[0].generated, 200)).to_string();
                format!("<samp>{}</samp>", message::one_line(&start).0)
            }
            _ => String::new(),
        };
        let status = status(context.accepted);
        format!(
            r#"<details class="context" id="context-{tab}-{number}" data-status="{status}"{}><summary><span class="unseen">{}: </span>{}{result}</summary>{inside}</details>"#,
            if open { " open" } else { "" },
            self.t.status(status),
            title(context, self.t, number),
        )
    }

    pub fn inside(&self, tab: usize, number: usize, context: &Context) -> String {
        let several = context.testcases.len() > 1;
        // What the heading already says in full is not said again, unless it starts a list.
        let describe = |description: &Option<Message>, in_list: bool| match description {
            Some(own) if !in_list && subject(context) == Some(own) && message::heading(own).1 => {
                String::new()
            }
            Some(own) => message::render(own, self.t, self.submission),
            None => String::new(),
        };
        let mut html = format!("<div>{}", describe(&context.description, false));
        let mut position = 0;
        for testcase in &context.testcases {
            let status = status(testcase.accepted);
            let _ = match several {
                true => write!(
                    html,
                    r#"<div class="testcase" data-status="{status}"><span class="unseen">{}: </span>"#,
                    self.t.status(status)
                ),
                false => write!(html, r#"<div class="testcase">"#),
            };
            html += &describe(&testcase.description, several);
            for test in &testcase.tests {
                html += &self.test(test, &format!("{}/{position}", self.url(tab, number)));
                position += 1;
            }
            html += &self.messages(&testcase.messages);
            html += "</div>";
        }
        html + &self.messages(&context.messages) + "</div>"
    }

    fn test(&self, test: &Test, url: &str) -> String {
        let mut html = match (&test.description, test.channel.as_deref()) {
            (Some(description), _) => message::render(description, self.t, self.submission),
            (None, Some(channel)) => {
                format!(r#"<div class="channel">{}</div>"#, Escaped(&self.channel(channel)))
            }
            (None, None) => String::new(),
        };
        let is_error =
            test.expected.is_empty() && matches!(test.channel.as_deref(), Some("exception" | "stderr"));
        if is_error
            && !test.accepted
            && !test.generated.trim().is_empty()
            && test.generated.len() <= RIGHT_OUTPUT
        {
            // Beside an empty column it would only be harder to read; a traceback ends with it anyway.
            if !test.messages.iter().any(|message| message.description.ends_with(&test.generated)) {
                let _ = write!(html, r#"<pre class="output">{}</pre>"#, error_with_links(&test.generated));
            }
        } else if !test.accepted && test.generated != test.expected {
            html += &Diff::new(&test.generated, &test.expected).table(url, self.t);
        } else if !test.generated.is_empty() {
            let start = start_of(&test.generated, RIGHT_OUTPUT);
            let _ = write!(html, r#"<pre class="output"><samp>{}</samp>"#, Escaped(start));
            if start.len() < test.generated.len() {
                let _ = write!(html, r#"… <a href="{url}?side=generated">{}</a>"#, self.t.say("download"));
            }
            html += "</pre>";
        }
        html + &self.messages(&test.messages)
    }

    fn channel(&self, name: &str) -> String {
        match name.replace([' ', '_'], "").as_str() {
            known @ ("stdout" | "stderr" | "return" | "exception" | "exitcode") => {
                self.t.say(&format!("channel-{known}"))
            }
            _ => name.into(),
        }
    }

    fn messages(&self, messages: &[Message]) -> String {
        messages.iter().map(|message| message::render(message, self.t, self.submission)).collect()
    }

    pub fn url(&self, tab: usize, number: usize) -> String {
        format!("/submissions/{}/feedback/{tab}/{number}", self.submission)
    }
}

fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
