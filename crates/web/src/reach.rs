//! Finds what an address names, and refuses what its visitor may not see.

use selloi_feedback::Permission;
use selloi_store::{Course, Exercise, Role, Series, Submission, Visibility, digest};

use crate::failure::{Failure, Outcome};
use crate::visit::Visit;

/// The course and the series in which an exercise is approached.
#[derive(Default)]
pub struct Setting {
    pub course_id: Option<i64>,
    pub series: Option<Series>,
}

impl Setting {
    pub fn address(&self, exercise_id: i64) -> String {
        activity_address(self.course_id, self.series.as_ref().map(|series| series.id), exercise_id)
    }
}

pub fn activity_address(course_id: Option<i64>, series_id: Option<i64>, exercise_id: i64) -> String {
    match (course_id, series_id) {
        (Some(course), Some(series)) => format!("/courses/{course}/series/{series}/activities/{exercise_id}"),
        (Some(course), None) => format!("/courses/{course}/activities/{exercise_id}"),
        (None, _) => format!("/activities/{exercise_id}"),
    }
}

/// Compares digests, so that the time it takes tells nothing about the secret.
pub fn is_secret(given: &str, secret: Option<&str>) -> bool {
    secret.is_some_and(|secret| digest(given) == digest(secret))
}

pub fn allow(is_allowed: bool) -> Outcome<()> {
    if is_allowed { Ok(()) } else { Err(Failure::Forbidden) }
}

impl Visit {
    /// Whether or not it admits the visitor.
    pub async fn any_course(&self, id: i64) -> Outcome<Course> {
        self.store().course(self.user()?, id).await?.ok_or(Failure::NotFound)
    }

    pub async fn course(&self, id: i64) -> Outcome<Course> {
        let course = self.any_course(id).await?;
        allow(course.admits()).map(|()| course)
    }

    pub async fn taught_course(&self, id: i64) -> Outcome<Course> {
        let course = self.any_course(id).await?;
        allow(course.teaches).map(|()| course)
    }

    /// A course that something belongs to, if it still admits the visitor.
    pub async fn course_if_open(&self, id: Option<i64>) -> Outcome<Option<Course>> {
        let Some(id) = id else { return Ok(None) };
        Ok(self.store().course(self.user()?, id).await?.filter(Course::admits))
    }

    /// The series in the path. A member who brings a hidden series' `token` sees it from then on.
    pub async fn series(&self) -> Outcome<(Course, Series)> {
        let user = self.user()?;
        let series = self.store().series(user, self.id("series")?).await?.ok_or(Failure::NotFound)?;
        let course = self.course(series.course_id).await?;
        if !series.visible {
            allow(
                series.visibility == Visibility::Hidden
                    && is_secret(self.field("token"), series.secret.as_deref()),
            )?;
            self.store().unlock_series(series.id, user.id).await?;
        }
        Ok((course, series))
    }

    pub async fn taught_series(&self) -> Outcome<(Course, Series)> {
        let (course, series) = self.series().await?;
        allow(course.teaches).map(|()| (course, series))
    }

    /// Where the visitor can work on the exercise: as near to the course and the series asked for
    /// as is allowed. Teachers reach every exercise, since they must choose among them.
    pub async fn setting(
        &self,
        exercise: &Exercise,
        course_id: Option<i64>,
        series_id: Option<i64>,
    ) -> Outcome<Setting> {
        let mut all = self.store().series_with_exercise(self.user()?, exercise.id).await?;
        allow(!exercise.removed && (!all.is_empty() || self.is(Role::Teacher)))?;
        all.retain(|series| {
            Some(series.course_id) == course_id || (course_id.is_none() && Some(series.id) == series_id)
        });
        let asked = all.iter().position(|series| Some(series.id) == series_id).unwrap_or(0);
        let series = all.into_iter().nth(asked);
        Ok(Setting { course_id: series.as_ref().map(|series| series.course_id), series })
    }

    /// The exercise in the path, which must be in the course and the series that the path names.
    pub async fn activity(&self) -> Outcome<(Exercise, Setting)> {
        let (course_id, series_id) = (self.optional_id("course")?, self.optional_id("series")?);
        let exercise = self.store().exercise(self.id("activity")?).await?.ok_or(Failure::NotFound)?;
        let setting = self.setting(&exercise, course_id, series_id).await?;
        let found = setting.series.as_ref().map(|series| series.id);
        if let Some(course_id) =
            course_id.filter(|_| found.is_none() || series_id.is_some_and(|asked| Some(asked) != found))
        {
            // Its teachers can still open an exercise that they have taken out of the course.
            self.taught_course(course_id).await?;
            return Ok((exercise, Setting { course_id: Some(course_id), series: None }));
        }
        Ok((exercise, setting))
    }

    /// The submission in the path, and how much of its feedback the visitor may read.
    pub async fn submission(&self) -> Outcome<(Submission, Permission)> {
        let submission = self.store().submission(self.id("submission")?).await?.ok_or(Failure::NotFound)?;
        self.reader_of(&submission).await.map(|reader| (submission, reader))
    }

    pub async fn reader_of(&self, submission: &Submission) -> Outcome<Permission> {
        let user = self.user()?;
        let is_own = submission.user_id == user.id;
        Ok(match (user.role, submission.course_id) {
            (Role::Admin, _) => Permission::Zeus,
            (Role::Teacher, None) if is_own || self.store().is_sample(submission.id).await? => {
                Permission::Staff
            }
            (Role::Teacher, course_id)
                if self.course_if_open(course_id).await?.is_some_and(|course| course.teaches) =>
            {
                Permission::Staff
            }
            _ => allow(is_own).map(|()| Permission::Student)?,
        })
    }

    /// For the routes that Dodona's API makes a GET although they change something. Another
    /// site can make a browser send a GET with its cookie, but not with a token.
    pub fn guard_changing_get(&self) -> Outcome<()> {
        allow(!self.is_get() || self.token().is_some())
    }
}
