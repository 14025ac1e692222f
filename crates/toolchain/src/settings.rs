//! The operator's choices, from `toolchains.toml`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use crate::{Error, Result, Spec};

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// By the toolchain's name.
    pub toolchains: BTreeMap<String, Choice>,
    /// From the image that a judge names to the OCI image that stands for it.
    pub images: BTreeMap<String, String>,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Choice {
    /// A prefix on this machine to use instead of installing anything.
    pub host: Option<PathBuf>,
    /// Conda match specs to install as well.
    pub packages: Vec<String>,
}

impl Settings {
    /// Reads the file that `$SELLOI_TOOLCHAINS` names, else the one in the user's configuration folder.
    pub fn load() -> Result<Self> {
        if let Some(file) = std::env::var_os("SELLOI_TOOLCHAINS").filter(|file| !file.is_empty()) {
            return Self::read(Path::new(&file));
        }
        let Some(file) = dirs::config_dir().map(|folder| folder.join("selloi/toolchains.toml")) else {
            return Ok(Self::default());
        };
        match file.symlink_metadata() {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            _ => Self::read(&file),
        }
    }

    /// The toolchain of this name that consists of the operator's choices alone.
    pub fn own(&self, name: &str) -> Option<Spec> {
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        self.toolchains.get(name)?;
        // A spec's name lasts as long as the program, so each is leaked once.
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        let name = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
        names.insert(name);
        Some(Spec { name, packages: &[] })
    }

    pub fn read(file: &Path) -> Result<Self> {
        let refuse = |cause: String| Error::Settings { file: file.into(), cause };
        let text = std::fs::read_to_string(file).map_err(|error| refuse(error.to_string()))?;
        let settings: Self = toml::from_str(&text).map_err(|error| refuse(error.to_string()))?;
        for (name, choice) in &settings.toolchains {
            if name.starts_with('.') || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
            {
                return Err(refuse(format!(
                    "'{name}' cannot name a toolchain: use letters, digits and dashes"
                )));
            }
            let Some(host) = &choice.host else { continue };
            if !host.is_absolute() {
                return Err(refuse(format!("the host of {name} must be an absolute path")));
            }
            if !choice.packages.is_empty() {
                return Err(refuse(format!("{name} has a host, so Selloi cannot add packages to it")));
            }
        }
        Ok(settings)
    }
}
