//! The client's messages, each within a size. One that is larger is refused, and the next is read.

use serde_json::{Value, json};
use tokio::io::{
    self, AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader,
};

/// In MiB. The most assessments or findings that one call takes need a fraction of it.
pub(crate) const LARGEST: u64 = 4;
/// The tool that a message which is too large is made to call, so that its sender gets an answer.
pub(crate) const TOO_LARGE: &str = "(too large)";

/// Copies the lines of `input` to `passed`, until either ends.
pub(crate) async fn pass(
    input: impl AsyncRead + Unpin,
    mut passed: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let mut input = BufReader::new(input);
    let mut next = async || {
        let mut part = Vec::new();
        (&mut input).take(LARGEST << 20).read_until(b'\n', &mut part).await.map(|_| part)
    };
    let goes_on = |part: &[u8]| part.len() as u64 == LARGEST << 20 && !part.ends_with(b"\n");
    loop {
        let mut line = next().await?;
        if line.is_empty() {
            return Ok(());
        }
        if goes_on(&line) {
            let mut id = id_in(&line[..100]);
            while goes_on(&line) {
                line = next().await?;
            }
            id = id.or_else(|| id_in(&line[line.len().saturating_sub(100)..]));
            let params = json!({ "name": TOO_LARGE });
            let call = json!({ "jsonrpc": "2.0", "id": id.unwrap_or(json!(-1)), "method": "tools/call", "params": params });
            line = format!("{call}\n").into_bytes();
        }
        passed.write_all(&line).await?;
    }
}

/// Clients write a request's id either before its parameters or after them.
fn id_in(end: &[u8]) -> Option<Value> {
    let text = String::from_utf8_lossy(end);
    let outside = text.split("\"params\"").next()?;
    let value = outside.rsplit_once("\"id\"")?.1.trim_start().strip_prefix(':')?;
    serde_json::Deserializer::from_str(value).into_iter().next()?.ok()
}
