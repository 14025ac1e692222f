//! Someone with a browser, reduced to its cookies and forms.

use std::cell::RefCell;
use std::collections::BTreeMap;

use reqwest::header::HeaderMap;
use reqwest::{Method, RequestBuilder};
use selloi_testbed::{block_on, http};
use serde_json::Value;

pub const PASSWORD: &str = "correct horse";

pub struct Visitor {
    pub url: String,
    pub cookies: RefCell<BTreeMap<String, String>>,
}

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
}

impl Answer {
    pub fn to(request: RequestBuilder) -> Self {
        block_on(async {
            let response = request.send().await.unwrap();
            Self {
                status: response.status().as_u16(),
                headers: response.headers().clone(),
                text: response.text().await.unwrap(),
            }
        })
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", |value| value.to_str().unwrap())
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.text).unwrap_or_else(|_| panic!("no JSON: {self:?}"))
    }

    /// The letters and digits that follow the first `start` in the text.
    pub fn after(&self, start: &str) -> String {
        let (_, rest) = self.text.split_once(start).unwrap_or_else(|| panic!("no {start} in {self:?}"));
        rest.chars().take_while(char::is_ascii_alphanumeric).collect()
    }

    /// The first number in the address that it redirects to.
    pub fn new_id(&self) -> i64 {
        self.header("location")
            .split(['/', '#'])
            .find_map(|part| part.parse().ok())
            .unwrap_or_else(|| panic!("{self:?}"))
    }
}

impl Visitor {
    pub fn new(url: &str) -> Self {
        Self { url: url.into(), cookies: RefCell::default() }
    }

    /// Follows the one-time link with that secret, and chooses [`PASSWORD`].
    pub fn by_link(url: &str, secret: &str) -> Self {
        let visitor = Self::new(url);
        assert_eq!(visitor.post(&format!("/links/{secret}"), &[("password", PASSWORD)]).status, 303);
        visitor
    }

    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let cookies: Vec<_> =
            self.cookies.borrow().iter().map(|(name, value)| format!("{name}={value}")).collect();
        http()
            .request(method, format!("{}{path}", self.url))
            .header("cookie", cookies.join("; "))
            .header("accept", "text/html")
    }

    pub fn send(&self, request: RequestBuilder) -> Answer {
        let answer = Answer::to(request);
        for line in answer.headers.get_all("set-cookie") {
            let (name, value) = line.to_str().unwrap().split(';').next().unwrap().split_once('=').unwrap();
            self.cookies.borrow_mut().insert(name.into(), value.into());
        }
        answer
    }

    pub fn get(&self, path: &str) -> Answer {
        self.send(self.request(Method::GET, path))
    }

    pub fn post(&self, path: &str, form: &[(&str, &str)]) -> Answer {
        self.send(self.request(Method::POST, path).form(form))
    }

    pub fn upload(&self, path: &str, file: &[u8]) -> Answer {
        let start = b"--cut\r\nContent-Disposition: form-data; name=\"list\"; filename=\"a.csv\"\r\n\r\n";
        let request =
            self.request(Method::POST, path).header("content-type", "multipart/form-data; boundary=cut");
        self.send(request.body([start, file, b"\r\n--cut--\r\n"].concat()))
    }

    /// The user as the API gives it; null if nobody is signed in.
    pub fn me(&self) -> Value {
        self.get("/.json").json()["user"].take()
    }

    /// As an admin, makes an account and signs in to it.
    pub fn invite(&self, username: &str, last_name: &str, role: &str) -> Visitor {
        let made = self.post("/users", &[("username", username), ("last_name", last_name), ("role", role)]);
        Visitor::by_link(&self.url, &made.after("/links/"))
    }

    pub fn make_token(&self) -> String {
        self.post("/account/tokens", &[("name", "editor")]).after("<input class=\"grow\" value=\"")
    }
}
