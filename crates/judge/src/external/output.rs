//! Reads a judge's output as it comes: JSON objects, with or without space between them.

use selloi_feedback::{Command, Feedback};
use serde_json::Value;

use super::full;

/// Of what a judge printed, so much is quoted to staff.
const QUOTED_BYTES: usize = 15_000;

#[derive(Default)]
pub(super) struct Reader {
    /// The object that is not complete yet.
    pending: Vec<u8>,
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl Reader {
    /// Hands over the commands that these bytes complete. An error says what is wrong, for staff.
    pub fn feed(
        &mut self,
        bytes: &[u8],
        take: &mut dyn FnMut(Command) -> Result<(), String>,
    ) -> Result<(), String> {
        for (offset, &byte) in bytes.iter().enumerate() {
            if self.depth == 0 && b" \t\r\n".contains(&byte) {
                continue;
            }
            if self.depth == 0 && byte != b'{' {
                return Err(format!(
                    "The judge printed something other than JSON:\n{}",
                    quote(&bytes[offset..])
                ));
            }
            self.pending.push(byte);
            if self.closes_object(byte) {
                let object = std::mem::take(&mut self.pending);
                let commands =
                    parse(&object).map_err(|error| format!("The judge's output is invalid: {error}"));
                let taken = commands.and_then(|commands| commands.into_iter().try_for_each(&mut *take));
                taken.map_err(|fault| format!("{fault}\n{}", quote(&object)))?;
            }
        }
        Ok(())
    }

    /// The start of an object that never ended.
    pub fn unfinished(&self) -> Option<String> {
        (self.depth > 0).then(|| quote(&self.pending))
    }

    fn closes_object(&mut self, byte: u8) -> bool {
        match byte {
            _ if self.escaped => self.escaped = false,
            b'\\' if self.in_string => self.escaped = true,
            b'"' => self.in_string = !self.in_string,
            b'{' if !self.in_string => self.depth += 1,
            b'}' if !self.in_string => self.depth -= 1,
            _ => {}
        }
        self.depth == 0
    }
}

fn parse(object: &[u8]) -> serde_json::Result<Vec<Command>> {
    // A judge passes on whatever bytes the student's program printed.
    let object: Value = serde_json::from_str(&String::from_utf8_lossy(object))?;
    if object.get("command").is_some() {
        Ok(vec![serde_json::from_value(object)?])
    } else {
        Ok(full::commands(serde_json::from_value::<Feedback>(object)?))
    }
}

pub(super) fn quote(bytes: &[u8]) -> String {
    let shown = String::from_utf8_lossy(&bytes[..bytes.len().min(QUOTED_BYTES)]);
    if bytes.len() > QUOTED_BYTES {
        format!("{shown}… ({} bytes in all)", bytes.len())
    } else {
        shown.into()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use selloi_feedback::Message;

    use super::*;

    const SAMPLES: [&str; 2] = [
        r#"{"command":"start-judgement"}{"command":"start-tab","title":"é","hidden":true}
           {"command":"annotate-code","row":1,"text":"\"}"}{"command":"close-tab","badgeCount":2}
           {"command":"close-judgement","status":{"enum":"wrong answer"}}"#,
        r#"{"accepted":false,"status":"wrong","messages":["a"],"groups":[{"groups":[{"accepted":true,
           "groups":[{"accepted":true,"tests":[{"accepted":false,"expected":"\u00e9"}]}]}]}]}"#,
    ];

    /// The commands before the first fault, and whether there was one.
    fn read(bytes: &[u8], size: usize) -> (Vec<Command>, bool) {
        let (mut reader, mut commands) = (Reader::default(), Vec::new());
        let mut take = |command| {
            commands.push(command);
            Ok(())
        };
        let failed = bytes.chunks(size).any(|chunk| reader.feed(chunk, &mut take).is_err());
        (commands, failed || reader.unfinished().is_some())
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, failure_persistence: None, ..Default::default() })]

        #[test]
        fn commands_survive_any_cut(texts in prop::collection::vec(r#"[{}"\\ é\n]{0,8}"#, 0..5), size in 1..30_usize) {
            let sent: Vec<_> = texts.iter().map(|text| Command::AppendMessage { message: Message::plain(text) }).collect();
            let bytes: Vec<u8> = sent.iter().flat_map(|command| serde_json::to_vec(command).unwrap()).collect();
            prop_assert_eq!(read(&bytes, size), (sent, false));
        }

        #[test]
        fn damaged_output_reads_as_a_plain_json_stream_does(
            sample in prop::sample::select(&SAMPLES[..]),
            changes in prop::collection::vec((any::<prop::sample::Index>(), 0..3_usize, r#"(?s)[{}\[\]"\\:, \n\x0c1-]{0,2}|."#), 0..3),
            size in 1..40_usize,
        ) {
            let mut bytes = sample.as_bytes().to_vec();
            for (place, removed, added) in changes {
                let start = place.index(bytes.len());
                bytes.splice(start..(start + removed).min(bytes.len()), added.bytes());
            }
            let text = String::from_utf8_lossy(&bytes);
            let mut expected = (Vec::new(), false);
            for value in serde_json::Deserializer::from_str(&text).into_iter::<serde_json::Map<_, _>>() {
                let Ok(commands) = value.and_then(|value| parse(&serde_json::to_vec(&value)?)) else {
                    expected.1 = true;
                    break;
                };
                expected.0.extend(commands);
            }
            prop_assert_eq!(read(&bytes, size), expected);
        }
    }
}
