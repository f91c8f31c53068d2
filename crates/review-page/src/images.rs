//! Images from the repository, as data addresses. In an `img` element even an SVG can run and fetch nothing.

use base64::prelude::{BASE64_STANDARD, Engine};
use imagesize::ImageType;
use review_flow::Excerpt;

const LARGEST: usize = 4 << 20;
/// For all of a page's images, so that it can still be mailed.
const BUDGET: usize = 16 << 20;

pub(crate) struct Images {
    room: usize,
}

/// What can be shown of a file that has the name of an image.
#[derive(Default)]
pub(crate) struct Picture {
    pub(crate) address: Option<String>,
    /// Why it is not shown, or is not what its name says.
    pub(crate) note: Option<String>,
}

impl Images {
    pub(crate) fn new() -> Self {
        Self { room: BUDGET }
    }

    /// The file at `path` in the version of `beside`. It is empty if that is not the name of an image.
    pub(crate) fn embed(&mut self, beside: &Excerpt, path: &str) -> Picture {
        let Some(promised) = type_of_name(path) else { return Picture::default() };
        match self.address(beside.read(path)) {
            Ok((found, address)) => Picture {
                address: Some(address),
                note: (found != promised)
                    .then(|| format!("Its name says image/{promised}, but it is image/{found}.")),
            },
            Err(why) => {
                Picture { address: None, note: Some(format!("{why}, so it is not shown.")) }
            }
        }
    }

    fn address(&mut self, bytes: Option<Vec<u8>>) -> Result<(&'static str, String), &'static str> {
        let bytes = bytes.ok_or("The file is missing or too large to read")?;
        if bytes.starts_with(b"version https://git-lfs.github.com/spec/") {
            return Err("The image is kept in Git LFS");
        }
        let found = type_of_content(&bytes).ok_or("The file does not hold an image")?;
        let room = self.room.checked_sub(bytes.len()).filter(|_| bytes.len() <= LARGEST);
        self.room = room.ok_or("The page has no room for this image")?;
        Ok((found, format!("data:image/{found};base64,{}", BASE64_STANDARD.encode(bytes))))
    }
}

fn type_of_name(path: &str) -> Option<&'static str> {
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

fn type_of_content(bytes: &[u8]) -> Option<&'static str> {
    Some(match imagesize::image_type(bytes) {
        Ok(ImageType::Png) => "png",
        Ok(ImageType::Jpeg) => "jpeg",
        Ok(ImageType::Gif) => "gif",
        Ok(ImageType::Webp) => "webp",
        Ok(ImageType::Heif(_)) => "avif",
        _ if bytes.windows(4).any(|tag| tag == b"<svg") => "svg+xml",
        _ => return None,
    })
}
