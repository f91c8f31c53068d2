//! A result's fix (§3.55 to §3.57), as the whole lines that GitHub's suggestions replace.

use serde_json::Value;

use super::items;
use super::place::path;
use super::region::{Region, Unit, line_span, lines_of};

/// Replacements in one file. Each region counts in the file as it was before any of them.
#[derive(Clone, Debug)]
pub(super) struct Fix(Vec<(Region, String)>);

/// What is to stand in place of some lines.
pub(crate) struct Suggestion {
    pub(crate) lines: [u32; 2],
    /// Each of its lines ends with a line feed.
    pub(crate) text: String,
}

impl Fix {
    /// Nothing if it changes another file than `own` too, since half a fix breaks the code.
    pub(super) fn read(fix: &Value, own: &str, run: &Value) -> Option<Self> {
        let changes = items(&fix["artifactChanges"]);
        if changes.iter().any(|change| path(&change["artifactLocation"], run) != own) {
            return None;
        }
        // Semgrep names the columns of its match, and inserts the whole lines as they are to be.
        let tool = run["tool"]["driver"]["name"].as_str().unwrap_or_default();
        let is_semgrep = tool.to_lowercase().starts_with("semgrep");
        let replacement = |replacement: &Value| {
            let inserted = &replacement["insertedContent"];
            let text = inserted["text"].as_str().or(inserted["binary"].is_null().then_some(""))?;
            let region = Region::read(&replacement["deletedRegion"])?;
            Some((if is_semgrep { region.without_columns() } else { region }, text.to_owned()))
        };
        let all = changes.iter().flat_map(|change| items(&change["replacements"]));
        all.map(replacement).collect::<Option<_>>().map(Self)
    }

    /// What it makes of `file`, in lines that reach those of the `finding`.
    pub(super) fn suggestion(
        &self,
        file: &str,
        units: &[Unit],
        finding: [u32; 2],
    ) -> Option<Suggestion> {
        let edits = self.0.iter().map(|(region, text)| Some((region.span(file, units)?, text)));
        let mut edits: Vec<_> = edits.collect::<Option<_>>()?;
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let first = lines_of(file, &edits.first()?.0)[0].min(finding[1]);
        let mut last = lines_of(file, &edits.last()?.0)[1].max(finding[0]);

        let start = line_span(file, first)?.start;
        let (mut text, mut done) = (String::new(), start);
        for (span, inserted) in edits {
            text.extend([file.get(done..span.start)?, inserted]);
            done = span.end;
        }
        // Where the fix takes a line's ending away, the next line joins it.
        let is_open = !text.is_empty() && !text.ends_with('\n');
        last += u32::from(is_open && done == line_span(file, last)?.end && done < file.len());
        let end = line_span(file, last)?.end;
        let text = ended(&(text + file.get(done..end)?));
        (text != ended(&file[start..end])).then_some(Suggestion { lines: [first, last], text })
    }
}

fn ended(text: &str) -> String {
    text.lines().flat_map(|line| [line, "\n"]).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::sarif::region::units;

    fn suggested(file: &str, kind: &str, edits: &[(Value, &str)]) -> Option<([u32; 2], String)> {
        let edits = edits.iter().map(|(at, text)| (Region::read(at).unwrap(), (*text).to_owned()));
        let units = units(&json!({ "columnKind": kind }));
        Fix(edits.collect()).suggestion(file, units, [2, 2]).map(|it| (it.lines, it.text))
    }

    fn at([line, column, end_line, end_column]: [u32; 4]) -> Value {
        json!({ "startLine": line, "startColumn": column, "endLine": end_line, "endColumn": end_column })
    }

    #[test]
    fn a_region_in_any_form_gives_whole_lines() {
        for file in ["a\nbcd\ne\n", "\u{feff}a\r\nbcd\r\ne"] {
            let (byte, character) = (file.find('c').unwrap(), 3 + usize::from(file.contains('\r')));
            for (region, inserted, lines, text) in [
                (at([2, 2, 2, 3]), "X", [2, 2], "bXd\n"),
                (json!({ "charOffset": character, "charLength": 1 }), "X", [2, 2], "bXd\n"),
                (json!({ "charOffset": -1, "byteOffset": byte }), "X", [2, 2], "bXcd\n"),
                (json!({ "startLine": 2 }), "X", [2, 2], "X\n"),
                (json!({ "startLine": 2 }), "", [2, 2], "\n"),
                (at([2, 1, 3, 1]), "", [2, 2], ""),
                (at([2, 3, 3, 1]), "", [2, 3], "bce\n"),
                (at([2, 1, 2, 1]), "X\n", [2, 2], "X\nbcd\n"),
                (at([1, 1, 1, 1]), "X\n", [1, 2], "X\na\nbcd\n"),
            ] {
                let found = suggested(file, "", &[(region.clone(), inserted)]);
                assert_eq!(found, Some((lines, text.to_owned())), "{region} in {file:?}");
            }
        }
    }

    #[test]
    fn columns_count_as_the_run_says_and_a_doubt_gives_nothing() {
        let text = |kind| suggested("\n😀abcde\n", kind, &[(at([2, 5, 2, 6]), "X")]).map(|it| it.1);
        assert_eq!(text("unicodeCodePoints").unwrap(), "😀abcXe\n");
        assert_eq!(text("utf16CodeUnits").unwrap(), "😀abXde\n");
        assert_eq!(text(""), None);
    }

    #[test]
    fn replacements_count_in_the_old_file_and_must_fit_it() {
        let text = |edits: &[_]| suggested("a\nbcd\n", "", edits).map(|it| it.1);
        assert_eq!(text(&[(at([2, 3, 2, 4]), "Y"), (at([2, 1, 2, 2]), "XX")]).unwrap(), "XXcY\n");
        assert_eq!(text(&[(at([3, 1, 3, 1]), "e\n")]).unwrap(), "bcd\ne\n");
        assert_eq!(text(&[(at([2, 1, 2, 3]), "X"), (at([2, 2, 2, 4]), "Y")]), None);
        for region in [[9, 1, 9, 2], [2, 1, 2, 9], [2, 3, 2, 1], [2, 0, 2, 1]] {
            assert_eq!(text(&[(at(region), "X")]), None);
        }
    }
}
