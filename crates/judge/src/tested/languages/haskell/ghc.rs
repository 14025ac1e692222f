//! Compiles a submission and its tests to native code, in a warm compiler where that is safe.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use selloi_sandbox::{Breach, Exit, File, Mount, Program, Sandbox};

use crate::Result;
use crate::site::{Site, file, program};
use crate::tested::compile_server::{Blueprint, CompileServers, IN, OUT, Request};

/// What GHC 9, which Dodona has, turns on by itself as `GHC2021`.
const EXTENSIONS: &str = "BangPatterns BinaryLiterals ConstrainedClassMethods ConstraintKinds DeriveDataTypeable \
    DeriveFoldable DeriveFunctor DeriveGeneric DeriveLift DeriveTraversable EmptyCase EmptyDataDeriving \
    ExistentialQuantification FlexibleContexts FlexibleInstances GADTSyntax GeneralizedNewtypeDeriving \
    HexFloatLiterals ImportQualifiedPost InstanceSigs KindSignatures MultiParamTypeClasses NamedWildCards \
    NumericUnderscores PolyKinds PostfixOperators RankNTypes ScopedTypeVariables StandaloneDeriving \
    StandaloneKindSignatures TupleSections TypeApplications TypeOperators";
const FLAGS: &str = "-v0 -dynamic -fPIC -no-link -fforce-recomp -fno-cse -fno-full-laziness -clear-package-db \
    -fno-diagnostics-show-caret -fdiagnostics-color=never -fno-show-valid-hole-fits";
const REHEARSAL: &str = "module SelloiTests where\nimport Selloi\nimport Data.Int\nimport Data.List\nimport Data.Word\n\
    main :: IO ()\nmain = report (sort \"ba\") >> readLn >>= print . gcd (2 :: Int)\n";

pub const TESTS: &str = "SelloiTests.hs";

/// GHC at one level of optimisation.
pub struct Ghc {
    once: Program,
    /// Missing if the host's GHC is of a version that the server does not build with.
    servers: Option<Arc<CompileServers>>,
}

pub struct Compiled {
    pub succeeded: bool,
    pub messages: String,
    /// Their paths are relative to [`OUT`], where they are in the submission's sandbox.
    pub objects: Vec<String>,
}

impl Ghc {
    /// `mounts` are the toolchain and the harness.
    pub fn new(site: &Arc<Site>, mounts: &[Mount; 2], level: &str) -> Result<Self> {
        let (toolchain, harness) = (&mounts[..1], &mounts[1]);
        let inside = |name| harness.inside.join(name).to_string_lossy().into_owned();
        let (packages, search) = (inside("packages"), format!("-i{IN}"));
        let extensions: Vec<_> = EXTENSIONS.split_whitespace().map(|name| format!("-X{name}")).collect();
        let mut flags: Vec<_> =
            FLAGS.split_whitespace().chain(extensions.iter().map(String::as_str)).collect();
        flags.extend([level, "-package-db", &packages, "-outputdir", OUT, "-i", &search]);

        let (server, installation) =
            (inside("compiler"), std::fs::read_to_string(harness.host.join("installation"))?);
        let blueprint = Blueprint {
            mounts: mounts.to_vec(),
            program: program(toolchain, &[&[&*server, &installation], &flags[..]].concat(), &[]),
            start_time: Duration::from_millis(300),
            max_memory: 600 << 20,
            background: false,
            rehearsal: (Request { fields: Vec::new(), files: vec![file(TESTS, REHEARSAL)] }, 1),
        };
        let servers = harness.host.join("compiler").is_file().then(|| CompileServers::new(site, blueprint));
        let tests = format!("{IN}/{TESTS}");
        Ok(Self {
            once: program(toolchain, &[&["ghc", "--make", &tests], &flags[..]].concat(), &[]),
            servers,
        })
    }

    /// Code that is not inert may run while it compiles, so it does that in its own sandbox.
    pub fn compile(
        &self,
        sandbox: &Sandbox,
        files: Vec<File>,
        is_inert: bool,
    ) -> Result<Result<Compiled, Breach>> {
        let (succeeded, messages, made) = match self.servers.as_ref().filter(|_| is_inert) {
            Some(servers) => {
                let answer = match servers.ask::<bool>(&Request { fields: Vec::new(), files })? {
                    Ok(answer) => answer,
                    Err(breach) => return Ok(Err(breach)),
                };
                let messages = answer.files.iter().find(|file| file.path == Path::new("messages"));
                let messages = messages.map(|file| file.content.to_vec()).unwrap_or_default();
                let objects: Vec<_> = answer.files.into_iter().filter(is_object).collect();
                sandbox.write(Path::new(OUT), &objects)?;
                (answer.report, messages, objects)
            }
            None => {
                sandbox.write(Path::new(IN), &files)?;
                sandbox.clear(Path::new(OUT))?;
                let finished = sandbox.run(&self.once, b"")?;
                match finished.end {
                    Ok(exit) => (
                        exit == Exit::Code(0),
                        finished.stderr,
                        sandbox.read_tree(Path::new(OUT), 128 << 20)?,
                    ),
                    Err(breach) => return Ok(Err(breach)),
                }
            }
        };
        let objects =
            made.into_iter().filter(is_object).map(|file| file.path.to_string_lossy().into()).collect();
        Ok(Ok(Compiled { succeeded, messages: String::from_utf8_lossy(&messages).into(), objects }))
    }

    pub fn refill(&self) {
        self.servers.iter().for_each(CompileServers::refill);
    }
}

fn is_object(file: &File) -> bool {
    file.path.extension().is_some_and(|end| end == "o")
}
