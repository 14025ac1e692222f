//! What must be known of a submission's text before it is compiled.

use std::sync::LazyLock;

use regex::Regex;

static PRAGMA: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?s)\{-#(.*?)(?:#-\}|\z)").expect("the pattern is valid"));
static HEADER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\Amodule\s+([\w.']+)").expect("the pattern is valid"));

/// Whether compiling it can do nothing but compile: it runs no splice, annotation, plugin or
/// preprocessor, and changes no flag. All of those need a pragma, so only harmless ones may occur.
pub fn is_inert(code: &str) -> bool {
    const HINTS: [&str; 8] =
        ["INLINE", "NOINLINE", "INLINABLE", "UNPACK", "OVERLAPPING", "OVERLAPPABLE", "OVERLAPS", "MINIMAL"];
    const ACTIVE: [&str; 4] = ["TemplateHaskell", "QuasiQuotes", "CPP", "CApiFFI"];
    PRAGMA.captures_iter(code).all(|pragma| {
        let is_plain = pragma[1].chars().all(|c| c.is_ascii_alphanumeric() || " \n,_'".contains(c));
        let first = pragma[1].split_whitespace().next().unwrap_or_default().to_uppercase();
        let is_inert_language = first == "LANGUAGE" && !ACTIVE.iter().any(|name| pragma[1].contains(name));
        is_plain && (is_inert_language || HINTS.contains(&&*first))
    })
}

/// The submission as the module `name`, whatever its own header says, with its lines where they were.
pub fn as_module(code: &str, name: &str) -> String {
    let (comments, rest) = code.split_at(first_token(code));
    if let Some(own) = HEADER.captures(rest).and_then(|header| header.get(1)) {
        return format!("{comments}{}{name}{}", &rest[..own.start()], &rest[own.end()..]);
    }
    let line = comments.matches('\n').count() + 1;
    let before = comments.rsplit('\n').next().unwrap_or_default();
    let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
    format!("{comments}module {name} where\n{{-# LINE {line} \"{name}.hs\" #-}}\n{indent}{rest}")
}

/// Where the comments and pragmas at the start end. An unclosed one counts as code, for GHC to refuse.
fn first_token(code: &str) -> usize {
    let mut rest = code.trim_start();
    loop {
        let after = if rest.starts_with("--") || rest.starts_with("#!") {
            rest.find('\n').map(|end| &rest[end..])
        } else {
            rest.strip_prefix("{-").and_then(after_comment)
        };
        match after {
            Some(after) => rest = after.trim_start(),
            None => return code.len() - rest.len(),
        }
    }
}

fn after_comment(mut rest: &str) -> Option<&str> {
    let mut depth = 1;
    while depth > 0 {
        let (change, length) = match rest.as_bytes() {
            [b'{', b'-', ..] => (1, 2),
            [b'-', b'}', ..] => (-1, 2),
            _ => (0, rest.chars().next()?.len_utf8()),
        };
        (depth, rest) = (depth + change, &rest[length..]);
    }
    Some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_code_that_cannot_run_in_the_compiler_is_inert() {
        assert!(is_inert("{-# language LambdaCase,\n GADTs #-}\n{-# INLINE f' #-}\nf' = 1"));
        for active in [
            "{-# LANGUAGE GADTs, TemplateHaskell #-}",
            "{-# LANGUAGE QuasiQuotes #-}",
            "{-# OPTIONS_GHC -F -pgmF sh #-}",
            "f = 1\n{-# ann f (g 1) #-}",
            "-- {-# INLINE\n{-# ANN f x #-}",
            "{-# LANGUAGE GADTs {- #-} -}, CPP #-}",
        ] {
            assert!(!is_inert(active), "{active}");
        }
    }

    #[test]
    fn the_header_goes_after_the_comments_or_is_renamed() {
        let written = as_module("-- é\n{- a {- b -} -}\n  f = 1", "S");
        assert_eq!(written, "-- é\n{- a {- b -} -}\n  module S where\n{-# LINE 3 \"S.hs\" #-}\n  f = 1");
        assert_eq!(as_module("{-# X #-}\nmodule Main (main) where", "S"), "{-# X #-}\nmodule S (main) where");
    }
}
