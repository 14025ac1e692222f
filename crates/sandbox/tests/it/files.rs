//! Files in and out, mounts, overlays and images.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use selloi_sandbox::{Error, Event, Exit, File, Mount, Spec, WORKDIR};

use crate::{open_folder, printed, run, sandbox, sandbox_with, shell};

fn file(path: &str, content: &str) -> File {
    File { path: path.into(), content: content.as_bytes().into(), executable: content.starts_with("#!") }
}

fn workdir() -> &'static Path {
    Path::new(WORKDIR)
}

#[test]
fn files_go_in_and_come_back() {
    let sandbox = sandbox();
    let mut files: Vec<_> = (100..300).map(|number| file(&format!("data/{number}"), "x")).collect();
    files.push(file("run", "#!/bin/sh\necho ran"));
    sandbox.write(workdir(), &files).unwrap();
    assert_eq!(printed(&sandbox, "./run"), "ran\n");
    assert_eq!(sandbox.read_tree(workdir(), 1000).unwrap(), files);
    assert!(matches!(sandbox.read_tree(workdir(), 100), Err(Error::TooLarge { .. })));
    assert_eq!(sandbox.read(&workdir().join("run"), 2).unwrap().unwrap(), b"#!");
    assert!(sandbox.write(workdir(), &[file("../escape", "")]).is_err());
}

#[test]
fn a_link_or_pipe_left_as_output_is_never_followed() {
    let host = open_folder();
    let secret = host.path().join("secret");
    fs::write(&secret, "secret").unwrap();
    let sandbox = sandbox();
    let script =
        "ln -s /etc/passwd inner; ln -s /etc folder; ln -s /dev/zero endless; mkfifo pipe; mkdir dir";
    printed(&sandbox, &format!("ln -s {} outer; {script}", secret.display()));
    let names = ["outer", "inner", "folder/passwd", "endless", "pipe", "dir"];
    for name in names.into_iter().chain(["missing", "/dev/zero", "/proc/1/environ"]) {
        assert_eq!(sandbox.read(&workdir().join(name), 100).unwrap(), None, "{name}");
    }
    assert_eq!(sandbox.read_tree(workdir(), 100).unwrap(), []);

    sandbox.write(workdir(), &names.map(|name| file(name, "new"))).unwrap();
    assert_eq!(printed(&sandbox, &format!("cat {}", names.join(" "))), "new".repeat(6));
    assert_eq!(fs::read_to_string(secret).unwrap(), "secret");
}

#[test]
fn clearing_copes_with_whatever_a_program_leaves() {
    let sandbox = sandbox();
    let deep = "p=$(printf 'd/%.0s' {1..1000}); for i in 1 2 3 4 5; do mkdir -p $p; cd -P $p; done";
    let locked = "mkdir -p a/b; touch a/b/c $'\\xff'; ln -s /tmp link; chmod 0 a/b a .";
    for script in [&format!("touch /tmp/kept; ({deep}); {locked}"), "cd; rmdir workdir; ln -s /tmp workdir"] {
        printed(&sandbox, script);
        sandbox.clear(workdir()).unwrap();
        assert_eq!(printed(&sandbox, "pwd -P; ls -A . /tmp"), format!("{WORKDIR}\n.:\n\n/tmp:\nkept\n"));
    }
}

#[test]
fn a_full_scratch_space_is_named() {
    let sandbox = sandbox_with(&Spec { scratch: 1 << 16, ..Spec::default() });
    run(&sandbox, "cat /dev/zero >/tmp/all");
    assert!(matches!(sandbox.write(workdir(), &[file("a", "b")]), Err(Error::ScratchFull)));
}

