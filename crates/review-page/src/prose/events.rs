//! From the parser's events to HTML in which nothing needs a form, a script or an inline style.

use indexmap::IndexSet;
use pulldown_cmark::{CodeBlockKind, Event, Tag as Markup, TagEnd};

use super::admonitions;
use super::render::Surroundings;
use super::tree::allowed_elements;
use crate::words::escape;

/// What the text in hand is part of.
#[derive(Clone, Copy, Default)]
enum Within {
    #[default]
    Prose,
    Heading,
    Listing,
    /// A listing in the language `math`.
    Formula,
}

#[derive(Default)]
pub(super) struct Simplifier {
    within: Within,
    /// The definitions of the footnotes that it uses, and that are elsewhere in its file.
    pub(super) footnotes: IndexSet<String>,
}

impl Simplifier {
    pub(super) fn simplified<'a>(
        &mut self,
        event: Event<'a>,
        around: &mut dyn Surroundings,
    ) -> Event<'a> {
        let html = match event {
            Event::Start(Markup::Heading { .. }) => return self.now(Within::Heading, event),
            Event::End(TagEnd::Heading(_)) => return self.now(Within::Prose, event),
            Event::Start(Markup::CodeBlock(kind)) => self.listing(&kind),
            Event::End(TagEnd::CodeBlock) => match std::mem::take(&mut self.within) {
                Within::Formula => "</p>\n".to_owned(),
                _ => "</code></pre>\n".to_owned(),
            },
            Event::Text(text) => match self.within {
                // The text of an image must stay text, or it would be lost.
                Within::Prose if !text.contains("[^") => return Event::Text(text),
                Within::Prose => self.with_footnotes(&text, around),
                Within::Heading => self.with_footnotes(without_id(&text), around),
                Within::Listing => escape(&text),
                Within::Formula => formula(&text, "display"),
            },
            Event::InlineMath(tex) => formula(&tex, "inline"),
            Event::DisplayMath(tex) => formula(&tex, "display"),
            Event::TaskListMarker(is_done) => if is_done { "☑ " } else { "☐ " }.to_owned(),
            Event::Start(Markup::BlockQuote(Some(kind))) => {
                admonitions::start(&format!("{kind:?}").to_lowercase(), "")
            }
            Event::FootnoteReference(name) => footnote_mark(&name),
            Event::Start(Markup::FootnoteDefinition(name)) => {
                format!("<div data-kind=\"footnote\">{}", footnote_mark(&name))
            }
            other => return other,
        };
        Event::Html(html.into())
    }

    fn now<'a>(&mut self, within: Within, event: Event<'a>) -> Event<'a> {
        self.within = within;
        event
    }

    fn listing(&mut self, kind: &CodeBlockKind<'_>) -> String {
        let info = if let CodeBlockKind::Fenced(info) = kind { info } else { "" };
        let language = info.split([' ', ',', '{', '}', '.']).find(|word| !word.is_empty());
        self.within = if language == Some("math") { Within::Formula } else { Within::Listing };
        match language {
            Some("math") => "<p>".to_owned(),
            Some(language) => format!("<pre data-language=\"{}\"><code>", escape(language)),
            None => "<pre><code>".to_owned(),
        }
    }

    /// The parser takes `[^name]` for text unless this very block defines it.
    fn with_footnotes(&mut self, text: &str, around: &mut dyn Surroundings) -> String {
        let mut pieces = text.split("[^");
        let mut html = escape(pieces.next().unwrap_or_default());
        for piece in pieces {
            let named = piece.split_once(']');
            html += &match named.and_then(|(name, rest)| Some((name, rest, around.footnote(name)?)))
            {
                Some((name, rest, definition)) => {
                    self.footnotes.insert(definition);
                    footnote_mark(name) + &escape(rest)
                }
                None => format!("[^{}", escape(piece)),
            };
        }
        html
    }
}

/// In a remark every line break counts, as on GitHub. What only looks like HTML, such as `Vec<T>`, is text.
pub(super) fn in_remark(event: Event<'_>) -> Event<'_> {
    match event {
        Event::SoftBreak => Event::HardBreak,
        Event::InlineHtml(html) if !html.starts_with("<!--") => {
            let name = html.split(['<', '/', ' ', '>']).find(|name| !name.is_empty());
            let is_element = allowed_elements().any(|allowed| Some(allowed) == name);
            if is_element { Event::InlineHtml(html) } else { Event::Text(html) }
        }
        other => other,
    }
}

/// It passes the sanitiser as an image, and becomes a formula when the tree is read.
fn formula(tex: &str, kind: &str) -> String {
    let tex = match tex.contains('%') {
        true => tex.trim().to_owned(),
        false => Vec::from_iter(tex.split_ascii_whitespace()).join(" "),
    };
    format!("<img data-kind=\"{kind}\" alt=\"{}\">", escape(&tex))
}

fn footnote_mark(name: &str) -> String {
    format!("<sup>[{}]</sup>", escape(name))
}

/// A heading's `{#id}` is in its label, which the page shows.
fn without_id(heading: &str) -> &str {
    let is_id = |rest: &str| rest.ends_with('}') && !rest.contains(char::is_whitespace);
    heading
        .rsplit_once("{#")
        .filter(|(_, rest)| is_id(rest))
        .map_or(heading, |(title, _)| title.trim_end())
}
