//! How a label of the form `path#fragment` is spelled.

use percent_encoding::{percent_decode_str, percent_encode_byte};

use crate::Label;
use crate::tag::is_whitespace;

impl Label {
    /// The fragment of what a file holds besides its other blocks, where its bare path names those too.
    pub const REST: &str = ":rest";

    /// A path or a fragment as a label spells it: what a tag or a terminal would not keep is
    /// percent-encoded, and other scripts stay readable.
    pub fn spell(text: &[u8]) -> String {
        let is_unsafe = |character: char| {
            is_whitespace(character)
                || character.is_control()
                || matches!(character, ',' | '%' | '#' | '*' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let mut spelled = String::with_capacity(text.len());
        for chunk in text.utf8_chunks() {
            for character in chunk.valid().chars() {
                if is_unsafe(character) {
                    spelled.extend(
                        character.encode_utf8(&mut [0; 4]).bytes().map(percent_encode_byte),
                    );
                } else {
                    spelled.push(character);
                }
            }
            spelled.extend(chunk.invalid().iter().copied().map(percent_encode_byte));
        }
        spelled
    }

    /// The label that this one means if it is percent-encoded, as a browser's address bar has it.
    #[must_use]
    pub fn respelled(&self) -> Self {
        let respell = |text| Self::spell(&Vec::from_iter(percent_decode_str(text)));
        match self.split() {
            _ if !self.0.contains('%') => self.clone(),
            (path, None) => Self(respell(path).into()),
            (path, Some("*")) => Self(format!("{}#*", respell(path)).into()),
            (path, Some(fragment)) => {
                Self(format!("{}#{}", respell(path), respell(fragment)).into())
            }
        }
    }

    /// What precedes its `#`: its file, as [`spell`](Self::spell) writes it. A folio's label names none.
    pub fn path(&self) -> &str {
        self.split().0
    }

    /// What follows its `#`: the section or the symbol. The block that stands for a file has none.
    pub fn fragment(&self) -> Option<&str> {
        self.split().1
    }

    /// Whether it is that of what a file holds besides its sections or symbols, or of a whole file.
    pub fn is_own(&self) -> bool {
        self.fragment().is_none_or(|fragment| fragment == Self::REST)
    }

    /// Its path, and its fragment if it has one.
    pub(crate) fn split(&self) -> (&str, Option<&str>) {
        self.0.split_once('#').map_or((&self.0, None), |(path, fragment)| (path, Some(fragment)))
    }

    /// Whether this, as someone typed it, is `label`, its `#fragment`, or `path#*` for its file.
    pub(crate) fn could_name(&self, label: &Self) -> bool {
        let typed = self.respelled();
        match typed.split() {
            _ if self == label => true,
            ("", fragment) => fragment == label.split().1,
            (path, Some("*")) => path == label.split().0,
            _ => typed == *label,
        }
    }
}
