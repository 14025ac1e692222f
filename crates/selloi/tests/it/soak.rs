//! A real server under hostile submissions and under load.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use selloi_testbed::{Client, Relay, Signal, block_on, eventually};
use serde_json::{Value, json};

use crate::server::{RIGHT, Server, write_course};

const STUDENTS: usize = 4;
const SLOTS: usize = 2;

/// What runs before the right solution, and the verdict.
const MISCHIEF: [(&str, &str); 10] = [
    ("", "correct"),
    ("import ctypes; ctypes.string_at(0)", "runtime error"),
    ("while True: pass", "time limit exceeded"),
    ("import time; time.sleep(1000)", "time limit exceeded"),
    ("while True: print('spam' * 10000)", "output limit exceeded"),
    ("keep = [b'x' * 2**20 for _ in range(1000)]", "memory limit exceeded"),
    ("import os, time\nfor _ in range(5):\n    if not os.fork(): os.setsid(); time.sleep(1000)", "correct"),
    (
        "import os\nos.makedirs('/tmp/a/b', exist_ok=True); os.mkdir('c'); os.chmod('c', 0); os.chmod('/tmp/a/b', 0)",
        "correct",
    ),
    (
        "import os\nos.mkfifo('pipe'); os.symlink('/', 'link')\nopen('/dev/shm/big', 'w').write('x' * 2**21)",
        "correct",
    ),
    ("import os; os.abort()", "runtime error"),
];

fn serve(evaluation: &Value) -> (Server, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let course = write_course(folder.path());
    let file = Path::new(&course).join("week/double/config.json");
    let mut config: Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    config["evaluation"].as_object_mut().unwrap().extend(evaluation.as_object().unwrap().clone());
    fs::write(file, config.to_string()).unwrap();
    (Server::start(&[&course, "--max-waiting-per-user", "40", "--slots", &SLOTS.to_string()]), folder)
}

fn student(server: &Server, name: &str) -> (Client, i64) {
    let client = server.user(name, "student");
    let exercise = block_on(client.exercise("double")).unwrap();
    (client, exercise)
}

#[test]
fn a_solution_that_needs_a_third_of_its_time_passes_forty_times_at_once() {
    let (server, _course) = serve(&json!({ "time_limit": 0.6 }));
    let (ada, exercise) = student(&server, "ada");
    let code = "import time\ndef double(n):\n    end = time.process_time() + 0.2\n    \
                while time.process_time() < end: pass\n    return 2 * n\n";
    let ids: Vec<_> = (0..40).map(|_| block_on(ada.hand_in(exercise, code)).unwrap()).collect();
    let statuses: Vec<_> = ids.into_iter().map(|id| block_on(ada.verdict(id))["status"].clone()).collect();
    assert_eq!(statuses, ["correct"; 40]);
}

#[test]
fn killing_the_server_leaves_no_process_and_no_cgroup() {
    let (mut server, _course) = serve(&json!({ "time_limit": 1000 }));
    let (ada, exercise) = student(&server, "ada");
    let code = "import os\nif not os.fork(): os.setsid(); os.execlp('sleep', 'sleep', '1000')\nos.wait()";
    block_on(ada.hand_in(exercise, code)).unwrap();
    let pid = server.node.process.id();
    let family = eventually("the student's child", || {
        Some(family(pid)).filter(|family| family.iter().any(|&member| about(member, "comm") == "sleep\n"))
    });
    assert!(!cgroups(pid).is_empty());
    server.node.process.stop(Signal::KILL);
    // A process that has ended has no command line, even before it is reaped.
    let ended =
        || family.iter().all(|&member| about(member, "cmdline").is_empty()) && cgroups(pid).is_empty();
    eventually("all to end", || ended().then_some(()));
}

#[test]
fn a_short_soak_leaves_nothing_behind() {
    soak(112);
}

#[test]
#[ignore = "takes minutes and needs the machine to itself; see docs/security.md"]
fn the_full_soak_leaves_nothing_behind() {
    let (before, after) = soak(5000);
    // A tmpfs that outlived its sandbox would show only here. One submission in seven leaves 2 MiB.
    assert!(after.machine_shared_kib < before.machine_shared_kib + 2048);
}

