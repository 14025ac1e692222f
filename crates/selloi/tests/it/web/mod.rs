//! The pages and the API, on the real server.

mod accounts;
mod api;
mod browser;
mod class;
mod openid;
mod permissions;
mod visitor;
