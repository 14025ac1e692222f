//! The school's OpenID Connect provider: the authorization code flow, with PKCE.

use std::sync::Arc;
use std::time::{Duration, Instant};

use openidconnect::core::{
    CoreGenderClaim, CoreIdTokenVerifier, CoreJsonWebKeySet, CoreJweContentEncryptionAlgorithm,
    CoreJwsSigningAlgorithm,
};
use openidconnect::{
    AdditionalClaims, ClientId, IdToken, IssuerUrl, Nonce, PkceCodeChallenge, PkceCodeVerifier,
};
use selloi_store::{Identity, Person};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::sync::Mutex;
use url::{Host, Url};

use crate::{Options, StartError};

/// Providers publish a new key well before they sign with it.
const FRESH: Duration = Duration::from_secs(5 * 60);
const GOOGLE: &str = "https://accounts.google.com";

pub struct Provider {
    issuer: IssuerUrl,
    client_id: String,
    redirect: String,
    options: Options,
    http: reqwest::Client,
    known: Mutex<Option<(Instant, Arc<Known>)>>,
}

#[derive(Deserialize)]
struct Configuration {
    issuer: String,
    authorization_endpoint: String,
    token_endpoint: String,
    jwks_uri: String,
    #[serde(default)]
    token_endpoint_auth_methods_supported: Vec<String>,
}

type Known = (Configuration, CoreJsonWebKeySet);

/// Microsoft's tenant and Google's hosted domain.
#[derive(Debug, Serialize, Deserialize)]
struct School {
    tid: Option<String>,
    hd: Option<String>,
}

impl AdditionalClaims for School {}

#[derive(Deserialize)]
struct Tokens {
    id_token: IdToken<School, CoreGenderClaim, CoreJweContentEncryptionAlgorithm, CoreJwsSigningAlgorithm>,
}

/// Whom the provider has vouched for.
pub struct Vouched {
    pub identity: Identity,
    pub person: Person,
    /// Whether they belong to a tenant or a domain that needs no invitation.
    pub is_of_school: bool,
}

/// The secrets of one attempt to sign in, which the browser keeps meanwhile.
#[derive(Serialize, Deserialize)]
pub struct Attempt {
    pub state: String,
    nonce: String,
    verifier: String,
}

impl Attempt {
    pub fn new() -> selloi_store::Result<Self> {
        let secret = selloi_store::new_secret;
        Ok(Self { state: secret()?, nonce: secret()?, verifier: secret()? + &secret()? })
    }
}

impl Provider {
    pub fn new(options: &Options) -> Result<Option<Self>, StartError> {
        let Some(issuer) = &options.oidc_issuer else { return Ok(None) };
        let wrong = |cause: &dyn ToString| StartError::OpenId(cause.to_string());
        let (Some(client_id), Some(base)) = (options.oidc_client_id.clone(), &options.public_url) else {
            return Err(wrong(&"it needs --oidc-client-id and --public-url"));
        };
        let issuer = IssuerUrl::new(issuer.clone())
            .map_err(|error| wrong(&format!("the issuer is no URL: {error}")))?;
        let is_local = matches!(
            issuer.url().host(),
            Some(Host::Domain("localhost") | Host::Ipv4(std::net::Ipv4Addr::LOCALHOST))
        );
        if issuer.url().scheme() != "https" && !is_local {
            return Err(wrong(&"the issuer must start with https://"));
        }
        let http = reqwest::Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .timeout(Duration::from_secs(10));
        let http = if is_local { http.no_proxy() } else { http }.build().map_err(|error| wrong(&error))?;
        let redirect = format!("{base}/openid/callback");
        Ok(Some(Self {
            issuer,
            client_id,
            redirect,
            options: options.clone(),
            http,
            known: Mutex::default(),
        }))
    }

