//! The settings at the bottom of an `.out` file.

use std::time::Duration;

use selloi_suite::Fault;

use super::blocks::{Count, Size};
use super::compare::{Comparison, Whitespace};
use super::examples::Channels;
use super::text::{Cursor, Parsed};
use super::translate::Translation;

#[derive(Debug)]
pub struct Settings {
    pub tab_name: Option<String>,
    pub time_limit: Option<Duration>,
    pub continue_upon_wrong_answer: bool,
    pub continue_upon_failure: bool,
    pub show_expected_output: bool,
    pub hide_prompts: bool,
    pub block_count: Count,
    pub input_block_size: Size,
    pub output_block_size: Size,
    pub blockwise: bool,
    pub comparison: Comparison,
    /// The source of a function that decides instead of `comparison`.
    pub definition: Option<String>,
    pub channels: Channels,
    pub independent_examples: bool,
    pub translations: Vec<Translation>,
    /// Lines that mean nothing here.
    pub unknown: Vec<Fault>,
    known: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            tab_name: None,
            time_limit: None,
            continue_upon_wrong_answer: true,
            continue_upon_failure: true,
            show_expected_output: true,
            hide_prompts: false,
            block_count: Count::One,
            input_block_size: Size::FirstLine,
            output_block_size: Size::FirstLine,
            blockwise: true,
            comparison: Comparison::default(),
            definition: None,
            channels: Channels::Return,
            independent_examples: true,
            translations: Vec::new(),
            unknown: Vec::new(),
            known: 0,
        }
    }
}

fn is_rule(line: &str) -> bool {
    let line = line.trim();
    line.len() >= 3 && line.bytes().all(|byte| byte == b'-')
}

/// Splits an `.out` file into the expected output and the settings.
///
/// The output may have lines of hyphens too. The settings start at the first such line with a
/// known setting or tag before the next one, and else at a last one with nothing after it.
pub fn split(text: &str) -> Parsed<(&str, Settings)> {
    let mut cursor = Cursor::new(text);
    let mut rule = None;
    loop {
        let (before, mut probe) = (cursor, Settings::default());
        // A known setting with a bad value is still a setting: reading it again gives the fault.
        let is_setting = rule.is_some() && (probe.line(&mut { cursor }).is_err() || probe.known > 0);
        match (cursor.next_line(), rule) {
            (Some(line), _) if is_rule(line) => rule = Some(before),
            (Some(_), Some(rule)) if is_setting => {
                return Ok((&text[..text.len() - rule.rest().len()], read(rule)?));
            }
            (Some(_), _) => {}
            (None, Some(rule)) if rule.rest().trim_start().trim_start_matches('-').trim().is_empty() => {
                return Ok((&text[..text.len() - rule.rest().len()], Settings::default()));
            }
            (None, _) => return Ok((text, Settings::default())),
        }
    }
}

/// Reads text that holds nothing but settings.
pub fn read(mut cursor: Cursor) -> Parsed<Settings> {
    let mut settings = Settings::default();
    while cursor.peek().is_some() {
        settings.line(&mut cursor)?;
    }
    Ok(settings)
}

impl Settings {
    /// Reads one line or one tag.
    fn line(&mut self, cursor: &mut Cursor) -> Parsed<()> {
        if let Some(tag) = cursor.tag(&["DEFINITION", "LANGUAGE"])? {
            match tag.name {
                "DEFINITION" => self.definition = Some(tag.code()),
                _ => Translation::add(&mut self.translations, &tag)?,
            }
            self.known += 1;
            return Ok(());
        }
        let at = *cursor;
        let Some(line) = cursor.next_line().filter(|line| !line.trim().is_empty() && !is_rule(line)) else {
            return Ok(());
        };
        let (key, value) = line.split_once(':').unwrap_or(("", line));
        let key = key.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        match self.set(&key, value.trim()) {
            Ok(true) => self.known += 1,
            Ok(false) => self.unknown.push(at.fault(format!("unknown setting `{}`", line.trim()))),
            Err(allowed) => {
                return Err(at.fault(format!("`{key}` must be {allowed}, not `{}`", value.trim())));
            }
        }
        Ok(())
    }

    /// Whether the key is known. The error says which values it takes.
    fn set(&mut self, key: &str, written: &str) -> Result<bool, &'static str> {
        let value = written.to_lowercase();
        let flag = || value.parse::<bool>().map_err(|_| "true or false");
        match key {
            "tab name" => self.tab_name = Some(written.into()),
            "time limit" => {
                let limit = value.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
                self.time_limit = Some(limit.filter(|limit| !limit.is_zero()).ok_or("a number of seconds")?);
            }
            "continue upon wrong answer" => self.continue_upon_wrong_answer = flag()?,
            "continue upon failure" => self.continue_upon_failure = flag()?,
            "show expected output" => self.show_expected_output = flag()?,
            // It only ever changed the look of Dodona's feedback table.
            "show line numbers" => drop(flag()?),
            "python input without prompt" => self.hide_prompts = flag()?,
            "block count" => self.block_count = Count::read(written)?,
            "input block size" => {
                let size = Size::read(written).ok().filter(|size| *size != Size::AsInput);
                self.input_block_size = size.ok_or("a number, `first line` or `ends with`")?;
            }
            "output block size" => self.output_block_size = Size::read(written)?,
            "blockwise execution" => self.blockwise = flag()?,
            "comparison" => {
                self.comparison.whitespace = match value.as_str() {
                    "exact match" => Whitespace::Exact,
                    "ignore extra whitespace" => Whitespace::Collapsed,
                    "ignore whitespace" => Whitespace::Ignored,
                    _ => return Err("`exact match`, `ignore extra whitespace` or `ignore whitespace`"),
                }
            }
            "ignore fp rounding" if value == "default" => self.comparison.tolerance = None,
            "ignore fp rounding" => {
                self.comparison.tolerance = Some(10f64.powi(value.parse().map_err(|_| "a whole number")?));
            }
            "case sensitive" => self.comparison.any_case = !flag()?,
            "field order sensitive" => self.comparison.any_field_order = !flag()?,
            "line order sensitive" => self.comparison.any_line_order = !flag()?,
            "independent examples" => self.independent_examples = flag()?,
            "used output channel" => {
                let words: Vec<_> = value.split([' ', ',']).filter(|word| !word.is_empty()).collect();
                self.channels = match words[..] {
                    ["return"] => Channels::Return,
                    ["stdout"] => Channels::Stdout,
                    ["stdout", "return"] | ["return", "stdout"] => Channels::Both,
                    _ => return Err("`return`, `stdout` or `stdout return`"),
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}
