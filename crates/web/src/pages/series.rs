//! Building a course from series.

use askama::Template;
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone};
use selloi_store::{Course, Listed, Move, Series, Time, Visibility};

use super::courses::{LONGEST_DESCRIPTION, overview};
use crate::api;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::go_to;
use crate::text::Text;
use crate::visit::Visit;

const MOST_ADDED_AT_ONCE: usize = 500;

#[derive(Template)]
#[template(path = "series_form.html")]
struct Form<'a> {
    t: Text,
    base: String,
    course: &'a Course,
    series: &'a Series,
    activities: Vec<Listed>,
    words: &'a str,
    searching: bool,
    found: Vec<Listed>,
    pager: String,
}

impl Form<'_> {
    fn deadline_in_utc(&self) -> String {
        self.series.deadline.map(|time| time.0.strftime("%Y-%m-%dT%H:%M").to_string()).unwrap_or_default()
    }
}

pub async fn list(visit: Visit) -> Reply {
    let course = visit.course(visit.id("course")?).await?;
    if visit.wants_page() {
        return go_to(&format!("/courses/{}", course.id));
    }
    // All at once, because the clients do not turn pages here.
    let all = visit.store().series_of_course(visit.user()?, course.id).await?;
    let all = if visit.number("page")? > Some(1) { &[] } else { all.as_slice() };
    api::json(&visit, &all.iter().map(|series| api::Series::new(&visit, series)).collect::<Vec<_>>())
}

pub async fn show(visit: Visit) -> Reply {
    let (course, series) = visit.series().await?;
    if visit.wants_json() {
        api::json(&visit, &api::Series::new(&visit, &series))
    } else {
        overview(&visit, &course, Some(series)).await
    }
}

pub async fn create(visit: Visit) -> Reply {
    let course = visit.taught_course(visit.id("course")?).await?;
    go_to(&format!("/series/{}/edit", visit.store().create_series(course.id, &visit.name()?).await?))
}

pub async fn form(visit: Visit) -> Reply {
    let ((course, series), user) = (visit.taught_series().await?, visit.user()?);
    let (words, stretch) = (visit.field("filter"), visit.stretch(50)?);
    let activities = visit.store().listed_in_series(user.id, series.id).await?;
    let mut found = visit.store().search_exercises(user, words, stretch).await?;
    let pager = visit.pager(stretch, found.len());
    found.retain(|one| activities.iter().all(|added| added.exercise.id != one.exercise.id));
    let searching = visit.address().contains('?');
    let form = Form {
        t: visit.t,
        base: visit.base(),
        course: &course,
        series: &series,
        activities,
        words,
        searching,
        found,
        pager,
    };
    Ok(visit.layout(&series.name).in_course(Some(&course)).show(&form))
}

/// The moment at which clocks in the zone show that time; the later one if they show it twice.
/// A fault is the key of its message.
fn moment(clock: &str, zone: &str) -> Result<Option<Time>, &'static str> {
    if clock.is_empty() {
        return Ok(None);
    }
    let clock: DateTime =
        clock.parse().ok().filter(|clock: &DateTime| clock.year() >= 1970).ok_or("not-a-time")?;
    let moment = TimeZone::get(zone.trim()).map_err(|_| "unknown-zone")?.to_ambiguous_timestamp(clock);
    if matches!(moment.offset(), AmbiguousOffset::Gap { .. }) {
        return Err("skipped-time");
    }
    Ok(Some(Time(moment.later().map_err(|_| "not-a-time")?)))
}

pub async fn update(visit: Visit) -> Reply {
    let (course, series) = visit.taught_series().await?;
    let visibility = Visibility::ALL.into_iter().find(|one| one.as_str() == visit.field("visibility"));
    let series = Series {
        name: visit.name()?,
        description: visit.words("description", LONGEST_DESCRIPTION)?,
        visibility: visibility.ok_or_else(|| visit.refuse("unknown-choice"))?,
        deadline: moment(visit.field("deadline"), visit.field("time_zone"))
            .map_err(|key| visit.refuse(key))?,
        ..series
    };
    visit.store().update_series(&series).await?;
    go_to(&format!("/courses/{}#series-{}", course.id, series.id))
}

/// `None` asks for removal.
fn direction(visit: &Visit) -> Outcome<Option<Move>> {
    match visit.field("action") {
        "up" => Ok(Some(Move::Up)),
        "down" => Ok(Some(Move::Down)),
        "remove" => Ok(None),
        _ => Err(visit.refuse("unknown-choice")),
    }
}

/// The next sync would undo a change to a series that follows a folder.
async fn arrangeable(visit: &Visit) -> Outcome<Series> {
    let (_, series) = visit.taught_series().await?;
    if series.folder.is_some() { Err(visit.refuse("follows-folder")) } else { Ok(series) }
}

pub async fn arrange(visit: Visit) -> Reply {
    let series = arrangeable(&visit).await?;
    match direction(&visit)? {
        Some(direction) => visit.store().move_series(&series, direction).await?,
        None => visit.store().remove_series(series.id).await?,
    }
    go_to(&format!("/courses/{}#series-{}", series.course_id, series.id))
}

pub async fn add_activities(visit: Visit) -> Reply {
    let series = arrangeable(&visit).await?;
    let ids: Vec<i64> = visit
        .fields("activity")
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| visit.refuse("unknown-choice"))?;
    if ids.len() > MOST_ADDED_AT_ONCE {
        return Err(Failure::invalid(visit.t.count("too-many-at-once", MOST_ADDED_AT_ONCE)));
    }
    visit.store().add_to_series(series.id, &ids).await?;
    go_to(&format!("/series/{}/edit", series.id))
}

pub async fn arrange_activity(visit: Visit) -> Reply {
    let (series, exercise_id) = (arrangeable(&visit).await?, visit.id("activity")?);
    match direction(&visit)? {
        Some(direction) => visit.store().move_in_series(series.id, exercise_id, direction).await?,
        None => visit.store().take_from_series(series.id, exercise_id).await?,
    }
    go_to(&format!("/series/{}/edit", series.id))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deadline_is_read_in_its_zone() {
        let utc = |clock, zone| moment(clock, zone).map(|time| time.unwrap().0.to_string());
        assert_eq!(utc("2027-01-15T22:00", "Europe/Brussels").unwrap(), "2027-01-15T21:00:00Z");
        assert_eq!(utc("2027-07-15T22:00", "Europe/Brussels").unwrap(), "2027-07-15T20:00:00Z");
        assert_eq!(utc("2027-10-31T02:30", "Europe/Brussels").unwrap(), "2027-10-31T01:30:00Z");
        assert_eq!(utc("2027-01-15T22:00", "Asia/Kathmandu").unwrap(), "2027-01-15T16:15:00Z");
        assert_eq!(utc("2027-03-28T02:30", "Europe/Brussels"), Err("skipped-time"));
        assert_eq!(utc("2027-01-15T22:00", "Atlantis"), Err("unknown-zone"));
        assert_eq!(utc("tomorrow", "UTC"), Err("not-a-time"));
    }
}
