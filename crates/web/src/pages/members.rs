//! Who is in a course: joining by link, class lists, and other teachers.

use askama::Template;
use axum::Json;
use axum::body::{Body, Bytes};
use axum::extract::{FromRequest, Multipart, Request};
use axum::http::StatusCode;
use axum::response::IntoResponse;
use selloi_store::{Course, Page, Role, User, new_secret};
use serde_json::json;

use super::courses::Heading;
use super::people;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::go_to;
use crate::reach::{allow, is_secret};
use crate::text::Text;
use crate::visit::Visit;
use crate::{api, class_list};

#[derive(Template)]
#[template(path = "members.html")]
struct Members<'a> {
    t: Text,
    heading: Heading<'a>,
    course: &'a Course,
    base: String,
    own_id: i64,
    groups: [(String, Vec<User>); 2],
    pager: String,
}

#[derive(Template)]
#[template(path = "join.html")]
struct Invitation<'a> {
    t: Text,
    course: &'a Course,
}

pub async fn list(visit: Visit) -> Reply {
    let (t, course, stretch) =
        (visit.t, &visit.taught_course(visit.id("course")?).await?, visit.stretch(200)?);
    let teachers = visit.store().members(course.id, Role::Teacher, Page::ALL).await?;
    let students = visit.store().members(course.id, Role::Student, stretch).await?;
    let (heading, pager) = (Heading { t, course, current: "/members" }, visit.pager(stretch, students.len()));
    let groups = [(t.say("teachers"), teachers), (t.say("students"), students)];
    let members = Members { t, heading, course, base: visit.base(), own_id: visit.user()?.id, groups, pager };
    Ok(visit.layout(&t.say("members")).in_course(Some(course)).show(&members))
}

fn back_to_list(course: &Course) -> Reply {
    go_to(&format!("/courses/{}/members", course.id))
}

/// Gives the user of that name a role in the course, or with the role `none` takes them out.
pub async fn set(visit: Visit) -> Reply {
    let course = visit.taught_course(visit.id("course")?).await?;
    let user = visit
        .store()
        .user_named(visit.field("username"))
        .await?
        .ok_or_else(|| visit.refuse("unknown-username"))?;
    let role = (visit.field("role") != "none")
        .then(|| people::role(&visit))
        .transpose()?
        .map(|role| role.min(Role::Teacher));
    if role > Some(user.role) {
        return Err(visit.refuse("not-a-teacher"));
    }
    if user.id == visit.user()?.id && !visit.is(Role::Admin) {
        return Err(visit.refuse("own-role"));
    }
    visit.store().set_membership(course.id, user.id, role).await?;
    back_to_list(&course)
}

async fn uploaded_file(visit: &Visit) -> Option<Bytes> {
    let request = Request::builder()
        .header("content-type", visit.header("content-type"))
        .body(Body::from(visit.body.clone()));
    let mut parts = Multipart::from_request(request.ok()?, &()).await.ok()?;
    parts.next_field().await.ok()??.bytes().await.ok()
}

pub async fn import(visit: Visit) -> Reply {
    let course = visit.taught_course(visit.id("course")?).await?;
    let file = uploaded_file(&visit).await.ok_or_else(|| visit.refuse("list-empty"))?;
    let class = class_list::parse(&file).map_err(|fault| Failure::invalid(fault.explain(visit.t)))?;
    people::show_links(
        &visit,
        visit.store().enrol_all(course.id, &class).await?,
        &format!("/courses/{}/members", course.id),
    )
}

/// A new link makes the old one useless.
pub async fn set_join_link(visit: Visit) -> Reply {
    let mut course = visit.taught_course(visit.id("course")?).await?;
    course.join_secret = (visit.field("link") == "new").then(new_secret).transpose()?;
    visit.store().update_course(&course).await?;
    back_to_list(&course)
}

async fn invited_to(visit: &Visit) -> Outcome<Course> {
    let course = visit.any_course(visit.id("course")?).await?;
    let is_invited = is_secret(visit.param("secret"), course.join_secret.as_deref());
    if is_invited {
        Ok(course)
    } else {
        Err(Failure::Refused(StatusCode::NOT_FOUND, visit.t.say("link-gone")))
    }
}

pub async fn invitation(visit: Visit) -> Reply {
    let course = invited_to(&visit).await?;
    if course.enrolled {
        return go_to(&format!("/courses/{}", course.id));
    }
    Ok(visit.layout(&course.name).narrow().show(&Invitation { t: visit.t, course: &course }))
}

pub async fn join(visit: Visit) -> Reply {
    let course = invited_to(&visit).await?;
    visit.store().enrol(course.id, visit.user()?.id).await?;
    go_to(&format!("/courses/{}", course.id))
}

pub async fn subscribe(visit: Visit) -> Reply {
    visit.guard_changing_get()?;
    let course = visit.any_course(visit.id("course")?).await?;
    if course.enrolled {
        return Ok((StatusCode::UNPROCESSABLE_ENTITY, Json(json!({ "errors": ["already subscribed"] })))
            .into_response());
    }
    allow(course.admits() || is_secret(visit.field("secret"), course.join_secret.as_deref()))?;
    visit.store().enrol(course.id, visit.user()?.id).await?;
    api::json(&visit, &api::Course::new(&visit, &course))
}
