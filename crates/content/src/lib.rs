//! Dodona's exercise repositories: configuration, files, descriptions and versioned bundles.

mod archives;
mod bundle;
mod config;
mod description;
mod diagnostic;
pub mod example;
mod exercise;
mod handler;
mod repository;
mod scan;

pub use archives::{Archives, Bundles, FolderArchives};
pub use bundle::{Bundle, Version};
pub use config::{Config, Evaluation, Kind, merge, read_judge_config};
pub use description::{Description, markdown_to_html};
pub use diagnostic::{Diagnostic, read_text};
pub use exercise::Exercise;
pub use handler::Handler;
pub use repository::File;
pub use scan::{Scan, ScanOptions, scan, scan_with};
