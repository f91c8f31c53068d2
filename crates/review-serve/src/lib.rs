//! One of revpin's own parts: the review page on loopback, from which one signs off and answers.
//!
//! `door` decides who gets in. `desk` answers them, one request at a time, so that the second click
//! of a double click finds what the first has posted. The forge's token stays in this process.

mod desk;
mod door;

use std::io;
use std::net::{Ipv4Addr, TcpListener};

pub use desk::{Desk, Start};
use door::Key;

/// A port on 127.0.0.1, and the secret that lets a browser in there.
pub struct Server {
    listener: TcpListener,
    key: Key,
}

impl Server {
    /// Listens on `port`. With 0, any free one is taken.
    pub fn on(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        listener.set_nonblocking(true)?;
        Ok(Self { key: Key::new(listener.local_addr()?)?, listener })
    }

    /// Listens on the port that this `repository` always has. A browser keeps drafts and ticks by
    /// port, so it then finds them again.
    pub fn for_repository(repository: &str) -> io::Result<Self> {
        const FIRST: u16 = 20_000;
        const COUNT: u16 = 10_000;
        let sum =
            repository.bytes().fold(0_u16, |sum, byte| sum.wrapping_mul(31) ^ u16::from(byte));
        Self::on(FIRST + sum % COUNT)
    }

    /// The page's address, which holds the secret.
    pub fn address(&self) -> String {
        self.key.address()
    }

    /// Answers until the program ends.
    pub async fn serve(self, mut desk: Desk) -> io::Result<()> {
        let (sender, mut waiting) = tokio::sync::mpsc::channel::<door::Call>(16);
        let listener = tokio::net::TcpListener::from_std(self.listener)?;
        // A use case holds a git repository, which cannot move between threads, so no handler runs one.
        let answering = async {
            while let Some((request, reply)) = waiting.recv().await {
                // A post is finished even if its page has been closed.
                let _ = reply.send(desk.answer(request).await);
            }
        };
        tokio::select! {
            ended = axum::serve(listener, door::routes(self.key, sender)) => ended,
            () = answering => Ok(()),
        }
    }
}
