//! Backups, restores, the move to PostgreSQL, and bundles in S3.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use selloi_testbed::{Installation, Postgres, S3, Signal, block_on};

use crate::server::{RIGHT, SELLOI, Server, WRONG};

/// What must still be so wherever the data has gone.
struct History {
    token: String,
    exercise_id: i64,
    submission_id: i64,
}

impl History {
    fn make(server: &Server) -> Self {
        let ada = server.user("ada", "student");
        let exercise_id = block_on(ada.exercise("double")).unwrap();
        let submission_id = block_on(ada.hand_in(exercise_id, WRONG)).unwrap();
        block_on(ada.verdict(submission_id));
        Self { token: ada.token, exercise_id, submission_id }
    }

    /// Returns a new submission's id. The course's folder is not served, so the bundle must do.
    fn check(&self, installation: &Installation) -> i64 {
        let node = installation.serve(&["--no-example"]);
        let ada = node.client(&self.token);
        let old = block_on(ada.verdict(self.submission_id));
        assert_eq!([&old["status"], &old["code"]], ["wrong", WRONG]);
        let id = block_on(ada.hand_in(self.exercise_id, RIGHT)).unwrap();
        assert_eq!(block_on(ada.verdict(id))["status"], "correct");
        id
    }
}

#[test]
fn a_backup_made_while_serving_restores() {
    let server = Server::with_one_exercise();
    let history = History::make(&server);
    let file = server.folder.path().join("backup");
    let name = file.to_str().unwrap();
    server.installation.run(&["backup", name]).unwrap();
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0, "it holds students' work");
    assert!(server.installation.run(&["backup", name]).unwrap_err().contains("not overwritten"));

    let restored = Installation::new(SELLOI, &server.folder.path().join("restored"));
    let (whole, damaged) = (fs::read(&file).unwrap(), server.folder.path().join("damaged"));
    for content in [&whole[..whole.len() / 2], b"not a backup, but long enough to have been one", b""] {
        fs::write(&damaged, content).unwrap();
        let error = restored.run(&["restore", damaged.to_str().unwrap()]).unwrap_err();
        assert!(error.contains("damaged"), "{error}");
    }
    restored.run(&["restore", name]).unwrap();
    assert!(fs::read(&file).unwrap() == whole, "restoring changed the backup");
    history.check(&restored);
    assert!(restored.run(&["restore", name]).unwrap_err().contains("already holds data"));
}

#[test]
fn an_installation_moves_to_postgres_and_s3_and_is_backed_up_there() {
    let (mut server, postgres, s3) = (Server::with_one_exercise(), Postgres::start(), S3::start());
    let history = History::make(&server);
    let shared =
        |installation: Installation| s3.used_by(installation.with("SELLOI_DATABASE", postgres.url()));
    let moving = shared(server.installation.clone());
    assert!(moving.run(&["migrate"]).unwrap_err().contains("another Selloi is serving"));
    server.node.process.stop(Signal::TERM);
    let refused = moving.clone().with("SELLOI_S3_SECRET", "wrong").run(&["migrate"]).unwrap_err();
    assert!(refused.contains("403") && !refused.contains("Signature"), "{refused}");
    moving.run(&["migrate"]).unwrap();

    let other_machine = shared(Installation::new(SELLOI, &server.folder.path().join("other")));
    let newest = history.check(&other_machine);
    assert!(newest > history.submission_id);

    let file = server.folder.path().join("backup");
    other_machine.run(&["backup", file.to_str().unwrap()]).unwrap();
    let restored = Installation::new(SELLOI, &server.folder.path().join("restored"));
    restored.run(&["restore", file.to_str().unwrap()]).unwrap();
    assert_eq!(history.check(&restored), newest + 1);
}
