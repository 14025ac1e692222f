//! One exercise or reading activity.

use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use crate::config::{self, Object};
use crate::repository::{Repository, Tree, canonical, children, refuse_other_case};
use crate::{Config, Diagnostic, File, Handler, read_text};

#[derive(Debug, Clone)]
pub struct Exercise {
    /// Absolute.
    pub folder: PathBuf,
    /// Relative to the folder that was scanned; empty for an exercise that was opened by itself.
    pub path: PathBuf,
    pub config: Config,
    /// Whether the folder is an unpacked bundle, which holds no links and never changes.
    pub is_bundled: bool,
    pub(crate) repository: Arc<Repository>,
}

impl Exercise {
    /// Opens the exercise in a folder, under the `dirconfig.json` files up to its repository's root.
    pub fn open(folder: &Path) -> Result<Self, Diagnostic> {
        let folder = canonical(folder)?;
        let repository = Arc::new(Repository::around(&folder)?);
        let inherited = inherited_by(&repository, &folder)?;
        Self::under(repository, folder, inherited, None)
    }

    pub(crate) fn under(
        repository: Arc<Repository>,
        folder: PathBuf,
        mut merged: Object,
        default_handler: Option<&Handler>,
    ) -> Result<Self, Diagnostic> {
        let file = folder.join("config.json");
        if repository.follow(&file)?.is_none() {
            refuse_other_case(&folder, "config.json")?;
            return Err(Diagnostic::new(folder, "this is no exercise: it has no config.json"));
        }
        config::merge(&mut merged, config::read_checked(&file)?);
        repository.find(&folder.join("evaluation"))?;
        refuse_other_case(&folder, "evaluation")?;
        let config = Config::new(merged, |evaluation, language| {
            default_handler.cloned().unwrap_or_else(|| Handler::infer(&folder, evaluation, language))
        });
        Ok(Self { folder, path: PathBuf::new(), config, is_bundled: false, repository })
    }

    /// The name in a language, else in another, else the folder's.
    pub fn name(&self, language: &str) -> String {
        let names = &self.config.names;
        let name = preferences(language).iter().find_map(|code| names.get(*code)).or(names.values().next());
        name.cloned().unwrap_or_else(|| self.folder.file_name().unwrap_or_default().to_string_lossy().into())
    }

    /// The code that the editor starts with.
    pub fn boilerplate(&self, language: &str) -> Result<Option<String>, Diagnostic> {
        for suffix in [&format!(".{language}"), "", ".nl", ".en"] {
            if let Some(file) = self.file_in("description/boilerplate", &format!("boilerplate{suffix}")) {
                return read_text(&file).map(Some);
            }
        }
        Ok(None)
    }

    /// The file behind `media/NAME` in a description. `name` may come from a request.
    pub fn media(&self, name: &str) -> Option<PathBuf> {
        (self.file_in("description/media", name))
            .or_else(|| self.file_below(&self.repository.root.join("media"), name))
    }

    /// The sample solutions, those named `solution…` first.
    pub fn solutions(&self) -> Vec<PathBuf> {
        let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let mut files = children(&self.folder.join("solution")).unwrap_or_default();
        files.retain(|file| {
            !name(file).starts_with('.') && file.is_file() && self.repository.follow(file).is_ok()
        });
        files.sort_by_key(|file| !name(file).starts_with("solution"));
        files
    }

    /// All files below one of the exercise's folders, such as `workdir`; none if it is missing.
    pub fn files(&self, folder: &str) -> Result<Vec<File>, Diagnostic> {
        let folder = self.folder.join(folder);
        if folder.is_file() {
            return Err(Diagnostic::new(folder, "this must be a folder"));
        }
        let mut tree = Tree::default();
        self.repository.read_into(&mut tree, &folder, Path::new(""))?;
        Ok(tree.files)
    }

    pub(crate) fn file_in(&self, folder: &str, name: &str) -> Option<PathBuf> {
        self.file_below(&self.folder.join(folder), name)
    }

    fn file_below(&self, folder: &Path, name: &str) -> Option<PathBuf> {
        let stays_below = Path::new(name).components().all(|part| matches!(part, Component::Normal(_)));
        let file = stays_below.then(|| folder.join(name))?;
        self.repository.find(&file).ok()??.is_file().then_some(file)
    }
}

/// The order in which Dodona tries languages.
pub(crate) fn preferences(language: &str) -> [&str; 3] {
    [language, "nl", "en"]
}

/// The merged `dirconfig.json` files above a folder. As on Dodona, one in the folder itself is left out.
pub(crate) fn inherited_by(repository: &Repository, folder: &Path) -> Result<Object, Diagnostic> {
    let above: Vec<_> =
        folder.ancestors().skip(1).take_while(|it| it.starts_with(&repository.root)).collect();
    let mut merged = Object::new();
    for folder in above.into_iter().rev() {
        inherit(repository, folder, &mut merged)?;
    }
    Ok(merged)
}

pub(crate) fn inherit(repository: &Repository, folder: &Path, merged: &mut Object) -> Result<(), Diagnostic> {
    let file = folder.join("dirconfig.json");
    if repository.find(&file)?.is_some() {
        config::merge(merged, config::read_checked(&file)?);
    }
    Ok(())
}
