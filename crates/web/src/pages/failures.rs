//! Which tests of an exercise fail most.

use std::cmp::Reverse;
use std::collections::HashMap;

use askama::Template;
use selloi_feedback::Permission;
use selloi_store::{Exercise, Failed};

use crate::app::blocking;
use crate::failure::{Outcome, Reply};
use crate::feedback;
use crate::markup::Escaped;
use crate::text::Text;
use crate::visit::Visit;

/// The sample: the students who were last at work, and fewer of them if the suite is large.
const MOST_STUDENTS: i64 = 200;
const MOST_CONTEXTS: usize = 10_000;
const MOST_SHOWN: usize = 30;

struct Failing {
    tab: String,
    /// HTML.
    title: String,
    students: usize,
    example: i64,
}

#[derive(Template)]
#[template(path = "failures.html")]
struct Failures<'a> {
    t: Text,
    course_id: i64,
    exercise: &'a Exercise,
    students: usize,
    tests: Vec<Failing>,
}

fn count(attempts: Vec<Failed>, t: Text) -> Outcome<(usize, Vec<Failing>)> {
    // By place: a suite may describe several tests in the same words.
    let mut failing: HashMap<(String, usize), Failing> = HashMap::new();
    let (mut students, mut contexts) = (0, 0);
    for attempt in attempts {
        let feedback = attempt.feedback()?.visible_to(Permission::Staff);
        let mut tally = |tab: &str, number: usize, title: &dyn Fn() -> String| {
            let new =
                || Failing { tab: tab.into(), title: title(), students: 0, example: attempt.submission_id };
            failing.entry((tab.into(), number)).or_insert_with(new).students += 1;
        };
        let mut has_failing_test = false;
        for tab in &feedback.tabs {
            contexts += tab.contexts.len();
            for (number, context) in tab.contexts.iter().enumerate().filter(|(_, context)| !context.accepted)
            {
                has_failing_test = true;
                tally(&tab.title, number, &|| feedback::title(context, t, number));
            }
        }
        if !has_failing_test {
            tally("", usize::MAX - feedback.status as usize, &|| {
                Escaped(feedback.status.human(t.0)).to_string()
            });
        }
        students += 1;
        if contexts >= MOST_CONTEXTS {
            break;
        }
    }
    let mut failing: Vec<_> = failing.into_iter().collect();
    failing.sort_by(|(a, one), (b, other)| (Reverse(one.students), a).cmp(&(Reverse(other.students), b)));
    Ok((students, failing.into_iter().take(MOST_SHOWN).map(|(_, failing)| failing).collect()))
}

pub async fn show(visit: Visit) -> Reply {
    let (t, course) = (visit.t, visit.taught_course(visit.id("course")?).await?);
    let (exercise, _) = visit.activity().await?;
    let attempts = visit.store().last_failures(course.id, exercise.id, MOST_STUDENTS).await?;
    let (students, tests) = blocking(move || count(attempts, t)).await??;
    let failures = Failures { t, course_id: course.id, exercise: &exercise, students, tests };
    Ok(visit.layout(exercise.name(t.0)).in_course(Some(&course)).show(&failures))
}