#[test]
fn mounts_are_read_only_and_a_missing_one_is_named() {
    let host = open_folder();
    fs::write(host.path().join("a"), "text").unwrap();
    let mounts = vec![
        Mount { host: host.path().join("a"), inside: "/home/runner/one".into() },
        Mount { host: host.path().into(), inside: "/opt/deep/all".into() },
    ];
    let sandbox = sandbox_with(&Spec { mounts, ..Spec::default() });
    assert_eq!(printed(&sandbox, "cat ~/one /opt/deep/all/a"), "texttext");
    for path in ["~/one", "/opt/deep/all/b", "/opt/b", "/b", "/etc/passwd", "/usr/b", "/dev/b"] {
        let refusal = String::from_utf8(run(&sandbox, &format!("touch {path}")).stderr).unwrap();
        assert!(refusal.contains("Read-only") || refusal.contains("denied"), "{path}: {refusal}");
    }
    let mounts = vec![Mount { host: "/no/such/folder".into(), inside: "/a".into() }];
    let error =
        selloi_sandbox::Host::start().unwrap().create(&Spec { mounts, ..Spec::default() }).err().unwrap();
    assert!(error.to_string().contains("/no/such/folder: No such file"), "{error}");
}

#[test]
fn an_overlay_is_writable_and_its_changes_stay_in_the_sandbox() {
    let host = open_folder();
    fs::create_dir_all(host.path().join("lib/old")).unwrap();
    fs::write(host.path().join("lib/a"), "1").unwrap();
    fs::write(host.path().join("lib/old/b"), "2").unwrap();
    let spec = Spec {
        overlays: vec![Mount { host: host.path().into(), inside: "/mnt/judge".into() }],
        ..Spec::default()
    };
    for _ in 0..2 {
        let script =
            "cd /mnt/judge; echo -n 3 >>lib/a; cat lib/old/b >new; rm lib/old/b; cat lib/a new; ls lib/old";
        assert_eq!(printed(&sandbox_with(&spec), &format!("set -e; {script}")), "132");
    }
    assert_eq!(fs::read_to_string(host.path().join("lib/a")).unwrap(), "1");
}

#[test]
fn an_image_is_the_root_with_a_writable_copy_of_its_home() {
    let (image, outside) = (open_folder(), open_folder());
    for folder in ["etc", "home/runner/.tools", "opt/own"] {
        fs::create_dir_all(image.path().join(folder)).unwrap();
    }
    fs::write(image.path().join("etc/release"), "image").unwrap();
    symlink(outside.path(), image.path().join("mnt")).unwrap();
    // The image borrows the host's programs, which keeps it small.
    let mounts = ["/usr", "/bin", "/lib", "/lib64"].into_iter().filter(|path| Path::new(path).exists());
    let mut mounts: Vec<_> = mounts.map(|path| Mount { host: path.into(), inside: path.into() }).collect();
    mounts.extend(
        ["/mnt/a", "/opt/added"]
            .map(|inside| Mount { host: image.path().join("etc"), inside: inside.into() }),
    );
    let sandbox = sandbox_with(&Spec { image: Some(image.path().into()), mounts, ..Spec::default() });
    let script = "set -e; cat /etc/release /mnt/a/release; ls /opt; touch here /tmp/a ~/.tools/new";
    assert_eq!(printed(&sandbox, script), "imageimageadded\nown\n");
    assert_eq!(run(&sandbox, "touch /etc/release").end, Ok(Exit::Code(1)));
    assert_eq!(fs::read_dir(outside.path()).unwrap().count(), 0);
    assert_eq!(fs::read_dir(image.path().join("home/runner/.tools")).unwrap().count(), 0);
}

#[test]
fn a_file_can_be_run_as_soon_as_it_is_written() {
    let write_and_run = || {
        let sandbox = sandbox();
        let mut harness = sandbox.spawn(&shell("while read -u 3; do ./run; echo $? >&4; done")).unwrap();
        for _ in 0..200 {
            sandbox.replace(workdir(), &[file("run", "#!/bin/true")]).unwrap();
            harness.send(b"\n");
            assert_eq!(sandbox.wait(&mut harness).unwrap(), Event::Report(b"0".into()));
        }
    };
    std::thread::scope(|scope| {
        let writers = [(); 4].map(|()| scope.spawn(write_and_run));
        // A child of ours holds all of our descriptors until it starts its own program.
        while !writers.iter().all(|writer| writer.is_finished()) {
            assert!(std::process::Command::new("true").status().unwrap().success());
        }
    });
}
