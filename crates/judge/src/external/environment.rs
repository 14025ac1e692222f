//! What stands in for the Docker image that a judge names.

use selloi_sandbox::{Mount, Program, Spec};
use selloi_toolchain::{Spec as Packages, Toolchains};

use super::java;
use crate::Error;
use crate::site::Site;

const SYSTEM_PATH: &str = "/usr/local/bin:/usr/bin:/bin";

const JAVA: Packages = Packages { name: "dodona-java21", packages: &["openjdk=21", "jq"] };

/// Each is named after the image that it replaces, and has that image's versions.
pub const TOOLCHAINS: &[Packages] = &[
    JAVA,
    Packages {
        name: "dodona-html",
        packages: &[
            "python=3.13",
            "pypi:beautifulsoup4==4.13.3",
            "pypi:colour==0.1.5",
            "pypi:cssselect==1.2.0",
            "pypi:html-similarity==0.3.3",
            "pypi:lxml==5.3.1",
            "pypi:py-emmet==1.3.1",
            "pypi:tinycss2==1.4.0",
        ],
    },
    Packages {
        name: "dodona-sqlite",
        packages: &[
            "python=3.12",
            "sqlite",
            "pypi:numpy==1.26.4",
            "pypi:pandas==2.1.1",
            "pypi:sqlparse==0.4.4",
        ],
    },
    Packages {
        name: "dodona-r",
        packages: &[
            "r-base=4.5",
            "r-base64enc",
            "r-dplyr",
            "r-ggplot2",
            "r-jsonlite",
            "r-knitr",
            "r-purrr",
            "r-r6",
            "r-readr",
            "r-rlang",
            "r-tidyr",
        ],
    },
    Packages {
        name: "dodona-tested",
        packages: &[
            "python=3.12",
            "pypi:attrs==23.2.0",
            "pypi:cattrs==23.2.3",
            "pypi:jsonschema==4.22.0",
            "pypi:psutil==5.9.8",
            "pypi:pygments==2.18.0",
            "pypi:pylint==3.0.1",
            "pypi:python-i18n==0.3.9",
            "pypi:pyyaml==6.0.1",
            "pypi:typing_inspect==0.9.0",
        ],
    },
];

/// The root, the mounts and the variables under which a judge runs.
pub(super) struct Environment {
    pub spec: Spec,
    variables: Vec<(String, String)>,
    pub toolchain: Option<Mount>,
}

impl Environment {
    /// The operator's image, else a toolchain of that name, else just this machine's `/usr`.
    pub fn for_image(image: Option<&str>, site: &Site) -> Result<Self, Error> {
        let spec = Spec { whole_proc: true, ..Spec::default() };
        let mut environment = Self { spec, variables: Vec::new(), toolchain: None };
        if let Some(source) = image.and_then(|image| mapped_image(image, &site.toolchains)) {
            let image = site.toolchains.image(source)?;
            (environment.spec.image, environment.variables) = (Some(image.root), image.env);
        } else if let Some(packages) = image.and_then(|image| toolchain_for(image, &site.toolchains)) {
            environment.add_toolchain(&packages, site)?;
        }
        Ok(environment)
    }

    fn add_toolchain(&mut self, packages: &Packages, site: &Site) -> Result<(), Error> {
        let toolchain = site.mount(packages)?;
        let prefix = toolchain.inside.display().to_string();
        let mut path = format!("{prefix}/bin:{SYSTEM_PATH}");
        self.spec.mounts.push(toolchain.clone());
        if *packages == JAVA {
            let quick = java::quick_start(&toolchain, site)?;
            path = format!("{}:{path}", quick.inside.display());
            self.spec.mounts.push(quick);
        }
        let variables = [
            ("PATH", &*path),
            ("CONDA_PREFIX", &prefix),
            // Numerical libraries would start a thread per processor, each with its own buffers.
            ("OPENBLAS_NUM_THREADS", "1"),
            // Without it, R asks systemd for the time zone and warns that it cannot.
            ("TZ", "UTC"),
        ];
        self.variables = variables.map(|(name, value)| (name.into(), value.into())).into();
        self.toolchain = Some(toolchain);
        Ok(())
    }

    /// Whether nothing was found for the image, which is the likely cause if a program is missing.
    pub fn is_bare(&self) -> bool {
        self.toolchain.is_none() && self.spec.image.is_none()
    }

    pub fn program(&self, args: &[&str]) -> Program {
        Program { env: self.variables.clone(), ..Program::new(args.iter().copied()) }
    }
}

/// `dodona/dodona-r:latest` is `dodona-r`.
fn short_name(image: &str) -> &str {
    let last = image.rsplit('/').next().unwrap_or(image);
    last.split([':', '@']).next().unwrap_or(last)
}

fn mapped_image<'t>(image: &str, toolchains: &'t Toolchains) -> Option<&'t str> {
    let images = &toolchains.settings().images;
    images.get(image).or_else(|| images.get(short_name(image))).map(String::as_str)
}

/// The toolchain that stands in for an image, unless the operator has the image itself.
pub(super) fn toolchain_for(image: &str, toolchains: &Toolchains) -> Option<Packages> {
    let name = short_name(image);
    let shipped = TOOLCHAINS.iter().find(|packages| packages.name == name).copied();
    let found =
        shipped.or_else(|| toolchains.settings().own(name)).or((name == "dodona-java").then_some(JAVA));
    found.filter(|_| mapped_image(image, toolchains).is_none())
}
