//! A user's own settings and API tokens.

use askama::Template;
use axum::response::{IntoResponse, Redirect};
use selloi_feedback::Locale;
use selloi_store::{ApiToken, User};

use crate::failure::{Failure, Reply};
use crate::layout::{go_to, moment};
use crate::text::Text;
use crate::visit::Visit;

const MOST_TOKENS: usize = 50;
const YEAR: u32 = 365 * 24 * 60 * 60;

#[derive(Template)]
#[template(path = "account.html")]
struct Account<'a> {
    t: Text,
    visit: &'a Visit,
    user: &'a User,
    has_password: bool,
    tokens: Vec<ApiToken>,
    new_token: Option<String>,
}

async fn page(visit: &Visit, new_token: Option<String>) -> Reply {
    let (t, user) = (visit.t, visit.user()?);
    let has_password = visit.store().password_hash(user.id).await?.is_some();
    let account =
        Account { t, visit, user, has_password, tokens: visit.store().api_tokens(user.id).await?, new_token };
    Ok(visit.layout(&t.say("account")).leads_to_provider().show(&account))
}

pub async fn show(visit: Visit) -> Reply {
    page(&visit, None).await
}

pub async fn create_token(visit: Visit) -> Reply {
    let user = visit.session_user()?;
    if visit.store().api_tokens(user.id).await?.len() >= MOST_TOKENS {
        return Err(Failure::invalid(visit.t.count("too-many-tokens", MOST_TOKENS)));
    }
    page(&visit, Some(visit.store().create_api_token(user.id, &visit.name()?).await?)).await
}

pub async fn revoke_token(visit: Visit) -> Reply {
    visit.store().revoke_api_token(visit.user()?.id, visit.id("token")?).await?;
    go_to("/account")
}

/// The language belongs to the user, the theme to the device.
pub async fn set_preferences(visit: Visit) -> Reply {
    let cookie = match (visit.field("language").parse::<Locale>(), visit.field("theme")) {
        (Ok(locale), _) => {
            if let Ok(user) = visit.user() {
                visit.store().set_locale(user.id, locale).await?;
            }
            visit.set_cookie("language", locale.as_str(), Some(YEAR))
        }
        (_, theme @ ("light" | "dark" | "auto")) => visit.set_cookie("theme", theme, Some(YEAR)),
        _ => return Err(visit.refuse("unknown-choice")),
    };
    Ok(([cookie], Redirect::to(visit.next())).into_response())
}
