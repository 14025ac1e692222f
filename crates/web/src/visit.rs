//! A request, with its sender known and its body read.

use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::extract::{FromRequestParts, RawPathParams};
use axum::http::request::Parts;
use axum::http::{Method, StatusCode};
use selloi_feedback::Locale;
use selloi_store::{Page, Role, Store, User};

use crate::app::App;
use crate::failure::{Failure, Outcome};
use crate::server::Asked;
use crate::text::Text;

const BODY_PATIENCE: Duration = Duration::from_secs(60);
const LAST_PAGE: i64 = 10_000;

/// Cheap to clone.
#[derive(Clone)]
pub struct Visit {
    pub app: Arc<App>,
    pub t: Text,
    /// The pattern that matched, which holds no secrets and so may be logged.
    pub route: &'static str,
    pub signed_in: Option<Arc<User>>,
    pub body: Bytes,
    asked: Asked,
    parts: Arc<Parts>,
    params: Arc<[(String, String)]>,
    fields: Arc<[(String, String)]>,
}

impl Visit {
    pub async fn begin(app: Arc<App>, route: &'static str, mut parts: Parts) -> Self {
        let params = RawPathParams::from_request_parts(&mut parts, &()).await;
        let params = params.iter().flatten().map(|(name, value)| (name.into(), value.into())).collect();
        let fields =
            url::form_urlencoded::parse(parts.uri.query().unwrap_or("").as_bytes()).into_owned().collect();
        let asked = parts.extensions.get::<Asked>().cloned().unwrap_or_default();
        let (t, body, parts) = (Text(Locale::En), Bytes::new(), Arc::new(parts));
        let mut visit = Self { app, t, route, signed_in: None, body, asked, parts, params, fields };
        visit.choose_language();
        visit
    }

    /// By the API token if there is one, else by the session's cookie.
    pub async fn identify(&mut self) -> Outcome<()> {
        let user = match (self.token(), self.cookie("session")) {
            (Some(token), _) => {
                Some(self.store().user_by_api_token(token).await?.ok_or(Failure::UnknownToken)?)
            }
            (None, Some(session)) => self.store().user_by_session(session).await?,
            (None, None) => None,
        };
        self.signed_in = user.map(Arc::new);
        self.choose_language();
        Ok(())
    }

    fn choose_language(&mut self) {
        let chosen = self.signed_in.as_ref().and_then(|user| user.locale.as_deref());
        let browser = self.header("accept-language").split(',').filter_map(|range| range.trim().get(..2));
        let mut named = chosen.into_iter().chain(self.cookie("language")).chain(browser);
        self.t =
            Text(self.asked.locale.or_else(|| named.find_map(|name| name.parse().ok())).unwrap_or_default());
    }

    pub async fn read(&mut self, body: Body, limit: usize) -> Outcome<()> {
        let too_large = || {
            Failure::Refused(StatusCode::PAYLOAD_TOO_LARGE, self.t.count("request-too-large", limit / 1024))
        };
        let read = tokio::time::timeout(BODY_PATIENCE, axum::body::to_bytes(body, limit)).await;
        let body =
            read.map_err(|_| Failure::Refused(StatusCode::REQUEST_TIMEOUT, self.t.say("request-too-slow")))?;
        self.body = body.map_err(|_| too_large())?;
        if self.header("content-type").starts_with("application/x-www-form-urlencoded") {
            self.fields = url::form_urlencoded::parse(&self.body)
                .into_owned()
                .chain(self.fields.iter().cloned())
                .collect();
        }
        Ok(())
    }

    /// Browsers say where a request comes from, and pages cannot forge that. Other clients say
    /// nothing, and carry no cookies that another site could make use of.
    pub fn is_cross_site(&self) -> bool {
        match (self.header("sec-fetch-site"), self.header("origin")) {
            ("", "") | ("same-origin" | "none", _) => false,
            ("", origin) => {
                origin != self.base()
                    && origin.split_once("://").is_none_or(|(_, host)| host != self.header("host"))
            }
            _ => true,
        }
    }

    /// Bare, as Dodona's clients send it, or after `Token` or `Bearer`.
    pub fn token(&self) -> Option<&str> {
        let value = self.header("authorization").trim();
        // A proxy in front may ask for a password of its own.
        if value.is_empty() || value.starts_with("Basic ") {
            return None;
        }
        value.rsplit([' ', '=']).next().map(|token| token.trim_matches('"'))
    }

    pub fn store(&self) -> &Store {
        &self.app.store
    }

    pub fn user(&self) -> Outcome<&User> {
        self.signed_in.as_deref().ok_or(Failure::SignedOut)
    }

    /// For what changes how a user signs in, which a leaked API token must not be able to do.
    pub fn session_user(&self) -> Outcome<&User> {
        if self.token().is_some() { Err(Failure::Forbidden) } else { self.user() }
    }

    pub fn is(&self, role: Role) -> bool {
        self.signed_in.as_ref().is_some_and(|user| user.role >= role)
    }

