//! The benchmark's exercises, which are generated from a seed, and their submissions.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

pub struct Workload {
    pub name: String,
    pub language: &'static str,
    pub code: String,
    /// The verdict that both judges must give.
    pub status: &'static str,
    tests: Tests,
}

#[derive(Clone, Copy)]
enum Tests {
    /// This many calls of a function.
    Root(usize),
    /// The same, decided by a check function.
    CheckedRoot,
    /// Runs of a program on stdin.
    Depth,
    /// Objects and exceptions, five testcases to a context.
    Tank,
    /// 50 calls, each with a list of this length.
    Spread(usize),
    /// One run that prints 5 MB.
    Table,
    /// This many examples for the Python judge.
    Doctest(usize),
    Blocks,
    /// An external judge that accepts at once.
    External,
}

macro_rules! solution {
    ($file:literal) => {
        include_str!(concat!("../../solutions/", $file))
    };
}

pub fn all() -> Vec<Workload> {
    use Tests::*;
    let right = |name: &str, language, tests, code: &str| Workload {
        name: format!("{language}-{name}"),
        language,
        code: code.into(),
        status: "correct",
        tests,
    };
    let edited = |status, workload: Workload, from, to| Workload {
        status,
        code: workload.code.replacen(from, to, 1),
        ..workload
    };
    vec![
        right("calls", "python", Root(30), solution!("root.py")),
        right("stdio", "python", Depth, solution!("depth.py")),
        right("objects", "python", Tank, solution!("tank.py")),
        edited("wrong", right("wrong", "python", Root(30), solution!("root.py")), "> 9", "> 99"),
        edited(
            "compilation error",
            right("syntax-error", "python", Root(30), solution!("root.py")),
            "9:",
            "9",
        ),
        right("1-context", "python", Root(1), solution!("root.py")),
        right("2000-contexts", "python", Root(2000), solution!("root.py")),
        right("2mb-suite", "python", Spread(5000), solution!("spread.py")),
        right("5mb-output", "python", Table, solution!("table.py")),
        right("check-function", "python", CheckedRoot, solution!("root.py")),
        right("numpy", "python", Spread(20), solution!("spread-numpy.py")),
        right("stdio", "bash", Depth, solution!("depth.sh")),
        right("calls", "c", Root(30), solution!("root.c")),
        right("stdio", "cpp", Depth, solution!("depth.cpp")),
        right("rare-headers", "cpp", Depth, solution!("depth-headers.cpp")),
        right("objects", "csharp", Tank, solution!("tank.cs")),
        right("calls", "haskell", Root(30), solution!("root.hs")),
        right("objects", "java", Tank, solution!("tank.java")),
        edited(
            "compilation error",
            right("type-error", "java", Tank, solution!("tank.java")),
            "int level",
            "Tank level",
        ),
        right("stdio", "javascript", Depth, solution!("depth.js")),
        right("calls", "kotlin", Root(30), solution!("root.kt")),
        right("objects", "typescript", Tank, solution!("tank.ts")),
        right("judge-doctest", "python", Doctest(30), solution!("root.py")),
        right("judge-200kb-doctest", "python", Doctest(6_700), solution!("root.py")),
        right("judge-2mb-doctest", "python", Doctest(67_000), solution!("root.py")),
        right("judge-blocks", "python", Blocks, solution!("depth.py")),
        right("external-judge", "bash", External, "true\n"),
    ]
}

impl Workload {
    /// Whether TESTed can judge it.
    pub fn has_peer(&self) -> bool {
        !matches!(self.tests, Tests::Doctest(_) | Tests::Blocks | Tests::External)
    }

    pub fn is_external(&self) -> bool {
        matches!(self.tests, Tests::External)
    }

    /// Writes the exercise, with the code as `solution/submission`.
    pub fn write(&self, folder: &Path, seed: u64) {
        let handler = match self.tests {
            Tests::External => "instant",
            _ if self.has_peer() => "tested",
            _ => "python",
        };
        let config = json!({
            "programming_language": self.language,
            "description": { "names": { "en": folder.file_name().expect("a name").to_string_lossy() } },
            "evaluation": { "handler": handler, "test_suite": "suite.yaml", "memory_limit": 500_000_000 },
        });
        let mut files = vec![("config.json", config.to_string()), ("solution/submission", self.code.clone())];
        files.extend(self.tests.files(&mut Rng::with_seed(seed)));
        for (name, content) in files {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().expect("a folder")).expect("a folder");
            fs::write(path, content).expect("a file");
        }
    }
}

