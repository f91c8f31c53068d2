//! The `Link` header, which says where the next page is.

/// The target of the `rel="next"` link. An address may itself hold commas and semicolons.
pub(crate) fn next(header: &str) -> Option<&str> {
    let links = header.split('<').skip(1).filter_map(|link| link.split_once('>'));
    let mut next = links.filter(|(_, parameters)| parameters.split([';', ',']).any(is_rel_next));
    next.next().map(|(target, _)| target.trim())
}

fn is_rel_next(parameter: &str) -> bool {
    parameter.split_once('=').is_some_and(|(name, relations)| {
        let mut relations = relations.trim().trim_matches('"').split_whitespace();
        name.trim().eq_ignore_ascii_case("rel")
            && relations.any(|relation| relation.eq_ignore_ascii_case("next"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_next_page_wherever_it_stands() {
        for (header, target) in [
            (r#"<a?page=2>; rel="next", <a?page=9>; rel="last""#, Some("a?page=2")),
            (r#"<a>; rel="prev",<b?x=1,2;3>;REL=next"#, Some("b?x=1,2;3")),
            (r#"<a>; rel="next last""#, Some("a")),
            (r#"<a?rel=next>; rel="prev", <b>; rel="first""#, None),
            ("", None),
        ] {
            assert_eq!(next(header), target, "{header}");
        }
    }
}
