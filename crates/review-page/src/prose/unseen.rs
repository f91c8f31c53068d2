//! What Markdown says that its rendering does not show. A reader must still be told when that changes.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use super::math;
use super::render::is_absolute;
use super::tree::allowed_elements;

/// The unseen parts of one version.
#[derive(Default)]
pub(crate) struct Unseen {
    /// Such as comments. Any difference in these is worth showing.
    text: Vec<String>,
    /// Such as a link's target or a listing's language: one for each thing that has such. These come and
    /// go with things that do show.
    details: Vec<String>,
    is_in_formula: bool,
}

impl Unseen {
    pub(super) fn of_definitions<'a>(definitions: impl Iterator<Item = &'a str>) -> Self {
        let mut text: Vec<String> = definitions.map(str::to_owned).collect();
        text.sort();
        Self { text, ..Self::default() }
    }

    /// Its first line says which language it is in.
    pub(super) fn note_front_matter(&mut self, front: &str) {
        self.details.extend(front.lines().next().map(str::to_owned));
    }

    /// A table drops the cells of a row that has more than its heading.
    pub(super) fn note_surplus_cells(
        &mut self,
        markdown: &str,
        events: &[(Event<'_>, Range<usize>)],
    ) {
        for pair in events.windows(2) {
            if let [(_, last_cell), (Event::End(TagEnd::TableRow), row)] = pair {
                let rest = markdown.get(last_cell.end..row.end).unwrap_or_default();
                let cells = rest.split('|').map(str::trim).filter(|cell| !cell.is_empty());
                self.text.extend(cells.map(str::to_owned));
            }
        }
    }

    pub(super) fn note(&mut self, event: &Event<'_>) {
        let opens_formula = matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(it))) if it.contains("math"));
        let is_formula = std::mem::replace(&mut self.is_in_formula, opens_formula);
        match event {
            Event::Html(html) | Event::InlineHtml(html) if !is_bare_tag(html) => {
                self.text.extend(html.split_whitespace().map(str::to_owned))
            }
            Event::Start(
                Tag::Link { dest_url, title, .. } | Tag::Image { dest_url, title, .. },
            ) => {
                let is_dropped = dest_url.contains(':') && !is_absolute(dest_url);
                self.text.extend(is_dropped.then(|| dest_url.to_string()));
                self.text.extend((!title.is_empty()).then(|| title.to_string()));
                self.details.push(dest_url.to_string());
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                self.details.push(format!("```{language}"))
            }
            Event::InlineMath(tex) | Event::DisplayMath(tex) if math::hides_something(tex) => {
                self.text.push(tex.to_string())
            }
            Event::Text(tex) if is_formula && math::hides_something(tex) => {
                self.text.push(tex.to_string())
            }
            Event::Start(Tag::Table(alignments)) => {
                self.details.extend(alignments.iter().map(|column| format!("{column:?}")))
            }
            _ => {}
        }
    }

    /// Whether something unseen was written, removed or replaced on the way to `later`.
    pub(crate) fn differs_from(&self, later: &Self) -> bool {
        let is_within = |fewer: &[String], more: &[String]| {
            let mut rest = more.iter();
            fewer.iter().all(|detail| rest.any(|other| other == detail))
        };
        self.text != later.text
            || !(is_within(&self.details, &later.details)
                || is_within(&later.details, &self.details))
    }
}

fn is_bare_tag(html: &str) -> bool {
    let name = html.trim().trim_matches(['<', '/', '>', ' ']);
    allowed_elements().any(|allowed| allowed == name)
}
