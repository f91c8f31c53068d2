//! Sanitised HTML as a tree. It is read only from the sanitiser's output, in which every element is closed.

use super::math;
use crate::words::escape;

/// Deeper markup is shown as source, so that nothing here recurses without bound.
const DEEPEST: usize = 48;

const VOID: &[&str] = &["br", "hr", "img", FORMULA];
/// It has its TeX in `alt`, and is written as MathML. No author can write this element.
pub(super) const FORMULA: &str = "formula";
const INLINE: &[&str] = &[
    "a", "abbr", "b", "br", "cite", "code", "em", "i", "img", "kbd", "q", "s", "samp", "small",
    "span", "strong", "sub", "sup", "u", "var",
];
const BLOCKS: &[&str] = &[
    "blockquote",
    "caption",
    "dd",
    "div",
    "dl",
    "dt",
    "figcaption",
    "figure",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "li",
    "ol",
    "p",
    "pre",
    "table",
    "tbody",
    "td",
    "tfoot",
    "th",
    "thead",
    "tr",
    "ul",
];
/// What an author writes must not pass for a mark of the comparison, nor be folded out of sight.
const RENAMED: &[(&str, &str)] =
    &[("del", "s"), ("ins", "u"), ("details", "div"), ("summary", "p")];

/// Every element that the sanitiser is to keep.
pub(super) fn allowed_elements() -> impl Iterator<Item = &'static str> {
    [INLINE, BLOCKS].concat().into_iter().chain(RENAMED.iter().map(|(written, _)| *written))
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Node {
    Text(String),
    Element(Tag, Vec<Node>),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Tag {
    pub(super) name: &'static str,
    pub(super) attributes: Vec<(String, String)>,
}

impl Tag {
    pub(super) fn bare(name: &'static str) -> Self {
        Self { name, attributes: Vec::new() }
    }

    pub(super) fn is_inline(&self) -> bool {
        INLINE.contains(&self.name) || self.name == FORMULA
    }

    pub(super) fn is_cell(&self) -> bool {
        matches!(self.name, "td" | "th")
    }

    pub(super) fn is_void(&self) -> bool {
        VOID.contains(&self.name)
    }

    pub(super) fn get(&self, wanted: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == wanted).map(|(_, value)| &**value)
    }

    /// The element with `inside` in it, and perhaps a `class`.
    pub(super) fn around(&self, class: Option<&str>, inside: &str) -> String {
        if self.name == FORMULA {
            return math::html(
                self.get("alt").unwrap_or_default(),
                self.get("data-kind") == Some("display"),
            );
        }
        let own = self.attributes.iter().map(|(name, value)| (&**name, &**value));
        let attributes = own.chain(class.map(|class| ("class", class)));
        let attributes: String =
            attributes.map(|(name, value)| format!(" {name}=\"{}\"", escape(value))).collect();
        let name = self.name;
        if self.is_void() {
            format!("<{name}{attributes}>")
        } else {
            format!("<{name}{attributes}>{inside}</{name}>")
        }
    }
}

impl Node {
    /// Whether it is text, or formatting with only such inside.
    pub(super) fn is_inline(&self) -> bool {
        match self {
            Self::Text(_) => true,
            Self::Element(tag, children) => tag.is_inline() && children.iter().all(Self::is_inline),
        }
    }
}

/// A block, or running text that stands between blocks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Part<'a> {
    pub(super) tag: Option<&'a Tag>,
    pub(super) inside: &'a [Node],
}

impl<'a> Part<'a> {
    pub(super) fn is(self, name: &str) -> bool {
        self.tag.is_some_and(|tag| tag.name == name)
    }

    /// Its text, if it is preformatted and has no other formatting.
    pub(super) fn listing(self) -> Option<&'a str> {
        let inside = match self.inside {
            _ if !self.is("pre") => return None,
            [Node::Element(tag, inside)] if tag.name == "code" => inside,
            inside => inside,
        };
        match inside {
            [] => Some(""),
            [Node::Text(text)] => Some(text),
            _ => None,
        }
    }
}

pub(super) fn parts(nodes: &[Node]) -> Vec<Part<'_>> {
    let runs = nodes.chunk_by(|left, right| left.is_inline() && right.is_inline());
    let parts = runs.filter_map(|run| match run {
        [Node::Text(text)] if text == " " => None,
        [block @ Node::Element(tag, inside)] if !block.is_inline() => {
            Some(Part { tag: Some(tag), inside })
        }
        inside => Some(Part { tag: None, inside }),
    });
    parts.collect()
}

