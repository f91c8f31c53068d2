//! From Markdown to a tree that is safe to show.

use std::collections::HashSet;

use percent_encoding::percent_decode_str;
use pulldown_cmark::{BrokenLink, Event, Options, Parser, TextMergeStream};

use super::events::{self, Simplifier};
use super::tree::{self, Node, Tag};
use super::unseen::Unseen;
use super::{admonitions, diff, front_matter};

/// A longer block is shown as source.
const LONGEST: usize = 256 << 10;

/// What GitHub renders.
pub(super) const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH)
    .union(Options::ENABLE_GFM);

/// What a block needs from outside itself.
pub(crate) trait Surroundings {
    /// The target of a reference link that another part of its file defines.
    fn link_target(&mut self, _label: &str) -> Option<String> {
        None
    }

    /// The definition of a footnote there, as it is written.
    fn footnote(&mut self, _label: &str) -> Option<String> {
        None
    }

    /// The path in the repository that a relative link leads to.
    fn path_of(&self, _link: &str) -> Option<String> {
        None
    }
}

/// Where a remark stands.
struct InNoFile;

impl Surroundings for InNoFile {}

/// One version of a block, rendered.
#[derive(Default)]
pub(crate) struct Rendered {
    pub(super) nodes: Vec<Node>,
    /// The paths of the repository's images that it shows.
    pub(crate) images: Vec<String>,
    pub(crate) unseen: Unseen,
    /// The Markdown of the footnotes that it uses, and that are defined elsewhere in its file.
    pub(crate) footnotes: String,
}

impl Rendered {
    pub(crate) fn html(&self) -> String {
        tree::html(&self.nodes)
    }

    /// The same, with its listings highlighted and numbered.
    pub(crate) fn for_reading(&self) -> String {
        diff(self, self).html()
    }

    /// The text of the heading that it starts with.
    pub(crate) fn title(&self) -> Option<String> {
        let Node::Element(tag, children) = self.nodes.first()? else { return None };
        let is_heading = tag.name.starts_with('h') && !tag.is_void();
        Some(tree::text(children).trim().to_owned()).filter(|title| is_heading && !title.is_empty())
    }
}

pub(crate) struct Renderer {
    sanitiser: ammonia::Builder<'static>,
}

impl Renderer {
    pub(crate) fn new() -> Self {
        let cell: &[&str] = &["align", "colspan", "rowspan"];
        let attributes: [(&str, &[&str]); 10] = [
            ("a", &["href"]),
            ("abbr", &["title"]),
            ("blockquote", &["data-kind"]),
            ("div", &["data-kind"]),
            ("img", &["src", "alt", "data-kind"]),
            ("ol", &["start"]),
            ("pre", &["data-language"]),
            ("table", &["data-kind"]),
            ("td", cell),
            ("th", cell),
        ];
        let mut sanitiser = ammonia::Builder::empty();
        sanitiser
            .tags(tree::allowed_elements().collect())
            .generic_attributes(HashSet::new())
            .tag_attributes(
                attributes.map(|(tag, names)| (tag, names.iter().copied().collect())).into(),
            )
            .clean_content_tags(["script", "style"].into())
            .url_schemes(["http", "https", "mailto"].into())
            .link_rel(None);
        Self { sanitiser }
    }

    /// Nothing if it is too long or too deeply nested to render.
    pub(crate) fn render(
        &self,
        front: &str,
        body: &str,
        around: &mut dyn Surroundings,
    ) -> Option<Rendered> {
        self.adapted(front, body, around, |event| event)
    }

    /// What someone said, as HTML. Nothing if it reads as well as it is written.
    pub(crate) fn remark(&self, text: &str) -> Option<String> {
        let rendered = self.adapted("", text, &mut InNoFile, events::in_remark)?;
        let is_plain = matches!(&tree::parts(&rendered.nodes)[..], [only]
            if only.is("p") && only.inside == [Node::Text(text.to_owned())]);
        let shows_nothing = tree::parts(&rendered.nodes).is_empty();
        (!is_plain && !shows_nothing).then(|| rendered.for_reading())
    }

