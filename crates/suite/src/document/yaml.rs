use std::collections::HashMap;

use super::libyaml::{Event, Marks, Parser};
use super::{Body, Node, scalar};
use crate::{Fault, Kind, MAX_BYTES, MAX_DEPTH, Result, Value};

const STANDARD_TAG: &str = "tag:yaml.org,2002:";
/// What a node counts for besides its text, so that aliases of empty lists add up too.
const NODE_BYTES: usize = 8;

/// Reads one YAML document. Anchors and merge keys are resolved.
pub fn yaml(text: &str) -> Result<Node> {
    let mut reader = Reader { parser: Parser::new(text), anchors: HashMap::new(), size: 0 };
    let mut root = None;
    loop {
        match reader.parser.next()? {
            (Event::DocumentStart, line) if root.is_some() => {
                return Err(Fault { line, message: "a suite is one YAML document".into() });
            }
            (Event::DocumentStart, _) => root = reader.node(0)?,
            (Event::StreamEnd, _) => {
                return Ok(root.map_or(Node::scalar(1, "", Value::NOTHING), |root| root.node));
            }
            _ => {}
        }
    }
}

/// A node with what it would measure if its aliases were written out.
#[derive(Clone)]
struct Measured {
    node: Node,
    size: usize,
    height: usize,
}

struct Reader<'a> {
    parser: Parser<'a>,
    anchors: HashMap<String, Measured>,
    size: usize,
}

impl Reader<'_> {
    /// The next node, or nothing at the end of a collection.
    fn node(&mut self, depth: usize) -> Result<Option<Measured>> {
        let (event, line) = self.parser.next()?;
        let fault = |message| Fault { line, message };
        let too_deep = || fault(format!("nested more than {MAX_DEPTH} levels deep"));
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        let before = self.size;
        self.size += NODE_BYTES;
        let (node, height, anchor) = match event {
            Event::Alias(name) => {
                let target =
                    self.anchors.get(&name).ok_or_else(|| fault(format!("unknown alias `*{name}`")))?;
                self.size += target.size;
                (target.node.clone(), target.height, None)
            }
            Event::Scalar { text, plain, marks } => {
                self.size += text.len();
                let value = scalar_value(&text, plain, marks.tag.as_deref()).map_err(fault)?;
                (Node { tag: local_tag(&marks), ..Node::scalar(line, text, value) }, 0, marks.anchor)
            }
            Event::ListStart(marks) => {
                let (items, height) = self.children(depth)?;
                (Node { line, tag: local_tag(&marks), body: Body::List(items.into()) }, height, marks.anchor)
            }
            Event::MapStart(marks) => {
                let (items, height) = self.children(depth)?;
                let node =
                    if marks.tag.as_deref().and_then(|tag| tag.strip_prefix(STANDARD_TAG)) == Some("set") {
                        Node {
                            line,
                            tag: Some("set".into()),
                            body: Body::List(items.into_iter().step_by(2).collect()),
                        }
                    } else {
                        Node { line, tag: local_tag(&marks), body: Body::Map(merged(&items)?.into()) }
                    };
                (node, height, marks.anchor)
            }
            _ => return Ok(None),
        };
        if depth + height > MAX_DEPTH {
            return Err(too_deep());
        }
        if self.size > MAX_BYTES {
            return Err(fault(format!(
                "with its aliases written out, the suite exceeds {} MiB",
                MAX_BYTES >> 20
            )));
        }
        let measured = Measured { node, size: self.size - before, height };
        self.anchors.extend(anchor.map(|name| (name, measured.clone())));
        Ok(Some(measured))
    }

    fn children(&mut self, depth: usize) -> Result<(Vec<Node>, usize)> {
        let (mut items, mut height) = (Vec::new(), 0);
        while let Some(child) = self.node(depth + 1)? {
            height = height.max(child.height + 1);
            items.push(child.node);
        }
        Ok((items, height))
    }
}

fn local_tag(marks: &Marks) -> Option<std::rc::Rc<str>> {
    marks.tag.as_deref()?.strip_prefix('!').filter(|tag| !tag.is_empty()).map(Into::into)
}

fn scalar_value(text: &str, plain: bool, tag: Option<&str>) -> Result<Value, String> {
    match tag.map(|tag| tag.strip_prefix(STANDARD_TAG)) {
        None if plain => Ok(scalar::resolve(text)),
        Some(Some("int" | "bool" | "null")) => Ok(scalar::resolve(text)),
        Some(Some("float")) => scalar::resolve(text).cast(Kind::Real),
        None | Some(None | Some("str")) => Ok(Value::text(text)),
        Some(Some(other)) => Err(format!("the tag `!!{other}` is not supported")),
    }
}

/// The pairs of a map. Its own keys win from merged ones, and a later key from an earlier one.
fn merged(items: &[Node]) -> Result<Vec<(Node, Node)>> {
    let (mut inherited, mut own) = (Vec::new(), Vec::new());
    for [key, value] in items.as_chunks().0 {
        if key.text() != Ok("<<") {
            own.push((key, value));
            continue;
        }
        let sources = if value.is_map() { std::slice::from_ref(value) } else { value.list()? };
        for source in sources.iter().rev() {
            inherited.extend(source.pairs()?.iter().map(|(key, value)| (key, value)));
        }
    }
    let mut places = HashMap::new();
    let mut pairs: Vec<(Node, Node)> = Vec::new();
    for (key, value) in inherited.into_iter().chain(own) {
        let place = match &key.body {
            Body::Scalar(key) => *places.entry((key.value.kind, &key.written)).or_insert(pairs.len()),
            _ => pairs.len(),
        };
        match pairs.get_mut(place) {
            Some(pair) => pair.1 = value.clone(),
            None => pairs.push((key.clone(), value.clone())),
        }
    }
    Ok(pairs)
}
