use std::fs;
use std::sync::Arc;
use std::time::Duration;

use selloi_content::{Bundles, FolderArchives};
use selloi_store::{Location, Store};
use selloi_worker::{Addition, Served, Source, Syncer};

async fn syncer(data: &std::path::Path) -> (Syncer, Arc<Bundles>) {
    fs::create_dir_all(data).unwrap();
    let store = Store::open(&Location::Sqlite(data.join("selloi.db"))).await.unwrap();
    let bundles =
        Arc::new(Bundles::new(Arc::new(FolderArchives::new(data.join("archives"))), data.join("unpacked")));
    (Syncer::new(store, bundles.clone(), data), bundles)
}

#[test]
fn a_teacher_may_name_only_https_and_ssh() {
    for (given, kept, name) in [
        (" https://me:secret@example.org/a/Week%201.git/ ", "https://example.org/a/Week%201.git/", "Week 1"),
        ("https://secret@example.org/a#exam/2", "https://example.org/a#exam/2", "a"),
        ("git@example.org:course.git", "git@example.org:course.git", "course"),
        ("ssh://git@example.org:2222/a/b", "ssh://git@example.org:2222/a/b", "b"),
    ] {
        let source = Source::from_teacher(given).unwrap();
        assert_eq!((&*source.to_string(), &*source.name()), (kept, name));
    }
    for refused in [
        "",
        "/tmp",
        "file:///tmp",
        "http://example.org/a",
        "git://example.org/a",
        "ext::true",
        "ext::git@example.org:a",
        "-oSomething@example.org:a",
        "ssh://%2DoSomething/a",
        "ssh://me:secret@example.org/a",
        "https://me:secret@example.org/a#--help",
        "https://me:secret@example.org/a#a:b",
        "https://me:secret@example.org/a\nb",
        "https://me:secret@/",
    ] {
        let error = Source::from_teacher(refused).err().unwrap_or_else(|| panic!("{refused} is accepted"));
        assert!(!error.to_string().contains("secret"));
    }
}

#[tokio::test]
async fn old_versions_are_collected_and_a_failed_store_publishes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (syncer, bundles) = syncer(&folder.path().join("data")).await;
    let judge = folder.path().join("judge-own");
    fs::create_dir(&judge).unwrap();
    let source = Source::from_operator(judge.to_str().unwrap()).unwrap();
    let id = syncer.add(Addition { is_judge: true, ..source.into() }).await.unwrap().id;
    let current =
        async || syncer.store().repository(id).await.unwrap().unwrap().bundle.unwrap().parse().unwrap();
    let mut unpacked = Vec::new();
    for script in ["first", "second"] {
        fs::write(judge.join("run"), script).unwrap();
        syncer.sync(id).await.unwrap();
        unpacked.push(bundles.folder(&current().await).unwrap());
    }
    assert_eq!(syncer.collect(Duration::ZERO).await.unwrap(), 1);
    let second = current().await;
    assert_eq!(bundles.archives().list().unwrap(), [second]);
    assert_eq!((unpacked[0].exists(), unpacked[1].exists()), (false, true));

    let archives = folder.path().join("data/archives");
    fs::remove_dir_all(&archives).unwrap();
    fs::write(archives, "not a folder").unwrap();
    fs::write(judge.join("run"), "third").unwrap();
    assert!(syncer.sync(id).await.unwrap_err().to_string().contains("cannot store"));
    assert_eq!(current().await, second);
}

#[tokio::test]
async fn a_served_folder_may_hold_the_data_folder_only_if_that_is_hidden() {
    let folder = tempfile::tempdir().unwrap();
    for (name, opens) in [("data", false), (".data", true)] {
        let source = Source::from_operator(folder.path().to_str().unwrap()).unwrap();
        let served = Served::open(syncer(&folder.path().join(name)).await.0, "course", source).await;
        assert_eq!(served.is_ok(), opens);
    }
}
