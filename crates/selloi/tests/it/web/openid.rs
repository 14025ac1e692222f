//! Signing in through a provider on loopback, which signs with a key made by OpenSSL.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD as BASE64;
use selloi_testbed::{Installation, Node};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::class::first_admin;
use super::visitor::Visitor;
use crate::server::SELLOI;

/// Answers by path, and keeps the last request's body.
#[derive(Default)]
struct Provider {
    answers: HashMap<&'static str, Value>,
    last_body: String,
}

struct School {
    node: Node,
    issuer: String,
    provider: Arc<Mutex<Provider>>,
    folder: TempDir,
}

fn openssl(folder: &Path, args: &str, input: &str) -> Vec<u8> {
    std::fs::write(folder.join("input"), input).unwrap();
    let output = Command::new("openssl")
        .args(args.split(' '))
        .current_dir(folder)
        .output()
        .expect("OpenSSL is installed");
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn serve(listener: TcpListener, provider: Arc<Mutex<Provider>>) {
    for socket in listener.incoming().flatten() {
        let mut reader = BufReader::new(&socket);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let length =
            head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap_or(0);
        let mut provider = provider.lock().unwrap();
        provider.last_body = std::io::read_to_string(reader.take(length)).unwrap();
        let answer = provider.answers[head[0].split(' ').nth(1).unwrap()].to_string();
        write!(
            &socket,
            "HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}\r\n\r\n{answer}",
            answer.len()
        )
        .unwrap();
    }
}

fn fields(query: &str) -> HashMap<String, String> {
    url::form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

impl School {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for key in ["provider", "stranger"] {
            openssl(folder.path(), &format!("genrsa -out {key}.pem 2048"), "");
        }
        let modulus =
            String::from_utf8(openssl(folder.path(), "rsa -in provider.pem -noout -modulus", "")).unwrap();
        let digits = modulus.trim().trim_start_matches("Modulus=");
        let modulus: Vec<u8> = (0..digits.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&digits[at..at + 2], 16).unwrap())
            .collect();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let issuer = format!("http://{}", listener.local_addr().unwrap());
        let configuration = json!({
            "issuer": issuer, "authorization_endpoint": format!("{issuer}/authorize"), "token_endpoint": format!("{issuer}/token"),
            "jwks_uri": format!("{issuer}/keys"), "token_endpoint_auth_methods_supported": ["client_secret_post"],
        });
        let keys = json!({ "keys": [{ "kty": "RSA", "use": "sig", "kid": "1", "e": "AQAB", "n": BASE64.encode(modulus) }] });
        let answers = HashMap::from([("/.well-known/openid-configuration", configuration), ("/keys", keys)]);
        let provider = Arc::new(Mutex::new(Provider { answers, ..Provider::default() }));
        let shared = provider.clone();
        std::thread::spawn(move || serve(listener, shared));

        let options = format!(
            "--no-example --public-url http://judge.example --oidc-issuer {issuer} --oidc-client-id selloi \
             --oidc-domain school.example --oidc-tenant tenant-1"
        );
        let installation = Installation::new(SELLOI, folder.path()).with("SELLOI_OIDC_CLIENT_SECRET", "hush");
        Self { node: installation.serve(&options.split(' ').collect::<Vec<_>>()), issuer, provider, folder }
    }

    /// Goes to the provider, which vouches with these claims, and comes back. `key` and `state` stand in for the true ones.
    fn sign_in(&self, visitor: &Visitor, form: &[(&str, &str)], claims: Value) -> u16 {
        let sent = visitor.post("/openid/start", form);
        let asked =
            fields(sent.header("location").strip_prefix(&format!("{}/authorize?", self.issuer)).unwrap());
        assert_eq!(asked["redirect_uri"], "http://judge.example/openid/callback");
        let mut all = json!({ "iss": self.issuer, "aud": "selloi", "iat": 1, "exp": 9_000_000_000_i64, "nonce": asked["nonce"] });
        all.as_object_mut().unwrap().extend(claims.as_object().unwrap().clone());
        let signed = [json!({ "alg": "RS256", "kid": "1" }), all]
            .map(|part| BASE64.encode(part.to_string()))
            .join(".");
        let sign = format!("dgst -sha256 -sign {}.pem input", claims["key"].as_str().unwrap_or("provider"));
        let token = format!("{signed}.{}", BASE64.encode(openssl(self.folder.path(), &sign, &signed)));
        self.provider
            .lock()
            .unwrap()
            .answers
            .insert("/token", json!({ "id_token": token, "token_type": "Bearer" }));

        let status = visitor
            .get(&format!(
                "/openid/callback?code=c&state={}",
                claims["state"].as_str().unwrap_or(&asked["state"])
            ))
            .status;
        if status == 303 {
            let redeemed = fields(&self.provider.lock().unwrap().last_body);
            let challenge =
                openssl(self.folder.path(), "dgst -sha256 -binary input", &redeemed["code_verifier"]);
            assert_eq!(
                (&BASE64.encode(challenge), redeemed["client_secret"].as_str()),
                (&asked["code_challenge"], "hush")
            );
        }
        status
    }

    /// The status of the way back, and who is then signed in.
    fn newcomer(&self, form: &[(&str, &str)], claims: Value) -> (u16, Value) {
        let visitor = Visitor::new(&self.node.url());
        (self.sign_in(&visitor, form, claims), visitor.me())
    }
}

