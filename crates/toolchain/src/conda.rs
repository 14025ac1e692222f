//! Solving and installing conda-forge's packages.

use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use indicatif::{MultiProgress, ProgressBar};
use rattler::install::{IndicatifReporter, Installer};
use rattler::package_cache::PackageCache;
use rattler_conda_types::{Channel, ChannelConfig, MatchSpec, ParseStrictness, RepoDataRecord, Subdir};
use rattler_repodata_gateway::Gateway;
use rattler_solve::{SolverImpl, SolverTask, resolvo};
use rattler_virtual_packages::{VirtualPackage, VirtualPackageOverrides};

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// Marks a Python package that conda-forge lacks.
const PYPI: &str = "pypi:";
/// Marks a Node package that conda-forge lacks.
const NPM: &str = "npm:";

pub(crate) struct Order<'a> {
    pub name: &'a str,
    pub packages: &'a [&'a str],
    /// The path under which the programs will run.
    pub prefix: &'a Path,
}

pub(crate) fn install(order: &Order, folder: &Path, downloads: &Path) -> Result<(), Failure> {
    tracing::info!("installing the {} toolchain: {}", order.name, order.packages.join(", "));
    // Like the bars of the packages, this one is drawn only on a terminal.
    let bars = MultiProgress::new();
    let step = bars.add(ProgressBar::new_spinner());
    step.enable_steady_tick(Duration::from_millis(100));
    let show = |what: &str| step.set_message(format!("Installing the {} toolchain: {what}", order.name));

    let wheels: Vec<_> = order.packages.iter().filter_map(|package| package.strip_prefix(PYPI)).collect();
    let modules: Vec<_> = order.packages.iter().filter_map(|package| package.strip_prefix(NPM)).collect();
    let from_conda = |package: &&str| !package.starts_with(PYPI) && !package.starts_with(NPM);
    let mut packages: Vec<_> = order.packages.iter().copied().filter(from_conda).collect();
    if !wheels.is_empty() {
        packages.push("pip");
    }
    let download = async {
        show("choosing packages");
        let records = solve(&packages, downloads).await?;
        show("downloading");
        // Link scripts stay off: they would run on the host, and for the wrong prefix.
        let mut installer = Installer::new()
            .with_package_cache(PackageCache::new(downloads.join("packages")))
            .with_alternative_target_prefix(order.prefix);
        if std::io::stderr().is_terminal() {
            let reporter = IndicatifReporter::builder().with_multi_progress(bars.clone());
            installer.set_reporter(reporter.clear_when_done(true).finish());
        }
        installer.install(folder, records).await?;
        Ok::<_, Failure>(())
    };
    let installed = tokio::runtime::Runtime::new()?.block_on(download).and_then(|()| {
        install_wheels(folder, &wheels)?;
        install_modules(folder, &modules)?;
        show("compiling");
        compile_bytecode(folder, order.prefix)
    });
    step.finish_and_clear();
    installed
}

async fn solve(packages: &[&str], downloads: &Path) -> Result<Vec<RepoDataRecord>, Failure> {
    let specs = packages
        .iter()
        .map(|package| {
            MatchSpec::from_str(package, ParseStrictness::Lenient)
                .map_err(|error| format!("'{package}' does not name a package: {error}"))
        })
        .collect::<Result<Vec<_>, _>>()?;
    let platform = Subdir::current().ok_or("conda-forge has no packages for this processor")?;
    let channel = Channel::from_str("conda-forge", &ChannelConfig::default_with_root_dir(downloads.into()))?;
    let available = Gateway::builder()
        .with_cache_dir(downloads.join("index"))
        .with_package_cache(PackageCache::new(downloads.join("packages")))
        .finish()
        .query([channel], [platform, Subdir::NoArch], specs.clone())
        .recursive(true)
        .await?;
    let machine = VirtualPackage::detect(&VirtualPackageOverrides::default(), None)?;
    let task = SolverTask {
        specs,
        virtual_packages: machine.into_iter().map(Into::into).collect(),
        ..SolverTask::from_iter(&available)
    };
    Ok(resolvo::Solver.solve(task)?.records)
}

/// Wheels only, since building a package would run its code on the host.
fn install_wheels(folder: &Path, wheels: &[&str]) -> Result<(), Failure> {
    if wheels.is_empty() {
        return Ok(());
    }
    let output = Command::new(folder.join("bin/python3"))
        .args([
            "-I",
            "-m",
            "pip",
            "install",
            "--quiet",
            "--no-input",
            "--no-compile",
            "--only-binary=:all:",
            "--",
        ])
        .args(wheels)
        .stdin(Stdio::null())
        .output()?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!("pip ended with {}: {}", output.status, String::from_utf8_lossy(&output.stderr)).into())
}

/// Without their scripts, which would run on the host. They go to `lib/node_modules`.
fn install_modules(folder: &Path, modules: &[&str]) -> Result<(), Failure> {
    if modules.is_empty() {
        return Ok(());
    }
    let output = Command::new(folder.join("bin/node"))
        .arg(folder.join("lib/node_modules/npm/bin/npm-cli.js"))
        .args(["install", "--global", "--ignore-scripts", "--no-audit", "--no-fund", "--no-update-notifier"])
        .args([Path::new("--prefix"), folder, Path::new("--")])
        .args(modules)
        .stdin(Stdio::null())
        .output()
        .map_err(|error| format!("npm packages need the package nodejs: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    Err(format!("npm ended with {}: {}", output.status, String::from_utf8_lossy(&output.stderr)).into())
}

/// Python cannot write bytecode to a read-only mount, so it would compile each import on each run.
fn compile_bytecode(folder: &Path, prefix: &Path) -> Result<(), Failure> {
    let python = folder.join("bin/python3");
    if !python.exists() {
        return Ok(());
    }
    // The program is a link to `python3.N`, which is also the name of its library.
    let program = python.canonicalize()?;
    let library = folder.join("lib").join(program.file_name().unwrap_or_default());
    let output = Command::new(python)
        .args(["-I", "-S", "-m", "compileall", "-f", "-qq", "-j0", "--invalidation-mode=unchecked-hash"])
        .args([Path::new("-s"), folder, Path::new("-p"), prefix, &library])
        .stdin(Stdio::null())
        .output()?;
    // Status 1 without a traceback: some package ships a file that is not meant to compile.
    if output.status.success() || (output.status.code() == Some(1) && !has_traceback(&output.stderr)) {
        return Ok(());
    }
    let stderr = String::from_utf8_lossy(&output.stderr);
    Err(format!("compiling Python's library ended with {}: {stderr}", output.status).into())
}

fn has_traceback(stderr: &[u8]) -> bool {
    String::from_utf8_lossy(stderr).contains("Traceback")
}
