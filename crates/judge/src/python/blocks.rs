//! Cuts the input and the expected output of the output judge into runs of the program.

use selloi_suite::Fault;

use super::settings::Settings;
use super::text::Parsed;

/// How the input tells the program how many blocks it has.
#[derive(Debug, Clone, PartialEq)]
pub enum Count {
    One,
    /// It does not: the program reads one block, and runs once for each.
    Multi,
    FirstLine,
    EndsWith(String),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Size {
    Lines(usize),
    FirstLine,
    EndsWith(String),
    AsInput,
}

/// Runs of the program whose outputs, one after the other, are compared with one text.
#[derive(Debug, PartialEq)]
pub struct Block {
    pub inputs: Vec<String>,
    pub expected: String,
}

/// A fault, and whether it is in the `.out` file.
pub type BlockFault = (Fault, bool);

fn marker(value: &str) -> Option<String> {
    let (words, marker) = value.split_at_checked("ends with".len())?;
    words.eq_ignore_ascii_case("ends with").then(|| marker.trim().into())
}

impl Count {
    pub fn read(value: &str) -> Result<Self, &'static str> {
        match value.to_lowercase().as_str() {
            "one" | "single" | "1" => Ok(Count::One),
            "multi" => Ok(Count::Multi),
            "first line" => Ok(Count::FirstLine),
            _ => marker(value).map(Count::EndsWith).ok_or("`one`, `multi`, `first line` or `ends with`"),
        }
    }
}

impl Size {
    pub fn read(value: &str) -> Result<Self, &'static str> {
        let size = match value.to_lowercase().as_str() {
            "first line" => Some(Size::FirstLine),
            "input block size" => Some(Size::AsInput),
            _ => marker(value).map(Size::EndsWith).or_else(|| value.parse().ok().map(Size::Lines)),
        };
        size.ok_or("a number, `first line`, `ends with` or `input block size`")
    }

    /// `first` is the number of the first line, and `inputs` are the blocks that `AsInput` follows.
    fn cut<'a, 'b>(
        &self,
        lines: &'a [&'b str],
        first: usize,
        inputs: &[&[&str]],
    ) -> Parsed<Vec<&'a [&'b str]>> {
        let (mut blocks, mut rest) = (Vec::new(), lines);
        if let Size::EndsWith(marker) = self {
            let is_marker = |line: &&str| line.trim() == marker;
            return Ok(match lines.last() {
                Some(last) if !is_marker(last) => lines.split(is_marker).collect(),
                _ => lines.split_inclusive(is_marker).collect(),
            });
        }
        while !rest.is_empty() {
            let fault = |message: String| Fault { line: first + lines.len() - rest.len(), message };
            let length = match self {
                Size::Lines(length) => Some(*length),
                Size::FirstLine => rest[0].trim().parse::<usize>().ok().map(|more| more.saturating_add(1)),
                _ => inputs.get(blocks.len()).map(|input| input.len()),
            };
            match length.and_then(|length| rest.split_at_checked(length)) {
                Some((block, after)) if !block.is_empty() => {
                    blocks.push(block);
                    rest = after;
                }
                _ if is_blank(rest) => break,
                _ => {
                    return Err(fault(match length {
                        Some(length) => {
                            format!("this block should have {length} lines, and {} are left", rest.len())
                        }
                        None => "this line does not start a block: check the block size".into(),
                    }));
                }
            }
        }
        Ok(blocks)
    }
}

fn is_blank(lines: &[&str]) -> bool {
    lines.iter().all(|line| line.trim().is_empty())
}

fn joined(lines: &[&str]) -> String {
    lines.iter().flat_map(|line| [line, "\n"]).collect()
}

pub fn cut(input: &str, output: &str, settings: &Settings) -> Result<Vec<Block>, BlockFault> {
    let (input, output): (Vec<_>, Vec<_>) = (input.lines().collect(), output.lines().collect());
    let whole = Block { inputs: vec![joined(&input)], expected: joined(&output) };
    // What makes one block into a whole input, and the blocks' own lines.
    let (before, after, first, lines) = match &settings.block_count {
        Count::Multi => ("", String::new(), 1, &input[..]),
        Count::FirstLine if settings.blockwise => {
            ("1\n", String::new(), 2, input.get(1..).unwrap_or_default())
        }
        Count::EndsWith(marker) if settings.blockwise => {
            let end = input.iter().rposition(|line| line.trim() == marker);
            let missing = Fault {
                line: input.len().max(1),
                message: format!("the input does not end with `{marker}`"),
            };
            ("", format!("{marker}\n"), 1, &input[..end.ok_or((missing, false))?])
        }
        _ => return Ok(vec![whole]),
    };
    let mut inputs = settings.input_block_size.cut(lines, first, &[]).map_err(|fault| (fault, false))?;
    let run = |block: &&[&str]| format!("{before}{}{after}", joined(block));
    if !settings.blockwise {
        return Ok(vec![Block { inputs: inputs.iter().map(run).collect(), ..whole }]);
    }
    let mut outputs = settings.output_block_size.cut(&output, 1, &inputs).map_err(|fault| (fault, true))?;
    // Blank lines at the end of either file are blocks only if the other file has them too.
    while inputs.len() != outputs.len() {
        let counts = format!("the input has {} blocks and the output {}", inputs.len(), outputs.len());
        let longer = if inputs.len() > outputs.len() { &mut inputs } else { &mut outputs };
        if longer.pop_if(|block| is_blank(block)).is_none() {
            return Err((Fault { line: output.len().max(1), message: counts }, true));
        }
    }
    let pair = |(input, output): (_, &[&str])| Block { inputs: vec![run(input)], expected: joined(output) };
    let mut blocks: Vec<_> = inputs.iter().zip(outputs).map(pair).collect();
    if settings.block_count != Count::Multi {
        blocks.push(whole);
    }
    Ok(blocks)
}
