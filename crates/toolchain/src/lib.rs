//! Installs and finds the runtimes, compilers and linters that sandboxes mount.
//!
//! A toolchain is a set of conda-forge packages. It lies in the user's cache folder, but the paths
//! inside its files name `/opt/selloi/NAME`, which is where a sandbox sees it.

mod conda;
mod image;
mod once;
mod settings;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use image::Image;
pub use settings::{Choice, Settings};

/// Part of every installed folder's name. Raise it when installing changes what it leaves behind.
const LAYOUT: &[u8] = b"1";

/// What to install.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Spec {
    pub name: &'static str,
    /// Conda match specs, such as `python=3.12`, or `pypi:` or `npm:` and a package from there.
    pub packages: &'static [&'static str],
}

/// An installed toolchain.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Toolchain {
    pub host: PathBuf,
    /// Where a sandbox must mount it: the prefix that it was installed for.
    pub inside: PathBuf,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("there is no cache folder for toolchains: set HOME or SELLOI_CACHE")]
    NoCache,
    #[error("{}: {cause}", file.display())]
    Settings { file: PathBuf, cause: String },
    #[error("the {name} toolchain is set to {}, which has no bin folder", host.display())]
    NoHost { name: String, host: PathBuf },
    #[error("cannot install the {name} toolchain: {cause}")]
    Install { name: String, cause: String },
    #[error("cannot use the image {image}: {cause}")]
    Image { image: String, cause: String },
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The toolchains of this machine. Cheap to clone.
#[derive(Debug, Clone)]
pub struct Toolchains {
    cache: PathBuf,
    settings: Arc<Settings>,
}

impl Toolchains {
    /// Uses `$SELLOI_CACHE` or the user's cache folder, and the operator's settings.
    pub fn open() -> Result<Self> {
        let cache = match std::env::var_os("SELLOI_CACHE").filter(|folder| !folder.is_empty()) {
            Some(folder) => std::path::absolute(folder)?,
            None => dirs::cache_dir().ok_or(Error::NoCache)?.join("selloi"),
        };
        Ok(Self::new(cache, Settings::load()?))
    }

    pub fn new(cache: PathBuf, settings: Settings) -> Self {
        Self { cache, settings: Arc::new(settings) }
    }

    pub fn cache(&self) -> &Path {
        &self.cache
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The toolchain, if it is there already.
    pub fn find(&self, spec: &Spec) -> Option<Toolchain> {
        match self.host_folder(spec) {
            Some(host) => {
                host.join("bin").is_dir().then(|| Toolchain { host: host.into(), inside: host.into() })
            }
            None => Some(self.place(spec)).filter(|toolchain| toolchain.host.is_dir()),
        }
    }

    /// The toolchain, installed first if need be. Blocks, also while another process installs it.
    pub fn install(&self, spec: &Spec) -> Result<Toolchain> {
        if let Some(toolchain) = self.find(spec) {
            return Ok(toolchain);
        }
        if let Some(host) = self.host_folder(spec) {
            return Err(Error::NoHost { name: spec.name.into(), host: host.into() });
        }
        let toolchain = self.place(spec);
        once::build(&toolchain.host, |folder| {
            let packages = self.packages(spec);
            let order = conda::Order { name: spec.name, packages: &packages, prefix: &toolchain.inside };
            conda::install(&order, folder, &self.cache.join("downloads"))
                .map_err(|cause| Error::Install { name: spec.name.into(), cause: with_sources(&*cause) })
        })?;
        Ok(toolchain)
    }

    /// A folder that `build` fills once per key, such as a compiled harness.
    ///
    /// The folder that `build` gets is renamed afterwards, so its path must not end up in the files.
    pub fn derived<E: From<io::Error>>(
        &self,
        name: &str,
        key: &[&[u8]],
        build: impl FnOnce(&Path) -> Result<(), E>,
    ) -> Result<PathBuf, E> {
        let folder = self.cache.join("derived").join(folder_name(name, key.iter().copied()));
        once::build(&folder, build)?;
        Ok(folder)
    }

    /// The spec's packages and those that the operator added.
    pub fn packages<'a>(&'a self, spec: &Spec) -> Vec<&'a str> {
        let extra = self.settings.toolchains.get(spec.name).into_iter().flat_map(|choice| &choice.packages);
        spec.packages.iter().copied().chain(extra.map(String::as_str)).collect()
    }

    fn host_folder(&self, spec: &Spec) -> Option<&Path> {
        self.settings.toolchains.get(spec.name)?.host.as_deref()
    }

    fn place(&self, spec: &Spec) -> Toolchain {
        let packages = self.packages(spec);
        let key = [LAYOUT].into_iter().chain(packages.iter().map(|package| package.as_bytes()));
        Toolchain {
            host: self.cache.join("toolchains").join(folder_name(spec.name, key)),
            inside: Path::new("/opt/selloi").join(spec.name),
        }
    }
}

fn folder_name<'a>(name: &str, key: impl Iterator<Item = &'a [u8]>) -> String {
    let mut hasher = blake3::Hasher::new();
    for part in key {
        hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
    }
    format!("{name}-{}", &hasher.finalize().to_hex()[..24])
}

/// Network errors keep their real cause several sources down.
fn with_sources(error: &dyn std::error::Error) -> String {
    let mut text = error.to_string();
    for source in std::iter::successors(error.source(), |error| error.source()).map(ToString::to_string) {
        if !text.contains(&source) {
            text = format!("{text}: {source}");
        }
    }
    text
}
