//! What one `.ts` file says.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use review_model::tag::is_whitespace;
use review_model::{Hash, Label};

use super::builders::{Builders, is_container};
use super::mask::{Masked, is_identifier_part};
use super::sections::{self, Section};
use crate::sha256;

#[derive(Clone, Debug, Default)]
pub(super) struct Manifest {
    pub(super) block: Option<Arc<BlockManifest>>,
    sections: Option<Arc<[Section]>>,
    /// Why it may not be read as its author meant.
    pub(super) doubts: Vec<String>,
}

#[derive(Debug)]
pub(super) struct BlockManifest {
    pub(super) kind: Arc<str>,
    /// Without one, the file's name is the label.
    pub(super) label: Option<Label>,
    pub(super) renamed_from: Vec<Label>,
    pub(super) hash: Hash,
    pub(super) lines: u32,
}

/// `export default name`, and where its arguments start if `name` is called at once.
struct Export<'a> {
    name: &'a str,
    arguments: Option<usize>,
}

impl Manifest {
    pub(super) fn parse(text: &str, builders: &Builders) -> Self {
        let source = Masked::new(text);
        let block = exports(&source)
            .find_map(|export| Some((builders.kind_of(export.name)?, export.arguments?)));
        let doubt = match (source.unterminated, block) {
            (Some(at), _) => Some(format!(
                "a string or a comment that opens on line {} is never closed, so the rest is not read: close it",
                source.line_of(at)
            )),
            (None, Some((_, arguments))) => doubt_about_label(&source, arguments),
            (None, None) => doubt_about_builder(&source),
        };
        let sections = sections::read(&source);
        Self {
            block: block.map(|(kind, _)| Arc::new(BlockManifest::new(&source, kind.clone()))),
            sections: (!sections.is_empty()).then(|| sections.into()),
            doubts: doubt.into_iter().collect(),
        }
    }

    pub(super) fn unreadable(cause: &std::io::Error) -> Self {
        Self {
            doubts: vec![format!(
                "it cannot be read ({cause}), so it is no block: check its permissions"
            )],
            ..Self::default()
        }
    }

    pub(super) fn sections(&self) -> &[Section] {
        self.sections.as_deref().unwrap_or_default()
    }
}

impl BlockManifest {
    fn new(source: &Masked<'_>, kind: Arc<str>) -> Self {
        let earlier = source
            .list_fields("renamedFrom")
            .next()
            .map(|list| Masked::inside(list, &source.pairs(b'[', b']')));
        Self {
            kind,
            label: source.string_fields("label").next().and_then(|field| field.value.parse().ok()),
            renamed_from: source
                .strings(earlier.unwrap_or_default())
                .filter_map(|label| label.parse().ok())
                .collect(),
            hash: hash(source),
            lines: crate::line_count(source.text.as_bytes()),
        }
    }
}

fn exports<'a>(source: &'a Masked<'_>) -> impl Iterator<Item = Export<'a>> {
    let after_space = |at: usize| Some(source.skip_whitespace(at)).filter(|&next| next > at);
    source.words("export").filter_map(move |at| {
        let default = after_space(at + "export".len())
            .filter(|&at| source.mask[at..].starts_with("default"))?;
        let start = after_space(default + "default".len())?;
        let rest = &source.mask[start..];
        let name = &rest[..rest.find(|next| !is_identifier_part(next)).unwrap_or(rest.len())];
        let next = source.skip_whitespace(start + name.len());
        Some(Export { name, arguments: source.mask[next..].starts_with('(').then_some(next) })
    })
}

fn doubt_about_builder(source: &Masked<'_>) -> Option<String> {
    let export = exports(source).next().filter(|export| !is_container(export.name))?;
    let label = source.string_fields("label").next()?.value;
    Some(match export.arguments {
        Some(_) => format!(
            "`{name}` is not a known builder, so `{label}` is not a block: if it should be, pass `--builder {name}`",
            name = export.name
        ),
        None => format!(
            "`{label}` is not a block: if it should be, write `export default BUILDER({{ … }})`, with no type argument"
        ),
    })
}

