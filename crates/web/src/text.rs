//! The pages' words, from `locales/`.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use selloi_feedback::{Locale, Status};

const SOURCES: [&str; 2] = [include_str!("../locales/en.ftl"), include_str!("../locales/nl.ftl")];

static BUNDLES: LazyLock<[FluentBundle<FluentResource>; 2]> = LazyLock::new(|| {
    Locale::ALL.map(|locale| {
        let language = locale.as_str().parse().expect("a locale is a language tag");
        let mut bundle = FluentBundle::new_concurrent(vec![language]);
        // Isolation marks would end up in copied text, and both languages run left to right.
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(SOURCES[locale as usize].into()).expect("valid Fluent");
        bundle.add_resource(resource).expect("no key occurs twice");
        bundle
    })
});

static FOR_SCRIPTS: LazyLock<[String; 2]> = LazyLock::new(|| {
    Locale::ALL.map(|locale| {
        let texts = keys(locale).filter_map(|key| Some((key.strip_prefix("js-")?, Text(locale).say(key))));
        serde_json::Value::from_iter(texts).to_string()
    })
});

fn keys(locale: Locale) -> impl Iterator<Item = &'static str> {
    let entries = SOURCES[locale as usize].lines().filter(|line| line.starts_with(char::is_alphabetic));
    entries.filter_map(|line| Some(line.split_once(" =")?.0))
}

/// The words of one language.
#[derive(Debug, Clone, Copy)]
pub struct Text(pub Locale);

impl Text {
    pub fn say(self, key: &str) -> String {
        self.fill(key, &[])
    }

    /// A message with a `$name`.
    pub fn about(self, key: &str, name: &str) -> String {
        self.fill(key, &[("name", name.into())])
    }

    /// A message with a `$count`.
    pub fn count(self, key: &str, count: impl Count) -> String {
        self.fill(key, &[("count", count.value())])
    }

    /// A message with a `$count` and a `$total`.
    pub fn share(self, key: &str, count: impl Count, total: impl Count) -> String {
        self.fill(key, &[("count", count.value()), ("total", total.value())])
    }

    /// A status as Dodona's API spells it, or one of the pages' own.
    pub fn status(self, status: &str) -> String {
        match status.parse::<Status>() {
            Ok(verdict) => verdict.human(self.0).into(),
            Err(_) => self.say(&format!("status-{status}")),
        }
    }

    pub fn fill(self, key: &str, values: &[(&str, FluentValue)]) -> String {
        let bundle = &BUNDLES[self.0 as usize];
        let Some(pattern) = bundle.get_message(key).and_then(|message| message.value()) else {
            debug_assert!(false, "locales/{}.ftl lacks {key}", self.0.as_str());
            return key.into();
        };
        let values = FluentArgs::from_iter(values.iter().cloned());
        bundle.format_pattern(pattern, Some(&values), &mut Vec::new()).into_owned()
    }

    /// The messages that scripts show, as a JSON object.
    pub fn for_scripts(self) -> &'static str {
        &FOR_SCRIPTS[self.0 as usize]
    }
}

/// A number as templates pass it: by value or by reference.
pub trait Count {
    fn value(&self) -> FluentValue<'static>;
}

impl Count for usize {
    fn value(&self) -> FluentValue<'static> {
        (*self).into()
    }
}

impl Count for i64 {
    fn value(&self) -> FluentValue<'static> {
        (*self).into()
    }
}

impl<T: Count> Count for &T {
    fn value(&self) -> FluentValue<'static> {
        (**self).value()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::path::Path;

    use super::*;

    #[test]
    fn both_languages_have_the_same_messages() {
        let [english, dutch] = Locale::ALL.map(|locale| keys(locale).collect::<BTreeSet<_>>());
        assert_eq!(english.symmetric_difference(&dutch).collect::<Vec<_>>(), [""; 0].each_ref());
        assert_eq!(Text(Locale::Nl).share("tests-failed", 1usize, 20usize), "1 van 20 testen mislukt");
    }

    fn sources(folder: &Path) -> String {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        paths
            .map(|path| if path.is_dir() { sources(&path) } else { std::fs::read_to_string(path).unwrap() })
            .collect()
    }

    #[test]
    fn every_message_that_is_named_exists() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        let code = sources(&root.join("src")) + &sources(&root.join("templates"));
        let known: BTreeSet<_> = keys(Locale::En).collect();
        let call =
            regex::Regex::new(r#"\.(?:say|about|count|share|fill|refuse|page)\(\s*"([a-z-]+)""#).unwrap();
        let named: BTreeSet<_> = call.captures_iter(&code).map(|found| found.extract::<1>().1[0]).collect();
        assert!(named.len() > 50);
        assert_eq!(named.difference(&known).collect::<Vec<_>>(), [""; 0].each_ref());
    }
}
