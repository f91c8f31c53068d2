//! The requirements that a change says it meets.

use std::fmt;
use std::sync::LazyLock;

use regex::{Captures, Regex};

const SLUG: &str = r"(?i:FEA|ISS|PRD|PLN)-[0-9]+";

static NAMED: LazyLock<Regex> = LazyLock::new(|| {
    let url = r#"(?<url>https?://[^\s<>()\[\]"'`]+)"#;
    let issue = r"(?<repo>[\w.-]+/[\w.-]+)?\#(?<issue>[0-9]+)\b";
    Regex::new(&format!(r"{url}|(?:\b|_)(?<slug>{SLUG})(?:\b|_)|{issue}")).expect("it is valid")
});
/// Words that make the references in the rest of their sentence, or under them as a heading, primary.
static BINDING: LazyLock<Regex> = LazyLock::new(|| {
    let words = "fix(?:e[sd])?|close[sd]?|resolve[sd]?|implement(?:s|ed)?|requires|depends on|acceptance|plan";
    Regex::new(&format!(r"(?i)\b(?:{words})\b(?:[^.;\n]|\.\S)*\s*(?:[-*] +)?$"))
        .expect("it is valid")
});
static PLAN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\bPLN-[0-9]+\b").expect("it is valid"));

/// What a reference names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Referent {
    /// A ClosedLoop document, by its slug or its id.
    Document(String),
    /// An issue of the same repository.
    Issue(u64),
}

impl fmt::Display for Referent {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Document(id) => formatter.write_str(id),
            Self::Issue(number) => write!(formatter, "#{number}"),
        }
    }
}

/// A requirement that a change names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reference {
    /// Which.
    pub referent: Referent,
    /// Whether the change cannot be judged without it. Otherwise it is background.
    pub is_primary: bool,
}

/// The only places where references are looked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Telling<'a> {
    /// The pull request's title.
    pub title: &'a str,
    /// Its description.
    pub body: &'a str,
    /// The branch's name.
    pub branch: &'a str,
    /// The repository whose issues count, as `owner/name`, if any do.
    pub issues_of: Option<&'a str>,
}

impl Telling<'_> {
    /// Each reference once, the primary ones first.
    pub fn references(&self) -> Vec<Reference> {
        let is_document =
            |reference: &Reference| matches!(reference.referent, Referent::Document(_));
        let mut found: Vec<Reference> =
            [self.title, self.branch].iter().flat_map(|text| self.in_text(text)).collect();
        found.iter_mut().for_each(|reference| reference.is_primary |= is_document(reference));
        let mut in_body = self.in_text(&without_hidden(self.body));
        if !found.iter().any(is_document) {
            in_body
                .iter_mut()
                .filter(|it| is_document(it))
                .take(1)
                .for_each(|first| first.is_primary = true);
        }
        found.extend(in_body);
        found.sort_by_key(|reference| !reference.is_primary);
        let mut references: Vec<Reference> = Vec::new();
        for reference in found {
            if !references.iter().any(|known| known.referent == reference.referent) {
                references.push(reference);
            }
        }
        references
    }

    fn in_text(&self, text: &str) -> Vec<Reference> {
        let reference = |found: Captures<'_>| {
            let before = &text[..found.get(0)?.start()];
            let near = &before[before.ceil_char_boundary(before.len().saturating_sub(200))..];
            Some(Reference { referent: self.referent(&found)?, is_primary: BINDING.is_match(near) })
        };
        NAMED.captures_iter(text).filter_map(reference).collect()
    }

    fn referent(&self, found: &Captures<'_>) -> Option<Referent> {
        let is_own = |repo: &str| self.issues_of.is_some_and(|own| own.eq_ignore_ascii_case(repo));
        if let Some(slug) = found.name("slug") {
            return Some(Referent::Document(slug.as_str().to_uppercase()));
        }
        let Some(url) = found.name("url") else {
            let repo = found.name("repo").map(|repo| repo.as_str()).or(self.issues_of)?;
            return found["issue"].parse().ok().filter(|_| is_own(repo)).map(Referent::Issue);
        };
        let address =
            url.as_str().split(['?', '#']).next()?.trim_end_matches(['.', ',', ';', ':', '/']);
        match &address.split('/').skip(2).collect::<Vec<_>>()[..] {
            [host, _, path @ ..] if host.split('.').any(|name| name == "closedloop") => {
                let is_id = |part: &&&str| {
                    part.contains('-') && part.contains(|it: char| it.is_ascii_digit())
                };
                path.iter().rfind(is_id).map(|id| Referent::Document((*id).to_owned()))
            }
            [_, owner, name, "issues", number] if is_own(&format!("{owner}/{name}")) => {
                number.parse().ok().map(Referent::Issue)
            }
            _ => None,
        }
    }
}

