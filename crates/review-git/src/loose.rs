//! Reading small blobs that are in no pack. Through libgit2, checking one's size first means inflating it twice.

use std::io::Read;
use std::path::Path;

use flate2::{Decompress, FlushDecompress, Status};
use git2::Oid;

/// In bytes, packed or not. Anything larger is left to libgit2.
const LARGEST: usize = 256 << 10;

/// Its buffers serve one blob after another.
#[derive(Default)]
pub(crate) struct Loose {
    inflater: Option<Decompress>,
    packed: Vec<u8>,
    content: Vec<u8>,
}

impl Loose {
    /// Nothing if it is in a pack, large or damaged.
    pub(crate) fn blob(&mut self, git_dir: &Path, id: Oid) -> Option<&[u8]> {
        let name = id.to_string();
        let file =
            std::fs::File::open(git_dir.join(format!("objects/{}/{}", &name[..2], &name[2..])))
                .ok()?;
        [&mut self.packed, &mut self.content].into_iter().for_each(Vec::clear);
        self.packed.reserve(LARGEST);
        file.take(LARGEST as u64).read_to_end(&mut self.packed).ok()?;

        let inflater = self.inflater.get_or_insert_with(|| Decompress::new(true));
        inflater.reset(true);
        self.content.reserve(LARGEST);
        let status = inflater
            .decompress_vec(&self.packed, &mut self.content, FlushDecompress::Finish)
            .ok()?;
        let (header, rest) =
            self.content.split_at(self.content.iter().position(|byte| *byte == 0)?);
        let is_whole =
            status == Status::StreamEnd && header == format!("blob {}", rest.len() - 1).as_bytes();
        is_whole.then(|| &rest[1..])
    }
}
