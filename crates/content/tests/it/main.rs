mod bundles;
mod descriptions;
mod repositories;

use std::fs;

use tempfile::TempDir;

/// A repository with these files. A content that starts with `-> ` makes a link.
fn repository(files: &[(&str, &str)]) -> TempDir {
    let root = tempfile::tempdir().unwrap();
    fs::create_dir(root.path().join(".git")).unwrap();
    for (name, content) in files {
        let file = root.path().join(name);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        match content.strip_prefix("-> ") {
            Some(target) => std::os::unix::fs::symlink(target, file).unwrap(),
            None => fs::write(file, content).unwrap(),
        }
    }
    root
}
