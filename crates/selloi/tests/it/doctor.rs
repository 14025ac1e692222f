//! On a machine that cannot confine programs, every command refuses and names the fix.

use std::process::Command;

use selloi_testbed::Guest;

use crate::server::{DOUBLE_SUITE, RIGHT, SELLOI};

/// Whether it succeeded, and all that it printed. The script starts Selloi as `"$@"`.
fn selloi(wrapper: &[&str], script: &str, args: &[&str]) -> (bool, String) {
    let mut command = Command::new("timeout");
    let output = command
        .arg("120")
        .args(wrapper)
        .args(["sh", "-ec", script, "sh", SELLOI])
        .args(args)
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[track_caller]
fn assert_refuses(wrapper: &[&str], script: &str, fix: &str) {
    // On cgroup v2, this gets the delegation that the commands inherit.
    selloi_sandbox::Host::start().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let [exercise, code, data] =
        ["double", "code.py", "data"].map(|name| folder.path().join(name).display().to_string());
    selloi_testbed::write_exercise(exercise.as_ref(), DOUBLE_SUITE);
    std::fs::write(&code, RIGHT).unwrap();
    let serve = ["serve", &exercise, "--data", &data, "--listen", "127.0.0.1:0"];
    for args in [&["doctor"][..], &["judge", &exercise, &code], &serve] {
        let (succeeded, said) = selloi(wrapper, script, args);
        assert!(!succeeded && said.contains(fix), "{args:?}: {said}");
    }
}

#[test]
fn this_machine_can_judge() {
    let (succeeded, said) = selloi(&[], r#"exec "$@""#, &["doctor"]);
    assert!(succeeded && said.contains("ok      Memory limit") && !said.contains("FAILED"), "{said}");
}

#[test]
fn an_old_kernel_is_refused() {
    assert_refuses(&["setarch", "--uname-2.6"], r#"exec "$@""#, "Install a newer kernel");
}

#[test]
fn switched_off_user_namespaces_are_refused() {
    // The setting is that of the new user namespace, not the machine's.
    let script = r#"echo 0 >/proc/sys/user/max_user_namespaces; exec "$@""#;
    assert_refuses(&["unshare", "--map-root-user"], script, "user.max_user_namespaces=15000");
}

#[test]
fn a_container_without_privileges_is_refused() {
    // Podman's mark and its read-only cgroups, in a mount namespace of the test's own.
    let script = r#"
        mount -t tmpfs none /run
        touch /run/.containerenv
        for point in $(findmnt -nlo TARGET -t cgroup,cgroup2); do mount -o remount,bind,ro "$point"; done
        exec "$@""#;
    assert_refuses(&["unshare", "--map-root-user", "--mount"], script, "--privileged --cgroupns=private");
}

#[test]
fn on_cgroup_v2_an_ordinary_user_gets_a_cgroup_from_systemd_or_the_fix() {
    let script = r#"
        in_cgroup theirs 0 setpriv --reuid "$ordinary" "$SELLOI" doctor 2>&1 | as_said_by undelegated &
        in_user_session "$SELLOI" doctor >/tmp/said 2>&1
        as_said_by session </tmp/said"#;
    let console = Guest::new().show(SELLOI).env("SELLOI", SELLOI.as_ref()).run(script);
    let said =
        |who: &str, what: &str| console.lines().any(|line| line.starts_with(who) && line.contains(what));
    assert!(said("undelegated", "is not delegated") && said("undelegated", "Delegate=yes"), "{console}");
    assert!(said("session", ".scope") && said("session", "This machine can judge"), "{console}");
    assert!(!said("session", "warning"), "{console}");
}
