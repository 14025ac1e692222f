//! Reads a class list as a spreadsheet saves it.

use std::collections::HashMap;

use selloi_store::Person;

use crate::text::Text;

const MOST_ROWS: usize = 2000;
const MOST_TITLE_ROWS: usize = 20;
const LONGEST_CELL: usize = 200;

/// The headings of the username, the first name, the last name and the address, in order of
/// preference, in lower case and with only their letters.
const HEADINGS: [&[&str]; 4] = [
    &["username", "gebruikersnaam", "login", "user", "userid", "userprincipalname"],
    &["firstname", "voornaam", "givenname", "roepnaam"],
    &["lastname", "achternaam", "familienaam", "surname", "familyname", "name", "naam"],
    &["email", "emailaddress", "emailadres", "mail"],
];

#[derive(Debug, PartialEq, Eq)]
pub enum Fault {
    Workbook,
    NotUtf8,
    NoKeyColumn,
    Empty,
    TooManyRows,
    /// With the number of the row, as the spreadsheet shows it.
    NoKey(usize),
    Malformed(usize),
    Twice(usize, usize),
}

impl Fault {
    pub fn explain(&self, t: Text) -> String {
        match *self {
            Self::Workbook => t.say("list-workbook"),
            Self::NotUtf8 => t.say("list-not-utf"),
            Self::NoKeyColumn => t.say("list-no-column"),
            Self::Empty => t.say("list-empty"),
            Self::TooManyRows => t.count("list-too-long", MOST_ROWS),
            Self::NoKey(row) => t.count("list-no-key", row),
            Self::Malformed(row) => t.count("list-malformed", row),
            Self::Twice(first, second) => t.share("list-twice", first, second),
        }
    }
}

pub fn parse(file: &[u8]) -> Result<Vec<Person>, Fault> {
    if file.starts_with(b"PK\x03\x04") || file.starts_with(b"\xd0\xcf\x11\xe0") {
        return Err(Fault::Workbook);
    }
    // UTF-16 without its mark passes for UTF-8, full of NULs.
    let text = std::str::from_utf8(file).ok().filter(|text| !text.contains('\0')).ok_or(Fault::NotUtf8)?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let Heading { rows: above, bytes, separator, columns } = find_heading(&text)?;
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator as u8).has_headers(false).flexible(true).trim(csv::Trim::All);
    // The reader would skip an empty line, and the rows after it would get the wrong number.
    let rest: String =
        text[bytes..].lines().flat_map(|line| [line, if line.is_empty() { " \n" } else { "\n" }]).collect();

    let mut people = Vec::new();
    let mut rows_by_name = HashMap::new();
    for (row, record) in (above + 1..).zip(reader.from_reader(rest.as_bytes()).records()) {
        let record = record.map_err(|_| Fault::Malformed(row))?;
        if record.iter().all(str::is_empty) {
            continue;
        }
        let cells = columns.map(|column| column.and_then(|at| record.get(at)).unwrap_or(""));
        // A quote that is never closed swallows the rows after it.
        if cells.iter().any(|cell| cell.len() > LONGEST_CELL || cell.contains('\n')) {
            return Err(Fault::Malformed(row));
        }
        let [username, first_name, last_name, email] = cells;
        let username = [username, email]
            .into_iter()
            .find(|key| !key.is_empty())
            .ok_or(Fault::NoKey(row))?
            .to_lowercase();
        if let Some(first) = rows_by_name.insert(username.clone(), row) {
            return Err(Fault::Twice(first, row));
        }
        if people.len() == MOST_ROWS {
            return Err(Fault::TooManyRows);
        }
        let email = (!email.is_empty()).then(|| email.into());
        people.push(Person { username, first_name: first_name.into(), last_name: last_name.into(), email });
    }
    if people.is_empty() { Err(Fault::Empty) } else { Ok(people) }
}

/// The row that names the columns.
struct Heading {
    /// How much of the file goes up to and through it.
    rows: usize,
    bytes: usize,
    separator: char,
    columns: [Option<usize>; 4],
}