fn soak(submissions: usize) -> (Census, Census) {
    let (server, _course) = serve(&json!({ "time_limit": 0.3, "memory_limit": 30_000_000 }));
    // The clients keep any number of idle connections, so those are cut before each count.
    let relay = Relay::to(server.node.port);
    let enrol = |number| {
        let client = server.user(&format!("student{number}"), "student");
        let client = Client { url: format!("http://127.0.0.1:{}", relay.port), ..client };
        let exercise = block_on(client.exercise("double")).unwrap();
        (client, exercise)
    };
    let students: Vec<_> = (0..STUDENTS).map(enrol).collect();
    // Those that run into a limit take longest, so they are one in seven.
    let quick = MISCHIEF.iter().filter(|(_, status)| !status.contains("limit"));
    let mix: &Vec<_> = &MISCHIEF.iter().chain(quick.cycle().take(18)).collect();
    let hand_in = |count: usize| {
        std::thread::scope(|scope| {
            for (first, (client, exercise)) in students.iter().enumerate() {
                scope.spawn(move || {
                    for (code, status) in mix.iter().cycle().skip(7 * first).take(count / STUDENTS) {
                        assert_eq!(
                            block_on(client.judge(*exercise, &format!("{code}\n{RIGHT}"))),
                            *status,
                            "{code}"
                        );
                    }
                });
            }
        });
        relay.cut();
    };
    // Fills the pools, the caches and the database's connections. A linter is added only when all are busy.
    let pid = server.node.process.id();
    let before = eventually("a linter for each slot", || {
        hand_in((submissions / 25).max(STUDENTS * mix.len()));
        let census = Census::settled(pid);
        let linters = family(pid).into_iter().filter(|&member| about(member, "comm") == "ruff\n");
        (linters.count() == SLOTS).then_some(census)
    });
    hand_in(submissions);
    let after = Census::settled(pid);
    println!("before: {before:?}\nafter:  {after:?}");
    assert_eq!(after.counts, before.counts);
    assert!(after.memory_kib < before.memory_kib + (16 << 10));
    (before, after)
}

#[derive(Debug)]
struct Census {
    counts: Counts,
    memory_kib: u64,
    machine_shared_kib: u64,
}

#[derive(Debug, PartialEq)]
struct Counts {
    processes: usize,
    /// By what they lead to, without its numbers.
    descriptors: BTreeMap<String, usize>,
    mounts: usize,
    cgroups: usize,
    scratch_bytes: u64,
}

impl Census {
    /// Once the pools have filled and the sandboxes that were used are gone.
    fn settled(server: u32) -> Self {
        let (mut counts, mut since) = (Counts::take(server), Instant::now());
        eventually("the server to come to rest", || {
            let now = Counts::take(server);
            let is_busy = family(server).iter().any(|&member| about(member, "status").contains("State:\tR"));
            if now != counts || is_busy {
                (counts, since) = (now, Instant::now());
            }
            (since.elapsed() > Duration::from_millis(500)).then_some(())
        });
        let machine_shared_kib = number(&fs::read_to_string("/proc/meminfo").unwrap(), "Shmem:");
        Self { counts, memory_kib: number(&about(server, "status"), "RssAnon:"), machine_shared_kib }
    }
}

impl Counts {
    fn take(server: u32) -> Self {
        let (family, cgroups) = (family(server), cgroups(server));
        let named = |name| family.iter().copied().filter(move |&member| about(member, "comm").trim() == name);
        let mut descriptors = BTreeMap::new();
        for entry in
            named("selloi-launcher").chain([server]).flat_map(|pid| entries(format!("/proc/{pid}/fd")))
        {
            let target = fs::read_link(entry.path()).unwrap_or_default();
            let kind = target.file_name().unwrap_or_default().to_string_lossy().replace(char::is_numeric, "");
            *descriptors.entry(kind).or_default() += 1;
        }
        let memory = cgroups.iter().filter_map(|folder| fs::read_to_string(folder.join("memory.stat")).ok());
        Self {
            processes: family.len(),
            descriptors,
            mounts: named("selloi-init")
                .chain([server])
                .map(|pid| about(pid, "mountinfo").lines().count())
                .sum(),
            cgroups: cgroups.len(),
            scratch_bytes: memory.map(|stat| number(&stat, "shmem ")).sum(),
        }
    }
}

/// Empty for a process that is gone.
fn about(pid: u32, file: &str) -> String {
    fs::read_to_string(format!("/proc/{pid}/{file}")).unwrap_or_default()
}

fn number(text: &str, key: &str) -> u64 {
    text.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next()?.parse().ok()).expect(key)
}

fn entries(folder: impl AsRef<Path>) -> impl Iterator<Item = fs::DirEntry> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}

/// A process and all its descendants.
fn family(pid: u32) -> Vec<u32> {
    let threads = entries(format!("/proc/{pid}/task"));
    let children: String =
        threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok()).collect();
    children.split_whitespace().flat_map(|child| family(child.parse().unwrap())).chain([pid]).collect()
}

/// The cgroups that a server has made, which have its process id in their names.
fn cgroups(server: u32) -> Vec<PathBuf> {
    let (mut found, mut folders) = (Vec::new(), vec![PathBuf::from("/sys/fs/cgroup")]);
    while let Some(folder) = folders.pop() {
        for entry in entries(folder).filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir())) {
            let name = entry.file_name().to_string_lossy().into_owned();
            let is_ours = name.starts_with("selloi-") && name.contains(&format!("-{server}-"));
            if is_ours { &mut found } else { &mut folders }.push(entry.path());
        }
    }
    found
}
