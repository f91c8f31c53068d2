//! The `folio-review-coverage` program.

fn main() -> std::process::ExitCode {
    folio_review::coverage()
}
