//! A safe iterator over libyaml's events. PyYAML, which TESTed uses, has the same parser.
#![allow(unsafe_code)]

use std::ffi::CStr;
use std::mem::MaybeUninit;

use libyaml_rs as c;

use crate::{Fault, Result};

pub enum Event {
    Scalar { text: String, plain: bool, marks: Marks },
    ListStart(Marks),
    MapStart(Marks),
    CollectionEnd,
    Alias(String),
    DocumentStart,
    StreamEnd,
    Other,
}

pub struct Marks {
    pub anchor: Option<String>,
    pub tag: Option<String>,
}

pub struct Parser<'a> {
    /// Boxed, since the parser keeps a pointer to itself.
    raw: *mut c::yaml_parser_t,
    text: &'a str,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let raw = Box::into_raw(Box::<c::yaml_parser_t>::new_uninit()).cast::<c::yaml_parser_t>();
        // SAFETY: `raw` has room for a parser and never moves, and `text` outlives `self`.
        unsafe {
            assert!(c::yaml_parser_initialize(raw).ok, "libyaml could not allocate a parser");
            c::yaml_parser_set_input_string(raw, text.as_ptr(), text.len() as u64);
        }
        Self { raw, text }
    }

    /// The next event and its line.
    pub fn next(&mut self) -> Result<(Event, usize)> {
        let mut event = MaybeUninit::<c::yaml_event_t>::uninit();
        // SAFETY: the parser is initialised. A successful parse fills the event, which is copied
        // before it is deleted.
        unsafe {
            if c::yaml_parser_parse(self.raw, event.as_mut_ptr()).fail {
                return Err(self.fault());
            }
            let raw = event.assume_init_mut();
            let copied = (copy(raw), raw.start_mark.line as usize + 1);
            c::yaml_event_delete(raw);
            Ok(copied)
        }
    }

    fn fault(&self) -> Fault {
        // SAFETY: the parser is initialised, and its messages are null or static C strings.
        let (parser, problem, context) = unsafe {
            let parser = &*self.raw;
            (parser, string(parser.problem.cast()), string(parser.context.cast()))
        };
        // A forbidden character is located by its offset, every other problem by a mark.
        let before = self.text.bytes().take(parser.problem_offset as usize);
        let line = before.filter(|byte| *byte == b'\n').count().max(parser.problem_mark.line as usize) + 1;
        let cause: Vec<_> = problem.into_iter().chain(context).collect();
        Fault { line, message: format!("invalid YAML: {}", cause.join(" ")) }
    }
}

impl Drop for Parser<'_> {
    fn drop(&mut self) {
        // SAFETY: `raw` came from the box in `new`, and is freed only here.
        unsafe {
            c::yaml_parser_delete(self.raw);
            drop(Box::from_raw(self.raw.cast::<MaybeUninit<c::yaml_parser_t>>()));
        }
    }
}

/// # Safety
/// The event must have been filled by the parser and not yet deleted: its type then says which
/// member of the union is live.
unsafe fn copy(event: &c::yaml_event_t) -> Event {
    unsafe {
        let marks = |anchor: *mut u8, tag: *mut u8| Marks { anchor: string(anchor), tag: string(tag) };
        match event.type_ {
            c::YAML_SCALAR_EVENT => {
                let scalar = event.data.scalar;
                let bytes = std::slice::from_raw_parts(scalar.value, scalar.length as usize);
                Event::Scalar {
                    text: String::from_utf8_lossy(bytes).into_owned(),
                    plain: scalar.style == c::YAML_PLAIN_SCALAR_STYLE,
                    marks: marks(scalar.anchor, scalar.tag),
                }
            }
            c::YAML_SEQUENCE_START_EVENT => {
                Event::ListStart(marks(event.data.sequence_start.anchor, event.data.sequence_start.tag))
            }
            c::YAML_MAPPING_START_EVENT => {
                Event::MapStart(marks(event.data.mapping_start.anchor, event.data.mapping_start.tag))
            }
            c::YAML_SEQUENCE_END_EVENT | c::YAML_MAPPING_END_EVENT => Event::CollectionEnd,
            c::YAML_ALIAS_EVENT => Event::Alias(string(event.data.alias.anchor).unwrap_or_default()),
            c::YAML_DOCUMENT_START_EVENT => Event::DocumentStart,
            c::YAML_STREAM_END_EVENT | c::YAML_NO_EVENT => Event::StreamEnd,
            _ => Event::Other,
        }
    }
}

/// # Safety
/// The pointer must be null or lead to a C string.
unsafe fn string(pointer: *const u8) -> Option<String> {
    (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer.cast()) }.to_string_lossy().into_owned())
}
