//! A course: its page with progress and deadlines, and its settings.

use std::collections::HashMap;

use askama::Template;
use selloi_store::{Course, Listed, Series, Visibility};

use crate::failure::Reply;
use crate::layout::{deadline, go_to};
use crate::progress::Progress;
use crate::text::Text;
use crate::visit::Visit;
use crate::{api, markup};

/// In characters, for a course and for a series.
pub const LONGEST_DESCRIPTION: usize = 10_000;

/// The title of a course's pages, with the links between them for its teachers.
#[derive(Template)]
#[template(path = "course_heading.html")]
pub struct Heading<'a> {
    pub t: Text,
    pub course: &'a Course,
    /// The end of the current page's address.
    pub current: &'a str,
}

impl Heading<'_> {
    const SECTIONS: [(&'static str, &'static str); 5] = [
        ("", "series"),
        ("/members", "members"),
        ("/submissions", "submissions"),
        ("/rejudges", "rejudges"),
        ("/edit", "settings"),
    ];

    fn sections(&self) -> impl Iterator<Item = (&'static str, String, bool)> {
        Self::SECTIONS.into_iter().map(|(end, key)| (end, self.t.say(key), end == self.current))
    }
}

struct Card {
    series: Series,
    activities: Vec<(Listed, Progress)>,
}

impl Card {
    fn done(&self) -> usize {
        self.activities.iter().filter(|(_, progress)| progress.is_done()).count()
    }
}

#[derive(Template)]
#[template(path = "course.html")]
struct Overview<'a> {
    t: Text,
    heading: Heading<'a>,
    course: &'a Course,
    cards: Vec<Card>,
    is_whole: bool,
}

impl Overview<'_> {
    fn state(&self, listed: &Listed, progress: &Progress) -> String {
        match (listed.exercise.reading, progress) {
            (true, Progress::Untouched) => self.t.say("to-read"),
            (true, _) => self.t.say("read"),
            (false, _) => self.t.status(progress.as_str()),
        }
    }
}

#[derive(Template)]
#[template(path = "course_form.html")]
struct Form<'a> {
    t: Text,
    heading: Heading<'a>,
    course: &'a Course,
}

pub async fn list(visit: Visit) -> Reply {
    if !visit.wants_json() {
        return go_to("/");
    }
    let (own, stretch) = (visit.field("tab") == "my", visit.stretch(api::PAGE_SIZE)?);
    let courses = visit.store().courses(visit.user()?, own, visit.field("filter"), stretch).await?;
    api::json(&visit, &courses.iter().map(|course| api::Course::new(&visit, course)).collect::<Vec<_>>())
}

pub async fn show(visit: Visit) -> Reply {
    let course = visit.course(visit.id("course")?).await?;
    if visit.wants_json() {
        return api::json(&visit, &api::Course::new(&visit, &course));
    }
    overview(&visit, &course, None).await
}

/// All the series that the visitor may see, or only one.
pub async fn overview(visit: &Visit, course: &Course, only: Option<Series>) -> Reply {
    let (t, user, store) = (visit.t, visit.user()?, visit.store());
    let is_whole = only.is_none();
    let (all_series, listed) = match only {
        Some(series) => (vec![series.clone()], store.listed_in_series(user.id, series.id).await?),
        None => (
            store.series_of_course(user, course.id).await?,
            store.listed_in_course(user.id, course.id).await?,
        ),
    };
    let places: HashMap<i64, usize> =
        all_series.iter().enumerate().map(|(at, series)| (series.id, at)).collect();
    let mut cards: Vec<Card> =
        all_series.into_iter().map(|series| Card { series, activities: Vec::new() }).collect();
    for listed in listed {
        if let Some(card) = places.get(&listed.series_id).map(|&at| &mut cards[at]) {
            let progress = Progress::of(&listed, card.series.deadline);
            card.activities.push((listed, progress));
        }
    }
    let overview = Overview { t, heading: Heading { t, course, current: "" }, course, cards, is_whole };
    Ok(visit.layout(&course.name).in_course(Some(course)).show(&overview))
}

pub async fn create(visit: Visit) -> Reply {
    go_to(&format!("/courses/{}", visit.store().create_course(visit.user()?, &visit.name()?).await?))
}

pub async fn form(visit: Visit) -> Reply {
    let (t, course) = (visit.t, &visit.taught_course(visit.id("course")?).await?);
    Ok(visit.layout(&t.say("settings")).in_course(Some(course)).show(&Form {
        t,
        heading: Heading { t, course, current: "/edit" },
        course,
    }))
}

pub async fn update(visit: Visit) -> Reply {
    let course = visit.taught_course(visit.id("course")?).await?;
    let course = Course {
        name: visit.name()?,
        description: visit.words("description", LONGEST_DESCRIPTION)?,
        ..course
    };
    visit.store().update_course(&course).await?;
    go_to(&format!("/courses/{}", course.id))
}

pub async fn remove(visit: Visit) -> Reply {
    visit.store().remove_course(visit.taught_course(visit.id("course")?).await?.id).await?;
    go_to("/")
}
