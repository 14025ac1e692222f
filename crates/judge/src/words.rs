//! The judges' own sentences, in each locale.

use std::sync::LazyLock;

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource};
use selloi_feedback::Locale;

static ENGLISH: LazyLock<FluentBundle<FluentResource>> =
    LazyLock::new(|| bundle(Locale::En, include_str!("../locales/en.ftl")));
static DUTCH: LazyLock<FluentBundle<FluentResource>> =
    LazyLock::new(|| bundle(Locale::Nl, include_str!("../locales/nl.ftl")));

fn bundle(locale: Locale, source: &str) -> FluentBundle<FluentResource> {
    let language: unic_langid::LanguageIdentifier = locale.as_str().parse().expect("a language code");
    let mut bundle = FluentBundle::new_concurrent(vec![language]);
    bundle.set_use_isolating(false);
    bundle.add_resource_overriding(FluentResource::try_new(source.into()).expect("valid Fluent"));
    bundle
}

pub fn say(locale: Locale, key: &str, arguments: &[(&str, &str)]) -> String {
    let bundle = match locale {
        Locale::En => &*ENGLISH,
        Locale::Nl => &*DUTCH,
    };
    let arguments: FluentArgs = arguments.iter().copied().collect();
    match bundle.get_message(key).and_then(|message| message.value()) {
        Some(pattern) => bundle.format_pattern(pattern, Some(&arguments), &mut Vec::new()).into_owned(),
        None => key.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn both_locales_have_the_same_sentences() {
        let keys = |source: &'static str| -> Vec<_> {
            source.lines().filter_map(|line| Some(line.split_once(" =")?.0)).collect()
        };
        let english = keys(include_str!("../locales/en.ftl"));
        assert_eq!(english, keys(include_str!("../locales/nl.ftl")));
        for (locale, key) in super::Locale::ALL.into_iter().flat_map(|l| english.iter().map(move |k| (l, k)))
        {
            assert_ne!(super::say(locale, key, &[]), *key);
        }
    }
}
