//! What a program can see and do: nothing of the host, and nothing of any other sandbox.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use selloi_sandbox::{Breach, Event, Exit, Host, Limits, Mount, Program, Spec};

use crate::{LIMITS, open_folder, printed, run, sandbox, sandbox_with, shell};

/// Lists all that a neighbour could have left a trace in. The process id counts earlier processes.
const SURVEY: &str = "echo $$; ls -A /proc /tmp /dev/shm ~ .; ipcs; cat /proc/self/net/{unix,snmp,dev}";

#[test]
fn a_sandbox_sees_nothing_of_an_earlier_or_a_simultaneous_one() {
    let host = Host::start().unwrap();
    let survey = || {
        let sandbox = host.create(&Spec::default()).unwrap();
        sandbox.limit(&LIMITS).unwrap();
        let seen = printed(&sandbox, SURVEY);
        assert!(sandbox.usage().memory < 16 << 20, "{:?}", sandbox.usage());
        seen
    };
    let untouched = survey();

    let neighbour = host.create(&Spec::default()).unwrap();
    neighbour.limit(&Limits { memory: 32 << 20, ..LIMITS }).unwrap();
    assert_eq!(run(&neighbour, "cat /dev/zero >/tmp/big").end, Err(Breach::Memory));
    neighbour.limit(&LIMITS).unwrap();
    let traces =
        "touch /dev/shm/a ~/a a; ipcmk -M 4096 -Q; echo >/dev/udp/127.0.0.1/9; sleep 1000 & echo >&4; wait";
    let mut running = neighbour.spawn(&shell(traces)).unwrap();
    assert_eq!(neighbour.wait(&mut running).unwrap(), Event::Report(Vec::new()));
    assert_ne!(printed(&neighbour, SURVEY), untouched);

    assert_eq!(survey(), untouched);
    printed(&host.create(&Spec::default()).unwrap(), "kill -9 -1; true");
    assert_eq!(printed(&neighbour, "cat /proc/[0-9]*/comm | grep -c sleep"), "1\n");
    drop(neighbour);
    assert_eq!(survey(), untouched);
}

#[test]
fn the_host_shows_only_its_programs() {
    let data = open_folder();
    let sandbox = sandbox();
    for folder in [data.path(), Path::new(env!("CARGO_MANIFEST_DIR")), Path::new("/sys"), Path::new("/var")] {
        printed(&sandbox, &format!("! [ -e {0} ] && ! [ -e /proc/1/root{0} ]", folder.display()));
    }
    assert_eq!(
        printed(&sandbox, "echo /dev/*").replace("/dev/", ""),
        "fd full null random shm stderr stdin stdout urandom zero\n"
    );
    assert_eq!(printed(&sandbox, "cd /proc; echo [!0-9]* 1*; uname -n"), "self thread-self 1*\nsandbox\n");
    assert!(selloi_sandbox::doctor::verify_hidden(data.path()).is_ok());
    assert!(selloi_sandbox::doctor::verify_hidden(Path::new("/bin/new/data")).is_err());
}

#[test]
fn nothing_is_inherited() {
    let _not_closed_on_exec = rustix::io::dup(rustix::stdio::stderr()).unwrap();
    let sandbox = sandbox();
    let environment = sandbox.run(&Program::new(["env"]), b"").unwrap().stdout;
    assert_eq!(environment, b"HOME=/home/runner\nLANG=C.UTF-8\nPATH=/usr/local/bin:/usr/bin:/bin\n");
    assert_eq!(printed(&sandbox, "ls /proc/$$/fd; ! [ -t 0 -o -t 1 -o -t 2 ]"), "0\n1\n2\n3\n4\n");
    let status = printed(&sandbox, "exec cat /proc/self/status");
    for field in ["SigBlk", "CapInh", "CapPrm", "CapEff", "CapAmb"] {
        assert!(status.contains(&format!("{field}:\t0000000000000000\n")), "{status}");
    }
    assert_eq!(
        printed(&sandbox, "trap -p; cut -d ' ' -f 7 /proc/self/stat"),
        "0\n",
        "no ignored signal, no terminal"
    );
}

