//! `CODEOWNERS`, as GitHub reads it.

use proptest::prelude::*;
use review_coverage::CodeOwners;

fn matches(pattern: &str, path: &str) -> bool {
    CodeOwners::new("CODEOWNERS", &format!("{pattern} @ana")).of(path).line.is_some()
}

#[test]
#[rustfmt::skip]
fn a_pattern_matches_as_on_github() {
    for (pattern, matched, missed) in [
        ("*",               "a b/c .d/e",                   ""),
        ("*.js",            "a.js b/c.js .js d.js/e",       "a.jsx a.JS"),
        ("/*",              "a",                            "a/b"),
        ("docs/*",          "docs/a.md",                    "docs/a/b.md x/docs/a.md docs"),
        ("docs/*/",         "docs/a/b docs/a/b/c",          "docs/a"),
        ("docs/*.md",       "docs/a.md",                    "docs/a/b.md"),
        ("apps/",           "apps/a x/apps/a/b",            "apps x/apps myapps/a"),
        ("apps",            "apps apps/a x/apps x/apps/a",  "apps2"),
        ("/docs/",          "docs/a docs/a/b",              "x/docs/a Docs/a"),
        ("/build/logs",     "build/logs build/logs/a",      "x/build/logs"),
        ("build/logs/",     "build/logs/a",                 "x/build/logs/a"),
        ("**/logs",         "logs/a x/y/logs/a x/logs",     "xlogs/a"),
        ("docs/**",         "docs/a docs/a/b",              "docs x/docs/a"),
        ("docs/**/*.md",    "docs/a.md docs/a/b/c.md",      "docs/a.rs a.md"),
        ("a/**/b",          "a/b a/x/y/b a/x/b/c",          "a/xb"),
        ("a**b",            "ab axb",                       "a/b"),
        ("?.c",             "a.c é.c",                      "ab.c .c"),
        ("*test*",          "test a_test.c tests/a",        "tset"),
        (r"\[id\].ts",      "app/[id].ts",                  "i.ts"),
        (r"\*",             "*",                            "a"),
        ("c#",              "c#/a",                         "c"),
    ] {
        for (paths, expected) in [(matched, true), (missed, false)] {
            for path in paths.split_whitespace() {
                assert_eq!(matches(pattern, path), expected, "{pattern} on {path}");
            }
        }
    }
}

#[test]
fn a_file_as_people_type_it_reads_as_a_clean_one() {
    let clean = "# Who owns what\n* @ana\nmy\\ docs/ @ben @acme/docs\nfree.md\n";
    let typed = "\u{feff}# Who owns what\r\n  *\t@ana\t# all\r\nmy\\ docs/  @ben\t@acme/docs #@cho\r\nfree.md # nobody";
    for text in [clean, typed, &clean.replace('\n', "\r")] {
        let owners = CodeOwners::new("CODEOWNERS", text);
        let of = |path| (owners.of(path).owners.join(" "), owners.of(path).line);
        assert_eq!(of("a.md"), ("@ana".to_owned(), Some(2)));
        assert_eq!(of("my docs/a.md"), ("@ben @acme/docs".to_owned(), Some(3)));
        assert_eq!(of("free.md"), (String::new(), Some(4)));
        assert_eq!(owners.faults(), [""; 0]);
    }
}

#[test]
fn a_line_that_github_skips_is_skipped_and_reported() {
    for (line, why) in [
        ("!a.md @ben", "`!`"),
        ("[ab].md @ben", "`[ ]`"),
        ("\\#a.md @ben", "`\\#`"),
        ("***/a.md @ben", "`***`"),
        ("a.md ben", "`ben` is not"),
        ("a.md @ben, @cho", "`@ben,` is not"),
        ("a.md @acme/", "`@acme/` is not"),
        ("my a.md @ben", "`a.md` is not"),
    ] {
        let owners = CodeOwners::new("docs/CODEOWNERS", &format!("* @ana\n{line}"));
        assert_eq!(owners.of("a.md").owners, ["@ana"], "{line}");
        let [fault] = owners.faults() else { panic!("{line}: {:?}", owners.faults()) };
        assert!(fault.starts_with("docs/CODEOWNERS, line 2: ") && fault.contains(why), "{fault}");
    }
}

#[test]
fn an_address_is_an_owner_that_is_reported_unless_it_names_its_login() {
    let owners =
        CodeOwners::new("CODEOWNERS", "a ana@example.org\nb 12+ben@users.noreply.github.com");
    assert_eq!(owners.of("a").owners, ["ana@example.org"]);
    assert!(
        matches!(owners.faults(), [fault] if fault.contains("line 1") && fault.contains("`@login`"))
    );
}

#[test]
fn a_file_over_three_megabytes_is_not_loaded() {
    let owners = CodeOwners::new("CODEOWNERS", &format!("* @ana\n#{}", "x".repeat(3 << 20)));
    assert!(owners.of("a").owners.is_empty() && owners.faults()[0].contains("3 MB"));
}

proptest! {
    #![proptest_config(review_testkit::seeded(256))]

    #[test]
    fn the_last_line_that_matches_applies_also_in_an_excerpt(
        patterns in prop::collection::vec("/?([abé*?]{1,3}/){0,2}[abé*?]{1,3}/?", 1..12),
        path in "([abé]{1,3}/){0,3}[abé]{1,3}",
    ) {
        let text: String = patterns.iter().map(|pattern| format!("{pattern} @ana\n")).collect();
        let owners = CodeOwners::new("CODEOWNERS", &text);
        let last = patterns.iter().rposition(|pattern| matches(pattern, &path));
        prop_assert_eq!(owners.of(&path).line, last.map(|position| position + 1));
        let excerpt = CodeOwners::new("CODEOWNERS", &owners.excerpt([path.as_str(), "a"]));
        prop_assert_eq!(excerpt.of(&path), owners.of(&path));
    }
}
