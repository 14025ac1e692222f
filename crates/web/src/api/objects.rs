//! The API's objects, with the fields that Dodona's clients read.

use selloi_feedback::Permission;
use selloi_store::{self as store, Listed, Page, Role, Time};
use serde::Serialize;
use utoipa::ToSchema;

use crate::failure::{Failure, Outcome};
use crate::progress::Progress;
use crate::reach::activity_address;
use crate::visit::Visit;

#[derive(Serialize, ToSchema)]
pub struct Root {
    /// Absent without a token.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<User>,
    pub deadline_series: Vec<Series>,
    pub version: &'static str,
    pub min_supported_client: u32,
}

#[derive(Serialize, ToSchema)]
pub struct Receipt {
    pub status: &'static str,
    pub id: i64,
    pub exercise_id: i64,
    pub course_id: Option<i64>,
    pub url: String,
}

#[derive(Serialize, ToSchema)]
pub struct User {
    id: i64,
    username: String,
    first_name: String,
    last_name: String,
    email: String,
    /// `student`, `staff` or `zeus`.
    permission: &'static str,
    time_zone: &'static str,
    lang: String,
    url: String,
    submissions: String,
    submission_count: i64,
    correct_exercises: i64,
    subscribed_courses: Vec<Course>,
}

#[derive(Serialize, ToSchema)]
pub struct Course {
    id: i64,
    name: String,
    teacher: String,
    /// The school year in which it was made, such as `2026-2027`.
    year: String,
    color: &'static str,
    visibility: &'static str,
    registration: &'static str,
    created_at: String,
    updated_at: String,
    url: String,
    series: String,
}

#[derive(Serialize, ToSchema)]
pub struct Series {
    id: i64,
    name: String,
    description: String,
    order: i64,
    /// `open`, `hidden` or `closed`.
    visibility: &'static str,
    visibility_start: Option<String>,
    deadline: Option<String>,
    created_at: String,
    updated_at: String,
    url: String,
    course: String,
    exercises: String,
}

#[derive(Serialize, ToSchema)]
pub struct Activity {
    id: i64,
    name: String,
    /// `Exercise` or `ContentPage`.
    r#type: &'static str,
    description_format: &'static str,
    description_url: String,
    url: String,
    boilerplate: Option<String>,
    #[schema(inline)]
    programming_language: Language,
    /// All that a hand-in may name, the default first.
    languages: Vec<String>,
    has_solution: bool,
    has_correct_solution: bool,
    last_solution_is_best: bool,
    accepted: bool,
    accepted_before_deadline: bool,
    has_read: bool,
}

#[derive(Serialize, ToSchema)]
struct Language {
    id: usize,
    name: String,
    extension: &'static str,
}

#[derive(Serialize, ToSchema)]
pub struct Submission {
    id: i64,
    created_at: String,
    /// `queued`, `running`, a verdict such as `correct` or `wrong`, or `unknown` once cancelled.
    status: &'static str,
    summary: Option<String>,
    accepted: bool,
    /// Null for the exercise's default.
    language: Option<String>,
    has_annotations: bool,
    url: String,
    user: String,
    exercise: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    course: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    series: Option<String>,
    /// Not in lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    code: Option<String>,
    /// Not in lists. A string that holds the feedback as JSON; empty while waiting.
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
}

/// A language's id in the API is its place here, so add to the end.
#[rustfmt::skip]
const EXTENSIONS: [(&str, &str); 15] = [
    ("text", "txt"), ("python", "py"), ("bash", "sh"), ("javascript", "js"), ("typescript", "ts"),
    ("c", "c"), ("cpp", "cpp"), ("java", "java"), ("kotlin", "kt"), ("csharp", "cs"),
    ("haskell", "hs"), ("r", "r"), ("sql", "sql"), ("html", "html"), ("prolog", "pl"),
];

fn place_of(language: &str) -> usize {
    EXTENSIONS.iter().position(|(name, _)| name.eq_ignore_ascii_case(language)).unwrap_or(0)
}

pub fn extension(language: &str) -> &'static str {
    EXTENSIONS[place_of(language)].1
}

/// With milliseconds and a numeric offset, which is what the Java client parses.
fn stamp(time: Time) -> String {
    time.0.strftime("%Y-%m-%dT%H:%M:%S%.3f+00:00").to_string()
}

fn url(visit: &Visit, path: String) -> String {
    format!("{}{path}.json", visit.base())
}

