//! A judge's messages as HTML.

use std::fmt::Write;
use std::sync::LazyLock;

use regex::Regex;
use selloi_feedback::{Message, Permission};

use crate::markup::{self, Escaped};
use crate::text::Text;

/// In characters; a longer description is cut in a test's heading and shown whole below it.
const HEADING: usize = 160;
/// What comes before a line's number, where compilers and runtimes name the student's file.
const NAMED_PLACE: &str = r#"(?:<code>|[sS]ubmission\.[a-z]+)(?:", line |: line |: regel |[:(]|:line )"#;

pub fn render(message: &Message, t: Text, submission: i64) -> String {
    let text = message.description.as_str();
    if text.is_empty() {
        return String::new();
    }
    let format = message.format.as_str();
    let (class, body) = match format {
        "plain" | "text" => ("plain".into(), with_line_links(text)),
        "traceback" => ("code".into(), format!("<pre>{}</pre>", error_with_links(text))),
        "html" => ("rich".into(), markup::sanitised(text, Some(submission))),
        "markdown" => ("rich".into(), markup::markdown(text, Some(submission))),
        _ if format.starts_with("callout") => {
            (format!("rich callout {}", Escaped(format)), markup::markdown(text, Some(submission)))
        }
        _ => ("code".into(), format!("<pre>{}</pre>", code(format, &with_line_links(text)))),
    };
    match message.permission {
        Permission::Student => format!(r#"<div class="message {class}">{body}</div>"#),
        _ => format!(r#"<div class="message staff {class}" data-for="{}">{body}</div>"#, t.say("staff-only")),
    }
}

fn code(format: &str, html: &str) -> String {
    match format {
        "code" => format!("<code>{html}</code>"),
        language => format!(r#"<code class="language-{}">{html}</code>"#, Escaped(language)),
    }
}

/// One line that stands for a description, and whether it says all that the description says.
pub fn heading(message: &Message) -> (String, bool) {
    let format = message.format.as_str();
    let (html, whole) = match format {
        "html" => (markup::without_tags(&message.description), false),
        _ if format == "markdown" || format.starts_with("callout") => {
            (markup::without_tags(&markup::markdown(&message.description, None)), false)
        }
        _ => (Escaped(&message.description).to_string(), true),
    };
    let (line, complete) = one_line(&html);
    let heading = match format {
        "plain" | "text" => format!(r#"<span class="title">{line}</span>"#),
        _ if whole => code(format, &line),
        _ => code("code", &line),
    };
    (heading, whole && complete)
}

/// The start of escaped text, with its line ends drawn; and whether that is the text as it was.
pub fn one_line(html: &str) -> (String, bool) {
    let html = html.trim();
    let Some((cut, _)) = html.char_indices().nth(HEADING) else {
        return (html.replace('\n', " ⏎ "), !html.contains('\n'));
    };
    let start = &html[..cut];
    let broken_entity = start.rfind('&').filter(|&at| !start[at..].contains(';'));
    (start[..broken_entity.unwrap_or(cut)].replace('\n', " ⏎ ") + "…", false)
}

/// As [`with_line_links`], for text that is known to be an error, where a bare "line 3" is a place too.
pub fn error_with_links(text: &str) -> String {
    static PLACE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!("(?m)(?:^line |^regel |{NAMED_PLACE})([0-9]{{1,6}})")).expect("a valid pattern")
    });
    link_places(text, &PLACE)
}

/// Escapes the text, and makes a link of each place in the student's code that it names.
fn with_line_links(text: &str) -> String {
    static PLACE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(&format!("{NAMED_PLACE}([0-9]{{1,6}})")).expect("a valid pattern"));
    link_places(text, &PLACE)
}

fn link_places(text: &str, places: &Regex) -> String {
    let mut html = String::with_capacity(text.len());
    let mut done = 0;
    for found in places.captures_iter(text) {
        let place = found.get_match();
        let (before, named) = (Escaped(&text[done..place.start()]), Escaped(place.as_str()));
        let _ = write!(html, r##"{before}<a href="#editor" data-line="{}">{named}</a>"##, &found[1]);
        done = place.end();
    }
    html + &Escaped(&text[done..]).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn errors_link_to_their_line() {
        for error in [
            "File \"<code>\", line 12, in f",
            "<code>:12:3: error",
            "at f(Submission.java:12)",
            "<code>(12,3)",
        ] {
            assert!(with_line_links(error).contains(r#"data-line="12""#), "{error}");
        }
        assert_eq!(error_with_links("line 3, in f\n    x = 'line 4'\nregel 5").matches("<a").count(), 2);
        assert!(!with_line_links("File \"/usr/lib/random.py\", line 12").contains("<a"));
    }

    #[test]
    fn a_heading_is_never_cut_inside_an_entity() {
        for padding in HEADING - 6..HEADING {
            let (heading, whole) = heading(&Message::code("x".repeat(padding) + "<<<"));
            assert!(!whole);
            assert_eq!(heading.matches('&').count(), heading.matches(';').count(), "{heading}");
        }
    }
}
