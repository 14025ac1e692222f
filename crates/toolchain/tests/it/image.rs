//! Images that the tests build, imported from an archive and pulled from a real registry.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::Command;

use oci_client::client::{ClientConfig, ClientProtocol, Config, ImageLayer};
use oci_client::secrets::RegistryAuth;
use selloi_sandbox::{Host, Program, Spec};
use selloi_testbed::{Process, free_port};
use selloi_toolchain::{Image, Settings, Toolchains};
use serde_json::json;
use tar::EntryType::{self, Char, Directory, Link, Regular, Symlink};

/// Kind, path, and the content or the link's target.
type Item<'a> = (EntryType, &'a str, &'a [u8]);

fn tar_of(items: &[Item]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(kind, path, mut content) in items {
        let mut header = tar::Header::new_gnu();
        // Set by hand, because the library refuses the names that a hostile image would use.
        header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
        if matches!(kind, Symlink | Link) {
            header.set_link_name_literal(std::mem::take(&mut content)).unwrap();
        }
        header.set_entry_type(kind);
        header.set_mode(0o4700);
        header.set_mtime(1234);
        header.set_size(content.len() as u64);
        header.set_cksum();
        builder.append(&header, content).unwrap();
    }
    builder.into_inner().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::none());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn configuration(layers: &[Vec<u8>]) -> String {
    let digests: Vec<_> =
        layers.iter().map(|layer| ImageLayer::oci_v1(layer.clone(), None).sha256_digest()).collect();
    let architecture = if cfg!(target_arch = "aarch64") { "arm64" } else { "amd64" };
    let config = json!({"Env": ["PATH=/bin", "GREETING=a=b"]});
    json!({"os": "linux", "architecture": architecture, "config": config, "rootfs": {"type": "layers", "diff_ids": digests}})
        .to_string()
}

fn saved(configuration: &str, layers: &[Vec<u8>]) -> Vec<u8> {
    let names: Vec<_> = (0..layers.len()).map(|number| format!("blobs/{number}")).collect();
    let manifest = json!([{"Config": "c.json", "Layers": names}]).to_string();
    let mut items: Vec<Item> =
        names.iter().zip(layers).map(|(name, layer)| (Regular, &name[..], &layer[..])).collect();
    items.extend([
        (Regular, "c.json", configuration.as_bytes()),
        (Regular, "manifest.json", manifest.as_bytes()),
    ]);
    tar_of(&items)
}

fn import(folder: &Path, archive: &[u8]) -> Result<Image, String> {
    let file = folder.join("image.tar");
    fs::write(&file, archive).unwrap();
    let toolchains = Toolchains::new(folder.join("cache"), Settings::default());
    toolchains.image(file.to_str().unwrap()).map_err(|error| error.to_string())
}

fn shell_image() -> Vec<Vec<u8>> {
    let busybox = fs::read("/bin/busybox").expect("the package busybox-static");
    let base = tar_of(&[
        (Directory, "./", b""),
        (Regular, "usr/bin/busybox", &busybox),
        (Symlink, "bin", b"/usr/bin"),
        (Link, "usr/bin/sh", b"usr/bin/busybox"),
        (Regular, "data/kept", b"1"),
        (Regular, "data/changed", b"1"),
        (Regular, "data/gone/inner", b"1"),
        (Regular, "data/opaque/old", b"1"),
        (Symlink, "data/was-link", b"/usr/bin"),
        (Char, "data/device", b""),
    ]);
    let top = tar_of(&[
        (Symlink, "bin/find", b"busybox"),
        (Regular, "data/changed", b"2"),
        (Regular, "data/.wh.gone", b""),
        (Regular, "data/.wh.never-there", b""),
        (Regular, "data/opaque/!new", b"2"),
        (Regular, "data/opaque/.wh..wh..opq", b""),
        (Directory, "data/was-link", b""),
        (Regular, "data/was-link/.wh..wh..opq", b""),
    ]);
    vec![base, top]
}

fn assert_is_shell_image(image: &Image) {
    let sandbox =
        Host::start().unwrap().create(&Spec { image: Some(image.root.clone()), ..Spec::default() }).unwrap();
    let script = "cd /data; find . | busybox sort | busybox xargs; busybox cat changed; echo $GREETING";
    let finished =
        sandbox.run(&Program { env: image.env.clone(), ..Program::new(["sh", "-c", script]) }, b"").unwrap();
    let expected = ". ./changed ./kept ./opaque ./opaque/!new ./was-link\n2a=b\n";
    assert_eq!(String::from_utf8_lossy(&finished.stdout), expected, "{finished:?}");
    let kept = fs::metadata(image.root.join("data/kept")).unwrap();
    assert_eq!((kept.mode() & 0o7777, kept.mtime()), (0o755, 1234));
}

