use std::path::{Component, Path};
use std::sync::Arc;

use crate::document::Node;
use crate::{Result, output_text};

/// Looks up a file in the exercise's `evaluation` folder by its relative path.
#[derive(Clone, Copy)]
pub struct Resources<'a>(pub &'a dyn Fn(&Path) -> Option<Arc<[u8]>>);

impl Resources<'_> {
    pub(crate) fn bytes(self, name: &Node) -> Result<Arc<[u8]>> {
        let path = inner_path(name)?;
        (self.0)(Path::new(&path)).ok_or_else(|| name.fault(format!("there is no file `evaluation/{path}`")))
    }

    pub(crate) fn text(self, name: &Node) -> Result<String> {
        Ok(output_text(&self.bytes(name)?).trim_start_matches('\u{feff}').to_owned())
    }
}

/// A relative path that stays inside its folder, without `./` parts.
pub(crate) fn inner_path(name: &Node) -> Result<String> {
    let text = name.text()?;
    let mut parts = Vec::new();
    for component in Path::new(text).components() {
        match component {
            Component::Normal(part) => parts.push(part.to_string_lossy()),
            Component::CurDir => {}
            _ => return Err(name.fault(format!("the path `{text}` leaves its folder"))),
        }
    }
    if parts.is_empty() {
        return Err(name.fault("a file needs a name"));
    }
    Ok(parts.join("/"))
}
