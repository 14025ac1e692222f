//! The frame around every page.

use std::fmt::Display;

use askama::Template;
use axum::response::{Html, IntoResponse, Redirect, Response};
use selloi_feedback::Locale;
use selloi_store::{Course, Page, Role, Time};

use crate::assets;
use crate::failure::Reply;
use crate::markup::Escaped;
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "layout.html")]
pub struct Layout<'a> {
    visit: &'a Visit,
    t: Text,
    title: &'a str,
    /// The links from the home page to here.
    trail: Vec<(String, String)>,
    class: &'static str,
    script: Option<&'static str>,
    styles: Vec<&'static str>,
    /// Where its forms may lead, besides this site.
    form_targets: &'a str,
    nonce: String,
    content: String,
}

impl Visit {
    pub fn layout<'a>(&'a self, title: &'a str) -> Layout<'a> {
        let (trail, styles, nonce, content) = Default::default();
        Layout {
            visit: self,
            t: self.t,
            title,
            trail,
            class: "sheet",
            script: None,
            styles,
            form_targets: "",
            nonce,
            content,
        }
    }

    /// `light` or `dark`; `auto` leaves it to the system.
    pub fn theme(&self) -> &str {
        self.cookie("theme").filter(|theme| matches!(*theme, "light" | "dark")).unwrap_or("auto")
    }

    /// Where a form wants to go back to, if that is a page of this site.
    pub fn next(&self) -> &str {
        local(self.field("next"))
    }

    /// Links to the pages before and after this stretch of a list, of which `shown` rows exist.
    pub fn pager(&self, stretch: Page, shown: usize) -> String {
        let (path, query) = self.address().split_once('?').unwrap_or((self.address(), ""));
        let others: String = query
            .split('&')
            .filter(|pair| !pair.is_empty() && !pair.starts_with("page="))
            .flat_map(|pair| [pair, "&"])
            .collect();
        let link = |page: i64, label: String| {
            format!(
                r#"<a class="button" href="{}?{}page={page}">{label}</a>"#,
                Escaped(path),
                Escaped(&others)
            )
        };
        let page = stretch.offset / stretch.size + 1;
        let before = (page > 1).then(|| link(page - 1, self.t.say("previous-page")));
        let after = (shown as i64 == stretch.size).then(|| link(page + 1, self.t.say("next-page")));
        match before.into_iter().chain(after).collect::<String>() {
            links if links.is_empty() => links,
            links => format!(r#"<div class="row">{links}</div>"#),
        }
    }
}

/// The address if it stays on this site, else the home page.
pub fn local(address: &str) -> &str {
    let is_plain = address.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
    if is_plain && address.starts_with('/') && !address.starts_with("//") { address } else { "/" }
}

pub fn go_to(address: &str) -> Reply {
    Ok(Redirect::to(address).into_response())
}

/// A moment in UTC, which `page.js` puts in the reader's zone.
pub fn moment(time: &Time) -> String {
    format!(r#"<time datetime="{:.0}">{}</time>"#, time.0, time.0.strftime("%F %R UTC"))
}

pub fn deadline(time: &Time) -> String {
    moment(time).replacen("<time", r#"<time class="deadline""#, 1)
}

impl<'a> Layout<'a> {
    pub fn narrow(self) -> Self {
        Self { class: "sheet narrow", ..self }
    }

    pub fn wide(self) -> Self {
        Self { class: "sheet wide", ..self }
    }

    /// The whole screen, for an editor and its feedback.
    pub fn workspace(self) -> Self {
        Self { class: "", ..self }
            .style("css/editor.css")
            .style("css/workspace.css")
            .style("css/feedback.css")
    }

    /// A path below `assets/`.
    pub fn style(mut self, file: &'static str) -> Self {
        self.styles.push(file);
        self
    }

    /// A path below `assets/`.
    pub fn script(self, file: &'static str) -> Self {
        Self { script: Some(file), ..self }
    }

    pub fn below(mut self, name: &str, address: String) -> Self {
        self.trail.push((name.into(), address));
        self
    }

    pub fn in_course(self, course: Option<&Course>) -> Self {
        match course {
            Some(course) => self.below(&course.name, format!("/courses/{}", course.id)),
            None => self,
        }
    }

    /// For a page with a form that is redirected to the school's provider, and on by that.
    pub fn leads_to_provider(self) -> Self {
        Self {
            form_targets: self.visit.app.provider.as_ref().map_or("", |provider| provider.scheme()),
            ..self
        }
    }

    pub fn show(mut self, content: &dyn Display) -> Response {
        // The editor makes a style sheet, which the nonce lets in. Scripts come from files only.
        self.nonce = selloi_store::new_secret().unwrap_or_default();
        self.content = content.to_string();
        let frames = self.visit.app.options.descriptions_url.as_deref().unwrap_or("'self'");
        let policy = format!(
            "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{}'; style-src-attr 'unsafe-inline'; \
             img-src 'self' data:; connect-src 'self'; frame-src {frames}; form-action 'self' {}; \
             frame-ancestors 'none'; base-uri 'none'",
            self.nonce, self.form_targets
        );
        let headers =
            [("content-security-policy", policy), ("cross-origin-opener-policy", "same-origin".into())];
        (headers, Html(self.to_string())).into_response()
    }

    /// Where changing a preference comes back to: the answer to a form cannot be fetched again.
    fn here(&self) -> &str {
        if self.visit.is_get() { self.visit.address() } else { "/" }
    }
}
