use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use selloi_content::{Bundle, Bundles, Exercise, FolderArchives};

use crate::repository;

fn bundles(data: &Path) -> Bundles {
    Bundles::new(Arc::new(FolderArchives::new(data.join("archives"))), data.join("unpacked"))
}

fn bundle(folder: &Path) -> Bundle {
    Bundle::of_exercise(&Exercise::open(folder).unwrap()).unwrap()
}

#[test]
fn a_bundle_stands_alone() {
    let long = format!("sum/workdir/{}", "é".repeat(100));
    let root = repository(&[
        ("dirconfig.json", r#"{"evaluation": {"time_limit": 5}}"#),
        ("media/a (1).png", "shared"),
        ("media/unused.png", ""),
        ("tests/0.in", "1"),
        ("sum/config.json", "{}"),
        ("sum/evaluation", "-> ../tests"),
        ("sum/description/description.nl.md", "![](media/a%20(1).png)"),
        ("sum/description/boilerplate/boilerplate", "x = 1\r\n"),
        (&long, ""),
    ]);
    // The data folder's surroundings must not count as the exercise's.
    let data = repository(&[("dirconfig.json", r#"{"evaluation": {"memory_limit": 1}}"#)]);
    let (bundles, bundle) = (bundles(data.path()), bundle(&root.path().join("sum")));
    bundles.store(&bundle).unwrap();
    drop(root);

    let exercise = bundles.exercise(&bundle.version.to_string().parse().unwrap()).unwrap();
    let evaluation = &exercise.config.evaluation;
    assert_eq!((evaluation.handler.name(), evaluation.memory_limit), ("python", None));
    assert_eq!(evaluation.raw["time_limit"], 5);
    assert_eq!(exercise.name("nl"), "sum");
    assert_eq!(exercise.files("evaluation").unwrap()[0].1, b"1");
    assert_eq!(exercise.files("workdir").unwrap().len(), 1);
    assert_eq!(exercise.boilerplate("en").unwrap().as_deref(), Some("x = 1\n"));
    assert_eq!(exercise.description("en").unwrap().unwrap().language, "nl");
    assert_eq!(fs::read(exercise.media("a (1).png").unwrap()).unwrap(), b"shared");
    assert_eq!(exercise.media("unused.png"), None);
}

#[test]
fn the_version_follows_the_content_alone() {
    let config = r#"{"description": {"names": {"en": "Sum"}}}"#;
    let root = repository(&[("a/config.json", config), ("b/config.json", config), ("b/preparation/x", "")]);
    let first = bundle(&root.path().join("a")).version;
    assert_eq!(bundle(&root.path().join("b")).version, first);
    fs::write(root.path().join("dirconfig.json"), r#"{"labels": ["new"]}"#).unwrap();
    assert_ne!(bundle(&root.path().join("a")).version, first);
}

#[test]
fn an_archive_is_read_once_and_only_if_its_hash_matches() {
    let root = repository(&[("a/config.json", "{}"), ("b/config.json", "{}")]);
    let bundles = bundles(&root.path().join(".data"));
    let [a, b] = ["a", "b"].map(|name| bundle(&root.path().join(name)));
    bundles.store(&a).unwrap();
    bundles.archives().put(&b.version, &bundles.archives().get(&a.version).unwrap()).unwrap();
    assert!(bundles.folder(&b.version).unwrap_err().to_string().contains("hash does not match"));

    let folder = bundles.folder(&a.version).unwrap();
    bundles.archives().remove(&a.version).unwrap();
    assert_eq!(bundles.archives().list().unwrap(), [b.version]);
    bundles.keep_unpacked(&HashSet::from([a.version])).unwrap();
    assert_eq!(bundles.folder(&a.version).unwrap(), folder);
    bundles.keep_unpacked(&HashSet::new()).unwrap();
    assert!(!folder.exists());
}

#[test]
fn a_judge_that_could_not_run_is_refused() {
    let cases: [(&[_], _); 5] = [
        (&[("config.json", "{}")], "needs this program"),
        (&[("run", ""), (".dodonaignore", "r*")], "excludes it"),
        (&[("run", ""), ("config.json", "{}"), (".dodonaignore", "*.json")], "excludes it"),
        (&[("run", ""), ("config.json", "{")], "invalid JSON"),
        (&[("run", ""), ("lib", "-> /usr/lib")], "leaves the repository"),
    ];
    for (files, cause) in cases {
        let problem = Bundle::of_judge(repository(files).path()).err().unwrap();
        assert!(problem.message.contains(cause), "{problem}");
    }
}

#[test]
fn what_is_just_past_a_limit_is_refused() {
    let refusal = |name: &str, bytes| {
        let root = repository(&[("config.json", "{}"), (name, "")]);
        fs::File::options().write(true).open(root.path().join(name)).unwrap().set_len(bytes).unwrap();
        Exercise::open(root.path())
            .and_then(|it| Bundle::of_exercise(&it))
            .err()
            .map(|problem| problem.message)
    };
    assert!(refusal("config.json", (32 << 20) + 1).unwrap().contains("larger than 32 MiB"));
    assert!(refusal("workdir/data", (512 << 20) + 1).unwrap().contains("more than 512 MiB"));
    assert_eq!(refusal(&format!("workdir/{}file", "a/".repeat(39)), 0), None);
    assert!(refusal(&format!("workdir/{}file", "a/".repeat(40)), 0).unwrap().contains("more than 40 deep"));
}
