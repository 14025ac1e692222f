//! How far someone has come with an activity, in the terms that the pages and the exports share.

use selloi_store::{Listed, Time};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Untouched,
    Wrong,
    /// Solved, but only after the deadline.
    Late,
    Solved,
}

impl Progress {
    pub fn new(attempted: bool, solved_at: Option<Time>, deadline: Option<Time>) -> Self {
        match solved_at {
            Some(at) if deadline.is_some_and(|deadline| at > deadline) => Self::Late,
            Some(_) => Self::Solved,
            None if attempted => Self::Wrong,
            None => Self::Untouched,
        }
    }

    pub fn of(listed: &Listed, deadline: Option<Time>) -> Self {
        Self::new(listed.last_accepted.is_some(), listed.solved_at.or(listed.read_at), deadline)
    }

    pub fn is_done(self) -> bool {
        matches!(self, Self::Late | Self::Solved)
    }

    /// Its name in style sheets and in `Text::status`.
    pub fn as_str(self) -> &'static str {
        ["none", "wrong", "late", "correct"][self as usize]
    }
}
