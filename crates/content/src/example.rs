//! The example course and the start of a new exercise, which are part of the program.

use std::path::Path;
use std::{fs, io};

use rust_embed::Embed;
use serde_json::json;

#[derive(Embed)]
#[folder = "../../examples/course"]
struct Course;

#[derive(Embed)]
#[folder = "starter"]
struct Starter;

/// Writes the course into a folder.
pub fn write_to(folder: &Path) -> io::Result<()> {
    write::<Course>(folder)
}

/// Makes a folder with a small exercise that passes its own tests. The folder must be new.
pub fn start_exercise(folder: &Path, name: &str) -> io::Result<()> {
    fs::create_dir_all(folder.parent().unwrap_or(folder))?;
    fs::create_dir(folder)?;
    write::<Starter>(folder)?;
    let mut token = [0; 32];
    getrandom::fill(&mut token).map_err(|error| io::Error::other(error.to_string()))?;
    let config = json!({
        "description": { "names": { "en": name, "nl": name } },
        "programming_language": "python",
        "evaluation": { "handler": "tested", "test_suite": "suite.yaml" },
        "internals": { "token": token.map(|byte| format!("{byte:02x}")).concat() },
    });
    fs::write(folder.join("config.json"), format!("{config:#}\n"))
}

fn write<Files: Embed>(folder: &Path) -> io::Result<()> {
    for (path, file) in Files::iter().filter_map(|name| Some((folder.join(&*name), Files::get(&name)?))) {
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(path, file.data)?;
    }
    Ok(())
}
