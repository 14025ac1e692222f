//! Every address. `server` has taken off a language prefix, a final slash and `.json`.

use selloi_store::Role;

use super::Access::{self, Anyone, Frame};
use super::{Route, get, post};
use crate::operations::{self, metrics, waits};
use crate::pages::{
    account, activities, courses, failures, grid, home, members, parts, people, rejudges, repositories,
    series, submissions,
};
use crate::sign_in::{self, link, openid, password};
use crate::{api, assets, description, exports, hand_in, stream, webhook};

const USER: Access = Access::AtLeast(Role::Student);
const TEACHER: Access = Access::AtLeast(Role::Teacher);
const ADMIN: Access = Access::AtLeast(Role::Admin);

#[rustfmt::skip]
pub(super) fn all() -> Vec<Route> {
    vec![
        get("/", Anyone, home::show),
        get("/assets/{version}/{*file}", Frame, assets::show),
        get("/openapi", Anyone, api::document),
        get("/notifications", USER, api::notifications),
        Route { body_limit: webhook::MAX_BYTES, ..post("/webhooks/{repository}", Anyone, webhook::receive) },
        Route { body_limit: webhook::MAX_BYTES, ..post("/repositories/{repository}/hook", Anyone, webhook::receive) },

        get("/health", Anyone, operations::health),
        get("/ready", Anyone, operations::readiness),
        get("/metrics", ADMIN, metrics::show),
        get("/waits", ADMIN, waits::show),

        get("/sign-in", Anyone, password::form),
        post("/sign-in", Anyone, password::sign_in),
        post("/sign-out", Anyone, sign_in::sign_out),
        get("/links/{secret}", Anyone, link::form),
        post("/links/{secret}", Anyone, link::sign_in),
        post("/openid/start", Anyone, openid::start),
        get("/openid/callback", Anyone, openid::callback),
        post("/preferences", Anyone, account::set_preferences),
        get("/account", USER, account::show),
        post("/account/password", USER, password::change),
        post("/account/tokens", USER, account::create_token),
        post("/account/tokens/{token}/revoke", USER, account::revoke_token),

        get("/users", ADMIN, people::list),
        post("/users", ADMIN, people::create),
        get("/users/{user}", USER, people::show),
        post("/users/{user}", ADMIN, people::update),
        post("/users/{user}/link", TEACHER, people::create_link),
        get("/users/{user}/submissions", USER, submissions::list),

        get("/repositories", TEACHER, repositories::list),
        post("/repositories", TEACHER, repositories::add),
        get("/repositories/{repository}", TEACHER, repositories::show),
        post("/repositories/{repository}/sync", TEACHER, repositories::sync),
        post("/repositories/{repository}/token", TEACHER, repositories::set_token),
        post("/repositories/{repository}/remove", TEACHER, repositories::remove),

        get("/courses", USER, courses::list),
        post("/courses", TEACHER, courses::create),
        get("/courses/{course}", USER, courses::show),
        get("/courses/{course}/edit", TEACHER, courses::form),
        post("/courses/{course}", TEACHER, courses::update),
        post("/courses/{course}/remove", TEACHER, courses::remove),
        get("/courses/{course}/subscribe", USER, members::subscribe),
        get("/courses/{course}/join/{secret}", USER, members::invitation),
        post("/courses/{course}/join/{secret}", USER, members::join),
        post("/courses/{course}/join-link", TEACHER, members::set_join_link),
        get("/courses/{course}/members", TEACHER, members::list),
        post("/courses/{course}/members", TEACHER, members::set),
        post("/courses/{course}/class-list", TEACHER, members::import),
        get("/courses/{course}/series", USER, series::list),
        post("/courses/{course}/series", TEACHER, series::create),
        get("/courses/{course}/submissions", USER, submissions::list),
        get("/courses/{course}/scoresheet", TEACHER, exports::scores),
        get("/courses/{course}/rejudges", TEACHER, rejudges::list),

        get("/series/{series}", USER, series::show),
        get("/series/{series}/edit", TEACHER, series::form),
        post("/series/{series}", TEACHER, series::update),
        post("/series/{series}/arrange", TEACHER, series::arrange),
        get("/series/{series}/activities", USER, activities::of_series),
        post("/series/{series}/activities", TEACHER, series::add_activities),
        post("/series/{series}/activities/{activity}/arrange", TEACHER, series::arrange_activity),
        get("/series/{series}/grid", TEACHER, grid::show),
        get("/series/{series}/grid/changes", TEACHER, grid::changes),
        get("/series/{series}/scoresheet", TEACHER, exports::scores),
        get("/series/{series}/code", TEACHER, exports::code),
        post("/series/{series}/mass_rejudge", TEACHER, rejudges::of_series),

        get("/activities", USER, activities::search),
        get("/activities/{activity}", USER, activities::show),
        get("/courses/{course}/activities/{activity}", USER, activities::show),
        get("/courses/{course}/series/{series}/activities/{activity}", USER, activities::show),
        get("/activities/{activity}/submissions", USER, submissions::list),
        get("/courses/{course}/activities/{activity}/submissions", USER, submissions::list),
        get("/courses/{course}/series/{series}/activities/{activity}/submissions", USER, submissions::list),
        get("/courses/{course}/activities/{activity}/failures", TEACHER, failures::show),
        post("/activities/{activity}/read", USER, activities::mark_as_read),
        post("/courses/{course}/activities/{activity}/read", USER, activities::mark_as_read),
        post("/activity_read_states", USER, activities::mark_as_read),
        get("/activities/{activity}/description/{secret}", Frame, description::add_slash),
        get("/activities/{activity}/description/{secret}/", Frame, description::show),
        get("/activities/{activity}/description/{secret}/media/{*file}", Frame, description::media),

        post("/submissions", USER, hand_in::submit),
        post("/try-outs", USER, hand_in::try_out),
        get("/submissions", USER, submissions::list),
        get("/submissions/{submission}", USER, submissions::show),
        get("/submissions/{submission}/download", USER, submissions::download),
        get("/submissions/{submission}/media/{*file}", USER, description::media_of_submission),
        get("/submissions/{submission}/events", USER, stream::events),
        get("/submissions/{submission}/state", USER, stream::state),
        get("/submissions/{submission}/feedback/{tab}", USER, parts::tab),
        get("/submissions/{submission}/feedback/{tab}/{context}", USER, parts::context),
        get("/submissions/{submission}/feedback/{tab}/{context}/{test}", USER, parts::output),
        post("/submissions/{submission}/cancel", USER, hand_in::cancel),
        post("/submissions/{submission}/shown", USER, hand_in::shown),
        get("/submissions/{submission}/evaluate", TEACHER, rejudges::of_submission),
        post("/submissions/{submission}/evaluate", TEACHER, rejudges::of_submission),
        post("/submissions/mass_rejudge", TEACHER, rejudges::of_exercise),
        get("/rejudges/{rejudge}", TEACHER, rejudges::show),
    ]
}
