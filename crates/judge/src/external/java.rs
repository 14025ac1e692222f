//! A quick `javac` and `jar` for the Java judge, which starts five of them per submission.

use selloi_sandbox::{File, Mount};

use crate::Result;
use crate::site::{Site, file, program};

/// A folder with the wrappers and a class-data archive of the tools, made once per JDK.
pub(super) fn quick_start(jdk: &Mount, site: &Site) -> Result<Mount> {
    let tool = |name| File { executable: true, ..file(name, include_str!("java/tool.sh")) };
    let sources = [tool("javac"), tool("jar"), file("Sample.java", include_str!("java/Sample.java"))];
    let jdk = std::slice::from_ref(jdk);
    let make_archive = program(jdk, &["/bin/sh", "-c", include_str!("java/make-archive.sh")], &[]);
    site.build("quick-java", jdk, &sources, &[make_archive])
}
