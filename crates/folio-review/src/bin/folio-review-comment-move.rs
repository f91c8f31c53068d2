//! The `folio-review-comment-move` program.

fn main() -> std::process::ExitCode {
    folio_review::comment_move()
}
