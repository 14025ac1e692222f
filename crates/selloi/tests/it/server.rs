//! A real `selloi serve` with a data folder of its own, for any test.

use std::path::{Path, PathBuf};

use selloi_testbed::{Client, Installation, Node, write_exercise};
use tempfile::TempDir;

pub const SELLOI: &str = env!("CARGO_BIN_EXE_selloi");

pub const DOUBLE_SUITE: &str = "- tab: Double\n  testcases:\n    - expression: double(2)\n      return: 4\n";
pub const RIGHT: &str = "def double(n):\n    return 2 * n\n";
pub const WRONG: &str = "def double(n):\n    return n\n";

/// Killed when dropped. If the test failed, the end of its log is printed.
pub struct Server {
    pub node: Node,
    pub installation: Installation,
    pub folder: TempDir,
}

impl Server {
    /// `args` follow `selloi serve`: folders and options. With none it serves the example course.
    pub fn start(args: &[&str]) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), args)
    }

    /// Serves [`Server::course`], which has one exercise: `week/double`.
    pub fn with_one_exercise() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let course = write_course(folder.path());
        Self::start_in(folder, &[&course])
    }

    fn start_in(folder: TempDir, args: &[&str]) -> Self {
        let installation = Installation::new(SELLOI, folder.path());
        Self { node: installation.serve(args), installation, folder }
    }

    pub fn course(&self) -> PathBuf {
        self.folder.path().join("course")
    }

    /// `role` is student, teacher or admin.
    pub fn user(&self, name: &str, role: &str) -> Client {
        self.node.client(&self.installation.token(name, role))
    }

    /// The first admin's one-time link.
    pub fn admin_link(&self) -> String {
        let link = || {
            let log = self.node.process.log();
            Some(log.split_once("works once:")?.1.split_whitespace().next()?.to_owned())
        };
        selloi_testbed::eventually("the sign-in link", link)
    }
}

/// Returns the course's folder.
pub fn write_course(parent: &Path) -> String {
    write_exercise(&parent.join("course/week/double"), DOUBLE_SUITE);
    parent.join("course").to_str().unwrap().into()
}
