//! Where a repository comes from, and who may name what.

use std::fmt;
use std::path::PathBuf;

use percent_encoding::percent_decode_str;
use url::Url;

use super::SyncError;

const MAX_BYTES: usize = 1000;

/// A folder, or a git URL that may end in `#BRANCH`. It is shown and stored without its password.
#[derive(Clone)]
pub struct Source {
    pub(super) place: Place,
    /// What the URL held for signing in: `TOKEN` or `USER:TOKEN`.
    pub(super) token: Option<String>,
}

#[derive(Clone)]
pub(super) enum Place {
    Folder(PathBuf),
    Git(Remote),
}

#[derive(Clone)]
pub(super) struct Remote {
    pub url: String,
    /// `https`, `ssh`, `http` or `file`.
    pub protocol: String,
    pub branch: Option<String>,
}

impl Source {
    /// Only https and ssh: anything else could read the server's own files.
    pub fn from_teacher(text: &str) -> Result<Self, SyncError> {
        Self::git(text.trim(), &["https", "ssh"])?.ok_or_else(|| {
            refuse("give an https or ssh URL, such as https://example.org/school/exercises.git")
        })
    }

    pub fn from_operator(text: &str) -> Result<Self, SyncError> {
        if let Some(source) = Self::git(text, &["https", "ssh", "http", "file"])? {
            return Ok(source);
        }
        let folder =
            std::fs::canonicalize(text).map_err(|error| refuse(format!("cannot open {text}: {error}")))?;
        if !folder.is_dir() || folder.to_str().is_none() {
            return Err(refuse(format!("{text} is not a folder, or its path is not UTF-8")));
        }
        Ok(Self { place: Place::Folder(folder), token: None })
    }

    pub fn folder(&self) -> Option<&PathBuf> {
        match &self.place {
            Place::Folder(folder) => Some(folder),
            Place::Git(_) => None,
        }
    }

    /// The last part of its path.
    pub fn name(&self) -> String {
        let path = match &self.place {
            Place::Folder(folder) => folder.to_string_lossy(),
            Place::Git(remote) => percent_decode_str(&remote.url).decode_utf8_lossy(),
        };
        let path = path.trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        path.rsplit(['/', ':']).next().unwrap_or(path).into()
    }

    /// `None` if the text is not meant as a URL. Errors never repeat it, as it may hold a password.
    fn git(text: &str, protocols: &[&str]) -> Result<Option<Self>, SyncError> {
        let (address, branch) =
            text.split_once('#').map_or((text, None), |(url, branch)| (url, Some(branch)));
        // git's short form for ssh: `user@host:path`.
        let short = (address.split_once(':').filter(|_| !address.contains("://")))
            .filter(|(login, _)| login.contains('@') && !login.contains('/'));
        if short.is_none() && !address.contains("://") {
            return Ok(None);
        }
        if text.len() > MAX_BYTES || text.contains(char::is_control) {
            return Err(refuse(format!("a URL is one line of at most {MAX_BYTES} bytes")));
        }
        let long = short.map_or_else(|| address.into(), |(login, path)| format!("ssh://{login}/{path}"));
        let mut url = Url::parse(&long).map_err(|error| refuse(format!("this is no valid URL: {error}")))?;
        let protocol = url.scheme().to_owned();
        if !protocols.contains(&protocol.as_str()) {
            return Err(refuse(format!("the URL must start with {}://", protocols.join(":// or "))));
        }
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        let login = [decoded(url.username()), decoded(url.host_str().unwrap_or_default())];
        if protocol == "ssh" && (url.password().is_some() || !login.iter().all(|part| is_plain(part, ":[]")))
        {
            return Err(refuse("an ssh URL has a plain user and host, and no password"));
        }
        if branch.is_some_and(|branch| branch.is_empty() || !is_plain(branch, "/")) {
            return Err(refuse("what follows # must be the name of a branch or tag"));
        }
        let mut token = None;
        if protocol.starts_with("http") {
            let [user, _] = login;
            token =
                Some(url.password().map_or(user.clone(), |password| format!("{user}:{}", decoded(password))));
            // These fail only for URLs without a host, which http's cannot be.
            let _ = (url.set_username(""), url.set_password(None));
        }
        let url = if short.is_some() { address.into() } else { url.into() };
        let remote = Remote { url, protocol, branch: branch.map(Into::into) };
        Ok(Some(Self { place: Place::Git(remote), token: token.filter(|token| !token.is_empty()) }))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.place {
            Place::Folder(folder) => folder.display().fmt(out),
            Place::Git(Remote { url, branch: Some(branch), .. }) => write!(out, "{url}#{branch}"),
            Place::Git(remote) => remote.url.fmt(out),
        }
    }
}

/// Neither git nor ssh can take it for an option.
fn is_plain(word: &str, also: &str) -> bool {
    !word.starts_with('-')
        && word.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c) || also.contains(c))
}

fn refuse(cause: impl Into<String>) -> SyncError {
    SyncError::Refused(cause.into())
}