    /// Empty if it is absent.
    pub fn header(&self, name: &str) -> &str {
        self.parts.headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or("")
    }

    pub fn cookie(&self, name: &str) -> Option<&str> {
        let name = self.cookie_name(name);
        let lines = self
            .parts
            .headers
            .get_all("cookie")
            .into_iter()
            .filter_map(|line| std::str::from_utf8(line.as_bytes()).ok());
        lines
            .flat_map(|line| line.split(';'))
            .find_map(|pair| pair.trim().strip_prefix(&name)?.strip_prefix('='))
    }

    /// A `Set-Cookie` header. Without an age, the cookie goes when the browser closes.
    pub fn set_cookie(&self, name: &str, value: &str, seconds: Option<u32>) -> (&'static str, String) {
        let age = seconds.map(|seconds| format!("; Max-Age={seconds}")).unwrap_or_default();
        let secure = if self.is_secure() { "; Secure" } else { "" };
        (
            "set-cookie",
            format!("{}={value}; Path=/; HttpOnly; SameSite=Lax{secure}{age}", self.cookie_name(name)),
        )
    }

    /// The prefix keeps a sibling host, such as that of the descriptions, from setting it.
    fn cookie_name(&self, name: &str) -> String {
        format!("{}selloi-{name}", if self.is_secure() { "__Host-" } else { "" })
    }

    fn is_secure(&self) -> bool {
        self.app.options.public_url.as_ref().is_some_and(|url| url.starts_with("https:"))
    }

    /// A part of the path, or empty.
    pub fn param(&self, name: &str) -> &str {
        self.params.iter().find(|(key, _)| key == name).map_or("", |(_, value)| value)
    }

    pub fn id(&self, name: &str) -> Outcome<i64> {
        self.param(name).parse().map_err(|_| Failure::NotFound)
    }

    /// An id that only some of a handler's paths have.
    pub fn optional_id(&self, name: &str) -> Outcome<Option<i64>> {
        (!self.param(name).is_empty()).then(|| self.id(name)).transpose()
    }

    /// From the form or the query; empty if it is absent.
    pub fn field(&self, name: &str) -> &str {
        self.fields(name).next().unwrap_or("")
    }

    pub fn fields(&self, name: &str) -> impl Iterator<Item = &str> {
        self.fields.iter().filter(move |(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn number(&self, name: &str) -> Outcome<Option<i64>> {
        let refuse = |_| Failure::Refused(StatusCode::BAD_REQUEST, self.t.about("not-a-number", name));
        Some(self.field(name))
            .filter(|text| !text.is_empty())
            .map(|text| text.parse().map_err(refuse))
            .transpose()
    }

    /// A field without the space around it, refused if it has more characters than `longest`.
    pub fn words(&self, name: &str, longest: usize) -> Outcome<String> {
        let words = self.field(name).trim();
        match words.chars().count() > longest {
            true => Err(Failure::invalid(self.t.count("text-too-long", longest))),
            false => Ok(words.into()),
        }
    }

    /// The field `name`, which may not be empty.
    pub fn name(&self) -> Outcome<String> {
        Some(self.words("name", 200)?)
            .filter(|name| !name.is_empty())
            .ok_or_else(|| self.refuse("name-needed"))
    }

    pub fn refuse(&self, key: &str) -> Failure {
        Failure::invalid(self.t.say(key))
    }

    /// The stretch of a list that `?page=` asks for.
    pub fn stretch(&self, size: i64) -> Outcome<Page> {
        match self.number("page")?.unwrap_or(1).max(1) {
            page @ ..=LAST_PAGE => Ok(Page { size, offset: (page - 1) * size }),
            _ => Err(Failure::invalid(self.t.count("page-too-far", LAST_PAGE))),
        }
    }

    pub fn is_get(&self) -> bool {
        matches!(self.parts.method, Method::GET | Method::HEAD)
    }

    pub fn wants_json(&self) -> bool {
        self.asked.json
            || self.header("accept").contains("application/json")
            || self.header("content-type").contains("json")
    }

    /// Whether a person will look at the answer, and not a script or a client.
    pub fn wants_page(&self) -> bool {
        !self.wants_json() && self.header("accept").contains("text/html")
    }

    /// The path and the query, without the variations that `server` takes off.
    pub fn address(&self) -> &str {
        self.parts.uri.path_and_query().map_or("/", |address| address.as_str())
    }

    /// The scheme and the host, for absolute addresses.
    pub fn base(&self) -> String {
        self.app.options.public_url.clone().unwrap_or_else(|| format!("http://{}", self.header("host")))
    }

    /// Whether the request came for the host that serves descriptions alone.
    pub fn is_on_descriptions_host(&self) -> bool {
        let own = self.app.options.descriptions_url.as_deref().and_then(|url| url.split_once("://"));
        own.is_some_and(|(_, host)| host.eq_ignore_ascii_case(self.header("host")))
    }
}