fn doubt_about_label(source: &Masked<'_>, arguments: usize) -> Option<String> {
    let Some(field) = source.string_fields("label").next().filter(|field| !field.value.is_empty())
    else {
        let has_quoted_key = ["\"label\"", "'label'"].iter().any(|key| source.text.contains(key));
        let is_attempted =
            has_quoted_key || source.words("label").any(|at| source.starts_member(at));
        return is_attempted.then(|| {
            "its label cannot be read, so the file's name is used: write it as `label: \"…\"`"
                .to_owned()
        });
    };
    let before = source.mask.get(arguments..field.start).unwrap_or_default();
    let is_own = before.matches('{').count() == before.matches('}').count() + 1;
    let line = || source.line_of(field.start);
    (!is_own).then(|| {
        format!("`{}` on line {} is taken for the block's label, but belongs to another object: put the block's own label first", field.value, line())
    })
}

/// Of the text without its label and its `renamedFrom`, with each run of whitespace made one space.
fn hash(source: &Masked<'_>) -> Hash {
    let unlabelled = without(source, member(source, "label", quoted_on_one_line));
    if source.words("renamedFrom").next().is_none() {
        return sha256(collapse_whitespace(&unlabelled));
    }
    let source = Masked::new(&unlabelled);

    sha256(collapse_whitespace(&without(&source, member(&source, "renamedFrom", bracketed))))
}

/// The exact text without its `label` and `renamedFrom` members, where those hold nothing but names.
pub(super) fn without_names(text: &str) -> String {
    let cut = |text: &str, name: &'static str, measure: fn(&str) -> Option<usize>| {
        let source = Masked::new(text);
        let with_space = |span: Range<usize>| {
            span.start..text.len() - text[span.end..].trim_start_matches(is_whitespace).len()
        };
        let is_only_names = |span: &Range<usize>| {
            let (code, written) =
                (&source.mask[span.start + name.len()..span.end], &text[span.clone()]);
            let has_comment = written.contains("//") || written.contains("/*");
            !has_comment
                && code
                    .chars()
                    .all(|character| is_whitespace(character) || ":,[]'\"".contains(character))
        };
        without(&source, member(&source, name, measure).filter(is_only_names).map(with_space))
            .into_owned()
    };
    cut(&cut(text, "label", quoted_on_one_line), "renamedFrom", bracketed)
}

fn bracketed(value: &str) -> Option<usize> {
    Some(value.strip_prefix('[')?.find(']')? + 2)
}

/// The first member `name` whose value `measure` finds a length for, up to and with its comma.
fn member(
    source: &Masked<'_>,
    name: &'static str,
    measure: impl Fn(&str) -> Option<usize>,
) -> Option<Range<usize>> {
    source.words(name).filter(|&start| source.starts_member(start)).find_map(|start| {
        let value = source.value_of(name, start)?;
        let end = source.skip_whitespace(value + measure(&source.mask[value..])?);
        Some(start..end + usize::from(source.mask[end..].starts_with(',')))
    })
}

fn quoted_on_one_line(value: &str) -> Option<usize> {
    let inside = value.strip_prefix(['"', '\''])?;
    let end = inside.find(['"', '\'', '\n']).filter(|&end| !inside[end..].starts_with('\n'))?;
    Some(end + 2)
}

fn without<'a>(source: &Masked<'a>, span: Option<Range<usize>>) -> Cow<'a, str> {
    span.map_or(source.text.into(), |span| {
        [&source.text[..span.start], &source.text[span.end..]].concat().into()
    })
}

