//! OCI images as sandbox roots: pulled or imported, then unpacked once.

mod archive;
mod layer;
mod registry;
mod tree;

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::{Error, Result, Toolchains, folder_name, once, with_sources};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Part of every image folder's name. Raise it when unpacking changes what it leaves behind.
const LAYOUT: &[u8] = b"1";

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    pub root: PathBuf,
    /// What the image's `ENV` lines set.
    pub env: Vec<(String, String)>,
}

/// An image as it arrives: its configuration, and its layers from the bottom up.
struct Parts {
    configuration: String,
    layers: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Configuration {
    os: String,
    architecture: String,
    config: Option<Runtime>,
    rootfs: Layers,
}

#[derive(Deserialize)]
struct Runtime {
    #[serde(rename = "Env")]
    env: Option<Vec<String>>,
}

#[derive(Deserialize)]
struct Layers {
    diff_ids: Vec<String>,
}

impl Toolchains {
    /// The image from `source`, a value of the operator's [`images`](crate::Settings::images): a registry
    /// reference, or the absolute path of a `docker save` archive. Blocks while it is fetched.
    ///
    /// A reference is pulled once, even if its tag moves. An archive is imported again when it changes.
    pub fn image(&self, source: &str) -> Result<Image> {
        let failed = |cause: Failure| Error::Image { image: source.into(), cause: with_sources(&*cause) };
        let archive = Some(Path::new(source)).filter(|path| path.is_absolute());
        let stamp = match archive.map(fs::metadata).transpose().map_err(|error| failed(error.into()))? {
            Some(file) => format!("{} {}.{}", file.len(), file.mtime(), file.mtime_nsec()),
            None => String::new(),
        };
        let key = [LAYOUT, source.as_bytes(), stamp.as_bytes()];
        let folder = self.cache.join("images").join(folder_name("image", key.into_iter()));
        once::build(&folder, |folder| {
            tracing::info!("fetching the image {source}");
            let downloads = folder.join("downloads");
            fs::create_dir(&downloads)?;
            let parts = match archive {
                Some(archive) => archive::import(archive, &downloads)?,
                None => registry::pull(source, &downloads)?,
            };
            unpack(&parts, folder, &downloads)?;
            Ok::<_, Failure>(fs::remove_dir_all(downloads)?)
        })
        .and_then(|()| open(&folder))
        .map_err(failed)
    }
}

fn unpack(parts: &Parts, folder: &Path, downloads: &Path) -> Result<(), Failure> {
    let Configuration { os, architecture, rootfs, .. } = serde_json::from_str(&parts.configuration)
        .map_err(|error| format!("its configuration is not valid: {error}"))?;
    let ours = match std::env::consts::ARCH {
        "x86_64" => "amd64",
        "aarch64" => "arm64",
        other => other,
    };
    if os != "linux" || architecture != ours {
        return Err(format!("it is for {os}/{architecture}, and this machine is linux/{ours}").into());
    }
    if rootfs.diff_ids.len() != parts.layers.len() {
        return Err("its manifest and its configuration list different layers".into());
    }
    let root = tree::Tree::create(&folder.join("root"))?;
    for (number, (file, digest)) in parts.layers.iter().zip(&rootfs.diff_ids).enumerate() {
        layer::apply(file, digest, &root, downloads)
            .map_err(|error| format!("layer {}: {error}", number + 1))?;
    }
    Ok(fs::write(folder.join("config.json"), &parts.configuration)?)
}

fn open(folder: &Path) -> Result<Image, Failure> {
    let configuration: Configuration = serde_json::from_slice(&fs::read(folder.join("config.json"))?)?;
    let lines = configuration.config.and_then(|runtime| runtime.env).unwrap_or_default();
    let env =
        lines.iter().filter_map(|line| line.split_once('=')).map(|(name, value)| (name.into(), value.into()));
    Ok(Image { root: folder.join("root"), env: env.collect() })
}
