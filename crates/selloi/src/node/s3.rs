//! Bundles in S3-compatible storage. It talks to the address that the operator gave, and to no
//! other: it follows no redirect and looks nowhere else for credentials.

use std::io::{self, ErrorKind};
use std::time::Duration;

use anyhow::{Context, bail};
use reqwest::{Client, Method, StatusCode};
use rusty_s3::actions::ListObjectsV2;
use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use selloi_content::{Archives, Version};
use tokio::runtime::Handle;
use url::Url;

const SIGNATURE_LIFE: Duration = Duration::from_secs(900);
const PREFIX: &str = "bundle-";

#[derive(Clone, clap::Args)]
pub struct S3Args {
    /// Keep bundles in this bucket (https://HOST/BUCKET) instead of in the database. The key comes
    /// from SELLOI_S3_KEY and SELLOI_S3_SECRET
    #[arg(long, env = "SELLOI_S3", value_name = "URL")]
    s3: Option<Url>,
    /// The bucket's region
    #[arg(long, env = "SELLOI_S3_REGION", value_name = "REGION", default_value = "us-east-1")]
    s3_region: String,
}

pub struct S3Archives {
    bucket: Bucket,
    credentials: Credentials,
    client: Client,
    runtime: Handle,
}

impl S3Args {
    /// Fails unless the bucket can be listed with this key.
    pub async fn open(&self) -> anyhow::Result<Option<S3Archives>> {
        let Some(url) = &self.s3 else { return Ok(None) };
        let name = url.path().trim_matches('/');
        if name.is_empty() || name.contains('/') {
            bail!("--s3 needs a host and a bucket, such as https://s3.example.org/selloi");
        }
        let variable = |name| std::env::var(name).with_context(|| format!("--s3 needs {name} to be set"));
        let client = Client::builder()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(Duration::from_secs(10))
            .timeout(Duration::from_secs(300));
        let archives = S3Archives {
            bucket: Bucket::new(url.join("/")?, UrlStyle::Path, name.to_owned(), self.s3_region.clone())
                .context("--s3 needs an http or https address")?,
            credentials: Credentials::new(variable("SELLOI_S3_KEY")?, variable("SELLOI_S3_SECRET")?),
            client: client.build()?,
            runtime: Handle::current(),
        };
        let listed = archives.request(Method::GET, archives.listing(None), None).await;
        listed.with_context(|| format!("cannot list the bucket {name}"))?;
        Ok(Some(archives))
    }
}

impl S3Archives {
    async fn request(&self, method: Method, url: Url, body: Option<&[u8]>) -> io::Result<Vec<u8>> {
        // The address carries a signature, so it stays out of errors.
        let failed = |error: reqwest::Error| {
            io::Error::other(format!("S3: {:#}", anyhow::Error::new(error.without_url())))
        };
        let mut request = self.client.request(method, url);
        if let Some(body) = body {
            request = request.body(body.to_vec());
        }
        let response = request.send().await.map_err(failed)?;
        match response.status() {
            status if status.is_success() => Ok(response.bytes().await.map_err(failed)?.into()),
            status => {
                let kind =
                    if status == StatusCode::NOT_FOUND { ErrorKind::NotFound } else { ErrorKind::Other };
                Err(io::Error::new(kind, format!("S3 answered {status}")))
            }
        }
    }

    fn call(&self, method: Method, url: Url, body: Option<&[u8]>) -> io::Result<Vec<u8>> {
        self.runtime.block_on(self.request(method, url, body))
    }

    /// Whether the object was there.
    fn call_if_there(&self, method: Method, url: Url) -> io::Result<bool> {
        match self.call(method, url, None) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
            other => other.map(|_| true),
        }
    }

    fn listing(&self, continuation: Option<String>) -> Url {
        let mut action = self.bucket.list_objects_v2(Some(&self.credentials));
        action.with_prefix(PREFIX);
        continuation.into_iter().for_each(|token| action.with_continuation_token(token));
        action.sign(SIGNATURE_LIFE)
    }
}

fn key(version: &Version) -> String {
    format!("{PREFIX}{version}")
}

impl Archives for S3Archives {
    fn contains(&self, version: &Version) -> io::Result<bool> {
        let url = self.bucket.head_object(Some(&self.credentials), &key(version)).sign(SIGNATURE_LIFE);
        self.call_if_there(Method::HEAD, url)
    }

    fn put(&self, version: &Version, archive: &[u8]) -> io::Result<()> {
        let url = self.bucket.put_object(Some(&self.credentials), &key(version)).sign(SIGNATURE_LIFE);
        self.call(Method::PUT, url, Some(archive)).map(drop)
    }

    fn get(&self, version: &Version) -> io::Result<Vec<u8>> {
        let url = self.bucket.get_object(Some(&self.credentials), &key(version)).sign(SIGNATURE_LIFE);
        self.call(Method::GET, url, None)
    }

    fn remove(&self, version: &Version) -> io::Result<()> {
        let url = self.bucket.delete_object(Some(&self.credentials), &key(version)).sign(SIGNATURE_LIFE);
        self.call_if_there(Method::DELETE, url).map(drop)
    }

    fn list(&self) -> io::Result<Vec<Version>> {
        let (mut versions, mut continuation) = (Vec::new(), None);
        loop {
            let page = self.call(Method::GET, self.listing(continuation), None)?;
            let page = str::from_utf8(&page).map_err(io::Error::other)?;
            let page = ListObjectsV2::parse_response(page).map_err(io::Error::other)?;
            let hashes = page.contents.iter().filter_map(|object| object.key.strip_prefix(PREFIX));
            versions.extend(hashes.filter_map(|hash| hash.parse::<Version>().ok()));
            continuation = page.next_continuation_token;
            if continuation.is_none() {
                return Ok(versions);
            }
        }
    }
}