impl User {
    /// Of the user's courses, it lists those that admit the visitor too.
    pub async fn new(visit: &Visit, user: &store::User) -> Outcome<Self> {
        let (submission_count, correct_exercises) = visit.store().totals(user.id).await?;
        let mut courses = visit.store().courses(user, true, "", Page::ALL).await?;
        if user.id != visit.user()?.id {
            let shared = visit.store().courses(visit.user()?, false, "", Page::ALL).await?;
            courses.retain(|course| shared.iter().any(|own| own.id == course.id));
        }
        Ok(Self {
            id: user.id,
            username: user.username.clone(),
            first_name: user.first_name.clone(),
            last_name: user.last_name.clone(),
            email: user.email.clone().unwrap_or_default(),
            permission: match user.role {
                Role::Student => "student",
                Role::Teacher => "staff",
                Role::Admin => "zeus",
            },
            time_zone: "UTC",
            lang: user.locale.clone().unwrap_or_else(|| visit.t.0.as_str().into()),
            url: url(visit, format!("/users/{}", user.id)),
            submissions: url(visit, format!("/users/{}/submissions", user.id)),
            submission_count,
            correct_exercises,
            subscribed_courses: courses.iter().map(|course| Course::new(visit, course)).collect(),
        })
    }
}

impl Course {
    pub fn new(visit: &Visit, course: &store::Course) -> Self {
        let made = jiff::tz::TimeZone::UTC.to_datetime(course.created_at.0);
        let year = made.year() - i16::from(made.month() < 7);
        let is_open = course.repository_id.is_some();
        Self {
            id: course.id,
            name: course.name.clone(),
            teacher: course.teacher.clone().unwrap_or_default(),
            year: format!("{year}-{}", year + 1),
            color: "indigo",
            visibility: if is_open { "visible_for_all" } else { "hidden" },
            registration: if is_open { "open_for_all" } else { "closed" },
            created_at: stamp(course.created_at),
            updated_at: stamp(course.updated_at.unwrap_or(course.created_at)),
            url: url(visit, format!("/courses/{}", course.id)),
            series: url(visit, format!("/courses/{}/series", course.id)),
        }
    }
}

impl Series {
    pub fn new(visit: &Visit, series: &store::Series) -> Self {
        Self {
            id: series.id,
            name: series.name.clone(),
            description: series.description.clone(),
            order: series.position,
            visibility: series.visibility.as_str(),
            visibility_start: None,
            deadline: series.deadline.map(stamp),
            created_at: stamp(series.created_at),
            updated_at: stamp(series.updated_at.unwrap_or(series.created_at)),
            url: url(visit, format!("/series/{}", series.id)),
            course: url(visit, format!("/courses/{}", series.course_id)),
            exercises: url(visit, format!("/series/{}/activities", series.id)),
        }
    }
}

impl Activity {
    pub async fn new(
        visit: &Visit,
        listed: &Listed,
        course_id: Option<i64>,
        series: Option<&store::Series>,
    ) -> Outcome<Self> {
        let exercise = &listed.exercise;
        let material = visit.app.material(exercise.version_id).await?;
        let accepted = listed.last_accepted.is_some_and(bool::from);
        let name = Some(listed.language.as_str()).filter(|name| !name.is_empty()).unwrap_or("text");
        let language = Language { id: place_of(name) + 1, name: name.into(), extension: extension(name) };
        Ok(Self {
            id: exercise.id,
            name: exercise.name(visit.t.0).into(),
            r#type: if exercise.reading { "ContentPage" } else { "Exercise" },
            // Whatever it was written in, its address serves HTML.
            description_format: "html",
            description_url: visit.description_url(exercise),
            url: url(visit, activity_address(course_id, series.map(|series| series.id), exercise.id)),
            boilerplate: material.boilerplate(visit.t.0).map(String::from),
            // The Neovim plugin reads this of every activity that a search finds.
            programming_language: language,
            languages: material.version.languages.clone(),
            has_solution: listed.last_accepted.is_some(),
            has_correct_solution: listed.solved_at.is_some(),
            last_solution_is_best: accepted || listed.solved_at.is_none(),
            accepted,
            accepted_before_deadline: Progress::of(listed, series.and_then(|series| series.deadline))
                == Progress::Solved,
            has_read: listed.read_at.is_some(),
        })
    }
}

impl Submission {
    pub fn new(visit: &Visit, submission: &store::Submission) -> Self {
        let &store::Submission { id, user_id, exercise_id, course_id, series_id, .. } = submission;
        Self {
            id,
            created_at: stamp(submission.created_at),
            status: submission.status.as_str(),
            summary: submission.summary.clone(),
            accepted: submission.accepted,
            language: submission.language.clone(),
            // Dodona means remarks by teachers.
            has_annotations: false,
            url: url(visit, format!("/submissions/{id}")),
            user: url(visit, format!("/users/{user_id}")),
            exercise: url(visit, activity_address(course_id, None, exercise_id)),
            course: course_id.map(|id| url(visit, format!("/courses/{id}"))),
            series: series_id.map(|id| url(visit, format!("/series/{id}"))),
            code: None,
            result: None,
        }
    }

    pub async fn in_full(visit: &Visit, submission: &store::Submission, reader: Permission) -> Outcome<Self> {
        let result = match submission.judgement_id {
            Some(id) => {
                serde_json::to_string(&visit.store().judgement(id).await?.feedback.visible_to(reader))
            }
            None => Ok(String::new()),
        };
        let code = visit.store().code(submission.id).await?;
        Ok(Self { code, result: Some(result.map_err(Failure::internal)?), ..Self::new(visit, submission) })
    }
}
