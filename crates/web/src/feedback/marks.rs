//! Within one row of a diff: which characters differ, and a shape for those that have none.

use std::fmt::Write;
use std::time::Instant;

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline, diff_ratio};

use crate::markup::Escaped;

/// Characters shown of one stretch of a line; its middle is left out.
pub const LONGEST: usize = 400;

/// The generated and the expected line as HTML.
pub fn compare(generated: Option<&str>, expected: Option<&str>, deadline: Instant) -> [String; 2] {
    let [left, right] = [generated, expected].map(|line| match line {
        // A blank line that the other side lacks would otherwise show nothing.
        Some("") if generated.is_none() || expected.is_none() => vec!['\n'],
        _ => line.unwrap_or_default().chars().collect(),
    });
    let [mut yours, mut wanted] = [String::new(), String::new()];
    for (equal, left, right) in stretches(&left, &right, deadline) {
        write_stretch(left, (!equal).then_some("del"), &mut yours);
        write_stretch(right, (!equal).then_some("ins"), &mut wanted);
    }
    [yours, wanted]
}

fn stretches<'a>(
    left: &'a [char],
    right: &'a [char],
    deadline: Instant,
) -> Vec<(bool, &'a [char], &'a [char])> {
    if left != right && left.len().max(right.len()) <= LONGEST {
        let steps = capture_diff_slices_deadline(Algorithm::Myers, left, right, Some(deadline));
        // Lines with little in common would become confetti.
        if diff_ratio(&steps, left.len(), right.len()) >= 0.7 {
            let steps = steps.iter().map(|step| step.as_tag_tuple());
            return steps.map(|(tag, old, new)| (tag == DiffTag::Equal, &left[old], &right[new])).collect();
        }
    }
    let start = left.iter().zip(right).take_while(|(a, b)| a == b).count();
    let end = left[start..].iter().rev().zip(right[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (left_end, right_end) = (left.len() - end, right.len() - end);
    vec![
        (true, &left[..start], &right[..start]),
        (false, &left[start..left_end], &right[start..right_end]),
        (true, &left[left_end..], &right[right_end..]),
    ]
}

fn write_stretch(text: &[char], mark: Option<&str>, html: &mut String) {
    if text.is_empty() {
        return;
    }
    html.extend(mark.map(|tag| format!("<{tag}>")));
    if text.len() > LONGEST {
        let shown = LONGEST / 4;
        write_characters(&text[..shown], mark.is_some(), html);
        let _ = write!(html, r#"<i class="gap">… {} …</i>"#, text.len() - 2 * shown);
        write_characters(&text[text.len() - shown..], mark.is_some(), html);
    } else {
        write_characters(text, mark.is_some(), html);
    }
    html.extend(mark.map(|tag| format!("</{tag}>")));
}

fn write_characters(text: &[char], differs: bool, html: &mut String) {
    let is_shape = |at: Option<usize>| at.and_then(|at| text.get(at)).is_some_and(|c| !c.is_whitespace());
    for (at, &character) in text.iter().enumerate() {
        let between_words = is_shape(at.checked_sub(1)) && is_shape(Some(at + 1));
        let _ = match character {
            ' ' if differs && !between_words => html.write_str(r#"<i class="space"> </i>"#),
            '\t' if differs => html.write_str("<i data-sign=\"→\">\t</i>"),
            '\n' if differs => html.write_str(r#"<i data-sign="⏎"></i>"#),
            '\n' => Ok(()),
            ' ' | '\t' => html.write_char(character),
            '\r' => html.write_str(r#"<i class="gap">CR</i>"#),
            _ if is_invisible(character) => {
                write!(html, r#"<i class="gap">U+{:04X}</i>"#, u32::from(character))
            }
            _ => write!(html, "{}", Escaped(character.encode_utf8(&mut [0; 4]))),
        };
    }
}

fn is_invisible(character: char) -> bool {
    character.is_control()
        || character.is_whitespace()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn marked(generated: &str, expected: &str) -> [String; 2] {
        compare(Some(generated), Some(expected), Instant::now() + Duration::from_secs(60))
    }

    #[test]
    fn only_the_differing_characters_are_marked() {
        assert_eq!(
            marked("hello, world", "Hello, world!"),
            ["<del>h</del>ello, world", "<ins>H</ins>ello, world<ins>!</ins>"]
        );
        assert_eq!(marked("a: True", "a: False"), ["a: <del>Tru</del>e", "a: <ins>Fals</ins>e"]);
    }

    #[test]
    fn invisible_characters_are_drawn() {
        assert_eq!(marked("total ", "total")[0], r#"total<del><i class="space"> </i></del>"#);
        assert!(marked("a\u{a0}b", "a b")[0].contains("U+00A0"));
    }

    #[test]
    fn a_huge_line_shows_its_difference() {
        let side = "x".repeat(200_000);
        let [yours, _] = marked(&format!("{side}1{side}"), &format!("{side}2{side}"));
        assert!(yours.contains("x<del>1</del>x") && yours.len() < 1000);
    }
}
