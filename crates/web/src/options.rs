//! The operator's settings.

use url::Url;

#[derive(Clone, Default, clap::Args)]
#[group(id = "web")]
pub struct Options {
    /// The address that users type, such as https://judge.example.org [default: from each request]
    #[arg(long, env = "SELLOI_PUBLIC_URL", value_name = "URL", value_parser = origin)]
    pub public_url: Option<String>,

    /// A second host name of this server, for descriptions alone; embedded videos play only then
    #[arg(long, env = "SELLOI_DESCRIPTIONS_URL", value_name = "URL", value_parser = origin, requires = "public_url")]
    pub descriptions_url: Option<String>,

    /// The issuer of the school's OpenID Connect provider
    #[arg(long, env = "SELLOI_OIDC_ISSUER", value_name = "URL", requires_all = ["oidc_client_id", "public_url"])]
    pub oidc_issuer: Option<String>,

    /// Selloi's client id at that provider
    #[arg(long, env = "SELLOI_OIDC_CLIENT_ID", value_name = "ID", requires = "oidc_issuer")]
    pub oidc_client_id: Option<String>,

    /// Its client secret; set the variable, because other users can read a command line
    #[arg(long, env = "SELLOI_OIDC_CLIENT_SECRET", value_name = "SECRET", hide_env_values = true)]
    pub oidc_client_secret: Option<String>,

    /// Admit everybody from this Microsoft tenant id, without an invitation
    #[arg(
        long,
        env = "SELLOI_OIDC_TENANT",
        value_name = "ID",
        value_delimiter = ',',
        requires = "oidc_issuer"
    )]
    pub oidc_tenant: Vec<String>,

    /// Admit everybody whom the provider vouches for in this domain, without an invitation
    #[arg(
        long,
        env = "SELLOI_OIDC_DOMAIN",
        value_name = "DOMAIN",
        value_delimiter = ',',
        requires = "oidc_issuer"
    )]
    pub oidc_domain: Vec<String>,
}

/// Never shows the client secret.
impl std::fmt::Debug for Options {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Options").field("public_url", &self.public_url).finish_non_exhaustive()
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error(
        "--descriptions-url needs another host name than --public-url: browsers share cookies between ports"
    )]
    SameHost,
    #[error("OpenID Connect cannot be set up: {0}")]
    OpenId(String),
}

impl Options {
    pub(crate) fn check(&self) -> Result<(), StartError> {
        let host = |address: &Option<String>| Some(Url::parse(address.as_ref()?).ok()?.host()?.to_owned());
        match host(&self.descriptions_url) {
            Some(own) if Some(&own) == host(&self.public_url).as_ref() => Err(StartError::SameHost),
            _ => Ok(()),
        }
    }
}

fn origin(text: &str) -> Result<String, String> {
    match Url::parse(text) {
        Ok(url) if matches!(url.scheme(), "http" | "https") && url.path() == "/" => {
            Ok(url.origin().ascii_serialization())
        }
        _ => Err("give https:// or http:// and a host, without a path".into()),
    }
}
