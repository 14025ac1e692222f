//! Pages, Dodona's API, the event stream and signing in.
//!
//! `server` turns a connection into requests, `routes` lists every address with who may use it,
//! and each handler takes a `Visit`. An address that serves both a page and JSON finds its subject
//! and checks permission once, in `reach`, and differs only in how it shows it.

mod api;
mod app;
mod assets;
mod backend;
mod class_list;
mod description;
mod exports;
mod failure;
mod feedback;
mod hand_in;
mod layout;
mod markup;
mod operations;
mod options;
mod pages;
mod progress;
mod reach;
mod routes;
mod server;
mod sign_in;
mod stream;
mod text;
mod visit;
mod webhook;

pub use backend::{Backend, BoxFuture, NewSource, NotTried, TriedOut, TryOut};
pub use options::{Options, StartError};
pub use routes::route_list;
pub use server::serve;
pub use sign_in::{first_admin_link, sign_in_link};
