//! Parses the rewritten text and puts back what was set aside.

use comrak::nodes::NodeValue;
use comrak::{Anchorizer, Arena, Node, Options};

use super::attributes::Attributes;
use super::blocks;
use super::html::escape;
use super::parts::{MARKS, Part, Parts};

/// Renders Markdown as Dodona does. The result is not sanitised.
pub fn markdown_to_html(markdown: &str) -> String {
    let mut parts = Parts::default();
    let source = markdown.replace(MARKS, "").replace("\r\n", "\n").replace('\r', "\n");
    let commonmark = blocks::rewrite(&source, &mut parts);

    let mut options = Options::default();
    options.extension.strikethrough = true;
    options.extension.footnotes = true;
    options.extension.description_lists = true;
    options.extension.tasklist = true;
    options.parse.smart = true;
    options.render.r#unsafe = true;
    let arena = Arena::new();
    let document = comrak::parse_document(&arena, &commonmark, &options);

    let mut renderer = Renderer { parts: &parts, options: &options, anchors: Anchorizer::new() };
    let nodes: Vec<_> = document.descendants().collect();
    // Backwards, so that a node's content is final before the node is turned into HTML.
    nodes.iter().rev().for_each(|node| renderer.finish_children(node));
    parts.restore(&renderer.html(document))
}

struct Renderer<'r> {
    parts: &'r Parts,
    options: &'r Options<'r>,
    anchors: Anchorizer,
}

impl<'r> Renderer<'r> {
    fn finish_children(&mut self, parent: Node) {
        let mut waiting = None;
        let mut finished: Vec<(Node, Option<Attributes>)> = Vec::new();
        let mut bare_text = false;
        for node in parent.children().collect::<Vec<_>>() {
            let (target, attributes) = match (self.part(node), finished.last_mut()) {
                (Some(Part::ForNext(attributes)), _) => (&mut waiting, attributes),
                (Some(Part::ForPrevious(attributes)), Some((_, own))) => (own, attributes),
                (Some(Part::ForSpan(attributes, _)), Some((span, own))) if !is_text(span) => {
                    (own, attributes)
                }
                (part, _) => {
                    self.finish(node, part, bare_text);
                    bare_text = matches!(part, Some(Part::AroundText(_)));
                    finished.push((node, waiting.take()));
                    continue;
                }
            };
            target.get_or_insert_default().extend(attributes);
            node.detach();
        }
        for (node, attributes) in finished {
            attributes.inspect(|attributes| self.add(attributes, node));
        }
    }

    fn finish(&mut self, node: Node, part: Option<&Part>, bare_text: bool) {
        let is_heading = matches!(node.data().value, NodeValue::Heading(_));
        let code = match &node.data().value {
            NodeValue::CodeBlock(code) => Some(code_block(&code.info, &code.literal)),
            _ => None,
        };
        let group = node.first_child().and_then(|first| self.part(first));
        if let Some(Part::Html(html) | Part::AroundText(html) | Part::ForSpan(_, html)) = part {
            set_html(node, html.clone());
        } else if let Some(Part::ForPrevious(_)) = part {
            set_html(node, String::new());
        } else if let Some(Part::Group(start)) = group {
            let content: String = node.children().skip(1).map(|child| self.html(child)).collect();
            set_html(node, format!("{start}{content}\n"));
        } else if let Some(code) = code {
            set_html(node, code);
        } else if bare_text {
            set_html(node, node.children().map(|child| self.html(child)).collect());
        } else if is_heading {
            let mut id = Attributes::default();
            let text = node.collect_text();
            let words: String = text.split(MARKS).step_by(2).collect();
            id.set("id", &self.anchors.anchorize(&words));
            self.add(&id, node);
        }
    }

    fn part(&self, node: Node) -> Option<&'r Part> {
        match &node.data().value {
            NodeValue::HtmlBlock(block) => self.parts.of_node(&block.literal),
            NodeValue::HtmlInline(literal) => self.parts.of_node(literal),
            _ => None,
        }
    }

    fn add(&self, attributes: &Attributes, node: Node) {
        set_html(node, attributes.add_to(&self.html(node)));
    }

    fn html(&self, node: Node) -> String {
        let mut html = String::new();
        // Writing to a string cannot fail.
        let _ = comrak::format_html(node, self.options, &mut html);
        html
    }
}

fn is_text(node: Node) -> bool {
    matches!(node.data().value, NodeValue::Text(_))
}

fn set_html(node: Node, html: String) {
    while let Some(child) = node.first_child() {
        child.detach();
    }
    node.data_mut().value = NodeValue::Raw(html);
}

/// `console?lang=python&prompt=>>>` gives the class `language-console`, `data-lang` and `data-prompt`.
fn code_block(info: &str, code: &str) -> String {
    let (language, query) = info.split_once('?').unwrap_or((info, ""));
    let mut attributes = Attributes::default();
    if let Some(language) = language.split_whitespace().next() {
        attributes.set("class", &format!("language-{}", language.to_lowercase()));
    }
    for (name, value) in query.split('&').filter_map(|setting| setting.split_once('=')) {
        if matches!(name, "lang" | "prompt") {
            attributes.set(&format!("data-{name}"), value.trim());
        }
    }
    format!("<pre>{}{}</code></pre>\n", attributes.add_to("<code>"), escape(code))
}
