//! Builds a Java program of ours into a jar, with the archive of classes that lets it start quickly.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use selloi_sandbox::{File, Mount, Program};
use serde::Deserialize;

use super::source;
use crate::Result;
use crate::site::{BUILD, Site, file, program};
use crate::tested::compile_server::{Blueprint, CompileServers, IN, OUT, Request};

/// A file's name and text.
pub type Source = (&'static str, &'static str);

const SHARED: &[Source] = &[source!("Server.java"), source!("Wire.java")];

/// The JVM's own warnings would land in the student's output. Verifying bytecode would only cost time:
/// a compiler of ours made it, and the sandbox is what confines it.
const OPTIONS: &[&str] = &[
    "-XX:-PrintWarnings",
    "-Xlog:disable",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:-UsePerfData",
    "-XX:-UseContainerSupport",
    "-XX:ActiveProcessorCount=2",
    "-Duser.language=en",
    "-Duser.country=US",
];

/// The quick compiler alone gets a server up to speed within a few requests.
const SERVER_OPTIONS: &[&str] = &["-XX:TieredStopAtLevel=1", "-Xss8m"];
const MAX_SERVER_MEMORY: u64 = 1 << 30;

pub struct Tool<'a> {
    /// Its class, in the package `selloi`.
    pub main: &'a str,
    pub sources: &'a [Source],
    /// Jars in the toolchain.
    pub libraries: &'a [&'a str],
    /// A package of the JDK's that it needs and that is not public, after its module and a slash.
    pub exported: Option<&'a str>,
    /// The JVM's.
    pub options: &'a [&'a str],
}

#[derive(Clone)]
pub struct Built {
    pub mounts: Vec<Mount>,
    pub program: Program,
    pub jar: Mount,
}

/// What `Server.java` answers.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Answer {
    pub findings: Vec<Found>,
    /// The tool ran out of heap or stack.
    pub exhausted: bool,
}

#[derive(Deserialize)]
pub struct Found {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub severity: selloi_feedback::Severity,
    pub rule: String,
    pub message: String,
}

/// The jar in a built tool's mount.
pub fn jar_path(jar: &Mount) -> String {
    format!("{}/tool.jar", jar.inside.display())
}

impl Tool<'_> {
    /// The archive holds the classes that the tool loads when it is run with `arguments` beside `files`.
    pub fn build(
        &self,
        site: &Site,
        toolchain: &Mount,
        others: &[Mount],
        files: &[File],
        arguments: &[&str],
    ) -> Result<Built> {
        let family = toolchain.inside.file_name().unwrap_or_default().to_string_lossy();
        let name = format!("{family}-{}", self.main.to_lowercase());
        let jar = self.jar(site, &name, toolchain)?;
        let mut mounts = [&[toolchain.clone(), jar.clone()], others].concat();
        let path = jar_path(&jar);
        let java = |own: &[&str], rest: &[&str]| {
            let run = ["-XX:+UseSerialGC", "-jar", &path];
            program(&mounts[..1], &[&["java"], OPTIONS, self.options, own, &run, rest].concat(), &[])
        };
        // An archive is valid only for the very jar that it was made from, so that is built first.
        let (list, target) = ("-XX:SharedClassListFile=/tmp/classes", "-XX:SharedArchiveFile=tool.jsa");
        let steps = [
            java(&["-XX:DumpLoadedClassList=/tmp/classes"], arguments),
            program(&mounts[..1], &["java", "-Xshare:dump", "-XX:+UseG1GC", list, target, "-cp", &path], &[]),
        ];
        let archive = site.build(&format!("{name}-archive"), &mounts, files, &steps)?;
        let program = java(&[&format!("-XX:SharedArchiveFile={}/tool.jsa", archive.inside.display())], &[]);
        mounts.push(archive);
        Ok(Built { mounts, program, jar })
    }

    /// The same for a subclass of `Server`, which practises on this request.
    pub fn build_server(
        &self,
        site: &Site,
        toolchain: &Mount,
        others: &[Mount],
        sample: &Request,
    ) -> Result<Built> {
        let options = [SERVER_OPTIONS, self.options].concat();
        let fields = sample.fields.iter().map(String::as_str);
        let arguments: Vec<_> = [BUILD, "/tmp"].into_iter().chain(fields).collect();
        let tool = Tool { options: &options, ..*self };
        let mut built = tool.build(site, toolchain, others, &sample.files, &arguments)?;
        built.program.args.extend([IN.into(), OUT.into()]);
        Ok(built)
    }

    fn jar(&self, site: &Site, name: &str, toolchain: &Mount) -> Result<Mount> {
        let libraries = self.libraries.iter().map(|jar| format!("{}/{jar}", toolchain.inside.display()));
        let libraries: Vec<_> = libraries.collect();
        // Opening the package on the command line instead would turn off part of the archive.
        let mut manifest = format!("Main-Class: selloi.{}\nAdd-Opens: java.base/java.io\n", self.main);
        manifest.extend(self.exported.map(|package| format!("Add-Exports: {package}\n")));
        if !libraries.is_empty() {
            // The archive leaves out the classes of a jar whose address here is not relative.
            let address = |path: &String| format!("../../..{}", path.replace('%', "%25").replace(' ', "%20"));
            manifest +=
                &format!("Class-Path: {}\n", libraries.iter().map(address).collect::<Vec<_>>().join("\n  "));
        }
        let sources = || SHARED.iter().chain(self.sources);
        let mut files: Vec<_> = sources().map(|(name, text)| file(Path::new(name), text)).collect();
        files.push(file("manifest", manifest));
        let class_path = libraries.join(":");
        let javac =
            ["javac", "-J-XX:TieredStopAtLevel=1", "-proc:none", "-XDstringConcat=inline", "-d", "/tmp/jar"];
        let export = self.exported.map(|package| format!("--add-exports={package}=ALL-UNNAMED"));
        let javac: Vec<_> = javac
            .into_iter()
            .chain(export.as_deref())
            .chain(["-cp", &class_path])
            .chain(sources().map(|s| s.0))
            .collect();
        let jar = [
            "jar",
            "--create",
            "--no-compress",
            "--file=tool.jar",
            "--manifest=manifest",
            "-C",
            "/tmp/jar",
            ".",
        ];
        let toolchain = std::slice::from_ref(toolchain);
        site.build(name, toolchain, &files, &[program(toolchain, &javac, &[]), program(toolchain, &jar, &[])])
    }
}

impl Built {
    pub fn servers(
        &self,
        site: &Arc<Site>,
        start_time: Duration,
        background: bool,
        rehearsal: (Request, usize),
    ) -> Arc<CompileServers> {
        let (mounts, program) = (self.mounts.clone(), self.program.clone());
        let max_memory = MAX_SERVER_MEMORY;
        CompileServers::new(
            site,
            Blueprint { mounts, program, start_time, max_memory, background, rehearsal },
        )
    }
}
