//! Images from the repository, as data addresses. In an `img` element even an SVG can run and fetch nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use review_flow::Excerpt;

const LARGEST: usize = 4 << 20;
/// For all of a page's images, so that it can still be mailed.
const BUDGET: usize = 16 << 20;

pub(crate) struct Images {
    room: usize,
}

impl Images {
    pub(crate) fn new() -> Self {
        Self { room: BUDGET }
    }

    /// The file at `path` in the version of `beside`, if it is an image that there is room for.
    pub(crate) fn embed(&mut self, beside: &Excerpt, path: &str) -> Option<String> {
        let media_type = media_type(path)?;
        let bytes = beside.read(path).filter(|bytes| bytes.len() <= LARGEST)?;
        self.room = self.room.checked_sub(bytes.len())?;
        Some(format!("data:image/{media_type};base64,{}", BASE64_STANDARD.encode(bytes)))
    }
}

fn media_type(path: &str) -> Option<&'static str> {
    Some(match &*path.rsplit_once('.')?.1.to_ascii_lowercase() {
        "png" => "png",
        "jpg" | "jpeg" => "jpeg",
        "gif" => "gif",
        "webp" => "webp",
        "avif" => "avif",
        "svg" => "svg+xml",
        _ => return None,
    })
}
