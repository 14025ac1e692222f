//! The gateway, between network namespaces that the test makes: a "host", and an "internet" beside it.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::os::fd::AsFd;
use std::process::Command;

use rustix::thread::{LinkNameSpaceType, move_into_link_name_space};
use selloi_sandbox::{Host, Sandbox};

use crate::{eventually, printed, run, sandbox};

const OUTER_NAMESPACE: &str = "SELLOI_TEST_OUTER_NETWORK";

#[test]
fn only_public_web_servers_are_reached_and_only_when_enabled() {
    let namespace = std::fs::read_link("/proc/self/ns/net").unwrap();
    match std::env::var_os(OUTER_NAMESPACE) {
        Some(outer) => assert_ne!(outer, namespace.as_os_str()),
        None => {
            // On cgroup v2, this gets the delegation that the copy inherits.
            Host::start().unwrap();
            let mut copy = Command::new("unshare");
            copy.args((!rustix::process::geteuid().is_root()).then_some("--map-root-user"));
            copy.args(["--net", "--mount", "sh", "-ec", include_str!("network.sh"), "sh"]);
            copy.arg(std::env::current_exe().unwrap())
                .args(["--exact", std::thread::current().name().unwrap()]);
            let output = copy.env(OUTER_NAMESPACE, namespace).output().unwrap();
            let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
            return assert!(said.contains("1 passed"), "{said}");
        }
    }
    serve("host", 80);
    std::thread::spawn(|| {
        let internet = std::fs::File::open("/run/netns/internet").unwrap();
        move_into_link_name_space(internet.as_fd(), Some(LinkNameSpaceType::Network)).unwrap();
        [80, 443, 25].into_iter().for_each(|port| serve("internet", port));
    })
    .join()
    .unwrap();

    let closed = [
        "127.0.0.1/80",
        "203.0.113.1/80",
        "10.9.0.2/80",
        "192.168.9.2/80",
        "inner.test/80",
        "203.0.113.2/25",
    ];
    for place in closed {
        let reached = Command::new("bash").args(["-c", &greeting(place)]).output().unwrap();
        assert!(reached.stdout.ends_with(b" hello\n"), "the host itself must reach {place}: {reached:?}");
    }
    let threads = || std::fs::read_dir("/proc/self/task").unwrap().count();
    let offline = sandbox();
    let before = threads();
    let online = sandbox();
    (0..2).for_each(|_| online.enable_network().unwrap());
    for place in ["203.0.113.2/80", "203.0.113.2/443", "www.test/80"] {
        assert_eq!(printed(&online, &greeting(place)), "internet hello\n");
        assert_unreached(&offline, place);
    }
    for place in closed {
        assert_unreached(&online, place);
        assert_unreached(&offline, place);
    }
    assert_eq!(run(&online, "getent hosts inner.test").stdout, b"");
    drop(online);
    eventually("the gateway's threads end", || threads() == before);
}

fn greeting(place: &str) -> String {
    format!("exec 5<>/dev/tcp/{place} && echo hello >&5 && cat <&5")
}

#[track_caller]
fn assert_unreached(sandbox: &Sandbox, place: &str) {
    let finished = run(sandbox, &greeting(place));
    assert!(finished.end.is_ok() && finished.stdout.is_empty(), "{place}: {finished:?}");
}

fn serve(name: &'static str, port: u16) {
    let listener = TcpListener::bind(("0.0.0.0", port)).unwrap();
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut line = String::new();
            BufReader::new(&stream).read_line(&mut line).unwrap();
            write!(stream, "{name} {line}").unwrap();
        }
    });
}