/// The cells of the first row of a table, provided that every row has as many, and none spans others.
pub(super) fn headings_of_grid(table: &[Node]) -> Option<Vec<Part<'_>>> {
    let sections = parts(table).into_iter().filter(|part| !part.is("caption"));
    let rows = sections.flat_map(|section| parts(section.inside)).map(|row| parts(row.inside));
    let rows = Vec::from_iter(rows);
    let is_plain = |tag: &Tag| tag.is_cell() && tag.get("colspan").or(tag.get("rowspan")).is_none();
    let fits = |row: &Vec<Part<'_>>| {
        row.len() == rows[0].len() && row.iter().all(|cell| cell.tag.is_some_and(is_plain))
    };
    rows.first().filter(|_| rows.iter().all(fits)).cloned()
}

pub(super) fn html(nodes: &[Node]) -> String {
    let write = |node: &Node| match node {
        Node::Text(text) => escape(text),
        Node::Element(tag, children) => tag.around(None, &html(children)),
    };
    nodes.iter().map(write).collect()
}

/// All that `nodes` say, with a space between blocks.
pub(super) fn text(nodes: &[Node]) -> String {
    let read = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(tag, _) if tag.name == FORMULA => tag.get("alt").unwrap_or_default().into(),
        Node::Element(tag, children) if tag.is_inline() && !tag.is_void() => text(children),
        Node::Element(_, children) => format!(" {} ", text(children)),
    };
    nodes.iter().map(read).collect()
}

/// For HTML that is not sanitised yet, in which an element that is left open may only seem to hold the rest.
pub(super) fn is_far_too_deep(html: &str) -> bool {
    let mut depth = 0_usize;
    html.split('<').skip(1).any(|tag| {
        let name = tag.split([' ', '>', '/', '\n']).next().unwrap_or_default();
        let opens = name.starts_with(char::is_alphabetic) && !VOID.contains(&name);
        depth = (depth + usize::from(opens)).saturating_sub(usize::from(tag.starts_with('/')));
        depth > 20 * DEEPEST
    })
}

/// Nothing if `html` is nested too deeply. `adapt` may change each tag.
pub(super) fn parse(mut html: &str, mut adapt: impl FnMut(&mut Tag)) -> Option<Vec<Node>> {
    let (mut open, mut nodes): (Vec<(Tag, Vec<Node>)>, _) = (Vec::new(), Vec::new());
    while !html.is_empty() {
        let (text, rest) = html.split_at(html.find('<').unwrap_or(html.len()));
        let is_code = open.iter().any(|(tag, _)| tag.name == "pre");
        nodes.extend((!text.is_empty()).then(|| Node::Text(unescape(text, is_code))));
        html = rest;
        if let Some(rest) = rest.strip_prefix("</") {
            let (tag, siblings) = open.pop()?;
            let children = std::mem::replace(&mut nodes, siblings);
            nodes.push(Node::Element(tag, children));
            html = rest.split_once('>')?.1;
        } else if let Some(rest) = rest.strip_prefix('<') {
            let mut tag;
            (tag, html) = start_tag(rest)?;
            adapt(&mut tag);
            match tag.is_void() {
                true => nodes.push(Node::Element(tag, Vec::new())),
                false if open.len() == DEEPEST => return None,
                false => open.push((tag, std::mem::take(&mut nodes))),
            }
        }
    }
    open.is_empty().then_some(nodes)
}

fn start_tag(html: &str) -> Option<(Tag, &str)> {
    let (written, mut rest) = html.split_at(html.find([' ', '>'])?);
    let renamed = RENAMED.iter().find(|(from, _)| *from == written).map(|(_, to)| *to);
    let name =
        renamed.or_else(|| INLINE.iter().chain(BLOCKS).copied().find(|name| *name == written))?;
    let mut attributes = Vec::new();
    while let Some(attribute) = rest.strip_prefix(' ') {
        let (name, value) = attribute.split_once("=\"")?;
        let (value, after) = value.split_once('"')?;
        attributes.push((name.to_owned(), unescape(value, true)));
        rest = after;
    }
    Some((Tag { name, attributes }, rest.strip_prefix('>')?))
}

/// Outside code any run of white space is one space, so that a re-wrap is no difference.
fn unescape(html: &str, keeps_spaces: bool) -> String {
    // An override would make the text read as something that it is not.
    let entities = [
        ("\u{202d}", "‹U+202D›"),
        ("\u{202e}", "‹U+202E›"),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&nbsp;", "\u{a0}"),
        ("&amp;", "&"),
    ];
    let text = entities
        .iter()
        .fold(html.to_owned(), |text, (entity, character)| text.replace(entity, character));
    if keeps_spaces {
        return text;
    }
    let mut characters: Vec<char> =
        text.chars().map(|it| if it.is_ascii_whitespace() { ' ' } else { it }).collect();
    characters.dedup_by(|next, last| (*next, *last) == (' ', ' '));
    characters.into_iter().collect()
}
