//! A relay in front of the fake that breaks connections, which wiremock cannot do halfway.
//!
//! The fake asks for a break with a header on its answer.

use std::io::{self, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;

use wiremock::ResponseTemplate;

const DROP: &str = "x-relay-drop";
const CUT: &str = "x-relay-cut";

pub(super) fn dropped() -> ResponseTemplate {
    ResponseTemplate::new(200).insert_header(DROP, "1")
}

pub(super) fn cut_off(answer: ResponseTemplate) -> ResponseTemplate {
    answer.insert_header(CUT, "1")
}

/// It serves until it is dropped.
pub(super) struct Relay {
    address: SocketAddr,
    alive: Option<Arc<()>>,
}

impl Relay {
    pub(super) fn to(server: SocketAddr) -> Self {
        let (listener, alive) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(()));
        let (address, owner) = (listener.local_addr().unwrap(), Arc::downgrade(&alive));
        thread::spawn(move || {
            for client in listener.incoming().flatten().take_while(|_| owner.strong_count() > 0) {
                thread::spawn(move || join(&client, &TcpStream::connect(server)?));
            }
        });
        Self { address, alive: Some(alive) }
    }

    pub(super) fn origin(&self) -> String {
        format!("http://{}", self.address)
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.alive.take();
        // Wakes the listener, which then ends.
        let _ = TcpStream::connect(self.address);
    }
}

fn join(client: &TcpStream, server: &TcpStream) -> io::Result<()> {
    client.set_nodelay(true).and(server.set_nodelay(true))?;
    thread::scope(|scope| {
        scope.spawn(|| {
            let _ = io::copy(&mut { client }, &mut { server });
            server.shutdown(Shutdown::Both)
        });
        pass_answers(server, client).and(client.shutdown(Shutdown::Both))
    })
}

/// Requests take turns on a connection, so an answer's head comes at the start of a read.
fn pass_answers(mut server: &TcpStream, mut client: &TcpStream) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    loop {
        let length = server.read(&mut buffer)?;
        let read = &buffer[..length];
        let head = read.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap_or(0);
        let asks_for = |name| String::from_utf8_lossy(&read[..head]).contains(name);
        if read.is_empty() || asks_for(DROP) {
            return Ok(());
        } else if asks_for(CUT) {
            return client.write_all(&read[..head.midpoint(length)]);
        }
        client.write_all(read)?;
    }
}
