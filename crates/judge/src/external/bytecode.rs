//! The folder of a judge as it is mounted: with bytecode, if it is written in Python.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use selloi_sandbox::Mount;

use super::ExternalJudge;
use super::environment::Environment;
use super::plan::Files;
use crate::Error;
use crate::site::Site;

const JUDGE: &str = "/mnt/judge";
const CACHE: &str = "/tmp/bytecode";
const MAX_BYTES: u64 = 64 << 20;

/// What a judge writes is thrown away after each run, so Python would compile it every time.
pub(super) fn folder_to_mount(
    judge: &ExternalJudge,
    environment: &Environment,
    site: &Site,
) -> Result<PathBuf, Error> {
    let python =
        environment.toolchain.as_ref().map(|it| &it.host).filter(|it| it.join("bin/python3").exists());
    if let (Files::Unpacked(folder), None) = (&*judge.files, python) {
        return Ok(folder.clone());
    }
    let version = judge.version().to_string();
    let key = [version.as_bytes(), python.map_or(&[], |python| python.as_os_str().as_bytes())];
    site.toolchains.derived("judge", &key, |folder| {
        judge.unpack(folder)?;
        if python.is_some()
            && let Err(error) = compile(folder, environment, site)
        {
            tracing::warn!("the judge runs without bytecode: {error}");
        }
        Ok(())
    })
}

fn compile(folder: &Path, environment: &Environment, site: &Site) -> Result<(), Error> {
    let mut spec = environment.spec.clone();
    spec.overlays.push(Mount { host: folder.into(), inside: JUDGE.into() });
    let sandbox = site.host.create(&spec)?;
    // Checked against the source, since a judge may rewrite its own files. Files that do not compile are no fault.
    let prefix = format!("pycache_prefix={CACHE}");
    let args = [
        "python3",
        "-I",
        "-X",
        &prefix,
        "-m",
        "compileall",
        "-qq",
        "--invalidation-mode=checked-hash",
        JUDGE,
    ];
    sandbox.run(&environment.program(&args), &[])?;
    for file in sandbox.read_tree(Path::new(&format!("{CACHE}{JUDGE}")), MAX_BYTES)? {
        let cache = folder.join(&file.path).with_file_name("__pycache__");
        fs::create_dir_all(&cache)?;
        fs::write(cache.join(file.path.file_name().unwrap_or_default()), file.content)?;
    }
    Ok(())
}
