//! The example course, which is part of the program.

use std::path::Path;
use std::{fs, io};

#[derive(rust_embed::Embed)]
#[folder = "../../examples/course"]
struct Course;

/// Writes the course into a folder. Files that are already right are left untouched.
pub fn write_to(folder: &Path) -> io::Result<()> {
    for (name, file) in Course::iter().filter_map(|name| Some((folder.join(&*name), Course::get(&name)?))) {
        if fs::read(&name).is_ok_and(|present| present == *file.data) {
            continue;
        }
        fs::create_dir_all(name.parent().unwrap_or(folder))?;
        fs::write(name, file.data)?;
    }
    Ok(())
}
