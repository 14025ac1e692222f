//! The files of a repository, within its bounds: `.dodonaignore` applies and no link leads out.

use std::io::ErrorKind;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{Diagnostic, read_text};

const IGNORE_FILE: &str = ".dodonaignore";
const MAX_BYTES: u64 = 512 << 20;
const MAX_ENTRIES: usize = 100_000;
pub(crate) const MAX_DEPTH: usize = 40;

/// A relative path, the content, and whether the file is executable.
pub type File = (PathBuf, Vec<u8>, bool);

#[derive(Debug)]
pub(crate) struct Repository {
    /// Canonical.
    pub root: PathBuf,
    ignored: Gitignore,
}

/// What was read below a folder, with links replaced by what they point to.
#[derive(Default)]
pub(crate) struct Tree {
    pub files: Vec<File>,
    pub folders: Vec<PathBuf>,
    bytes: u64,
}

impl Repository {
    /// The repository that holds a canonical folder. Outside git, the highest `dirconfig.json` marks it.
    pub fn around(folder: &Path) -> Result<Self, Diagnostic> {
        let has = |folder: &Path, name| folder.join(name).exists();
        let root = (folder.ancestors().find(|folder| has(folder, ".git"))).or_else(|| {
            folder.ancestors().filter(|it| has(it, "dirconfig.json") || has(it, IGNORE_FILE)).last()
        });
        Self::at(root.unwrap_or(folder))
    }

    pub fn at(root: &Path) -> Result<Self, Diagnostic> {
        let mut repository = Self { root: canonical(root)?, ignored: Gitignore::empty() };
        let file = repository.root.join(IGNORE_FILE);
        if repository.follow(&file)?.is_some() {
            repository.ignored = read_patterns(&repository.root, &file)?;
        }
        Ok(repository)
    }

    pub fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        path.strip_prefix(&self.root)
            .is_ok_and(|relative| self.ignored.matched_path_or_any_parents(relative, is_folder).is_ignore())
    }

    /// Where `path` really lies, or `None` if there is nothing there.
    pub fn follow(&self, path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
        let real = match path.canonicalize() {
            Ok(real) => real,
            Err(_) if path.is_symlink() => return Err(refuse_link(path)),
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            Err(error) => return Err(Diagnostic::new(path, error)),
        };
        match real.strip_prefix(&self.root) {
            Ok(relative) if !relative.iter().any(|part| part == ".git") => Ok(Some(real)),
            _ => Err(refuse_link(path)),
        }
    }

    /// Like [`Self::follow`], and `None` for what is ignored.
    pub fn find(&self, path: &Path) -> Result<Option<PathBuf>, Diagnostic> {
        if self.ignores(path, path.is_dir()) { Ok(None) } else { self.follow(path) }
    }

    /// Adds the file or folder at `path` to the tree as `name`, in sorted order.
    pub fn read_into(&self, tree: &mut Tree, path: &Path, name: &Path) -> Result<(), Diagnostic> {
        self.read_entry(tree, path, name, &mut Vec::new())
    }

    fn read_entry(
        &self,
        tree: &mut Tree,
        path: &Path,
        name: &Path,
        above: &mut Vec<PathBuf>,
    ) -> Result<(), Diagnostic> {
        let Some(real) = self.find(path)? else { return Ok(()) };
        let fault = |error| Diagnostic::new(path, error);
        let metadata = real.metadata().map_err(fault)?;
        if tree.files.len() + tree.folders.len() >= MAX_ENTRIES {
            return Err(Diagnostic::new(path, format!("more than {MAX_ENTRIES} files: use {IGNORE_FILE}")));
        }
        if metadata.is_file() {
            tree.bytes += metadata.len();
            if tree.bytes > MAX_BYTES {
                let message = format!("more than {} MiB of files: use {IGNORE_FILE}", MAX_BYTES >> 20);
                return Err(Diagnostic::new(path, message));
            }
            let executable = metadata.permissions().mode() & 0o100 != 0;
            tree.files.push((name.into(), std::fs::read(&real).map_err(fault)?, executable));
        } else if metadata.is_dir() {
            if above.contains(&real) || above.len() >= MAX_DEPTH {
                let message = format!("folders nest more than {MAX_DEPTH} deep, or a link makes a loop");
                return Err(Diagnostic::new(path, message));
            }
            if !name.as_os_str().is_empty() {
                tree.folders.push(name.into());
            }
            above.push(real);
            for child in children(path)? {
                let child_name = child.file_name().unwrap_or_default();
                if child_name != ".git" && child != self.root.join(IGNORE_FILE) {
                    self.read_entry(tree, &child, &name.join(child_name), above)?;
                }
            }
            above.pop();
        }
        Ok(())
    }
}

/// One message for both faults, or it would tell which files the server has.
fn refuse_link(path: &Path) -> Diagnostic {
    Diagnostic::new(path, "this link leaves the repository or points to nothing")
}

pub(crate) fn canonical(path: &Path) -> Result<PathBuf, Diagnostic> {
    path.canonicalize().map_err(|error| Diagnostic::new(path, error))
}

/// Windows and macOS find `Evaluation` under the name `evaluation`. Here it would silently not count.
pub(crate) fn refuse_other_case(folder: &Path, name: &str) -> Result<(), Diagnostic> {
    if folder.join(name).exists() {
        return Ok(());
    }
    let is_it =
        |path: &PathBuf| path.file_name().is_some_and(|own| own != name && own.eq_ignore_ascii_case(name));
    let other = children(folder)?.into_iter().find(is_it);
    other.map_or(Ok(()), |path| Err(Diagnostic::new(path, format!("rename this to {name}, in lower case"))))
}

/// What a folder holds, sorted.
pub(crate) fn children(folder: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut paths = (folder.read_dir())
        .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>, _>>())
        .map_err(|error| Diagnostic::new(folder, error))?;
    paths.sort();
    Ok(paths)
}

/// The patterns are rsync's. Unlike git's, the first match wins, `+ ` keeps a path, and only a
/// leading slash ties a pattern to the root.
fn read_patterns(root: &Path, file: &Path) -> Result<Gitignore, Diagnostic> {
    let text = read_text(file)?;
    let lines: Vec<_> = text.lines().map(str::trim).enumerate().collect();
    let mut builder = GitignoreBuilder::new(root);
    for (index, line) in lines.into_iter().rev() {
        if line.is_empty() || line.starts_with(['#', ';']) {
            continue;
        }
        let (keep, pattern) = match line.strip_prefix("+ ") {
            Some(pattern) => ("!", pattern),
            None => ("", line.strip_prefix("- ").unwrap_or(line)),
        };
        let anywhere = if pattern.starts_with('/') { "" } else { "**/" };
        let pattern = pattern.replace('{', "\\{").replace('}', "\\}");
        builder
            .add_line(None, &format!("{keep}{anywhere}{pattern}"))
            .map_err(|error| Diagnostic::new(file, error).at(index + 1))?;
    }
    builder.build().map_err(|error| Diagnostic::new(file, error))
}
