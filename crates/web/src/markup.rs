//! Text on its way into HTML: escaped, or sanitised where markup is meant.

use std::borrow::Cow;
use std::fmt;
use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative, UrlRelativeEvaluate};
use askama::filters::{Html, escape};
use regex::Regex;
use url::Url;

/// Displays as HTML text or as an attribute's value.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Ok(escaped) = escape(self.0, Html);
        escaped.fmt(f)
    }
}

const DRAWING_TAGS: &str = "svg g circle ellipse line rect path polygon polyline text tspan defs use marker";
const ATTRIBUTES: &str = "class style id data-line viewBox width height transform x y dx dy rx ry x1 y1 x2 y2 d \
    points cx cy r fill fill-rule fill-opacity opacity stroke stroke-width stroke-dasharray stroke-linecap \
    stroke-linejoin font-size font-family font-weight text-anchor dominant-baseline textLength marker-end \
    markerWidth markerHeight refX refY orient color";

fn sanitiser() -> Builder<'static> {
    let mut builder = Builder::default();
    builder
        .add_tags(DRAWING_TAGS.split(' ').chain(["tfoot"]))
        .add_generic_attributes(ATTRIBUTES.split_whitespace())
        .add_tag_attributes("details", ["open"])
        .add_url_schemes(["data"])
        .set_tag_attribute_value("a", "target", "_blank")
        .attribute_filter(|tag, attribute, value| {
            let is_data = Url::parse(value).is_ok_and(|url| url.scheme() == "data");
            (!is_data || (tag, attribute) == ("img", "src")).then_some(value.into())
        });
    builder
}

/// Lets a relative link through only if it names a file below `media/`: any other address of this
/// site would be followed with the reader's session.
struct MediaOf(i64);

impl UrlRelativeEvaluate<'_> for MediaOf {
    fn evaluate<'url>(&self, link: &'url str) -> Option<Cow<'url, str>> {
        let resolved = Url::parse("https://exercise/").ok()?.join(link).ok()?;
        let is_media = resolved.host_str() == Some("exercise") && resolved.path().starts_with("/media/");
        is_media.then(|| format!("/submissions/{}{}", self.0, resolved.path()).into())
    }
}

/// HTML from a judge or a teacher, without scripts, forms or frames. `submission` is whose feedback it is.
pub fn sanitised(html: &str, submission: Option<i64>) -> String {
    static STYLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?is)<style[^>]*>(.*?)</style").expect("a valid pattern"));

    let mut builder = sanitiser();
    builder
        .url_relative(submission.map_or(UrlRelative::Deny, |id| UrlRelative::Custom(Box::new(MediaOf(id)))));
    let css: String = STYLE.captures_iter(html).map(|found| found.extract::<1>().1[0]).collect();
    if css.is_empty() {
        return builder.id_prefix(Some("message-")).clean(html).to_string();
    }
    // `feedback.js` makes a shadow tree of these two, to which the style sheet is confined.
    let html = builder.clean(html).to_string();
    format!(r#"<div data-css="{}" data-html="{}"></div>"#, Escaped(&css), Escaped(&html))
}

pub fn markdown(source: &str, submission: Option<i64>) -> String {
    sanitised(&selloi_content::markdown_to_html(source), submission)
}

/// The text of some HTML, without its tags and still escaped.
pub fn without_tags(html: &str) -> String {
    static NONE: LazyLock<Builder> = LazyLock::new(|| {
        let mut builder = Builder::empty();
        builder.clean_content_tags(["script", "style"].into());
        builder
    });
    NONE.clean(html).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drawings_stay_and_scripts_go() {
        let html = sanitised(
            r#"<svg viewBox="0 0 9 9" onload="x()"><circle r="4" fill="red"/><script>x()</script></svg>
            <a href="javascript:x()">a</a><a href="data:text/html,x">b</a><img src="/sign-out" id="editor">
            <img src="data:image/png;base64,AA"><form action="/x"><input></form><p data-rows="/x">c</p>
            <a href="./media/in put.txt">d</a><img src="media/%2e%2e/../sign-out">"#,
            Some(7),
        );
        assert!(html.contains(r#"<svg viewBox="0 0 9 9"><circle r="4" fill="red">"#), "{html}");
        assert!(
            html.contains("data:image/png") && html.contains("/submissions/7/media/in%20put.txt"),
            "{html}"
        );
        for gone in ["x()", "data:text", "/sign-out", r#"id="editor""#, "<form", "<input", "data-rows"] {
            assert!(!html.contains(gone), "{gone} in {html}");
        }
    }

    #[test]
    fn a_style_sheet_travels_as_text() {
        let html = sanitised(r#"<STYLE>p { content: '"><b>' }</STYLE><p id="own">x</p>"#, None);
        assert_eq!(html.matches('<').count(), 2, "{html}");
        assert!(html.starts_with(r#"<div data-css="p { content"#), "{html}");
    }
}
