//! The user's courses and coming deadlines.

use askama::Template;
use selloi_store::{Course, Page, Role, Series};

use crate::api;
use crate::failure::Reply;
use crate::layout::{deadline, go_to};
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "home.html")]
struct Home {
    t: Text,
    courses: Vec<Course>,
    due: Vec<Series>,
    may_teach: bool,
    is_admin: bool,
}

impl Home {
    fn course_of(&self, series: &Series) -> &str {
        self.courses.iter().find(|course| course.id == series.course_id).map_or("", |course| &course.name)
    }
}

pub async fn show(visit: Visit) -> Reply {
    let mut root = api::Root {
        user: None,
        deadline_series: Vec::new(),
        version: env!("CARGO_PKG_VERSION"),
        min_supported_client: 0,
    };
    let Ok(user) = visit.user() else {
        return if visit.wants_page() { go_to("/sign-in") } else { api::json(&visit, &root) };
    };
    let due = visit.store().series_due(user).await?;
    if visit.wants_json() {
        root.user = Some(api::User::new(&visit, user).await?);
        root.deadline_series = due.iter().map(|series| api::Series::new(&visit, series)).collect();
        return api::json(&visit, &root);
    }
    let courses = visit.store().courses(user, false, "", Page::ALL).await?;
    let home = Home {
        t: visit.t,
        courses,
        due,
        may_teach: visit.is(Role::Teacher),
        is_admin: visit.is(Role::Admin),
    };
    Ok(visit.layout(&visit.t.say("courses")).show(&home))
}