    fn adapted(
        &self,
        front: &str,
        body: &str,
        around: &mut dyn Surroundings,
        adapt: fn(Event<'_>) -> Event<'_>,
    ) -> Option<Rendered> {
        let body = (front.len() + body.len() <= LONGEST).then(|| admonitions::boxed(body))?;
        let defined =
            |link: BrokenLink<'_>| Some((around.link_target(&link.reference)?.into(), "".into()));
        let parser = Parser::new_with_broken_link_callback(&body, OPTIONS, Some(defined));
        let definitions = parser.reference_definitions().iter();
        let mut unseen = Unseen::of_definitions(definitions.map(|(_, it)| &body[it.span.clone()]));
        unseen.note_front_matter(front);
        let located = Vec::from_iter(parser.into_offset_iter());
        unseen.note_surplus_cells(&body, &located);
        let events = located.into_iter().map(|(event, _)| adapt(event));
        let parsed = Vec::from_iter(TextMergeStream::new(events));
        parsed.iter().for_each(|event| unseen.note(event));

        let (mut html, mut simplifier) = (front_matter::table(front), Simplifier::default());
        let simple = parsed.into_iter().map(|event| simplifier.simplified(event, around));
        pulldown_cmark::html::push_html(&mut html, simple);
        // Sanitising takes time with the square of the depth.
        let html = Some(html).filter(|html| !tree::is_far_too_deep(html))?;
        let html = self.sanitiser.clean(&html.replace(" style=\"text-align: ", " align=\""));
        let mut images = Vec::new();
        let nodes = tree::parse(&html.to_string(), |tag| images.extend(make_inert(tag, around)))?;
        let footnotes = Vec::from_iter(simplifier.footnotes).join("\n\n");
        Some(Rendered { nodes, images, unseen, footnotes })
    }
}

pub(super) fn is_absolute(address: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
}

/// Leaves nothing that loads by itself or leads somewhere unsaid. Returns the path of a repository's image.
fn make_inert(tag: &mut Tag, around: &dyn Surroundings) -> Option<String> {
    let (address, alt) =
        (tag.get("href").or(tag.get("src")).unwrap_or_default().to_owned(), tag.get("alt"));
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let (file, anchor) = address.split_once('#').unwrap_or((&address, ""));
    let (file, anchor) = (decoded(file.split('?').next().unwrap_or_default()), decoded(anchor));
    let is_relative = !is_absolute(&address) && !address.starts_with("//") && !file.is_empty();
    let path = is_relative.then(|| around.path_of(&file)).flatten();
    let attributes = match (tag.name, &path) {
        ("img", _)
            if matches!(tag.get("data-kind"), Some("inline" | "display")) && address.is_empty() =>
        {
            tag.name = tree::FORMULA;
            return None;
        }
        ("a", _) if is_absolute(&address) => vec![
            ("href", &*address),
            ("title", &address),
            ("target", "_blank"),
            ("rel", "noreferrer"),
        ],
        ("a", Some(path)) => {
            vec![("title", &*address), ("data-path", path), ("data-anchor", &anchor)]
        }
        ("a", None) if address.starts_with('#') => {
            vec![("title", &*address), ("data-anchor", &anchor)]
        }
        ("a", None) => vec![("title", &*address)],
        ("img", _) if is_absolute(&address) => {
            vec![("data-remote", &*address), ("alt", alt.unwrap_or_default())]
        }
        ("img", _) => vec![
            ("data-path", path.as_deref().unwrap_or(&address)),
            ("alt", alt.unwrap_or_default()),
        ],
        _ => return None,
    };
    tag.attributes =
        attributes.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    path.filter(|_| tag.name == "img")
}
