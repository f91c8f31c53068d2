//! Whether an edit makes a test ask for less. It goes by the words on the changed lines, in any language.

use crate::{Patch, is_test, names_in, words};

/// How a line starts that declares a test.
const DECLARATIONS: &str = "#[test|#[tokio::test|@Test|def test|async def test|func Test|it(|test(";
/// How a line starts that checks something, wherever it is.
const CHECKS: &str = "assert|self.assert|expect(|await expect(|prop_assert";
/// What else does so in a file of tests.
const CHECKS_IN_TESTS: &str =
    "assert|expect|require|should|raises|verify|t.error|t.fatal|t.fail|exit 1|grep |test |[ ";
const REMOVING: &str = "remov delet drop duplicat redundant merg combin parametr obsolete unne";
const SKIPS: &str = "#[ignore|#[should_panic|.skip(|.skipif(|.skipTest(|mark.skip|unittest.skip|xfail|expectedFailure|t.Skip|@Disabled|@Ignore|.only(|.todo(";

/// Whether `patch`, of the file at `path`, removes, changes or turns off a check that `remark` is not about.
///
/// `remark_path` is the file that the remark was made on. Following a rename that it asks for weakens nothing.
pub fn weakens_test(path: &str, patch: &Patch, remark: &str, remark_path: Option<&str>) -> bool {
    let file_name = path.rsplit('/').next().unwrap_or(path);
    let speaks_of_tests = words(&remark.to_lowercase())
        .any(|word| word.starts_with("test") || word.starts_with("assert"));
    let is_made_there = remark_path == Some(path) && (is_test(path) || speaks_of_tests);
    let rows = |sign: char| {
        patch.rows().iter().filter_map(move |row| Some(row.text.strip_prefix(sign)?.trim()))
    };
    if is_made_there || (is_test(path) && remark.contains(file_name)) {
        let tests = |sign| rows(sign).filter(|line| starts_with_any(line, DECLARATIONS)).count();
        let wants_fewer = words(&remark.to_lowercase())
            .any(|word| REMOVING.split(' ').any(|it| word.starts_with(it)));
        return tests('-') > tests('+') && !wants_fewer;
    }
    // An expected value may stand on a line of its own.
    let has_value = |line: &str| {
        line.contains(|it: char| it.is_ascii_digit() || "\"'".contains(it))
            && !starts_with_any(line, "import |from |use ")
    };
    let is_check = |line: &&str| {
        let is_code_of_test = is_test(path) && !line.starts_with(['#', '/']);
        let checks = CHECKS_IN_TESTS.split('|').any(|part| line.to_lowercase().contains(part));
        starts_with_any(line, CHECKS)
            || starts_with_any(line, DECLARATIONS)
            || (is_code_of_test && (checks || has_value(line)))
    };
    let is_skip = |line: &&str| {
        let is_of_test = is_test(path) || line.starts_with(['#', '@']);
        is_of_test
            && (SKIPS.split('|').any(|part| line.contains(part))
                || line.starts_with("xit(")
                || matches!(*line, "return" | "return;" | "exit 0"))
    };
    let names = names_in(remark);
    let is_kept = |old: &str| rows('+').any(|new| differs_only_in(&names, old, new));
    rows('-').filter(is_check).any(|old| !is_kept(old))
        || rows('+').filter(is_skip).count() > rows('-').filter(is_skip).count()
}

fn starts_with_any(line: &str, starts: &str) -> bool {
    starts.split('|').any(|start| line.starts_with(start))
}

fn differs_only_in(names: &[String], old: &str, new: &str) -> bool {
    let signs = |line: &str| {
        String::from_iter(line.chars().filter(|it| it.is_ascii_punctuation() && *it != '_'))
    };
    let is_named = |word: &str| names.iter().any(|name| name == word);
    signs(old) == signs(new)
        && words(old).count() == words(new).count()
        && words(old).zip(words(new)).all(|(old, new)| old == new || is_named(old) || is_named(new))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn weakens(path: &str, rows: &str, remark: &str) -> bool {
        weakens_test(
            path,
            &Patch::read(&format!("@@ -1,9 +1,9 @@\n{rows}")),
            remark,
            Some("src/dose.rs"),
        )
    }

    #[test]
    fn a_check_that_goes_changes_or_is_skipped_is_weaker() {
        for (path, rows) in [
            ("tests/test_dose.py", "-    assert dose() == 5"),
            ("tests/test_dose.py", "-    assert dose() == 5\n+    assert dose() >= 5"),
            ("tests/test_dose.py", "-    assert dose() == 5\n+    # assert dose() == 5"),
            ("tests/test_dose.py", "+@pytest.mark.skip"),
            ("web/dose.test.ts", "-it('doses', () => {\n+it.skip('doses', () => {"),
            ("tests/test_dose.py", "-        5,\n+        6,"),
            ("dose_test.go", "-\t\tt.Errorf(\"no\")"),
            ("src/dose.rs", "+    #[ignore]"),
            ("src/dose.rs", "-        assert_eq!(dose(), 5);"),
        ] {
            assert!(weakens(path, rows, "The dose is wrong."), "{rows}");
        }
    }

    #[test]
    fn a_remark_on_a_file_of_tests_loses_none_unless_it_asks_to() {
        let rows = "-def test_b():\n-    assert b()";
        assert!(weakens("tests/test_dose.py", rows, "A typo in test_dose.py."));
        assert!(!weakens("tests/test_dose.py", rows, "test_dose.py has a duplicate."));
    }

    #[test]
    fn a_new_check_a_rename_and_what_the_remark_asks_for_are_not() {
        for (path, rows, remark) in [
            ("tests/test_dose.py", "+    assert dose() > 0", "The dose is wrong."),
            (
                "tests/test_dose.py",
                "-assert dose() == 5\n+    assert amount() == 5",
                "Rename `dose`.",
            ),
            (
                "tests/test_dose.py",
                "-    assert dose() == 5",
                "test_dose.py checks the wrong value.",
            ),
            ("src/dose.rs", "-        assert_eq!(dose(), 5);", "This test is wrong."),
            (
                "src/dose.rs",
                "-    let rest = all.iter();\n+    let rest = all.iter().skip(1);\n+    return;",
                "Off by one.",
            ),
        ] {
            assert!(!weakens(path, rows, remark), "{rows}");
        }
    }
}