fn collapse_whitespace(text: &str) -> String {
    let mut collapsed = String::with_capacity(text.len());
    for character in text.chars() {
        if !is_whitespace(character) {
            collapsed.push(character);
        } else if !collapsed.ends_with(' ') {
            collapsed.push(' ');
        }
    }
    collapsed
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn parse(text: &str) -> Manifest {
        Manifest::parse(text, &Builders::with(&["careBundle".to_owned()]))
    }

    #[test]
    fn the_label_is_the_first_plain_string_field_in_the_code() {
        for (text, label) in [
            (r#"export default prose({ label: "a" })"#, Some("a")),
            (
                "// label: 'no'\nexport default table({ note: \"label: 'no'\", xlabel: 'no', label: /* */\n'a' })",
                Some("a"),
            ),
            (
                r#"export default valueSet ({ title: 'It\'s', label : "caf\u00e9" })"#,
                Some(r"caf\u00e9"),
            ),
            ("export\u{a0}default careBundle({ label: `a` })", None),
            ("export default prose({ label\n: 'a' })", None),
        ] {
            assert_eq!(
                parse(text).block.unwrap().label.as_ref().map(Label::as_str),
                label,
                "{text}"
            );
        }
    }

    #[test]
    fn a_kind_is_its_builder_in_kebab_case() {
        assert_eq!(
            &*parse("export default careBundle({})").block.as_ref().unwrap().kind,
            "care-bundle"
        );
        assert_eq!(
            &*parse("export default cqlLibrary({})").block.as_ref().unwrap().kind,
            "cql-library"
        );
    }

    #[test]
    fn the_hash_leaves_out_the_names_and_the_layout() {
        let text = "export default prose({\n  label: 'b',\n  renamedFrom: ['a', /* 'x' */ \"a[0]\"],\n  title: 'T  U' });\n";
        let block = parse(text).block.unwrap();
        assert_eq!(block.renamed_from.iter().map(Label::as_str).collect::<Vec<_>>(), ["a", "a[0]"]);
        assert_eq!(block.hash, sha256("export default prose({ title: 'T U' }); "));
    }

    #[test]
    fn a_manifest_that_may_be_misread_is_doubted() {
        for (text, doubt) in [
            ("export default widget({ label: 'w' })", "pass `--builder widget`"),
            ("export default prose<T>({ label: 'w' })", "no type argument"),
            (
                "export default figure({ axis: { label: 'x' }, label: 'f' })",
                "belongs to another object",
            ),
            (
                "const other = { label: 'x' };\nexport default figure({ label: 'f' })",
                "belongs to another object",
            ),
            ("export default prose({ label: NAME })", "its label cannot be read"),
            ("export default prose({ \"label\": 'a' })", "its label cannot be read"),
            ("export default prose({\n title: 'open })", "opens on line 2"),
        ] {
            assert!(
                parse(text).doubts.concat().contains(doubt),
                "{text}: {:?}",
                parse(text).doubts
            );
        }
        for text in [
            "export default chapter({ label: 'c' })",
            "export const a = { label: 'c' }",
            "export default prose({})",
        ] {
            assert_eq!(parse(text).doubts, [""; 0], "{text}");
        }
    }

    #[test]
    fn a_section_is_named_by_what_precedes_its_list() {
        let text = "[{ blocks: ['a'], label: 'late' }, { title: 'T', blocks: ['b', `c`, ['d']] }, { title: 'T', label: 'L', blocks: [] }]";
        let manifest = parse(text);
        let sections: Vec<_> = manifest
            .sections()
            .iter()
            .map(|section| (&*section.name, section.items.join(" ")))
            .collect();
        assert_eq!(sections, [("#0", "a".into()), ("T", "b d".into()), ("L", String::new())]);
    }

    proptest! {
        #![proptest_config(review_testkit::seeded(512))]

        #[test]
        fn the_mask_keeps_every_offset(
            text in r#"(export default prose\(|label|blocks|renamedFrom|//|/\*|\*/|[\[\]{}:,'"`\\ \né💧\u{feff}]){0,24}"#
        ) {
            let mask = Masked::new(&text).mask;
            prop_assert!(mask.len() == text.len() && mask.bytes().zip(text.bytes()).all(|(m, t)| m == t || m == b' '));
            let label = parse(&text).block.and_then(|block| block.label.clone());
            prop_assert!(label.is_none_or(|label| text.contains(label.as_str())));
        }
    }
}
