//! Pulls a public image from a registry.

use std::path::Path;
use std::time::Duration;

use oci_client::client::{ClientConfig, ClientProtocol};
use oci_client::secrets::RegistryAuth;
use oci_client::{Client, Reference};

use super::layer::MAX_BYTES;
use super::{Failure, Parts};

pub(super) fn pull(source: &str, downloads: &Path) -> Result<Parts, Failure> {
    let not_a_source = "it is neither a registry reference nor the absolute path of an archive";
    // `judge.tar` would pass for the name of an image on Docker Hub.
    if [".tar", ".tar.gz", ".tgz", ".tar.zst"].iter().any(|ending| source.ends_with(ending)) {
        return Err(not_a_source.into());
    }
    let reference: Reference = source.parse().map_err(|error| format!("{not_a_source} ({error})"))?;
    // As with Docker, only a registry on this machine may go without TLS.
    let is_local = matches!(reference.registry().split(':').next(), Some("localhost" | "127.0.0.1"));
    let plain = Vec::from_iter(is_local.then(|| reference.registry().to_owned()));
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let client = Client::try_from(ClientConfig {
            protocol: ClientProtocol::HttpsExcept(plain),
            connect_timeout: Some(Duration::from_secs(20)),
            read_timeout: Some(Duration::from_secs(120)),
            ..ClientConfig::default()
        })?;
        let (manifest, _, configuration) =
            client.pull_manifest_and_config(&reference, &RegistryAuth::Anonymous).await?;
        let mut layers = Vec::new();
        for (number, layer) in manifest.layers.iter().enumerate() {
            if layer.size > MAX_BYTES as i64 {
                return Err(format!("layer {} is larger than {} GiB", number + 1, MAX_BYTES >> 30).into());
            }
            // Without the addresses that a manifest may give, a layer comes only from the registry itself.
            let file = downloads.join(number.to_string());
            client
                .pull_blob(&reference, layer.digest.as_str(), tokio::fs::File::create(&file).await?)
                .await?;
            layers.push(file);
        }
        Ok(Parts { configuration, layers })
    })
}