/// A template's hints, such as `<!-- Fixes FEA-123 -->`, name nothing.
fn without_hidden(body: &str) -> String {
    let mut parts = body.split("<!--");
    let first = parts.next();
    first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("-->")?.1))).collect()
}

/// The first plan that `text` names.
pub fn plan_named_in(text: &str) -> Option<&str> {
    PLAN.find(text).map(|found| found.as_str())
}

/// What a Markdown document says under its first heading that has one of `topics`, in lower case.
pub fn section_about(document: &str, topics: &[&str]) -> Option<String> {
    let depth = |line: &str| line.chars().take_while(|&mark| mark == '#').count();
    let is_wanted = |line: &&str| {
        depth(line) > 0 && topics.iter().any(|topic| line.to_lowercase().contains(topic))
    };
    let mut lines = document.lines().skip_while(|line| !is_wanted(line));
    let own = depth(lines.next()?);
    let section: Vec<&str> = lines.take_while(|line| !(1..=own).contains(&depth(line))).collect();
    Some(section.join("\n").trim().to_owned()).filter(|text| !text.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A primary one ends in `!`.
    fn named(title: &str, body: &str, branch: &str, issues_of: Option<&str>) -> String {
        let references = Telling { title, body, branch, issues_of }.references();
        let show =
            |it: &Reference| format!("{}{}", it.referent, if it.is_primary { "!" } else { "" });
        references.iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn the_title_the_branch_and_binding_words_make_a_reference_primary() {
        for (title, body, branch, expected) in [
            (
                "FEA-1: pay",
                "Like PRD-2. Implements PLN-3 and ISS-4. See FEA-5",
                "",
                "FEA-1! PLN-3! ISS-4! PRD-2 FEA-5",
            ),
            ("", "See PRD-2 and FEA-1.", "ana/fea-1_pay", "FEA-1! PRD-2"),
            ("", "See PRD-2 and FEA-1.", "", "PRD-2! FEA-1"),
            (
                "FEA-1",
                "## Plan\r\n\r\n- https://app.closedloop.ai/implementation-plans/PLN-9?tab=1",
                "",
                "FEA-1! PLN-9!",
            ),
            ("", "https://app.closedloop.ai/documents/0a1b-2c3d.", "", "0a1b-2c3d!"),
            ("DISS-1 FEA-1a", "<!-- Fixes FEA-2 --> https://example.org/FEA-3 fixes #4", "", ""),
        ] {
            assert_eq!(named(title, body, branch, None), expected);
        }
    }

    #[test]
    fn only_the_repositorys_own_issues_count() {
        let body = "Like #3. Fixes #12, other/repo#5 and https://github.com/Acme/guide/issues/6";
        assert_eq!(named("", body, "", Some("acme/guide")), "#12! #6! #3");
    }

    #[test]
    fn a_section_ends_at_the_next_heading_of_its_level() {
        let document = "# A\n## Acceptance Criteria\n- one\n### More\n- two\n## Out of scope\nx";
        assert_eq!(section_about(document, &["acceptance"]).unwrap(), "- one\n### More\n- two");
        assert_eq!(section_about(document, &["risks"]), None);
    }
}
