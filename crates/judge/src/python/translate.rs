//! `LANGUAGE` tags: which natural language a submission is in, and the tests rewritten for it.

use std::ops::Range;

use fancy_regex::{Expander, Regex};
use selloi_suite::Fault;

use super::text::{Parsed, Tag};

const RULES: [&str; 8] = ["function", "method", "class", "kwarg", "token", "fixed", "regex", "detect"];
/// Rules that feed each other could double a text each time, so it may grow only this many times, plus the slack.
const MAX_GROWTH: usize = 16;
const SLACK: usize = 4096;

#[derive(Debug, Default)]
pub struct Translation {
    pub code: String,
    rules: Vec<Rule>,
    /// What a submission in this language holds, and what one in the file's own language would.
    signs: Vec<Phrase>,
    counter_signs: Vec<Phrase>,
}

#[derive(Debug)]
enum Rule {
    Phrase(Phrase, String),
    Regex(Regex, String),
}

#[derive(Debug, Clone)]
struct Phrase {
    text: String,
    place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Place {
    Anywhere,
    Word,
    /// A word before `(`.
    Call,
    /// A word after `.`.
    Member,
    /// A word before a single `=`.
    Keyword,
}

/// The translation of a file that has none.
pub static UNTRANSLATED: Translation =
    Translation { code: String::new(), rules: Vec::new(), signs: Vec::new(), counter_signs: Vec::new() };

impl Phrase {
    /// Where it starts in a text. As a name, it counts wherever it is a whole word.
    fn positions<'a>(&'a self, text: &'a str, as_name: bool) -> impl Iterator<Item = usize> + 'a {
        let in_word = |c: char| c.is_alphanumeric() || c == '_';
        text.match_indices(&self.text).map(|(at, _)| at).filter(move |at| {
            let (before, after) = (&text[..*at], &text[at + self.text.len()..]);
            let cuts_word = (before.ends_with(in_word) && self.text.starts_with(in_word))
                || (after.starts_with(in_word) && self.text.ends_with(in_word));
            let next = after.trim_start_matches(' ');
            match self.place {
                Place::Anywhere => true,
                _ if cuts_word || as_name => !cuts_word,
                Place::Word => true,
                Place::Call => next.starts_with('('),
                Place::Member => before.ends_with('.'),
                Place::Keyword => next.starts_with('=') && !next.starts_with("=="),
            }
        })
    }
}

impl Translation {
    /// Adds the rules of a `LANGUAGE` tag to those of its language.
    pub fn add(translations: &mut Vec<Translation>, tag: &Tag) -> Parsed<()> {
        let code = tag.need("code")?.trim().to_lowercase();
        let known = translations.iter().position(|translation| translation.code == code);
        let place = known.unwrap_or_else(|| {
            translations.push(Translation { code, ..Translation::default() });
            translations.len() - 1
        });
        let Some(mut body) = tag.body else { return Ok(()) };
        while let Some(line) = body.peek() {
            match body.tag(&RULES)? {
                Some(rule) => translations[place].rule(&rule)?,
                None if line.trim().is_empty() || line.trim().starts_with("<!--") => drop(body.next_line()),
                None => return Err(body.fault(format!("expected one of the tags {}", RULES.join(", ")))),
            }
        }
        Ok(())
    }

    fn rule(&mut self, tag: &Tag) -> Parsed<()> {
        let place = match tag.name {
            "function" => Place::Call,
            "method" => Place::Member,
            "kwarg" => Place::Keyword,
            "fixed" => Place::Anywhere,
            _ => Place::Word,
        };
        let phrase = |text: &str| (!text.is_empty()).then(|| Phrase { text: text.into(), place });
        if tag.name == "detect" {
            self.signs.extend(phrase(tag.need("token")?));
            return Ok(());
        }
        let (from, to) = (tag.need("from")?, tag.need("to")?);
        if tag.name == "regex" {
            let fault =
                |error| Fault { line: tag.line, message: format!("invalid regular expression: {error}") };
            self.rules.push(Rule::Regex(Regex::new(from).map_err(fault)?, to.into()));
            return Ok(());
        }
        if from != to && tag.get("detect").is_none_or(|detect| !detect.eq_ignore_ascii_case("false")) {
            self.signs.extend(phrase(to));
            self.counter_signs.extend(phrase(from).filter(|_| !to.contains(from)));
        }
        self.rules.extend(phrase(from).map(|phrase| Rule::Phrase(phrase, to.into())));
        Ok(())
    }

    /// Translates a statement or an output.
    pub fn text(&self, text: &str) -> String {
        self.apply(text, false)
    }

    /// Translates a tab's name, in which names stand without their dots and brackets.
    pub fn name(&self, name: &str) -> String {
        self.apply(name, true)
    }

    fn apply(&self, text: &str, as_name: bool) -> String {
        let most = MAX_GROWTH * text.len() + SLACK;
        self.rules.iter().fold(text.into(), |text, rule| rule.apply(&text, as_name, most).unwrap_or(text))
    }
}

impl Rule {
    /// `None` if the result would be longer than `most`, or a regular expression takes too long.
    fn apply(&self, text: &str, as_name: bool, most: usize) -> Option<String> {
        let (mut translated, mut done) = (String::new(), 0);
        let mut replace = |found: Range<usize>, to: &str| {
            translated.extend([&text[done..found.start], to]);
            done = found.end;
            (translated.len() + text.len() - done <= most).then_some(())
        };
        match self {
            Rule::Regex(regex, to) => regex.captures_iter(text).try_for_each(|groups| {
                let groups = groups.ok()?;
                replace(groups.get(0)?.range(), &Expander::python().expansion(to, &groups))
            }),
            Rule::Phrase(phrase, to) => {
                phrase.positions(text, as_name).try_for_each(|at| replace(at..at + phrase.text.len(), to))
            }
        }?;
        Some(translated + &text[done..])
    }
}

/// For each file, which of its translations fits the code. A file in which nothing shows the
/// language, such as one that tests a function not written yet, follows the other files.
pub fn detect<'a>(files: impl Iterator<Item = &'a [Translation]> + Clone, code: &str) -> Vec<Option<usize>> {
    let code = &selloi_suite::python::without_comments(code);
    let found = |phrases: &[Phrase]| {
        phrases.iter().filter(|phrase| phrase.positions(code, true).next().is_some()).count()
    };
    let own = |translations: &[Translation]| {
        let scores = translations
            .iter()
            .map(|translation| (found(&translation.signs), found(&translation.counter_signs)));
        let shown = scores.enumerate().filter(|(_, (signs, against))| signs + against > 0);
        // Of equals, the first wins.
        let (place, (signs, against)) = shown.rev().max_by_key(|(_, (signs, _))| *signs)?;
        Some((signs >= against).then_some(place))
    };
    let own: Vec<_> = files.clone().map(own).collect();
    let usual = files.clone().zip(&own).find_map(|(translations, own)| Some(&translations[(*own)??].code));
    let like_others =
        |translations: &[Translation]| translations.iter().position(|other| Some(&other.code) == usual);
    files.zip(own).map(|(translations, own)| own.unwrap_or_else(|| like_others(translations))).collect()
}