    /// As a source in a content security policy. Providers redirect on to hosts that we cannot know.
    pub fn scheme(&self) -> &'static str {
        if self.issuer.url().scheme() == "https" { "https:" } else { "http:" }
    }

    async fn known(&self) -> Result<Arc<Known>, String> {
        let mut known = self.known.lock().await;
        if let Some((_, known)) = known.as_ref().filter(|(at, _)| at.elapsed() < FRESH) {
            return Ok(known.clone());
        }
        let address = format!("{}/.well-known/openid-configuration", self.issuer.trim_end_matches('/'));
        let configuration: Configuration = fetch(self.http.get(address)).await?;
        if configuration.issuer != *self.issuer {
            return Err(format!(
                "the provider calls itself {}: give that as --oidc-issuer",
                configuration.issuer
            ));
        }
        let keys = fetch(self.http.get(&configuration.jwks_uri)).await?;
        Ok(known.insert((Instant::now(), Arc::new((configuration, keys)))).1.clone())
    }

    /// Where the browser goes to sign in.
    pub async fn address(&self, attempt: &Attempt) -> Result<String, String> {
        let challenge =
            PkceCodeChallenge::from_code_verifier_sha256(&PkceCodeVerifier::new(attempt.verifier.clone()));
        let query = [
            ("response_type", "code"),
            ("scope", "openid profile email"),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect),
            ("state", &attempt.state),
            ("nonce", &attempt.nonce),
            ("code_challenge", challenge.as_str()),
            ("code_challenge_method", "S256"),
        ];
        let address = Url::parse_with_params(&self.known().await?.0.authorization_endpoint, query);
        Ok(address.map_err(|error| error.to_string())?.into())
    }

    pub async fn redeem(&self, attempt: &Attempt, code: &str) -> Result<Vouched, String> {
        let known = self.known().await?;
        let (configuration, keys) = &*known;
        let mut request = self.http.post(&configuration.token_endpoint);
        let mut form = vec![
            ("grant_type", "authorization_code"),
            ("code", code),
            ("client_id", &self.client_id),
            ("redirect_uri", &self.redirect),
            ("code_verifier", &attempt.verifier),
        ];
        let takes_form = configuration
            .token_endpoint_auth_methods_supported
            .iter()
            .any(|method| method == "client_secret_post");
        let encoded = |text: &str| url::form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>();
        match &self.options.oidc_client_secret {
            Some(secret) if takes_form => form.push(("client_secret", secret)),
            Some(secret) => request = request.basic_auth(encoded(&self.client_id), Some(encoded(secret))),
            None => {}
        }
        let Tokens { id_token } = fetch(request.form(&form)).await?;
        let verifier = CoreIdTokenVerifier::new_public_client(
            ClientId::new(self.client_id.clone()),
            self.issuer.clone(),
            keys.clone(),
        );
        let claims = id_token
            .claims(&verifier, &Nonce::new(attempt.nonce.clone()))
            .map_err(|error| error.to_string())?;

        let email = claims.email().map(|email| email.to_string());
        let School { tid, hd } = claims.additional_claims();
        // Anyone can open a private Google account under a school's address, so there only `hd` counts.
        let verified =
            email.as_deref().filter(|_| claims.email_verified() == Some(true) && *self.issuer != GOOGLE);
        let domain = hd.as_deref().or_else(|| Some(verified?.rsplit_once('@')?.1));
        let among = |listed: &[String], own: Option<&str>| {
            own.is_some_and(|own| listed.iter().any(|one| one.eq_ignore_ascii_case(own)))
        };
        let given = claims.given_name().and_then(|name| name.get(None)).map(|name| name.to_string());
        let full = claims.name().and_then(|name| name.get(None)).map(|name| name.to_string());
        let family = claims.family_name().and_then(|name| name.get(None)).map(|name| name.to_string());
        let username = claims.preferred_username().map(|name| name.to_string()).or(email.clone());
        Ok(Vouched {
            identity: Identity { issuer: self.issuer.to_string(), subject: claims.subject().to_string() },
            is_of_school: among(&self.options.oidc_tenant, tid.as_deref())
                || among(&self.options.oidc_domain, domain),
            person: Person {
                username: username
                    .filter(|name| !name.trim().is_empty())
                    .unwrap_or_else(|| claims.subject().to_string()),
                first_name: given.or(full.filter(|_| family.is_none())).unwrap_or_default(),
                last_name: family.unwrap_or_default(),
                email,
            },
        })
    }
}

async fn fetch<T: DeserializeOwned>(request: reqwest::RequestBuilder) -> Result<T, String> {
    serde_json::from_slice(&answer(request).await?)
        .map_err(|error| format!("the provider's answer is malformed: {error}"))
}

async fn answer(request: reqwest::RequestBuilder) -> Result<Vec<u8>, String> {
    let reply = request.send().await.map_err(|error| format!("{error:?}"))?;
    let (status, body) = (reply.status(), reply.bytes().await.map_err(|error| error.to_string())?);
    if !status.is_success() {
        return Err(format!(
            "the provider answered {status}: {}",
            String::from_utf8_lossy(&body[..body.len().min(500)])
        ));
    }
    Ok(body.into())
}
