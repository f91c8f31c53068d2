//! Editing lines: following them through a patch, and replacing them without disturbing the rest.

use std::collections::HashMap;

use crate::Patch;

const BOM: &[u8] = b"\xef\xbb\xbf";

impl Patch {
    /// Where the old file's `lines` are in the new, unless one changed or one came between them.
    ///
    /// The patch needs at least one line of context.
    pub fn follow(&self, [first, last]: [u32; 2]) -> Option<[u32; 2]> {
        let (mut shift, mut passed) = (0, 0);
        for row in self.rows() {
            passed = row.old.unwrap_or(passed);
            match (row.old, row.new) {
                (Some(_), None) if passed < first => shift -= 1,
                (None, Some(_)) if passed < first => shift += 1,
                (Some(_), None) if passed <= last => return None,
                (None, Some(_)) if passed < last => return None,
                _ => {}
            }
        }
        Some([first.checked_add_signed(shift)?, last.checked_add_signed(shift)?])
    }
}

/// `file` with `text` in place of its `lines`, if it has them. Its line endings and byte order mark stay.
pub fn replace_lines(file: &[u8], [first, last]: [u32; 2], text: &str) -> Option<Vec<u8>> {
    let body = file.strip_prefix(BOM).unwrap_or(file);
    let rows: Vec<&[u8]> = body.split_inclusive(|&byte| byte == b'\n').collect();
    let (start, end) = ((first as usize).checked_sub(1)?, last as usize);
    let final_row = rows.get(start..end)?.last()?;
    let nearest_ended = rows[..end].iter().rfind(|row| row.ends_with(b"\n"));
    let ending =
        if nearest_ended.is_some_and(|row| row.ends_with(b"\r\n")) { "\r\n" } else { "\n" };
    let mut new = text.trim_start_matches('\u{feff}').lines().collect::<Vec<_>>().join(ending);
    if !text.is_empty() && final_row.ends_with(b"\n") {
        new.push_str(ending);
    }
    Some(
        [
            &file[..file.len() - body.len()],
            &rows[..start].concat(),
            new.as_bytes(),
            &rows[end..].concat(),
        ]
        .concat(),
    )
}

/// `new` with CRLF throughout, if it is text and `old` had that.
pub fn with_endings_of(old: &[u8], new: Vec<u8>) -> Vec<u8> {
    let mut ended =
        old.split_inclusive(|&byte| byte == b'\n').filter(|row| row.ends_with(b"\n")).peekable();
    if ended.peek().is_none() || new.contains(&0) || !ended.all(|row| row.ends_with(b"\r\n")) {
        return new;
    }
    let rows = new.split(|&byte| byte == b'\n').map(|row| row.strip_suffix(b"\r").unwrap_or(row));
    rows.collect::<Vec<_>>().join(&b"\r\n"[..])
}

/// Whether a file as it is `now` keeps any line that an edit from `before` to `after` added, or lacks any that it removed.
pub fn survives([before, after, now]: [&[u8]; 3]) -> bool {
    let mut counts: HashMap<&[u8], [usize; 3]> = HashMap::new();
    for (version, file) in [before, after, now].into_iter().enumerate() {
        file.split(|&byte| byte == b'\n')
            .for_each(|line| counts.entry(line).or_default()[version] += 1);
    }
    let mut changed = counts.into_values().filter(|[before, after, _]| before != after).peekable();
    // An edit that only reorders lines leaves no trace here.
    changed.peek().is_none()
        || changed.any(|[before, after, now]| now.cmp(&before) == after.cmp(&before))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_move_with_edits_above_and_are_lost_to_edits_inside() {
        let patch =
            Patch::read("@@ -1,3 +1,4 @@\n a\n-b\n+x\n+y\n c\n@@ -8,2 +9,3 @@\n h\n+z\n i\n");
        let followed =
            [[1, 1], [3, 8], [9, 20], [2, 2], [1, 3], [8, 9]].map(|lines| patch.follow(lines));
        assert_eq!(followed, [Some([1, 1]), Some([4, 9]), Some([11, 22]), None, None, None]);
    }

    #[test]
    fn replacing_keeps_how_the_file_was_saved() {
        for (file, lines, text, expected) in [
            ("a\r\nb\r\nc\r\n", [2, 2], "x\ny\n", Some("a\r\nx\r\ny\r\nc\r\n")),
            ("a\r\nb", [2, 2], "x\ny\n", Some("a\r\nx\r\ny")),
            ("\u{feff}a\nb\n", [1, 1], "x\n", Some("\u{feff}x\nb\n")),
            ("a\nb\nc\n", [1, 2], "", Some("c\n")),
            ("a\nb\n", [1, 1], "\n", Some("\nb\n")),
            ("a\n", [1, 2], "x\n", None),
            ("a\n", [0, 0], "x\n", None),
        ] {
            assert_eq!(
                replace_lines(file.as_bytes(), lines, text),
                expected.map(Vec::from),
                "{file:?}"
            );
        }
        assert_eq!(with_endings_of(b"a\r\nb", b"a\r\nx\nb".into()), b"a\r\nx\r\nb");
        assert_eq!(with_endings_of(b"a\r\nb\n", b"a\r\nx\n".into()), b"a\r\nx\n");
    }
}
