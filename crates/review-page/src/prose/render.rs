//! From Markdown to a tree that is safe to show.

use std::collections::{HashMap, HashSet};

use percent_encoding::percent_decode_str;
use pulldown_cmark::{BrokenLink, CodeBlockKind, Event, Options, Parser, Tag as Markup, TagEnd};

use super::tree::{self, Node, Tag};
use super::unseen::Unseen;

/// A longer block is shown as source.
const LONGEST: usize = 256 << 10;

/// What GitHub renders.
const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_MATH);

/// The targets of a file's reference links, by their labels in lower case.
#[derive(Default)]
pub(crate) struct Definitions(HashMap<String, String>);

impl Definitions {
    pub(crate) fn of(file: &str) -> Self {
        let parser = Parser::new_ext(file, OPTIONS);
        let all = parser.reference_definitions().iter();
        Self(
            all.map(|(label, definition)| (label.to_lowercase(), definition.dest.to_string()))
                .collect(),
        )
    }

    pub(crate) fn target(&self, label: &str) -> Option<String> {
        self.0.get(&label.to_lowercase()).cloned()
    }
}

/// What a block needs from outside itself.
pub(crate) trait Surroundings {
    /// The target of a reference link that another part of its file defines.
    fn link_target(&mut self, label: &str) -> Option<String>;

    /// The path in the repository that a relative link leads to.
    fn path_of(&self, link: &str) -> Option<String>;
}

/// One version of a block, rendered.
#[derive(Default)]
pub(crate) struct Rendered {
    pub(super) nodes: Vec<Node>,
    /// The paths of the repository's images that it shows.
    pub(crate) images: Vec<String>,
    pub(crate) unseen: Unseen,
}

impl Rendered {
    pub(crate) fn html(&self) -> String {
        tree::html(&self.nodes)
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
        let attributes: [(&str, &[&str]); 6] = [
            ("a", &["href"]),
            ("abbr", &["title"]),
            ("img", &["src", "alt"]),
            ("ol", &["start"]),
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

    /// Nothing if `markdown` is too long or too deeply nested to render.
    pub(crate) fn render(&self, markdown: &str, around: &mut dyn Surroundings) -> Option<Rendered> {
        let markdown =
            Some(markdown.trim_start_matches('\u{feff}')).filter(|text| text.len() <= LONGEST)?;
        let (html, unseen) = self.sanitised(markdown, around)?;
        let mut images = Vec::new();
        let nodes = tree::parse(&html, |tag| images.extend(make_inert(tag, around)))?;
        Some(Rendered { nodes, images, unseen })
    }

    /// The HTML, and what is lost on the way to it. Sanitising takes time with the square of the depth.
    fn sanitised(&self, markdown: &str, around: &mut dyn Surroundings) -> Option<(String, Unseen)> {
        let options = if markdown.starts_with("---") {
            OPTIONS | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS
        } else {
            OPTIONS
        };
        let defined =
            |link: BrokenLink<'_>| Some((around.link_target(&link.reference)?.into(), "".into()));
        let parser = Parser::new_with_broken_link_callback(markdown, options, Some(defined));
        let mut unseen = Unseen::of_definitions(
            parser.reference_definitions().iter().map(|(_, it)| &markdown[it.span.clone()]),
        );
        let mut is_heading = false;
        let events = parser.map(|event| {
            is_heading = matches!(event, Event::Start(Markup::Heading { .. }))
                || (is_heading && !matches!(event, Event::End(TagEnd::Heading(_))));
            unseen.note(&event);
            match event {
                Event::Text(text) if is_heading => Event::Text(without_id(&text).to_owned().into()),
                other => simplified(other),
            }
        });
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, events);
        let html = Some(html)
            .filter(|html| !tree::is_far_too_deep(html))?
            .replace(" style=\"text-align: ", " align=\"");
        Some((self.sanitiser.clean(&html).to_string(), unseen))
    }
}

/// A heading's `{#id}` is in its label, which the page shows.
fn without_id(heading: &str) -> &str {
    let is_id = |rest: &str| rest.ends_with('}') && !rest.contains(char::is_whitespace);
    heading
        .rsplit_once("{#")
        .filter(|(_, rest)| is_id(rest))
        .map_or(heading, |(title, _)| title.trim_end())
}

/// Puts what would need a form, a script or a style into plain elements.
fn simplified(event: Event<'_>) -> Event<'_> {
    match event {
        Event::TaskListMarker(is_done) => Event::Text(if is_done { "☑ " } else { "☐ " }.into()),
        Event::InlineMath(math) | Event::DisplayMath(math) => {
            Event::Code(format!("${math}$").into())
        }
        Event::Start(Markup::MetadataBlock(_)) => {
            Event::Start(Markup::CodeBlock(CodeBlockKind::Indented))
        }
        Event::End(TagEnd::MetadataBlock(_)) => Event::End(TagEnd::CodeBlock),
        other => other,
    }
}

pub(super) fn is_absolute(address: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
}

/// Leaves nothing that loads by itself or leads somewhere unsaid. Returns the path of a repository's image.
fn make_inert(tag: &mut Tag, around: &dyn Surroundings) -> Option<String> {
    let (address, alt) =
        (tag.get("href").or(tag.get("src")).unwrap_or_default().to_owned(), tag.get("alt"));
    let mut path = None;
    let attributes = match tag.name {
        "a" if is_absolute(&address) => vec![
            ("href", &*address),
            ("title", &address),
            ("target", "_blank"),
            ("rel", "noreferrer"),
        ],
        "a" => vec![("title", &*address)],
        "img" if is_absolute(&address) => {
            vec![("data-remote", &*address), ("alt", alt.unwrap_or_default())]
        }
        "img" => {
            let file = address.split(['?', '#']).next().unwrap_or_default();
            path = around.path_of(&percent_decode_str(file).decode_utf8_lossy());
            vec![
                ("data-path", path.as_deref().unwrap_or(&address)),
                ("alt", alt.unwrap_or_default()),
            ]
        }
        _ => return None,
    };
    tag.attributes =
        attributes.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    path
}
