//! Accounts, as admins and teachers see them.

use askama::Template;
use selloi_store::{Enrolled, Person, Role, User};

use crate::api;
use crate::failure::{Failure, Outcome, Reply};
use crate::layout::go_to;
use crate::reach::allow;
use crate::sign_in::link_address;
use crate::text::Text;
use crate::visit::Visit;

#[derive(Template)]
#[template(path = "people.html")]
struct People<'a> {
    t: Text,
    words: &'a str,
    users: Vec<User>,
    pager: String,
}

#[derive(Template)]
#[template(path = "person.html")]
struct Profile<'a> {
    t: Text,
    user: &'a User,
    may_edit: bool,
    may_link: bool,
}

/// Sign-in links, which can be shown only once.
#[derive(Template)]
#[template(path = "links.html")]
struct Links<'a> {
    t: Text,
    base: String,
    people: Vec<Enrolled>,
    spreadsheet: String,
    back: &'a str,
}

pub fn show_links(visit: &Visit, people: Vec<Enrolled>, back: &str) -> Reply {
    let (t, base) = (visit.t, visit.base());
    let mut rows = vec![["username", "name", "email", "sign-in-link"].map(|key| t.say(key)).to_vec()];
    for Enrolled { user, link } in &people {
        let link = link.as_ref().map(|secret| link_address(&base, secret)).unwrap_or_default();
        rows.push(vec![user.username.clone(), user.name(), user.email.clone().unwrap_or_default(), link]);
    }
    let spreadsheet: String =
        url::form_urlencoded::byte_serialize(&crate::exports::spreadsheet(&rows, t.0)?).collect();
    Ok(visit.layout(&t.say("sign-in-links")).show(&Links {
        t,
        base,
        people,
        spreadsheet: spreadsheet.replace('+', "%20"),
        back,
    }))
}

pub async fn list(visit: Visit) -> Reply {
    let (t, words, stretch) = (visit.t, visit.field("filter"), visit.stretch(100)?);
    let users = visit.store().search_users(words, stretch).await?;
    Ok(visit.layout(&t.say("people")).show(&People {
        t,
        words,
        pager: visit.pager(stretch, users.len()),
        users,
    }))
}

pub fn role(visit: &Visit) -> Outcome<Role> {
    Role::ALL
        .into_iter()
        .find(|role| role.as_str() == visit.field("role"))
        .ok_or_else(|| visit.refuse("unknown-choice"))
}

fn person(visit: &Visit) -> Outcome<Person> {
    Ok(Person {
        username: visit.words("username", 200)?,
        first_name: visit.words("first_name", 200)?,
        last_name: visit.words("last_name", 200)?,
        email: Some(visit.words("email", 200)?).filter(|email| !email.is_empty()),
    })
}

pub async fn create(visit: Visit) -> Reply {
    visit.session_user()?;
    let person = Some(person(&visit)?)
        .filter(|person| !person.username.is_empty())
        .ok_or_else(|| visit.refuse("name-needed"))?;
    let user = visit
        .store()
        .create_user(&person, role(&visit)?)
        .await?
        .ok_or_else(|| visit.refuse("username-taken"))?;
    let link = Some(visit.store().create_link(user.id).await?);
    show_links(&visit, vec![Enrolled { user, link }], "/users")
}

/// The user in the path: the visitor, someone in a course of theirs, or anyone for an admin.
async fn known(visit: &Visit) -> Outcome<User> {
    let (visitor, id) = (visit.user()?, visit.id("user")?);
    let user = visit.store().user(id).await?.ok_or(Failure::NotFound)?;
    allow(id == visitor.id || visit.is(Role::Admin) || visit.store().teaches_student(visitor, id).await?)
        .map(|()| user)
}

/// A link opens the account. A teacher can enrol anybody, so enrolment alone is no reason to get one.
async fn may_link(visit: &Visit, user: &User) -> Outcome<bool> {
    let for_student = visit.is(Role::Teacher) && user.role == Role::Student;
    Ok(visit.is(Role::Admin)
        || (for_student && !visit.store().works_for_others(visit.user()?, user.id).await?))
}

pub async fn show(visit: Visit) -> Reply {
    let user = known(&visit).await?;
    if visit.wants_json() {
        return api::json(&visit, &api::User::new(&visit, &user).await?);
    }
    let profile = Profile {
        t: visit.t,
        user: &user,
        may_edit: visit.is(Role::Admin),
        may_link: may_link(&visit, &user).await?,
    };
    Ok(visit.layout(&user.name()).show(&profile))
}

pub async fn update(visit: Visit) -> Reply {
    let (visitor, user) = (visit.session_user()?, known(&visit).await?);
    let (role, disabled) = (role(&visit)?, !visit.field("disabled").is_empty());
    if user.id == visitor.id && (disabled || role != Role::Admin) {
        return Err(visit.refuse("own-role"));
    }
    let Person { first_name, last_name, email, .. } = person(&visit)?;
    visit.store().update_user(&User { first_name, last_name, email, role, disabled, ..user }).await?;
    go_to("/users")
}

pub async fn create_link(visit: Visit) -> Reply {
    let (visitor, user) = (visit.session_user()?, known(&visit).await?);
    allow(may_link(&visit, &user).await?)?;
    tracing::info!(by = visitor.id, user = user.id, "a sign-in link was made");
    let link = Some(visit.store().create_link(user.id).await?);
    show_links(&visit, vec![Enrolled { user, link }], visit.next())
}
