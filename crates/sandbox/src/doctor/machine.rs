//! The usual reasons why a machine refuses to make a sandbox, each with its fix.

use std::fs;
use std::path::Path;

use crate::error::{Error, Result};

/// For `mount_setattr`, the newest call that we need.
const OLDEST_KERNEL: (u32, u32) = (5, 12);

pub const STOCK_KERNEL: &str = "Selloi works on the stock kernels of Debian 12, Ubuntu 22.04 and later; `dmesg` may tell what this one refuses.";
const CONTAINER: &str = "This looks like a container, which must be allowed to make namespaces and cgroups: \
    start it with `--privileged --cgroupns=private`, and run Selloi in it as root.";
const SERVICE: &str = "If Selloi runs as a systemd service, remove RestrictNamespaces=, SystemCallFilter=, \
    ProtectKernelTunables=, ProtectKernelLogs=, ProtectHostname= and ProtectControlGroups= from its unit. \
    Otherwise look for a refusal by SELinux or AppArmor in `dmesg`.";

pub fn kernel() -> Result<String> {
    let release = rustix::system::uname().release().to_string_lossy().into_owned();
    let mut numbers =
        release.split(|letter: char| !letter.is_ascii_digit()).map(|number| number.parse().unwrap_or(0));
    let (major, minor) = OLDEST_KERNEL;
    if (numbers.next().unwrap_or(0), numbers.next().unwrap_or(0)) < OLDEST_KERNEL {
        return Err(Error::Unsupported {
            problem: format!("Linux {release} is older than {major}.{minor}"),
            fix: "Install a newer kernel: Debian 12, Ubuntu 22.04 and RHEL 9 have one.".into(),
        });
    }
    Ok(format!("Linux {release}"))
}

/// In a container, the container's settings are the fix for nearly everything.
pub fn fix_or_container(fix: &str) -> String {
    let is_container = ["/.dockerenv", "/run/.containerenv"].iter().any(|mark| Path::new(mark).exists());
    if is_container { format!("{CONTAINER}\nIf it is not: {fix}") } else { fix.into() }
}

/// Adds the fix to a refusal by the kernel. Other errors stay as they are.
pub fn explain(error: Error) -> Error {
    let setting =
        |name: &str| Some(fs::read_to_string(Path::new("/proc/sys").join(name)).ok()?.trim().to_owned());
    match error.errno().and_then(|errno| fix_for(errno, rustix::process::geteuid().is_root(), setting)) {
        Some(fix) => Error::Unsupported { problem: error.to_string(), fix },
        None => error,
    }
}

fn fix_for(errno: i32, is_root: bool, setting: impl Fn(&str) -> Option<String>) -> Option<String> {
    let is = |name, value| setting(name).is_some_and(|found| found == value);
    let sysctl =
        |line| format!("Run `echo {line} | sudo tee /etc/sysctl.d/60-selloi.conf && sudo sysctl --system`.");
    let is_refused = matches!(errno, libc::EPERM | libc::EACCES) && !is_root;
    if errno == libc::ENOSPC && is("user/max_user_namespaces", "0") {
        Some(sysctl("user.max_user_namespaces=15000"))
    } else if is_refused && is("kernel/unprivileged_userns_clone", "0") {
        Some(sysctl("kernel.unprivileged_userns_clone=1"))
    } else if is_refused && is("kernel/apparmor_restrict_unprivileged_userns", "1") {
        let program = std::env::current_exe().unwrap_or("/usr/local/bin/selloi".into());
        Some(format!(
            "AppArmor keeps user namespaces from programs without a profile. Put this in /etc/apparmor.d/selloi \
             and run `sudo apparmor_parser -r /etc/apparmor.d/selloi`:\n\
             abi <abi/4.0>,\nprofile selloi \"{}\" flags=(unconfined) {{\n  userns,\n}}",
            program.display()
        ))
    } else {
        matches!(errno, libc::EPERM | libc::ENOSYS | libc::EROFS).then(|| fix_or_container(SERVICE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_distributions_own_switch_is_named_only_where_it_is_the_cause() {
        let ubuntu = |name: &str| name.contains("unprivileged_userns").then(|| "1".into());
        assert!(fix_for(libc::EACCES, false, ubuntu).unwrap().contains("flags=(unconfined) {\n  userns,\n}"));
        assert!(!fix_for(libc::EPERM, true, ubuntu).unwrap().contains("apparmor_parser"));
        assert_eq!(fix_for(libc::ENOENT, false, ubuntu), None);
        let debian = |name: &str| name.ends_with("userns_clone").then(|| "0".into());
        assert!(fix_for(libc::EPERM, false, debian).unwrap().contains("unprivileged_userns_clone=1"));
    }
}
