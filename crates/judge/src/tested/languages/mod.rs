//! The languages of the TESTed judge, one folder each.

mod bash;
mod c;
mod cpp;
mod csharp;
mod haskell;
mod java;
mod jvm;
mod kotlin;
mod node;
pub mod python;

use super::language::Language;

#[rustfmt::skip]
pub static LANGUAGES: &[&Language] = &[
    &python::PYTHON,
    &node::JAVASCRIPT,
    &node::TYPESCRIPT,
    &csharp::CSHARP,
    &java::JAVA,
    &kotlin::KOTLIN,
    &bash::BASH,
    &c::C,
    &cpp::CPP,
    &haskell::HASKELL,
    &haskell::RUNHASKELL,
];

/// The language with this name, title or file extension, in any letter case.
pub fn named(name: &str) -> Option<&'static Language> {
    let name = name.to_lowercase();
    let by_name = LANGUAGES.iter().find(|language| language.name == name);
    let by_other = |language: &&&Language| {
        language.title.eq_ignore_ascii_case(&name) || language.extensions.contains(&name.as_str())
    };
    by_name.or_else(|| LANGUAGES.iter().find(by_other)).copied()
}

/// The name of the language whose files have this extension.
pub fn language_of_extension(extension: &str) -> Option<&'static str> {
    named(extension).map(|language| language.name)
}

/// Each language's name with the toolchains that it needs, and then those that few exercises need.
pub fn toolchains() -> impl Iterator<Item = (&'static str, &'static [selloi_toolchain::Spec])> {
    LANGUAGES
        .iter()
        .map(|language| (language.name, language.toolchains))
        .chain([("eslint_config", &[node::ESLINT][..])])
}