#[test]
fn only_the_school_and_the_invited_are_admitted_and_never_by_address() {
    let school = School::new();
    let admin = first_admin(&school.node);
    let at_school = |subject: &str| json!({ "sub": subject, "email": "ann@school.example", "email_verified": true, "given_name": "Ann" });
    let (_, ann) = school.newcomer(&[], at_school("1"));
    assert_eq!((&ann["first_name"], &ann["permission"]), (&json!("Ann"), &json!("student")));
    assert_eq!(
        school.newcomer(&[], json!({ "sub": "1", "email": "married@school.example" })).1["id"],
        ann["id"]
    );
    assert_eq!(school.newcomer(&[], at_school("2")).1["username"], "ann@school.example-2");
    assert_eq!(
        school.newcomer(&[], json!({ "sub": "3", "tid": "tenant-1", "preferred_username": "admin" })).1["permission"],
        "student"
    );
    assert_eq!(school.newcomer(&[], json!({ "sub": "4", "hd": "school.example" })).0, 303);

    for stranger in [
        json!({ "sub": "5", "email": "bob@school.example" }),
        json!({ "sub": "5", "email": "bob@notschool.example", "email_verified": true, "tid": "tenant-2" }),
    ] {
        assert_eq!(school.newcomer(&[], stranger), (403, Value::Null));
    }
    let link = admin.post("/users", &[("username", "guest"), ("role", "teacher")]).after("/links/");
    assert_eq!(school.newcomer(&[("link", &link)], at_school("1")), (422, Value::Null));
    assert_eq!(school.newcomer(&[("link", &link)], json!({ "sub": "5" })).1["username"], "guest");
    assert_eq!(school.newcomer(&[("link", &link)], json!({ "sub": "6" })), (404, Value::Null));
    assert_eq!(school.newcomer(&[], json!({ "sub": "5" })).1["username"], "guest");

    assert_eq!(school.sign_in(&admin, &[("connect", "true")], json!({ "sub": "7" })), 303);
    assert_eq!(school.newcomer(&[], json!({ "sub": "7" })).1["username"], "admin");
    admin.post(&format!("/users/{}", ann["id"]), &[("role", "student"), ("disabled", "on")]);
    assert_eq!(school.newcomer(&[], at_school("1")), (403, Value::Null));

    for (claim, value, status) in [
        ("key", json!("stranger"), 502),
        ("iss", json!("https://elsewhere.example"), 502),
        ("aud", json!("another client"), 502),
        ("nonce", json!("replayed"), 502),
        ("exp", json!(2), 502),
        ("state", json!("another browser's"), 422),
    ] {
        assert_eq!(
            school.newcomer(&[], json!({ "sub": "7", claim: value })),
            (status, Value::Null),
            "{claim}"
        );
    }
}
