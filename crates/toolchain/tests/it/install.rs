use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use selloi_toolchain::{Settings, Spec, Toolchains};

const PYTHON: Spec = Spec { name: "python", packages: &["python=3.12", "ruff"] };

fn with_settings(folder: &Path, text: &str) -> selloi_toolchain::Result<Toolchains> {
    let file = folder.join("toolchains.toml");
    fs::write(&file, text).unwrap();
    Ok(Toolchains::new(folder.into(), Settings::read(&file)?))
}

#[test]
fn python_is_installed_for_its_prefix_with_bytecode() {
    let toolchains = Toolchains::open().unwrap();
    let python = toolchains.install(&PYTHON).unwrap();
    assert_eq!(toolchains.find(&PYTHON).as_ref(), Some(&python));
    assert_eq!(python.inside, Path::new("/opt/selloi/python"));
    assert!(python.host.join("bin/ruff").is_file());
    let script = fs::read_to_string(python.host.join("bin/pydoc3")).unwrap();
    assert!(script.starts_with("#!/opt/selloi/python/bin/python"), "{script}");
    let bytecode =
        fs::read(python.host.join("lib/python3.12/json/__pycache__/decoder.cpython-312.pyc")).unwrap();
    assert!(String::from_utf8_lossy(&bytecode).contains("/opt/selloi/python/lib/python3.12/json/decoder.py"));
}

#[test]
fn a_bad_package_is_named_and_leaves_nothing() {
    let cache = tempfile::tempdir().unwrap();
    let toolchains = with_settings(cache.path(), "[toolchains.python]\npackages = ['numpy >>> 2']").unwrap();
    let error = toolchains.install(&PYTHON).unwrap_err().to_string();
    assert!(error.contains("python toolchain") && error.contains("numpy >>> 2"), "{error}");
    assert_eq!(toolchains.find(&PYTHON), None);
}

#[test]
fn a_hosts_toolchain_is_used_where_it_lies() {
    let cache = tempfile::tempdir().unwrap();
    let toolchains = with_settings(cache.path(), "\u{feff}[toolchains.python]\r\nhost = '/usr'\r\n").unwrap();
    let python = toolchains.install(&PYTHON).unwrap();
    assert_eq!((python.host.to_str(), python.inside.to_str()), (Some("/usr"), Some("/usr")));

    let toolchains = with_settings(cache.path(), "[toolchains.python]\nhost = '/nowhere'").unwrap();
    assert!(toolchains.install(&PYTHON).unwrap_err().to_string().contains("/nowhere, which has no bin"));
}

#[test]
fn wrong_settings_name_the_cause() {
    let cache = tempfile::tempdir().unwrap();
    for (text, cause) in [
        ("[toolchains.python]\npakages = []", "pakages"),
        ("[toolchains.python]\nhost = 'usr'", "absolute"),
        ("[toolchains.python]\nhost = '/usr'\npackages = ['numpy']", "cannot add packages"),
    ] {
        let error = with_settings(cache.path(), text).unwrap_err().to_string();
        assert!(error.contains("toolchains.toml") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_derived_folder_is_built_once_per_key_and_never_half() {
    let cache = tempfile::tempdir().unwrap();
    let toolchains = Toolchains::new(cache.path().into(), Settings::default());
    let failed = toolchains.derived("harness", &[b"a", b"b"], |folder| {
        fs::write(folder.join("half"), "")?;
        Err(io::Error::other("no compiler"))
    });
    assert!(failed.is_err());

    let builds = AtomicUsize::new(0);
    let build = |folder: &Path| {
        builds.fetch_add(1, Ordering::SeqCst);
        fs::write(folder.join("whole"), "")?;
        fs::set_permissions(folder.join("whole"), fs::Permissions::from_mode(0o700))
    };
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| toolchains.derived("harness", &[b"a", b"b"], build).unwrap());
        }
    });
    let folder = toolchains.derived("harness", &[b"a", b"b"], build).unwrap();
    assert_eq!(builds.load(Ordering::SeqCst), 1);
    assert!(!folder.join("half").exists());
    assert_eq!(folder.join("whole").metadata().unwrap().permissions().mode() & 0o777, 0o755);
    assert_ne!(toolchains.derived("harness", &[b"ab"], build).unwrap(), folder);
}
