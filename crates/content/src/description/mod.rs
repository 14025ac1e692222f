//! Descriptions, as HTML.
//!
//! Dodona's Markdown is kramdown's, which differs from CommonMark in its attribute lists, maths,
//! tables and HTML. [`blocks`] and [`spans`] set those parts aside and leave a mark in their place;
//! comrak parses what remains, and [`render`] puts the parts back.

mod attributes;
mod blocks;
mod html;
mod parts;
mod render;
mod spans;
mod table;

use std::path::PathBuf;

use crate::exercise::preferences;
use crate::repository::children;
use crate::{Diagnostic, Exercise, read_text};

pub use render::markdown_to_html;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Description {
    /// Not sanitised: it holds the author's scripts. Formulas and code are left for the page to set.
    pub html: String,
    /// The language that it is written in, which need not be the one asked for.
    pub language: String,
}

impl Exercise {
    /// The description in a language, else in another.
    pub fn description(&self, language: &str) -> Result<Option<Description>, Diagnostic> {
        let files = self.description_files();
        let preferred =
            preferences(language).into_iter().find_map(|code| files.iter().find(|it| it.0 == code));
        let Some((language, file)) = preferred.or(files.first()) else { return Ok(None) };
        let text = read_text(file)?;
        let is_html = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("html"));
        Ok(Some(Description {
            html: if is_html { text } else { markdown_to_html(&text) },
            language: language.clone(),
        }))
    }

    pub fn description_languages(&self) -> Vec<String> {
        let mut languages: Vec<_> =
            self.description_files().into_iter().map(|(language, _)| language).collect();
        languages.dedup();
        languages
    }

    /// Sorted, so that HTML goes before Markdown, as on Dodona.
    fn description_files(&self) -> Vec<(String, PathBuf)> {
        let files = children(&self.folder.join("description")).unwrap_or_default();
        let described = files.iter().filter_map(|file| {
            let name = file.file_name()?.to_str()?;
            match name.to_lowercase().split('.').collect::<Vec<_>>()[..] {
                ["description", language, "md" | "html"] => {
                    Some((language.into(), self.file_in("description", name)?))
                }
                _ => None,
            }
        });
        described.collect()
    }
}
