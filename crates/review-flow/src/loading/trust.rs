//! Asking the forge what [`Claim::trust`] leaves open about the author of a marker.

use review_coverage::{Claim, Policy, Trust};
use review_forge::{Forge, ForgeError};
use review_model::Login;

use super::OnForge;

impl<F: AsRef<dyn Forge>> OnForge<F> {
    /// Whether a marker from `author` that makes `claim` is believed.
    pub async fn trusts(&self, claim: Claim<'_>, author: &Login) -> Result<bool, ForgeError> {
        Ok(match claim.trust(author) {
            Trust::Given => true,
            Trust::IfOursOrWriter => {
                self.forge().is_viewer(author).await || self.is_writer(author).await?
            }
            _ => self.forge().is_viewer(author).await,
        })
    }

    /// Whether a marker from `author` that says "done" is believed: it is ours, or from someone who counts.
    pub async fn believes(&self, author: &Login, policy: &Policy) -> Result<bool, ForgeError> {
        self.trusts(Claim::Done(policy), author).await
    }

    /// Whether `login` is the token's own, or that of a person with write permission.
    pub async fn is_us_or_writer(&self, login: &Login) -> Result<bool, ForgeError> {
        self.believes(login, &Policy::default()).await
    }

    /// Whether `login` is a person with write permission. A caller who may not ask takes nobody for one.
    pub async fn may_write(&self, login: &Login) -> Result<bool, ForgeError> {
        Ok(!login.is_ghost() && !login.is_bot() && self.is_writer(login).await?)
    }

    async fn is_writer(&self, login: &Login) -> Result<bool, ForgeError> {
        Ok(self.forge().may_write(&self.repo.repo, login).await?.unwrap_or(false))
    }
}
