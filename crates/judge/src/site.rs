//! What every judge needs from this machine: sandboxes, toolchains and things built once.

use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use selloi_sandbox::{Breach, Event, Exit, File, Host, Limits, Mount, Pool, Process, Program, Sandbox, Spec};
use selloi_toolchain::Toolchains;

use crate::{Error, Result};

pub use selloi_sandbox::{HOME, WORKDIR};

/// Where [`Site::build`] puts its sources and finds what was built.
pub const BUILD: &str = "/home/runner/build";
const MAX_BUILT: u64 = 1 << 30;

/// For our own programs, whose time and memory are not the student's.
pub const OWN_LIMITS: Limits = Limits { time: Duration::from_secs(120), memory: 2 << 30, output: 16 << 20 };

/// For a compiler that works on a submission.
pub const COMPILER_LIMITS: Limits =
    Limits { time: Duration::from_secs(60), memory: 1 << 30, output: 16 << 20 };

pub struct Site {
    pub host: Host,
    pub toolchains: Toolchains,
    /// How many of each warm thing to keep waiting. With 0, nothing is started ahead.
    pub warm: usize,
}

impl Site {
    /// A toolchain's mount. It is installed first if need be.
    pub fn mount(&self, toolchain: &selloi_toolchain::Spec) -> Result<Mount> {
        let toolchain = self.toolchains.install(toolchain)?;
        Ok(Mount { host: toolchain.host, inside: toolchain.inside })
    }

    pub fn sandbox(&self, mounts: &[Mount]) -> Result<Sandbox> {
        let spec = Spec { mounts: mounts.to_vec(), memory: OWN_LIMITS.memory, ..Spec::default() };
        let sandbox = self.host.create(&spec)?;
        sandbox.limit(&OWN_LIMITS)?;
        Ok(sandbox)
    }

    /// Things that wait ready for a submission.
    pub fn pool<T: Send + 'static>(
        self: &std::sync::Arc<Self>,
        make: impl Fn(&Site) -> Result<T> + Send + Sync + 'static,
    ) -> Pool<T, Error> {
        let site = self.clone();
        Pool::new(self.warm, move || make(&site))
    }

    /// What `steps` leave in [`BUILD`] when they run in a sandbox on `sources`, as a mount at
    /// `/opt/selloi/NAME`. It is built once for these toolchains, sources and steps.
    pub fn build(&self, name: &str, mounts: &[Mount], sources: &[File], steps: &[Program]) -> Result<Mount> {
        let hosts = mounts.iter().map(|mount| mount.host.as_os_str().as_encoded_bytes());
        let files = sources.iter().flat_map(|file| [file.path.as_os_str().as_encoded_bytes(), &file.content]);
        let arguments = steps.iter().flat_map(|step| &step.args).map(String::as_bytes);
        let key: Vec<_> = hosts.chain(files).chain(arguments).collect();
        let host = self.toolchains.derived(name, &key, |folder| -> Result<()> {
            let spec = Spec { mounts: mounts.to_vec(), scratch: MAX_BUILT, ..Spec::default() };
            let sandbox = self.host.create(&spec)?;
            sandbox.limit(&OWN_LIMITS)?;
            sandbox.write(Path::new(BUILD), sources)?;
            for step in steps {
                let finished = sandbox.run(&Program { folder: BUILD.into(), ..step.clone() }, b"")?;
                if finished.end != Ok(Exit::Code(0)) {
                    let output =
                        String::from_utf8_lossy(&[finished.stdout, finished.stderr].concat()).into_owned();
                    return Err(Error::Runtime(format!("cannot build {name}: {:?}\n{output}", finished.end)));
                }
            }
            sandbox.read_tree(Path::new(BUILD), MAX_BUILT)?.iter().try_for_each(|file| save(folder, file))
        })?;
        Ok(Mount { host, inside: Path::new("/opt/selloi").join(name) })
    }
}

fn save(folder: &Path, file: &File) -> Result<()> {
    let path = folder.join(&file.path);
    let readable = |path: &Path, mode| fs::set_permissions(path, fs::Permissions::from_mode(mode));
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    fs::write(&path, &file.content)?;
    readable(&path, if file.executable { 0o755 } else { 0o644 })?;
    Ok(file.path.ancestors().skip(1).try_for_each(|parent| readable(&folder.join(parent), 0o755))?)
}

pub fn file(path: impl Into<PathBuf>, content: impl AsRef<[u8]>) -> File {
    File { path: path.into(), content: content.as_ref().into(), executable: false }
}

/// Whether these files and their folders stay within these limits in a sandbox, which stores whole pages.
pub fn fits(files: &[File], bytes: u64, entries: usize) -> bool {
    let paths: HashSet<_> = files.iter().flat_map(|file| file.path.ancestors()).collect();
    let size: u64 = files.iter().map(|file| file.content.len().next_multiple_of(4096) as u64).sum();
    // The empty path is among the ancestors.
    size <= bytes && paths.len() <= entries + 1
}

/// The files at these paths, from the folder of the module that names them.
macro_rules! sources {
    ($($path:literal),* $(,)?) => { [$($crate::site::file($path, include_bytes!($path))),*] };
}
pub(crate) use sources;

/// Gives a program that was started ahead all of its input, and waits for its end.
pub fn finish(sandbox: &Sandbox, process: &mut Process, input: &str) -> Result<Result<Exit, Breach>> {
    process.send(input.as_bytes());
    process.close_commands();
    loop {
        match sandbox.wait(process)? {
            Event::Exited(exit) => return Ok(Ok(exit)),
            Event::Breach(breach) => return Ok(Err(breach)),
            Event::Report(_) => {}
        }
    }
}

/// The same files without their folders.
pub fn flattened(files: impl IntoIterator<Item = File>) -> Vec<File> {
    files
        .into_iter()
        .map(|file| File { path: file.path.file_name().unwrap_or_default().into(), ..file })
        .collect()
}

/// A program in the working folder, with the toolchains' programs on its path. A first argument
/// without a slash names a program of the first toolchain.
pub fn program(toolchains: &[Mount], args: &[&str], env: &[(&str, &str)]) -> Program {
    let bins: Vec<_> = toolchains.iter().map(|mount| format!("{}/bin", mount.inside.display())).collect();
    let mut args: Vec<String> = args.iter().map(|arg| (*arg).into()).collect();
    if let (Some(first), Some(bin)) = (args.first_mut().filter(|first| !first.contains('/')), bins.first()) {
        *first = format!("{bin}/{first}");
    }
    let path = [bins, vec!["/usr/bin:/bin".into()]].concat().join(":");
    let usual = [("PATH", path.as_str())];
    let env = usual.iter().chain(env).map(|(name, value)| ((*name).into(), (*value).into())).collect();
    Program { args, env, ..Program::default() }
}
