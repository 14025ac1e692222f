//! From connections to requests.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::http::{Request, Uri};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use selloi_feedback::Locale;
use selloi_store::Store;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Semaphore, watch};
use tokio::task::JoinSet;
use tower_service::Service;

use crate::app::App;
use crate::sign_in::Provider;
use crate::{Backend, Options, StartError, routes};

/// How long a connection may take to send its next request's headers.
const HEADER_PATIENCE: Duration = Duration::from_secs(75);
/// How long requests get to end when the server stops.
const GRACE: Duration = Duration::from_secs(5);

/// What an address said before it was brought to its one form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Asked {
    pub json: bool,
    pub locale: Option<Locale>,
}

/// Serves until `stop`, and then lets the requests that are under way end.
pub async fn serve(
    listener: TcpListener,
    store: Store,
    backend: Arc<dyn Backend>,
    options: Options,
    stop: impl Future<Output = ()> + Send,
) -> Result<(), StartError> {
    options.check()?;
    let (announce_stop, stopping) = watch::channel(false);
    let (provider, hashing) = (Provider::new(&options)?, Arc::new(Semaphore::new(2)));
    let app = App {
        store,
        backend,
        options,
        provider,
        hashing,
        stopping: stopping.clone(),
        materials: Default::default(),
        syncs: Default::default(),
    };
    let router = routes::router(Arc::new(app));
    let mut connections = JoinSet::new();
    let mut stop = std::pin::pin!(stop);
    loop {
        tokio::select! {
            () = &mut stop => break,
            Some(_) = connections.join_next() => {}
            accepted = listener.accept() => match accepted {
                Ok((socket, _)) => drop(connections.spawn(converse(socket, router.clone(), stopping.clone()))),
                Err(error) => {
                    // Mostly a lack of file descriptors, which trying again at once would not cure.
                    tracing::warn!(%error, "cannot accept a connection");
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
            },
        }
    }
    drop(listener);
    announce_stop.send_replace(true);
    let _ = tokio::time::timeout(GRACE, async { while connections.join_next().await.is_some() {} }).await;
    Ok(())
}

async fn converse(socket: TcpStream, router: Router, mut stopping: watch::Receiver<bool>) {
    // Nagle's algorithm would hold an event back for up to 40 ms.
    let _ = socket.set_nodelay(true);
    let service = service_fn(move |mut request: Request<hyper::body::Incoming>| {
        let (uri, asked) = normalise(request.uri());
        *request.uri_mut() = uri;
        request.extensions_mut().insert(asked);
        router.clone().call(request)
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_PATIENCE).max_buf_size(64 * 1024);
    let mut connection = std::pin::pin!(builder.serve_connection(TokioIo::new(socket), service));
    tokio::select! {
        _ = &mut connection => return,
        _ = stopping.changed() => connection.as_mut().graceful_shutdown(),
    }
    let _ = connection.await;
}

/// Dodona's clients vary their addresses in four ways, and follow no redirects.
fn normalise(uri: &Uri) -> (Uri, Asked) {
    let mut segments: Vec<&str> = uri.path().split('/').filter(|segment| !segment.is_empty()).collect();
    let locale = segments.first().and_then(|first| first.trim_end_matches(".json").parse::<Locale>().ok());
    // What follows these is a file's name, or the base of relative links.
    let verbatim = segments.first() == Some(&"assets")
        || segments.iter().any(|segment| matches!(*segment, "description" | "media"));
    let json = !verbatim && segments.last().is_some_and(|last| last.ends_with(".json"));
    if locale.is_some() {
        segments.remove(0);
    }
    let mut path = String::new();
    let mut is_file = false;
    for segment in segments {
        let segment = if json { segment.trim_end_matches(".json") } else { segment };
        is_file |= matches!(segment, "assets" | "media");
        if !segment.is_empty() {
            path.extend(["/", if segment == "exercises" && !is_file { "activities" } else { segment }]);
        }
    }
    if path.is_empty() || (verbatim && uri.path().ends_with('/')) {
        path.push('/');
    }
    path.extend(uri.query().into_iter().flat_map(|query| ["?", query]));
    (path.parse().unwrap_or_else(|_| uri.clone()), Asked { json, locale })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_come_to_one_form() {
        for (typed, normal, json, locale) in [
            ("/", "/", false, None),
            ("/.json", "/", true, None),
            ("/nl.json", "/", true, Some(Locale::Nl)),
            (
                "/nl/courses/1/exercises/2/?a=.json",
                "/courses/1/activities/2?a=.json",
                false,
                Some(Locale::Nl),
            ),
            ("/en/series/3/.json", "/series/3", true, Some(Locale::En)),
            ("//example.org/", "/example.org", false, None),
            ("/exercises/1/description/k/", "/activities/1/description/k/", false, None),
            (
                "/activities/1/description/k/media/exercises/a.json",
                "/activities/1/description/k/media/exercises/a.json",
                false,
                None,
            ),
        ] {
            assert_eq!(
                normalise(&typed.parse().unwrap()),
                (normal.parse().unwrap(), Asked { json, locale }),
                "{typed}"
            );
        }
    }
}
