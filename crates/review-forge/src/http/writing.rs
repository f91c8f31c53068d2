//! Creating things: not too fast, and each once.

use std::sync::PoisonError;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Api, Request};
use crate::ForgeError;

impl Api {
    /// Waits as after try number `tried` of a request.
    pub async fn pause(&self, tried: u32) {
        tokio::time::sleep(self.timing.after_failure(tried).duration).await;
    }

    /// Waits until the next thing may be created.
    pub async fn wait_for_turn(&self) {
        let next = *self.next_write.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(next) = next {
            tokio::time::sleep_until(next).await;
        }
    }

    /// Sends a `request` that creates something, a while after the last one that did.
    pub async fn fetch_paced<T: DeserializeOwned>(
        &self,
        request: &Request,
        what: &str,
    ) -> Result<T, ForgeError> {
        self.wait_for_turn().await;
        let fetched = self.fetch(request, what).await;
        let next = tokio::time::Instant::now() + self.timing.between_writes;
        *self.next_write.lock().unwrap_or_else(PoisonError::into_inner) = Some(next);
        Ok(fetched?.0)
    }

    /// Posts `body` to `path`, once. `what` names the thing that it is posted on.
    ///
    /// A forge may store it and still fail, so before it is sent again `find` looks for it.
    pub async fn create<Answer: DeserializeOwned, T, Found>(
        &self,
        (path, what): (&str, &str),
        body: Value,
        read: impl Fn(Answer) -> T,
        find: impl Fn() -> Found,
    ) -> Result<T, ForgeError>
    where
        Found: Future<Output = Result<Option<T>, ForgeError>>,
    {
        const TRIES: u32 = 3;
        let request = Request::once(self.url(path), body);
        let mut tried = 0;
        loop {
            tried += 1;
            let error = match self.fetch_paced(&request, what).await {
                Err(error) if error.leaves_doubt() => error,
                settled => return settled.map(read),
            };
            self.pause(tried).await;
            match find().await? {
                Some(stored) => return Ok(stored),
                None if tried == TRIES => return Err(error),
                None => {}
            }
        }
    }
}
