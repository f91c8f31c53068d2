//! Git over HTTP, served by git's own back end.

use std::io::Write;
use std::process::{Command, Stdio};

use base64::prelude::{BASE64_STANDARD, Engine};
use wiremock::{Request, ResponseTemplate};

use super::State;

pub(super) const ROOT: &str = "/acme/guide.git";

/// For the `path` inside a repository that only `token` reads, if there is one.
pub(super) fn respond(
    state: &State,
    request: &Request,
    (path, token): (&str, Option<&String>),
    authorization: Option<&str>,
) -> ResponseTemplate {
    let expected = token.map(|token| {
        format!("Basic {}", BASE64_STANDARD.encode(format!("x-access-token:{token}")))
    });
    if state.limits_anonymous_fetches && authorization.is_none() {
        if asks_for_objects(request) {
            return ResponseTemplate::new(429)
                .set_body_string("GitHub is temporarily limiting some unauthenticated downloads");
        }
    } else if expected.is_some() && authorization != expected.as_deref() {
        return ResponseTemplate::new(401)
            .insert_header("www-authenticate", "Basic realm=\"GitHub\"");
    }
    let header = |name: &str| request.headers.get(name).map_or("", |value| value.to_str().unwrap());
    let variables = [
        ("GIT_HTTP_EXPORT_ALL", "1"),
        ("REMOTE_USER", "revpin"),
        ("PATH_INFO", path),
        ("QUERY_STRING", request.url.query().unwrap_or_default()),
        ("REQUEST_METHOD", request.method.as_str()),
        ("CONTENT_TYPE", header("content-type")),
        ("HTTP_CONTENT_ENCODING", header("content-encoding")),
        ("GIT_PROTOCOL", header("git-protocol")),
    ];
    let mut command = Command::new("git");
    command.arg("http-backend").envs(variables).env("GIT_PROJECT_ROOT", &state.remote);
    let mut backend =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    backend.stdin.take().unwrap().write_all(&request.body).unwrap();

    let output = backend.wait_with_output().unwrap().stdout;
    let (head, body) =
        output.split_at(output.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4);
    let kind = std::str::from_utf8(head)
        .unwrap()
        .lines()
        .find_map(|line| line.strip_prefix("Content-Type: "))
        .unwrap_or("text/plain");
    ResponseTemplate::new(200).set_body_raw(body, kind)
}

/// The refs are listed by a GET, or in version 2 of the protocol by a short POST.
fn asks_for_objects(request: &Request) -> bool {
    request.method == "POST" && !String::from_utf8_lossy(&request.body).contains("command=ls-refs")
}
