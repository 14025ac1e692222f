//! Finding the exercises in a repository.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::config::Object;
use crate::exercise::{inherit, inherited_by};
use crate::repository::{MAX_DEPTH, Repository, canonical, children, refuse_other_case};
use crate::{Diagnostic, Exercise, Handler};

#[derive(Debug, Default)]
pub struct Scan {
    /// In the order of their paths, with `2` before `10`.
    pub exercises: Vec<Exercise>,
    pub problems: Vec<Diagnostic>,
    /// The folders that the problems kept closed, relative to the scanned one. What was in them is
    /// broken rather than removed.
    pub broken: Vec<PathBuf>,
}

#[derive(Debug, Clone, Default)]
pub struct ScanOptions {
    /// The judge of exercises that name none, instead of inferring it.
    pub default_handler: Option<Handler>,
    /// Takes the folder as the repository's root, and looks at nothing above it.
    pub is_root: bool,
}

/// Opens every exercise below a folder. A broken one becomes a problem and stops no other.
pub fn scan(folder: &Path) -> Scan {
    scan_with(folder, &ScanOptions::default())
}

pub fn scan_with(folder: &Path, options: &ScanOptions) -> Scan {
    let start = || {
        let top = canonical(folder)?;
        let repository = if options.is_root { Repository::at(&top) } else { Repository::around(&top) }?;
        let inherited = inherited_by(&repository, &top)?;
        let repository = Arc::new(repository);
        let mut walk = Walk { top: &top, repository, options, links: HashSet::new(), scan: Scan::default() };
        walk.visit(&top, inherited, &mut Vec::new())?;
        Ok(walk.scan)
    };
    start().unwrap_or_else(|problem| Scan {
        exercises: vec![],
        problems: vec![problem],
        broken: vec![PathBuf::new()],
    })
}

struct Walk<'a> {
    top: &'a Path,
    repository: Arc<Repository>,
    options: &'a ScanOptions,
    /// Each link is followed once, or links to folders of links would multiply.
    links: HashSet<PathBuf>,
    scan: Scan,
}

impl Walk<'_> {
    fn visit(
        &mut self,
        folder: &Path,
        mut inherited: Object,
        above: &mut Vec<PathBuf>,
    ) -> Result<(), Diagnostic> {
        let Some(real) = self.repository.find(folder)? else { return Ok(()) };
        if let Some(parent) = above.last().filter(|_| folder.is_symlink()) {
            let link = parent.join(folder.file_name().unwrap_or_default());
            if above.contains(&real) || !self.links.insert(link) {
                return Ok(());
            }
        }
        let config = folder.join("config.json");
        if config.symlink_metadata().is_ok_and(|it| !it.is_dir()) && !self.repository.ignores(&config, false)
        {
            let default_handler = self.options.default_handler.as_ref();
            let exercise =
                Exercise::under(self.repository.clone(), folder.into(), inherited, default_handler)?;
            self.scan.exercises.push(Exercise { path: self.relative(folder), ..exercise });
            return Ok(());
        }
        if above.len() >= MAX_DEPTH {
            return Err(Diagnostic::new(folder, format!("folders nest more than {MAX_DEPTH} deep")));
        }
        // Only beside a description, as other programs have files of this name too.
        if folder.join("description").is_dir() {
            refuse_other_case(folder, "config.json")?;
        }
        inherit(&self.repository, folder, &mut inherited)?;
        let name = |path: &Path| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut folders = children(folder)?;
        folders
            .retain(|child| !name(child).starts_with('.') && name(child) != "preparation" && child.is_dir());
        folders.sort_by(|left, right| natural_order(&name(left), &name(right)));
        above.push(real);
        for child in folders {
            if let Err(problem) = self.visit(&child, inherited.clone(), above) {
                self.scan.problems.push(problem);
                self.scan.broken.push(self.relative(&child));
            }
        }
        above.pop();
        Ok(())
    }

    fn relative(&self, folder: &Path) -> PathBuf {
        folder.strip_prefix(self.top).unwrap_or(folder).into()
    }
}

fn natural_order(left: &str, right: &str) -> Ordering {
    fn pieces(text: &str) -> impl Iterator<Item = (usize, &[u8])> {
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(|piece| {
            let number = &piece[piece.iter().take_while(|&&byte| byte == b'0').count()..];
            if piece[0].is_ascii_digit() { (number.len(), number) } else { (usize::MAX, piece) }
        })
    }
    pieces(left).cmp(pieces(right))
}
