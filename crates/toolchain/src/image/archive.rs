//! Reads what `docker save` and `podman save` write, compressed or not.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::layer::decompressed;
use super::tree::Tree;
use super::{Failure, Parts};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Manifest {
    config: PathBuf,
    layers: Vec<PathBuf>,
}

pub(super) fn import(archive: &Path, downloads: &Path) -> Result<Parts, Failure> {
    let tree = Tree::create(&downloads.join("archive"))?;
    let unpack =
        || tar::Archive::new(decompressed(archive)?).entries()?.try_for_each(|entry| tree.add(entry?));
    unpack().map_err(|error| format!("it is not a whole tar archive: {error}"))?;

    let find = |name: &Path| {
        tree.resolve(name).map_err(|_| format!("it has no {}; make it with `docker save`", name.display()))
    };
    let manifests: Vec<Manifest> = serde_json::from_slice(&fs::read(find(Path::new("manifest.json"))?)?)
        .map_err(|error| format!("its manifest.json is not valid: {error}"))?;
    let [manifest] = &manifests[..] else {
        return Err(format!("it holds {} images; save exactly one", manifests.len()).into());
    };
    Ok(Parts {
        configuration: fs::read_to_string(find(&manifest.config)?)?,
        layers: manifest.layers.iter().map(|layer| find(layer)).collect::<Result<_, _>>()?,
    })
}
