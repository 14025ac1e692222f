//! What a teacher takes home: scores as CSV, and code as a zip.

mod archive;

use std::collections::HashMap;

use axum::response::IntoResponse;
use selloi_feedback::Locale;
use selloi_store::{Page, Role};

pub use archive::code;

use crate::failure::{Failure, Outcome, Reply};
use crate::progress::Progress;
use crate::visit::Visit;

/// A name that is safe as part of a path on any system.
pub fn file_name(name: &str) -> String {
    let safe: String = name
        .chars()
        .take(60)
        .map(|c| if c.is_alphanumeric() || "-_.@ ".contains(c) { c } else { '_' })
        .collect();
    Some(safe.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("_").into()
}

/// The headers of a download.
pub fn attachment(media_type: &str, name: &str, extension: &str) -> [(&'static str, String); 2] {
    let name: String = url::form_urlencoded::byte_serialize(file_name(name).as_bytes()).collect();
    let disposition = format!("attachment; filename*=UTF-8''{}.{extension}", name.replace('+', "%20"));
    [("content-type", media_type.into()), ("content-disposition", disposition)]
}

/// CSV that a spreadsheet opens with a double click, and in which no cell is a formula.
pub fn spreadsheet(rows: &[Vec<String>], locale: Locale) -> Outcome<Vec<u8>> {
    // Where the comma is the decimal sign, Excel expects semicolons; without the mark it misreads UTF-8.
    let separator = if locale == Locale::Nl { b';' } else { b',' };
    let mut writer = csv::WriterBuilder::new();
    // Always quoted, since a spreadsheet that splits on the other separator would start a cell there.
    writer.delimiter(separator).terminator(csv::Terminator::CRLF).quote_style(csv::QuoteStyle::NonNumeric);
    let mut writer = writer.from_writer("\u{feff}".as_bytes().to_vec());
    for row in rows {
        writer.write_record(row.iter().map(|cell| as_text(cell))).map_err(Failure::internal)?;
    }
    writer.into_inner().map_err(Failure::internal)
}

/// An apostrophe goes before whatever could start a formula, at any place where a cell could start.
fn as_text(cell: &str) -> String {
    let guard = |part: &str| match part
        .trim_start_matches(|c: char| c.is_whitespace() || c == '"')
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.into(),
    };
    cell.split_inclusive([',', ';', '\t', '\n', '\r']).map(guard).collect()
}

/// A row per student and a column per exercise: 1 if solved in time, the word for late, 0 if only tried.
pub async fn scores(visit: Visit) -> Reply {
    let (t, user, store) = (visit.t, visit.user()?, visit.store());
    let (name, course, all_series) = match visit.optional_id("course")? {
        Some(id) => {
            let course = visit.taught_course(id).await?;
            (course.name.clone(), course, store.series_of_course(user, id).await?)
        }
        None => {
            visit.taught_series().await.map(|(course, series)| (series.name.clone(), course, vec![series]))?
        }
    };
    let students = store.members(course.id, Role::Student, Page::ALL).await?;
    let mut heading = ["username", "last-name", "first-name", "email", "solved-in-time", "solved-late"]
        .map(|key| t.say(key))
        .to_vec();
    let mut results = vec![Vec::new(); students.len()];
    for series in &all_series {
        let standings = store.standings(series.id, Page::ALL, None).await?;
        let solved: HashMap<_, _> =
            standings.iter().map(|one| ((one.user_id, one.exercise_id), one.solved_at)).collect();
        for listed in
            store.listed_in_series(user.id, series.id).await?.iter().filter(|listed| !listed.exercise.reading)
        {
            let name = listed.exercise.name(t.0);
            heading.push(if all_series.len() > 1 { format!("{}: {name}", series.name) } else { name.into() });
            for (student, results) in students.iter().zip(&mut results) {
                let found = solved.get(&(student.id, listed.exercise.id));
                results.push(Progress::new(found.is_some(), found.copied().flatten(), series.deadline));
            }
        }
    }
    let late = t.say("late");
    let mut rows = vec![heading];
    for (student, results) in students.into_iter().zip(results) {
        let total = |wanted: Progress| results.iter().filter(|&&result| result == wanted).count().to_string();
        let mut row =
            vec![student.username, student.last_name, student.first_name, student.email.unwrap_or_default()];
        row.extend([total(Progress::Solved), total(Progress::Late)]);
        row.extend(results.iter().map(|&result| ["", "0", &late, "1"][result as usize].to_owned()));
        rows.push(row);
    }
    Ok((attachment("text/csv; charset=utf-8", &name, "csv"), spreadsheet(&rows, t.0)?).into_response())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula() {
        let cells = ["=1+1", " @x", "-2", "a;=b", "Anne-Marie", "1"].map(String::from).to_vec();
        let file = String::from_utf8(spreadsheet(&[cells], Locale::En).unwrap()).unwrap();
        assert_eq!(file, "\u{feff}\"'=1+1\",\"' @x\",\"'-2\",\"a;'=b\",\"Anne-Marie\",1\r\n");
    }

    #[test]
    fn a_name_never_leaves_its_folder() {
        assert_eq!(["../../x", "..", "a\r\nb\\c"].map(file_name), ["_.._x", "_", "a__b_c"]);
    }
}