#[test]
fn root_lends_no_rights_to_programs() {
    let folder = open_folder();
    let private = tempfile::NamedTempFile::new_in(&folder).unwrap();
    let mounts = vec![Mount { host: private.path().into(), inside: "/private".into() }];
    let sandbox = sandbox_with(&Spec { mounts, ..Spec::default() });
    let is_root = fs::metadata(private.path()).unwrap().uid() == 0;
    assert_eq!(run(&sandbox, "cat /private").end, Ok(Exit::Code(is_root.into())));
    for map in printed(&sandbox, "cat /proc/self/{uid,gid}_map").lines() {
        assert!(
            matches!(map.split_whitespace().collect::<Vec<_>>()[..], ["1000", outside, "1"] if outside != "0"),
            "{map}"
        );
    }
}

/// The error number of each call, or 0.
fn errors(calls: &[(i64, [i64; 3])]) -> Vec<i32> {
    let line = |(call, [a, b, c]): &(i64, [i64; 3])| {
        format!("print syscall({call}, {a}, {b}, {c}) < 0 ? 0 + $! : 0, ' ';")
    };
    let script: String = calls.iter().map(line).collect();
    let finished = sandbox().run(&Program::new(["perl", "-e", &script]), b"").unwrap();
    String::from_utf8(finished.stdout).unwrap().split_whitespace().map(|word| word.parse().unwrap()).collect()
}

#[test]
fn calls_that_reach_past_the_namespaces_are_refused() {
    use libc::*;
    let socket =
        |family: i32, protocol: i32| (SYS_socket, [family.into(), SOCK_STREAM.into(), protocol.into()]);
    let plain = [SYS_keyctl, SYS_add_key, SYS_io_uring_setup, SYS_bpf, SYS_perf_event_open, SYS_userfaultfd];
    let more = [SYS_ptrace, SYS_process_vm_readv, SYS_mount, SYS_unshare, SYS_setns, SYS_clone3, SYS_syslog];
    let mut refused: Vec<_> = plain.into_iter().chain(more).map(|call| (call, [-1, 0, 0])).collect();
    refused.extend([
        socket(AF_VSOCK, 0),
        socket(AF_PACKET, 0),
        socket(AF_ALG, 0),
        socket(AF_INET, IPPROTO_SCTP),
    ]);
    refused.push((SYS_clone, [(CLONE_NEWUSER | SIGCHLD).into(), 0, 0]));
    refused.extend(
        [[0, RLIMIT_CORE.into(), 1], [1, RLIMIT_NOFILE.into(), 1]].map(|limit| (SYS_prlimit64, limit)),
    );
    // The x32 form of getpid.
    refused.push((0x4000_0000 | SYS_getpid, [0; 3]));
    assert_eq!(errors(&refused), vec![ENOSYS; refused.len()]);
    assert_eq!(errors(&[(SYS_getpid, [0; 3]), socket(AF_UNIX, 0), socket(AF_INET, 0)]), [0, 0, 0]);
}

#[cfg(target_arch = "x86_64")]
#[test]
fn a_call_through_the_32_bit_interface_kills() {
    let source =
        br#"int main(void) { int call = 20; __asm__ volatile("int $0x80" : "+a"(call)); return 0; }"#;
    let finished = sandbox().run(&shell("cc -x c - && exec ./a.out"), source).unwrap();
    // A kernel built without that interface raises the other signal.
    assert!(matches!(finished.end, Ok(Exit::Signal(libc::SIGSYS | libc::SIGSEGV))), "{finished:?}");
}

#[test]
fn a_crash_leaves_no_core() {
    assert_eq!(printed(&sandbox(), "ulimit -c unlimited; sh -c 'kill -SEGV $$'; ls"), "");
}