impl Tests {
    fn files(self, random: &mut Rng) -> Vec<(&'static str, String)> {
        let suite = |key: &str, tests: Vec<Value>| {
            let text = json!([{ "tab": "Tests", key: tests }]).to_string();
            // JSON is YAML too, but has no tags.
            ("evaluation/suite.yaml", text.replace(r#""return":{"#, r#""return": !oracle {"#))
        };
        let pair = |input, output| vec![("evaluation/0.in", input), ("evaluation/0.out", output)];
        match self {
            Tests::Root(count) => {
                let calls =
                    roots(random, count).map(|(call, root)| json!({ "expression": call, "return": root }));
                vec![suite("testcases", calls.collect())]
            }
            Tests::CheckedRoot => {
                let calls = roots(random, 30).map(|(call, root)| {
                    json!({ "expression": call, "return": { "value": root, "oracle": "custom_check", "file": "check.py" } })
                });
                vec![
                    suite("testcases", calls.collect()),
                    ("evaluation/check.py", solution!("check.py").into()),
                ]
            }
            Tests::Depth => {
                let runs = (0..25)
                    .map(|_| brackets(random))
                    .map(|(line, depth)| json!({ "stdin": line, "stdout": depth }));
                vec![suite("testcases", runs.collect())]
            }
            Tests::Tank => vec![suite("contexts", (0..10).map(|_| tank(random)).collect())],
            Tests::Spread(length) => {
                vec![suite("testcases", (0..50).map(|_| spread(random, length)).collect())]
            }
            Tests::Table => {
                let table: String =
                    (0..100_000u64).map(|row| format!("{row:>9} {:>39}\n", row * row)).collect();
                vec![suite("testcases", vec![json!({ "stdin": "100000", "stdout": table })])]
            }
            Tests::Doctest(count) => pair(
                roots(random, count).map(|(call, root)| format!(">>> {call}\n{root}\n")).collect(),
                String::new(),
            ),
            Tests::Blocks => {
                let (input, output): (String, String) = (0..25).map(|_| brackets(random)).unzip();
                pair(input, output + "---\nblock count: multi\ninput block size: 1\noutput block size: 1\n")
            }
            Tests::External => Vec::new(),
        }
    }
}

fn roots(random: &mut Rng, count: usize) -> impl Iterator<Item = (String, u32)> {
    (0..count)
        .map(|_| random.u32(100_000_000..1_000_000_000))
        .map(|n| (format!("digital_root({n})"), (n - 1) % 9 + 1))
}

/// A line of brackets, and a line with how deep they go.
fn brackets(random: &mut Rng) -> (String, String) {
    let (mut line, mut depth, mut deepest) = (String::new(), 0, 0);
    for _ in 0..40 {
        let opens = depth == 0 || random.bool();
        line.push(if opens { '(' } else { ')' });
        depth += if opens { 1 } else { -1 };
        deepest = deepest.max(depth);
    }
    (line + "\n", format!("{deepest}\n"))
}

fn tank(random: &mut Rng) -> Value {
    let (mut testcases, mut level) = (vec![json!({ "statement": "tank = Tank(100)" })], 0);
    for amount in [(); 3].map(|()| random.u32(1..30)) {
        level += amount;
        testcases.push(json!({ "expression": format!("tank.pour({amount})"), "return": level }));
    }
    testcases.push(json!({ "expression": "tank.pour(100)", "exception": "overflow" }));
    json!({ "testcases": testcases })
}

fn spread(random: &mut Rng, length: usize) -> Value {
    let numbers: Vec<u32> = (0..length).map(|_| random.u32(100_000..1_000_000)).collect();
    let spread = numbers.iter().max().zip(numbers.iter().min()).map(|(most, least)| most - least);
    json!({ "expression": format!("spread({numbers:?})"), "return": spread })
}
