//! What every request goes through on its way to a handler.

mod table;

use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{HeaderValue, Method};
use axum::response::Response;
use axum::routing::{MethodFilter, on};
use futures_util::future::BoxFuture;
use selloi_store::Role;

use crate::app::App;
use crate::failure::{Failure, Reply};
use crate::visit::Visit;

/// The least that a route asks. Handlers check the rest, such as teaching this very course.
#[derive(Clone, Copy, PartialEq)]
enum Access {
    /// For a description's frame, which has no session. The only routes on the descriptions' host.
    Frame,
    Anyone,
    AtLeast(Role),
}

/// Handlers are boxed to one type, so that the router's generic code is compiled once.
type Handler = Box<dyn Fn(Visit) -> BoxFuture<'static, Reply> + Send + Sync>;

struct Route {
    method: Method,
    path: &'static str,
    access: Access,
    body_limit: usize,
    handler: Handler,
}

fn get<F>(path: &'static str, access: Access, handler: fn(Visit) -> F) -> Route
where
    F: Future<Output = Reply> + Send + 'static,
{
    Route {
        method: Method::GET,
        path,
        access,
        body_limit: 0,
        handler: Box::new(move |visit| Box::pin(handler(visit))),
    }
}

fn post<F>(path: &'static str, access: Access, handler: fn(Visit) -> F) -> Route
where
    F: Future<Output = Reply> + Send + 'static,
{
    Route { method: Method::POST, body_limit: 1024 * 1024, ..get(path, access, handler) }
}

/// The method and the pattern of every route.
pub fn route_list() -> Vec<(String, &'static str)> {
    table::all().into_iter().map(|route| (route.method.to_string(), route.path)).collect()
}

pub fn router(app: Arc<App>) -> Router {
    let serve = |route: Route| {
        let (app, route) = (app.clone(), Arc::new(route));
        move |request: Request| answer(app, route, request)
    };
    let mut router = Router::new();
    for route in table::all() {
        let filter = if route.method == Method::GET { MethodFilter::GET } else { MethodFilter::POST };
        router = router.route(route.path, on(filter, serve(route)));
    }
    router.fallback(serve(get("", Access::Anyone, |_| async { Err(Failure::NotFound) })))
}

async fn answer(app: Arc<App>, route: Arc<Route>, request: Request) -> Response {
    let (parts, body) = request.into_parts();
    let mut visit = Visit::begin(app, route.path, parts).await;
    let reply = match admit(&route, &mut visit, body).await {
        Ok(()) => (route.handler)(visit.clone()).await,
        Err(failure) => Err(failure),
    };
    let mut response = reply.unwrap_or_else(|failure| failure.respond(&visit));
    for (name, value) in [
        ("content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox allow-downloads"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        // School computers are shared: the back button must not show the last student's work.
        ("cache-control", "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

async fn admit(route: &Route, visit: &mut Visit, body: axum::body::Body) -> Result<(), Failure> {
    if route.access == Access::Frame {
        return Ok(());
    }
    if visit.is_on_descriptions_host() {
        return Err(Failure::NotFound);
    }
    // Before any refusal: a connection that is closed on an unread body may lose the answer.
    if route.body_limit > 0 {
        visit.read(body, route.body_limit).await?;
    }
    if !visit.is_get() && visit.token().is_none() && visit.is_cross_site() {
        return Err(Failure::Forbidden);
    }
    visit.identify().await?;
    match route.access {
        Access::AtLeast(role) if visit.user()?.role < role => Err(Failure::Forbidden),
        _ => Ok(()),
    }
}
