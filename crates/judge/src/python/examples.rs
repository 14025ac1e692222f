//! Reads a doctest file.

use std::sync::{Arc, OnceLock};

use selloi_suite::{Fault, MAX_BYTES, Value, python};

use super::settings::Settings;
use super::text::{Cursor, Parsed, Tag};
use super::translate::{Translation, UNTRANSLATED};

const TAGS: [&str; 4] = ["DEFINITION", "OUTPUTPROCESSOR", "FILE", "LANGUAGE"];

/// What the lines after a statement stand for.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Channels {
    #[default]
    Return,
    /// The return value, which may be text that is written out over several lines.
    ReturnedText,
    Stdout,
    /// The return value on the first line, and then stdout.
    Both,
    Repr,
}

#[derive(Debug, Clone, Default)]
pub struct Example {
    /// Without its flags.
    pub source: String,
    pub channels: Channels,
    pub shown: bool,
    pub runs: bool,
    pub starts_context: bool,
    pub definitions: String,
    /// The source of each processor, sticky ones included.
    pub processors: Vec<String>,
    pub files: Vec<FileTag>,
    written: String,
    /// The `code` of the `LANGUAGE` tag that applies.
    audience: String,
}

#[derive(Debug, Clone)]
pub struct FileTag {
    pub name: String,
    pub src: Option<String>,
    pub href: Option<String>,
    pub content: Option<Arc<str>>,
}

/// An example in the submission's natural language, with its expectations worked out.
pub struct Test {
    pub example: Example,
    /// The last part of the traceback, if one is expected.
    pub exception: Option<String>,
    pub stdout: String,
    /// Python source, or the text of a representation.
    pub returned: String,
    /// The value of `returned`, if it can be told without the submission.
    pub literal: Option<Value>,
}

pub struct Examples {
    examples: Vec<Example>,
    /// Untranslated, and then for each of the file's translations.
    tests: Vec<OnceLock<Vec<Test>>>,
}

/// What an example inherits from those before it.
#[derive(Default)]
struct Sticky {
    processors: Vec<String>,
    audience: String,
}

impl Examples {
    /// Translations that stand in the doctest itself are added to the settings.
    pub fn read(text: &str, settings: &mut Settings, warnings: &mut Vec<Fault>) -> Parsed<Self> {
        let (mut cursor, mut sticky, mut examples) = (Cursor::new(text), Sticky::default(), Vec::new());
        let mut written_out = 0;
        while let Some(line) = cursor.peek() {
            if line.trim_start().starts_with(">>>") {
                let start = cursor;
                let example = Example::read(&mut cursor, settings, &mut sticky, warnings)?;
                written_out += example.processors.iter().map(|source| source.len() + 1).sum::<usize>();
                written_out += example.audience.len();
                if written_out > MAX_BYTES {
                    let most = MAX_BYTES >> 20;
                    return Err(start.fault(format!("repeating the sticky tags takes more than {most} MiB")));
                }
                let is_code = |line: &str| !line.trim().is_empty() && !line.trim().starts_with('#');
                examples.extend(Some(example).filter(|example| example.source.lines().any(is_code)));
                continue;
            }
            match cursor.tag(&TAGS)? {
                Some(tag) if tag.name == "LANGUAGE" && tag.body.is_some() => {
                    Translation::add(&mut settings.translations, &tag)?;
                }
                Some(Tag { name, line, .. }) => {
                    let message = format!("`<{name}>` must lie between a statement and its expected output");
                    return Err(Fault { line, message });
                }
                None => drop(cursor.next_line()),
            }
        }
        Ok(Self { examples, tests: (0..=settings.translations.len()).map(|_| OnceLock::new()).collect() })
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Example> {
        self.examples.iter_mut()
    }

    pub fn is_empty(&self) -> bool {
        self.examples.is_empty()
    }

    /// `place` is that of the translation among the file's.
    pub fn in_language(&self, place: Option<usize>, translation: &Translation) -> &[Test] {
        self.tests[place.map_or(0, |place| place + 1)].get_or_init(|| {
            let language = if place.is_some() { &translation.code } else { "notdetected" };
            let chosen = self.examples.iter().filter(|example| example.is_for(language));
            chosen
                .map(|example| {
                    example.test(if example.audience == "!" { &UNTRANSLATED } else { translation })
                })
                .collect()
        })
    }
}

impl Example {
    fn read(
        cursor: &mut Cursor,
        settings: &Settings,
        sticky: &mut Sticky,
        warnings: &mut Vec<Fault>,
    ) -> Parsed<Self> {
        let start = *cursor;
        let first = cursor.next_line().unwrap_or_default();
        let indent = &first[..first.len() - first.trim_start().len()];
        let code = |line: &str| {
            line.trim_start()[3..].strip_prefix(' ').unwrap_or(&line.trim_start()[3..]).to_owned()
        };
        let mut lines = vec![code(first)];
        while let Some(line) =
            cursor.peek().filter(|line| line.trim() == "..." || line.trim_start().starts_with("... "))
        {
            lines.push(code(line));
            cursor.next_line();
        }
        let flags: Vec<_> = lines.iter_mut().flat_map(take_flags).collect();
        let mut example =
            Example { source: lines.join("\n").trim().into(), shown: true, runs: true, ..Example::default() };
        example.starts_context = settings.independent_examples;
        for flag in &flags {
            match flag.as_str() {
                "+NOSHOW" => example.shown = false,
                "+NOEXEC" => example.runs = false,
                "+NEWCONTEXT" => example.starts_context = true,
                "+CLEARSTICKY" => sticky.processors.clear(),
                "+STDOUT" | "+RETURN" | "+REPR" => {}
                _ => warnings.push(start.fault(format!("unknown flag `{flag}`"))),
            }
        }
        example.channels =
            match ["+REPR", "+STDOUT", "+RETURN"].map(|name| flags.iter().any(|flag| flag == name)) {
                [true, ..] => Channels::Repr,
                [_, true, true] => Channels::Both,
                [_, true, _] => Channels::Stdout,
                [_, _, true] => Channels::ReturnedText,
                _ => settings.channels,
            };
        (example.processors, example.audience) = (sticky.processors.clone(), sticky.audience.clone());
        while let Some(tag) = cursor.tag(&TAGS)? {
            example.add(&tag, sticky)?;
        }
        while let Some(line) =
            cursor.peek().filter(|line| !line.trim().is_empty() && !line.trim_start().starts_with(">>>"))
        {
            let line = line.strip_prefix(indent).unwrap_or(line);
            example.written.extend([if line.trim() == "<BLANKLINE>" { "" } else { line }, "\n"]);
            cursor.next_line();
        }
        Ok(example)
    }

