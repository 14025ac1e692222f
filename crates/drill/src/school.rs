//! The installation that a drill runs against.

use std::path::Path;

use selloi_store::{Location, Role, Store};
use selloi_testbed::{Client, Installation, Node, Postgres, Relay, block_on, write_exercise};
use tempfile::TempDir;

pub const RIGHT: &str = "def double(n):\n    return 2 * n\n";
/// The median size of real suites.
const CONTEXTS: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Database {
    /// One server, which also judges
    Sqlite,
    /// Two web nodes and three workers
    Postgres,
}

/// Fields are dropped in this order, so processes end before their folders go.
pub struct School {
    pub webs: Vec<Node>,
    pub workers: Vec<Node>,
    /// The drill's own way in, to make users and to check.
    pub store: Store,
    pub location: Location,
    pub exercise_id: i64,
    /// Between the nodes and PostgreSQL, in a school that is opened for faults.
    pub relay: Option<Relay>,
    pub postgres: Option<Postgres>,
    pub suite: std::path::PathBuf,
    _folder: TempDir,
}

pub fn suite() -> String {
    let testcase = |n| format!("    - expression: double({n})\n      return: {}\n", 2 * n);
    format!("- tab: Double\n  testcases:\n{}", (1..=CONTEXTS).map(testcase).collect::<String>())
}

impl School {
    /// With a `fault_disk`, the database lives there, leases are short, and connections can be cut.
    pub fn open(selloi: &Path, database: Database, fault_disk: Option<&Path>) -> Self {
        let folder = tempfile::tempdir().expect("a folder");
        let course = folder.path().join("course");
        write_exercise(&course.join("double"), &suite());
        let served = course.to_str().expect("a plain path");
        let disk = fault_disk.unwrap_or(folder.path());
        let postgres = (database == Database::Postgres).then(|| Postgres::start_in(disk));
        let relay =
            postgres.as_ref().filter(|_| fault_disk.is_some()).map(|postgres| Relay::to(postgres.port));
        // Each has a folder of its own, as if on a machine of its own.
        let machine = |name: &str| {
            let mut machine = Installation::new(selloi, &folder.path().join(name));
            if let Some(postgres) = &postgres {
                let port = relay.as_ref().map_or(postgres.port, |relay| relay.port);
                machine = machine.with("SELLOI_DATABASE", Postgres::url_at(port));
            }
            if fault_disk.is_some() { machine.with("SELLOI_LEASE", 2) } else { machine }
        };
        let (location, webs, workers) = match &postgres {
            None => {
                let machine = Installation { data: disk.join("data"), ..machine("server") };
                (Location::Sqlite(machine.data.join("selloi.db")), vec![machine.serve(&[served])], Vec::new())
            }
            Some(postgres) => (
                Location::Postgres(postgres.url().parse().expect("a URL")),
                vec![
                    machine("web1").serve(&[served, "--web-only"]),
                    machine("web2").serve(&["--no-example", "--web-only"]),
                ],
                ["worker1", "worker2", "worker3"].map(|name| machine(name).worker(&["--slots", "1"])).into(),
            ),
        };
        let store = block_on(Store::open(&location)).expect("the store");
        let exercise_id = block_on(store.typical_versions()).expect("versions")[0].exercise_id;
        let suite = course.join("double/evaluation/suite.yaml");
        Self { webs, workers, store, location, exercise_id, relay, postgres, suite, _folder: folder }
    }

    /// New students, spread over the web nodes.
    pub fn enrol(&self, count: usize) -> Vec<Client> {
        let enrol = async |number: usize| {
            let user = self.store.ensure_user(&format!("student{number}"), Role::Student).await?;
            let token = self.store.create_api_token(user.id, "drill").await?;
            Ok::<_, selloi_store::Error>(self.webs[number % self.webs.len()].client(&token))
        };
        (0..count).map(|number| block_on(enrol(number)).expect("a student")).collect()
    }
}
