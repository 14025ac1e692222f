//! Scripts, styles and fonts, from inside the binary.

use std::collections::HashMap;
use std::io::Write;
use std::sync::{LazyLock, OnceLock};

use axum::http::header;
use axum::response::IntoResponse;
use flate2::Compression;
use flate2::write::GzEncoder;
use rust_embed::{Embed, EmbeddedFile};
use sha2::{Digest, Sha256};

use crate::failure::{Failure, Reply};
use crate::visit::Visit;

#[derive(Embed)]
#[folder = "assets"]
struct Files;

struct Asset {
    file: EmbeddedFile,
    compressed: OnceLock<Vec<u8>>,
}

static ASSETS: LazyLock<HashMap<String, Asset>> = LazyLock::new(|| {
    let asset =
        |name: &str| Some((name.to_owned(), Asset { file: Files::get(name)?, compressed: OnceLock::new() }));
    Files::iter().filter_map(|name| asset(&name)).collect()
});

/// The assets' address. It changes with their content, so browsers may keep them for ever.
pub static ROOT: LazyLock<String> = LazyLock::new(|| {
    let mut hash = Sha256::new();
    Files::iter()
        .filter_map(|name| Files::get(&name))
        .for_each(|file| hash.update(file.metadata.sha256_hash()));
    format!("/assets/{}", hash.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect::<String>())
});

pub async fn show(visit: Visit) -> Reply {
    let asset = ASSETS.get(visit.param("file")).ok_or(Failure::NotFound)?;
    // A page from before an upgrade still gets its files, but must not pin them to its old address.
    let current = ROOT.ends_with(visit.param("version"));
    let headers = [
        (header::CONTENT_TYPE, asset.file.metadata.mimetype()),
        (header::CACHE_CONTROL, if current { "public, max-age=31536000, immutable" } else { "no-cache" }),
        (header::VARY, "accept-encoding"),
        // Descriptions run in a frame without an origin, and load modules and fonts from here.
        (header::ACCESS_CONTROL_ALLOW_ORIGIN, "*"),
    ];
    if !visit.header("accept-encoding").contains("gzip") {
        return Ok((headers, &*asset.file.data).into_response());
    }
    let compressed = asset.compressed.get_or_init(|| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
        encoder.write_all(&asset.file.data).and_then(|()| encoder.finish()).expect("memory takes any write")
    });
    Ok((headers, [(header::CONTENT_ENCODING, "gzip")], compressed.as_slice()).into_response())
}