    fn add(&mut self, tag: &Tag, sticky: &mut Sticky) -> Parsed<()> {
        let is_sticky = tag.get("sticky").is_some_and(|value| value != "false");
        match tag.name {
            "DEFINITION" => self.definitions += &tag.code(),
            "OUTPUTPROCESSOR" => {
                self.processors.push(tag.code());
                sticky.processors.extend(is_sticky.then(|| tag.code()));
            }
            "LANGUAGE" => {
                self.audience = tag.need("code")?.trim().to_lowercase();
                if is_sticky {
                    sticky.audience.clone_from(&self.audience);
                }
            }
            _ => {
                let given = |key| tag.get(key).filter(|value| !value.is_empty()).map(String::from);
                let content = tag.body.map(|body| body.rest().into());
                let name = tag.need("name")?.to_owned();
                if content.is_some() && (name.starts_with('/') || name.split('/').any(|part| part == "..")) {
                    return Err(Fault {
                        line: tag.line,
                        message: format!("`{name}` leaves the working folder"),
                    });
                }
                self.files.push(FileTag { name, src: given("src"), href: given("href"), content });
            }
        }
        Ok(())
    }

    fn is_for(&self, language: &str) -> bool {
        let (negated, codes) =
            self.audience.strip_prefix('!').map_or((false, &self.audience[..]), |rest| (true, rest));
        codes.is_empty() || codes.split_whitespace().any(|code| code == language) != negated
    }

    fn test(&self, translation: &Translation) -> Test {
        let written = translation.text(&self.written);
        let mut example =
            Example { source: translation.text(&self.source), written: String::new(), ..self.clone() };
        for text in example.processors.iter_mut().chain(example.files.iter_mut().map(|file| &mut file.name)) {
            *text = translation.text(text);
        }
        let (mut returned, mut stdout, mut exception) = ("", "", None);
        match (written.strip_prefix("Traceback (most recent call last):"), self.channels) {
            (Some(traceback), _) => {
                let lines = traceback.lines().skip_while(|line| !line.starts_with(char::is_alphabetic));
                exception = Some(lines.collect::<Vec<_>>().join("\n"));
            }
            (_, Channels::Stdout) => stdout = &written,
            (_, Channels::Both) => (returned, stdout) = written.split_once('\n').unwrap_or_default(),
            _ => returned = written.strip_suffix('\n').unwrap_or_default(),
        }
        let literal = if returned.is_empty() { Some(Value::NOTHING) } else { python::literal(returned) };
        Test { example, exception, stdout: stdout.into(), returned: returned.into(), literal }
    }
}

/// Removes a `#doctest:` comment from a line, and gives its flags.
fn take_flags(line: &mut String) -> Vec<String> {
    let comment =
        line.rfind('#').and_then(|at| Some((at, line[at + 1..].trim_start().strip_prefix("doctest:")?)));
    let Some((at, flags)) = comment.filter(|(_, flags)| !flags.contains(['"', '\''])) else {
        return Vec::new();
    };
    let flags =
        flags.split([' ', ',', '\t']).filter(|flag| !flag.is_empty()).map(str::to_uppercase).collect();
    line.truncate(line[..at].trim_end().len());
    flags
}

impl FileTag {
    /// Whether it holds what the submission must write, rather than what it may read.
    pub fn is_expectation(&self) -> bool {
        self.src.as_deref() == Some("memory")
    }
}
