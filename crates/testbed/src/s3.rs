//! An S3 server with one bucket: SeaweedFS, from conda-forge.

use std::process::Command;
use std::time::Duration;

use rusty_s3::{Bucket, Credentials, S3Action, UrlStyle};
use selloi_toolchain::{Spec, Toolchains};
use tempfile::TempDir;

use crate::{Installation, Process, block_on, free_port, http};

const SEAWEEDFS: Spec = Spec { name: "seaweedfs", packages: &["seaweedfs=4"] };
const KEY: &str = "test-key";
const SECRET: &str = "test-secret";

pub struct S3 {
    pub process: Process,
    endpoint: String,
    _folder: TempDir,
}

impl S3 {
    pub fn start() -> Self {
        let installed =
            Toolchains::open().and_then(|toolchains| toolchains.install(&SEAWEEDFS)).expect("SeaweedFS");
        let folder = tempfile::tempdir().expect("a folder");
        let identity = serde_json::json!({
            "name": "selloi", "credentials": [{ "accessKey": KEY, "secretKey": SECRET }], "actions": ["Admin"],
        });
        let identities = serde_json::json!({ "identities": [identity] }).to_string();
        std::fs::write(folder.path().join("s3.json"), identities).expect("a file");

        let port = free_port();
        let mut weed = Command::new(installed.host.join("bin/weed"));
        weed.current_dir(&folder).env_clear().env("HOME", folder.path()).env("TMPDIR", folder.path());
        weed.args(["server", "-dir=.", "-ip=127.0.0.1", "-master.telemetry=false", "-master.peers=none"]);
        weed.args(["-master.volumeSizeLimitMB=8", "-volume.max=30", "-volume.minFreeSpace=1MiB"]);
        weed.args(["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", &format!("-s3.port={port}")]);
        weed.args(["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]);
        for part in ["master.port", "volume.port", "filer.port"] {
            weed.args([format!("-{part}={}", free_port()), format!("-{part}.grpc={}", free_port())]);
        }
        weed.arg(format!("-s3.port.grpc={}", free_port()));
        let mut process = Process::start(&mut weed, folder.path().join("weed.log"));

        let endpoint = format!("http://127.0.0.1:{port}");
        let bucket = Bucket::new(endpoint.parse().expect("a URL"), UrlStyle::Path, "selloi", "us-east-1")
            .expect("a bucket");
        let create = bucket.create_bucket(&Credentials::new(KEY, SECRET)).sign(Duration::from_secs(600));
        let created = || block_on(async { http().put(create.clone()).send().await });
        process.await_ready(|_| created().is_ok_and(|response| response.status().is_success()));
        Self { process, endpoint, _folder: folder }
    }

    pub fn used_by(&self, installation: Installation) -> Installation {
        let installation = installation.with("SELLOI_S3", format!("{}/selloi", self.endpoint));
        installation.with("SELLOI_S3_KEY", KEY).with("SELLOI_S3_SECRET", SECRET)
    }
}