/// A title, or Excel's `sep=` line, may stand above it.
fn find_heading(text: &str) -> Result<Heading, Fault> {
    let letters = |cell: &str| cell.to_lowercase().replace(|c: char| !c.is_alphabetic(), "");
    let mut bytes = 0;
    for (rows, line) in (1..=MOST_TITLE_ROWS + 1).zip(text.split_inclusive('\n')) {
        bytes += line.len();
        let separator =
            ['|', '\t', ';', ','].into_iter().max_by_key(|&sign| line.matches(sign).count()).unwrap_or(',');
        let mut reader = csv::ReaderBuilder::new().delimiter(separator as u8).from_reader(line.as_bytes());
        let names: Vec<String> = reader.headers().into_iter().flatten().map(letters).collect();
        let columns = HEADINGS
            .map(|known| known.iter().find_map(|wanted| names.iter().position(|name| name == wanted)));
        if !matches!(columns, [None, _, _, None]) {
            return Ok(Heading { rows, bytes, separator, columns });
        }
    }
    Err(if text.trim().is_empty() { Fault::Empty } else { Fault::NoKeyColumn })
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn every_way_of_saving_gives_the_same_list() {
        let clean = parse(b"username,first name,last name\nzoe,Zo\xc3\xab,\"de Wit, jr\"\n").unwrap();
        assert_eq!((clean[0].first_name.as_str(), clean[0].last_name.as_str()), ("Zoë", "de Wit, jr"));
        for saved in [
            "\u{feff}Naam;Voornaam;Klas;Gebruikersnaam\r\nde Wit, jr;Zoë;5A;ZOE\r\n;;;\r\n",
            "sep=;\r\nUSERNAME;First_Name;Surname\r\n zoe ;Zoë;de Wit, jr",
            "Klas 5A, 2027\t\t\n\nLogin\tVoornaam\tAchternaam\rzoe\tZoë\tde Wit, jr\r\r",
        ] {
            assert_eq!(parse(saved.as_bytes()).as_ref(), Ok(&clean), "{saved:?}");
        }
        assert_eq!(parse(b"E-mail\nA@school.example").unwrap()[0].username, "a@school.example");
    }

    #[test]
    fn a_list_that_cannot_be_read_names_its_fault() {
        for (file, fault) in [
            (&b"PK\x03\x04"[..], Fault::Workbook),
            (b"username\nZo\xeb", Fault::NotUtf8),
            (b"u\0s\0e\0r\0", Fault::NotUtf8),
            (b"", Fault::Empty),
            (b"username\n", Fault::Empty),
            (b"ann,Ann\nbob,Bob", Fault::NoKeyColumn),
            (b"username,name\n,Ann", Fault::NoKey(2)),
            (b"username,name\nann,\"Ann\nbob,Bob", Fault::Malformed(2)),
            (b"username\nann\n\nAnn", Fault::Twice(2, 4)),
        ] {
            assert_eq!(parse(file), Err(fault));
        }
        let long: String = (0..=MOST_ROWS).map(|n| format!("\ns{n}")).collect();
        assert_eq!(parse(format!("username{long}").as_bytes()), Err(Fault::TooManyRows));
        let below_titles = |rows| parse(("title\n".repeat(rows) + "username\nann").as_bytes());
        assert_eq!(below_titles(MOST_TITLE_ROWS).unwrap().len(), 1);
        assert_eq!(below_titles(MOST_TITLE_ROWS + 1), Err(Fault::NoKeyColumn));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]
        #[test]
        fn names_survive_any_separator(name in "[a-zé][a-zé,;|\"' ]{0,12}[a-z]", separator in "[,;\t]") {
            let mut writer = csv::WriterBuilder::new().delimiter(separator.as_bytes()[0]).from_writer(Vec::new());
            writer.write_record(["name", "username"]).and_then(|()| writer.write_record([&name, "x"])).unwrap();
            prop_assert_eq!(&parse(&writer.into_inner().unwrap()).unwrap()[0].last_name, &name);
        }
    }
}
