//! One version of an exercise or a judge, as a self-contained archive named by its hash.

use std::fmt;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use serde_json::json;

use crate::config::{self, Object};
use crate::repository::{Repository, Tree};
use crate::{Diagnostic, Exercise, read_judge_config};

/// No bundle comes near this, so an archive that does is damaged.
const MAX_TAR_BYTES: u64 = 1 << 30;

/// The BLAKE3 hash of a bundle's tar file. Written as 64 hexadecimal digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Version(blake3::Hash);

impl fmt::Display for Version {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl FromStr for Version {
    type Err = io::Error;

    fn from_str(text: &str) -> io::Result<Self> {
        let hash = blake3::Hash::from_hex(text);
        hash.map(Self)
            .map_err(|_| io::Error::new(io::ErrorKind::InvalidInput, format!("'{text}' is no version")))
    }
}

/// Holds only plain files and folders, without times or owners: equal content gives an equal version.
pub struct Bundle {
    pub version: Version,
    tar: Vec<u8>,
}

impl Bundle {
    /// All that an exercise needs, with the inherited configuration and the shared media that it uses.
    pub fn of_exercise(exercise: &Exercise) -> Result<Self, Diagnostic> {
        let mut tree = Tree::default();
        for part in ["description", "evaluation", "workdir", "solution"] {
            exercise.repository.read_into(&mut tree, &exercise.folder.join(part), Path::new(part))?;
        }
        add_shared_media(exercise, &mut tree)?;

        // These two depend on where the exercise lies, which the bundle does not know.
        let mut settled = json!({ "evaluation": { "handler": exercise.config.evaluation.handler.name() } });
        if exercise.config.names.is_empty() {
            settled["description"] = json!({ "names": { "en": exercise.name("en") } });
        }
        let mut merged = exercise.config.merged.clone();
        config::merge(&mut merged, settled.as_object().cloned().unwrap_or_else(Object::new));
        tree.files.push(("config.json".into(), format!("{:#}", json!(merged)).into_bytes(), false));
        Self::pack(&tree).map_err(|error| Diagnostic::new(&exercise.folder, error))
    }

    /// A judge's whole repository, which must have a `run` program.
    pub fn of_judge(folder: &Path) -> Result<Self, Diagnostic> {
        let repository = Repository::at(folder)?;
        let root = &repository.root;
        let (run, config) = (root.join("run"), root.join("config.json"));
        if !repository.follow(&run)?.is_some_and(|file| file.is_file()) {
            return Err(Diagnostic::new(run, "a judge needs this program"));
        }
        if let Some(file) =
            [&run, &config].into_iter().find(|it| it.exists() && repository.ignores(it, false))
        {
            return Err(Diagnostic::new(file, "a judge needs this file, but .dodonaignore excludes it"));
        }
        if repository.follow(&config)?.is_some() {
            read_judge_config(root)?;
        }
        let mut tree = Tree::default();
        repository.read_into(&mut tree, root, Path::new(""))?;
        for (path, _, executable) in &mut tree.files {
            // Repositories made on Windows lose this bit.
            *executable |= path == Path::new("run");
        }
        Self::pack(&tree).map_err(|error| Diagnostic::new(root, error))
    }

    fn pack(tree: &Tree) -> io::Result<Self> {
        let folders = tree.folders.iter().map(|path| (path, &[][..], tar::EntryType::Directory, true));
        let files = (tree.files.iter())
            .map(|(path, content, runs)| (path, &content[..], tar::EntryType::Regular, *runs));
        let mut builder = tar::Builder::new(Vec::new());
        for (path, content, kind, executable) in folders.chain(files) {
            let mut header = tar::Header::new_gnu();
            header.set_entry_type(kind);
            header.set_mode(if executable { 0o755 } else { 0o644 });
            header.set_size(content.len() as u64);
            header.set_mtime(1);
            builder.append_data(&mut header, path, content)?;
        }
        let tar = builder.into_inner()?;
        Ok(Self { version: Version(blake3::hash(&tar)), tar })
    }

    pub(crate) fn compress(&self) -> io::Result<Vec<u8>> {
        zstd::bulk::compress(&self.tar, 1)
    }

    /// Fails unless the archive is that version.
    pub(crate) fn decompress(version: &Version, archive: &[u8]) -> io::Result<Self> {
        let mut tar = Vec::new();
        let read = zstd::Decoder::new(archive)?.take(MAX_TAR_BYTES).read_to_end(&mut tar);
        if read.is_err() || blake3::hash(&tar) != version.0 {
            let message = format!("the archive of version {version} is damaged: its hash does not match");
            return Err(io::Error::new(io::ErrorKind::InvalidData, message));
        }
        Ok(Self { version: *version, tar })
    }

    pub fn unpack(&self, folder: &Path) -> io::Result<()> {
        tar::Archive::new(&self.tar[..]).unpack(folder)
    }
}

/// Dodona falls back on the repository's `media` folder for what an exercise's own lacks.
fn add_shared_media(exercise: &Exercise, tree: &mut Tree) -> Result<(), Diagnostic> {
    let shared = exercise.repository.root.join("media");
    if !shared.is_dir() {
        return Ok(());
    }
    let descriptions =
        (tree.files.iter()).filter(|(path, ..)| path.parent() == Some(Path::new("description")));
    let mut names = std::collections::BTreeSet::new();
    for (_, content, _) in descriptions {
        for after in String::from_utf8_lossy(content).split("media/").skip(1) {
            // A name may hold spaces and brackets, so try each place where the link could end.
            let ends =
                after.match_indices([')', '"', '\'', '>', ' ', '?', '#', '\n', '\r']).map(|(end, _)| end);
            for end in ends.chain([after.len()]).take_while(|&end| end < 256) {
                names.insert(
                    percent_encoding::percent_decode_str(&after[..end]).decode_utf8_lossy().into_owned(),
                );
            }
        }
    }
    for name in names {
        if let Some(file) = exercise.media(&name).filter(|file| file.starts_with(&shared)) {
            exercise.repository.read_into(tree, &file, &Path::new("description/media").join(name))?;
        }
    }
    Ok(())
}
