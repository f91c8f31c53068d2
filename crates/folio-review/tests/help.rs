//! Help and usage errors. Having a test here also makes cargo build the programs for the scenarios.

use std::process::Command;

#[test]
fn usage_goes_to_stderr() {
    for program in [
        env!("CARGO_BIN_EXE_folio-review-comments"),
        env!("CARGO_BIN_EXE_folio-review-comment-move"),
        env!("CARGO_BIN_EXE_folio-review-coverage"),
    ] {
        for (arguments, code) in [(&["--help"][..], 0), (&[], 2)] {
            let output = Command::new(program).args(arguments).output().unwrap();
            assert_eq!((output.status.code(), &*output.stdout), (Some(code), &b""[..]));
            assert!(String::from_utf8_lossy(&output.stderr).contains("Usage: folio-review-"));
        }
    }
}
