//! Under TESTed an exception's type is its mangled name, so that is what suites expect.

/// `St11logic_error` as `std::logic_error`. Anything but a plain, possibly nested, name stays as it is.
pub fn readable(name: &str) -> String {
    match name {
        "i" => "int".into(),
        _ => parts(name).map_or_else(|| name.into(), |parts| parts.join("::")),
    }
}

fn parts(name: &str) -> Option<Vec<&str>> {
    let name = name.strip_prefix('N').and_then(|nested| nested.strip_suffix('E')).unwrap_or(name);
    let (mut parts, mut rest) =
        name.strip_prefix("St").map_or((Vec::new(), name), |rest| (vec!["std"], rest));
    loop {
        let (length, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
        let (part, after) = after.split_at_checked(length.parse().ok()?)?;
        parts.push(part);
        if after.is_empty() {
            return Some(parts);
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn plain_names_become_readable_and_others_stay() {
        let names =
            ["St11logic_error", "N4bank9OverdraftE", "5Empty", "std::string", "3BoxIiE", "St", "9x", ""];
        let wanted =
            ["std::logic_error", "bank::Overdraft", "Empty", "std::string", "3BoxIiE", "St", "9x", ""];
        assert_eq!(names.map(super::readable), wanted);
    }
}
