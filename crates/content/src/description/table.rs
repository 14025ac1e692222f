//! kramdown's tables, which may lack a header and have several bodies and a footer.

use super::spans::code_span_end;

pub struct Table {
    /// Each with its tag: `thead`, `tbody` or `tfoot`.
    pub sections: Vec<(&'static str, Vec<Vec<String>>)>,
    alignments: Vec<&'static str>,
}

impl Table {
    /// kramdown also makes a table of any other paragraph with a bar in it, which no author means.
    pub fn starts(text: &str) -> bool {
        text.starts_with('|')
            || text.lines().nth(1).is_some_and(|line| line.contains('|') && is_rule(line, '-'))
    }

    /// `None` if the lines hold no cells.
    pub fn parse(lines: &[&str]) -> Option<Self> {
        let mut table = Self { sections: Vec::new(), alignments: Vec::new() };
        let (mut rows, mut section) = (Vec::new(), "tbody");
        for line in lines {
            if is_rule(line, '=') {
                table.sections.push((section, std::mem::take(&mut rows)));
                section = "tfoot";
            } else if !is_rule(line, '-') {
                rows.push(cells(line.trim()));
            } else if !rows.is_empty() && table.sections.is_empty() {
                table.sections.push(("thead", std::mem::take(&mut rows)));
                table.alignments = line.split(['|', '+']).map(str::trim).filter_map(alignment).collect();
            } else if !rows.is_empty() && section == "tbody" {
                table.sections.push((section, std::mem::take(&mut rows)));
            }
        }
        table.sections.push((section, rows));
        table.sections.retain(|(_, rows)| !rows.is_empty());
        (!table.sections.is_empty()).then_some(table)
    }

    pub fn cell_attributes(&self, column: usize) -> &'static str {
        self.alignments.get(column).unwrap_or(&"")
    }
}

fn is_rule(line: &str, stroke: char) -> bool {
    line.contains(stroke) && line.chars().all(|c| c == stroke || "+|: \t".contains(c))
}

fn alignment(rule: &str) -> Option<&'static str> {
    rule.contains('-').then(|| match (rule.starts_with(':'), rule.ends_with(':')) {
        (true, true) => " style=\"text-align: center\"",
        (true, false) => " style=\"text-align: left\"",
        (false, true) => " style=\"text-align: right\"",
        (false, false) => "",
    })
}

/// A bar divides cells, unless it is escaped or in code.
fn cells(line: &str) -> Vec<String> {
    let mut cells = Vec::new();
    let mut cell = String::new();
    let mut rest = line.strip_prefix('|').unwrap_or(line);
    while let Some(first) = rest.chars().next() {
        let mut length = first.len_utf8();
        if first == '|' {
            cells.push(std::mem::take(&mut cell));
        } else if rest.starts_with("\\|") {
            cell.push('|');
            length = 2;
        } else {
            if first == '`' {
                let ticks = rest.len() - rest.trim_start_matches('`').len();
                length = ticks + code_span_end(ticks, &rest[ticks..]).unwrap_or(0);
            } else if rest.starts_with("<code") {
                length = rest.find("</code>").unwrap_or(rest.len());
            }
            cell.push_str(&rest[..length]);
        }
        rest = &rest[length..];
    }
    cells.extend(Some(cell).filter(|last| !last.trim().is_empty()));
    cells
}
