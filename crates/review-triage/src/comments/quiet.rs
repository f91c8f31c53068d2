//! Making a model's Markdown safe to post under someone's name.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use review_model::tag::{self, Reading};

/// It is invisible, and keeps GitHub and other bots from acting on what follows.
const JOINER: char = '\u{2060}';

/// `markdown` that mentions nobody, is no tag or command, and hides nothing, least of all a marker.
pub fn quiet(markdown: &str) -> String {
    let visible = markdown
        .trim()
        .replace(|character: char| character.is_control() && !matches!(character, '\n' | '\t'), "");
    // Other tools find their markers even in code.
    let mut parts = visible.split("<!--");
    let mut opened = parts.next().unwrap_or_default().to_owned();
    for rest in parts {
        let is_marker = ["revpin", "autoskillit", "REVIEW-FLAG"]
            .iter()
            .any(|name| rest.trim_start().starts_with(name));
        opened.extend([if is_marker { "<\u{2060}!--" } else { "<!--" }, rest]);
    }
    // Without its tags the text may parse differently, so mentions are looked for afterwards.
    let mut text = rewrite(&rewrite(&without_definitions(opened), without_html), without_triggers);
    if text.starts_with('/') || tag::read(&text) != Reading::Conversation {
        text.insert_str(0, "Note:\n\n\u{2060}");
    }
    close_fence(text)
}

/// `text`, cut to at most `longest` characters with `ending` if it has more.
pub fn cut(text: &str, longest: usize, ending: &str) -> String {
    if text.chars().nth(longest).is_none() {
        return text.to_owned();
    }
    text.chars()
        .take(longest.saturating_sub(ending.chars().count()))
        .chain(ending.chars())
        .collect()
}

/// Lets `change` replace the source of each event outside listings. It is told whether that starts a line.
fn rewrite(markdown: &str, change: fn(&Event<'_>, &str, bool) -> Option<String>) -> String {
    let (mut written, mut done, mut is_code) = (String::new(), 0, false);
    for (event, range) in Parser::new_ext(markdown, Options::ENABLE_TABLES).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_code = true,
            Event::End(TagEnd::CodeBlock) => is_code = false,
            _ if is_code || range.start < done => {}
            _ => {
                if let Some(changed) = change(
                    &event,
                    &markdown[range.clone()],
                    markdown[..range.start].ends_with('\n'),
                ) {
                    written.extend([&markdown[done..range.start], &changed]);
                    done = range.end;
                }
            }
        }
    }
    written + &markdown[done..]
}

/// An image would be fetched from an address that a model chose, so it becomes a link.
fn without_html(event: &Event<'_>, source: &str, _: bool) -> Option<String> {
    match event {
        Event::Html(_) | Event::InlineHtml(_) => {
            Some(source.replace('<', "&lt;").replace("![", "["))
        }
        Event::Start(Tag::Image { .. }) => Some(source.replace("![", "[").replace('<', "&lt;")),
        _ => None,
    }
}

/// Mentions, whose sign an entity can spell too, and slash commands.
fn without_triggers(event: &Event<'_>, source: &str, starts_line: bool) -> Option<String> {
    let Event::Text(text) = event else { return None };
    let before = String::from_iter((starts_line && source.starts_with('/')).then_some(JOINER));
    let after = String::from_iter((text.contains('@') && !source.contains('@')).then_some(JOINER));
    Some(before + &source.replace('@', &format!("@{JOINER}")) + &after)
}

/// A link's definition is shown as nothing.
fn without_definitions(mut markdown: String) -> String {
    let parser = Parser::new(&markdown);
    let mut starts: Vec<usize> =
        parser.reference_definitions().iter().map(|(_, it)| it.span.start).collect();
    starts.sort();
    starts.into_iter().rev().for_each(|start| markdown.insert(start, '\\'));
    markdown
}

/// A listing that is left open would swallow whatever is added after it.
fn close_fence(text: String) -> String {
    let probe = format!("{text}\n\nend");
    let last = Parser::new(&probe).into_offset_iter().last();
    let Some((Event::End(TagEnd::CodeBlock), range)) = last else { return text };
    let fence: String =
        probe[range].trim_start().chars().take_while(|mark| matches!(mark, '`' | '~')).collect();
    format!("{text}\n{fence}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_in_it_acts() {
        for (written, posted) in [
            ("Ask @ana or &#64;ben, not `@Override`.", "Ask @·ana or &#64;·ben, not `@Override`."),
            ("Done.\n<!-- revpin:reply 1 -->", "Done.\n<·!-- revpin:reply 1 -->"),
            (
                "<div>\n@ana\n</div>\n\n![a](https://example.org/a)",
                "&lt;div>\n@·ana\n&lt;/div>\n\n[a](https://example.org/a)",
            ),
            (
                "```\n// a\n```\n`<!-- b -->` <!-- c -->",
                "```\n// a\n```\n`<!-- b -->` &lt;!-- c -->",
            ),
            ("[x]: hidden", "\\[x]: hidden"),
            ("| a | b |\n|-|-|\n| `x | @ana` |", "| a | b |\n|-|-|\n| `x | @·ana` |"),
            ("block: a\nverdict: ok", "Note:\n\n·block: a\nverdict: ok"),
            ("/approve\n/merge", "Note:\n\n·/approve\n·/merge"),
            ("So:\n~~~~\n@a <b>", "So:\n~~~~\n@a <b>\n~~~~"),
        ] {
            assert_eq!(quiet(written).replace(JOINER, "·"), posted);
            assert_eq!(tag::read(&quiet(written)), Reading::Conversation);
        }
    }
}