#[test]
fn an_image_is_pulled_once_and_runs_as_a_root() {
    let folder = tempfile::tempdir().unwrap();
    let address = format!("127.0.0.1:{}", free_port());
    let settings = folder.path().join("registry.yml");
    let storage = json!({"filesystem": {"rootdirectory": folder.path().join("registry")}});
    fs::write(
        &settings,
        json!({"version": "0.1", "storage": storage, "http": {"addr": address}}).to_string(),
    )
    .unwrap();
    let mut registry =
        Process::start(Command::new("docker-registry").arg("serve").arg(settings), folder.path().join("log"));
    registry.await_ready(|_| TcpStream::connect(&address).is_ok());

    let (layers, source) = (shell_image(), format!("{address}/judges/shell:1"));
    let pushed = [
        ImageLayer::oci_v1_gzip(gzip(&layers[0]), None),
        ImageLayer::new(
            zstd::encode_all(&layers[1][..], 1).unwrap(),
            "application/vnd.oci.image.layer.v1.tar+zstd".into(),
            None,
        ),
    ];
    let client =
        oci_client::Client::new(ClientConfig { protocol: ClientProtocol::Http, ..ClientConfig::default() });
    let (reference, config) =
        (source.parse().unwrap(), Config::oci_v1(configuration(&layers).into_bytes(), None));
    let push = client.push(&reference, &pushed, config, &RegistryAuth::Anonymous, None);
    tokio::runtime::Runtime::new().unwrap().block_on(push).unwrap();

    let toolchains = Toolchains::new(folder.path().join("cache"), Settings::default());
    let image = toolchains.image(&source).unwrap();
    assert_is_shell_image(&image);
    let missing = toolchains.image(&format!("{address}/judges/shell:2")).unwrap_err().to_string();
    assert!(missing.contains("shell:2") && missing.contains("manifest unknown"), "{missing}");
    drop(registry);
    assert_eq!(toolchains.image(&source).unwrap(), image);
}

#[test]
fn an_archive_is_imported_plain_or_compressed() {
    let (folder, layers) = (tempfile::tempdir().unwrap(), shell_image());
    let archive = saved(&configuration(&layers), &layers);
    let images = [&archive, &gzip(&archive)].map(|archive| import(folder.path(), archive).unwrap());
    assert_ne!(images[0].root, images[1].root, "a changed archive is imported again");
    images.iter().for_each(assert_is_shell_image);
}

#[test]
fn no_name_or_link_leads_out_of_the_image() {
    let folder = tempfile::tempdir().unwrap();
    let outside = folder.path().join("outside");
    fs::create_dir(&outside).unwrap();
    fs::write(outside.join("precious"), "untouched").unwrap();
    let (far, up) = (outside.to_str().unwrap(), "../../../../outside");
    let (precious, climbing) = (format!("{far}/precious"), format!("{up}/precious"));
    let links = tar_of(&[
        (Symlink, "far", far.as_bytes()),
        (Symlink, "up", up.as_bytes()),
        (Symlink, "file", precious.as_bytes()),
    ]);
    for item in [
        (Regular, &precious[..], &b"x"[..]),
        (Regular, &climbing, b"x"),
        (Regular, "far/precious", b"x"),
        (Regular, "up/new", b"x"),
        (Regular, "file", b"x"),
        (Link, "hard", b"far/precious"),
        (Link, "hard", climbing.as_bytes()),
        (Regular, "far/.wh.precious", b""),
        (Regular, "up/.wh..wh..opq", b""),
        (Regular, ".wh...", b""),
    ] {
        let layers = [links.clone(), tar_of(&[item])];
        // Refusing the image and keeping the entry inside it are both safe.
        let _ = import(folder.path(), &saved(&configuration(&layers), &layers));
        assert_eq!(fs::read_dir(&outside).unwrap().count(), 1, "{}", item.1);
        assert_eq!(fs::read_to_string(&precious).unwrap(), "untouched", "{}", item.1);
        assert_eq!(fs::metadata(&precious).unwrap().nlink(), 1, "{}", item.1);
        fs::remove_dir_all(folder.path().join("cache")).unwrap();
    }
}

#[test]
fn a_bad_archive_is_refused_with_its_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (layers, others) = ([tar_of(&[(Regular, "a", b"1")])], [tar_of(&[(Regular, "a", b"2")])]);
    let good = configuration(&layers);
    for (archive, cause) in [
        (saved(&good, &others), "layer 1: it is damaged"),
        (saved(&good.replace("linux", "windows"), &layers), "it is for windows/"),
        (saved(&good, &[]), "different layers"),
        (saved(&good, &layers)[..700].to_vec(), "not a whole tar archive"),
        (layers[0].clone(), "it has no manifest.json"),
        (tar_of(&[(Regular, "manifest.json", b"[]")]), "it holds 0 images"),
    ] {
        let error = import(folder.path(), &archive).unwrap_err();
        assert!(error.contains("image.tar") && error.contains(cause), "{error}");
        fs::remove_dir_all(folder.path().join("cache")).unwrap();
    }
}
