//! Where the API is and which token goes there, by the rules of the `gh` program.

use std::process::{Child, Command, Stdio};

use review_forge::http::Token;
use url::Url;

use crate::{GitHubError, Host};

const CLOUD: [&str; 2] = ["GH_TOKEN", "GITHUB_TOKEN"];
const SERVER: [&str; 2] = ["GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"];
const TEAMS: &str = "REVPIN_TEAMS_TOKEN";
const APP: &str = "REVPIN_APP_TOKEN";

/// The API's address, and the token for it.
#[derive(Clone, Debug)]
pub struct Access {
    pub(crate) rest: Url,
    pub(crate) graphql: Url,
    pub(crate) token: Option<Token>,
    /// For reading teams, and nothing else.
    teams_token: Option<Token>,
    /// A GitHub App's: for setting statuses, and for teams where they have no token of their own.
    app_token: Option<Token>,
}

/// The token of `gh`'s login to `site`. Left to itself, `gh` gives the environment's for any host.
fn stored_for(site: &Host) -> Option<Token> {
    let mut command = Command::new("gh");
    command.args(["auth", "token", "--hostname", &site.to_string()]);
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    CLOUD.iter().chain(&SERVER).chain(&[TEAMS, APP]).for_each(|name| _ = command.env_remove(name));
    let output = review_cleanup::spawn(&mut command).ok()?.finish(Child::wait_with_output);
    let output = output.ok().filter(|output| output.status.success())?;
    Token::new(&String::from_utf8_lossy(&output.stdout), "`gh auth token`")
}

fn rest_address(site: &Host) -> String {
    if site.is_self_hosted() {
        format!("https://{site}/api/v3")
    } else {
        format!("https://api.{site}")
    }
}

impl Access {
    /// The access to `host` that the environment gives. `variable` looks one up by name.
    ///
    /// A token goes to `host`, so it must be one that the user named or that [`Self::site_at`] gave.
    pub fn new(
        host: Option<Host>,
        variable: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, GitHubError> {
        let variable = |name| variable(name).filter(|value| !value.trim().is_empty());
        let usual_host = variable("GH_HOST").map(|name| Host::new(&name)).unwrap_or_default();
        let host = host.unwrap_or(usual_host.clone());
        // Our own tokens' names do not say which site they are for, so they go only to the one that the environment names.
        let is_usual_site = host == usual_host || variable("GITHUB_API_URL").is_some();
        let (setting, address, names) = match variable("GITHUB_API_URL") {
            // Actions sets it, and there GITHUB_TOKEN belongs to that address on any kind of site.
            Some(address) if Host::new(&address).is_self_hosted() => {
                ("GITHUB_API_URL", address, [SERVER, CLOUD].concat())
            }
            Some(address) => ("GITHUB_API_URL", address, CLOUD.to_vec()),
            None => (
                "GH_HOST",
                rest_address(&host),
                if host.is_self_hosted() { SERVER } else { CLOUD }.to_vec(),
            ),
        };
        let parse = |address: &str, setting| {
            let url = Url::parse(address.trim())
                .ok()
                .filter(|url| matches!(url.scheme(), "http" | "https"));
            url.ok_or(GitHubError::BadAddress(setting))
        };
        let usual =
            format!("{}/graphql", address.trim().trim_end_matches('/').trim_end_matches("/v3"));
        let special = |name| Token::new(&variable(name).filter(|_| is_usual_site)?, name);
        Ok(Self {
            rest: parse(&address, setting)?,
            graphql: parse(&variable("GITHUB_GRAPHQL_URL").unwrap_or(usual), "GITHUB_GRAPHQL_URL")?,
            token: names.into_iter().find_map(|name| Token::new(&variable(name)?, name)),
            teams_token: special(TEAMS),
            app_token: special(APP),
        })
    }

    /// The same address with the token for teams, if there is one.
    pub(crate) fn for_teams(&self) -> Option<Self> {
        self.teams_token.as_ref().or(self.app_token.as_ref()).map(|token| self.with_only(token))
    }

    /// The same address with the App's token, if there is one.
    pub(crate) fn for_app(&self) -> Option<Self> {
        self.app_token.as_ref().map(|token| self.with_only(token))
    }

    fn with_only(&self, token: &Token) -> Self {
        Self { token: Some(token.clone()), teams_token: None, app_token: None, ..self.clone() }
    }

    /// The site at a `host` that only a clone's remote names, if a token may go there: it is
    /// github.com, the environment names it, or `gh` is logged in to it. Git may use another port.
    pub fn site_at(host: &Host, variable: impl Fn(&str) -> Option<String>) -> Option<Host> {
        let named = ["GH_HOST", "GITHUB_API_URL"].into_iter().filter_map(variable);
        let mut known = named.map(|name| Host::new(name.trim())).chain([Host::default()]);
        let mut spellings = vec![host.clone(), host.without_port()];
        spellings.dedup();
        known
            .find(|site| site.without_port() == host.without_port())
            .or_else(|| spellings.into_iter().find(|site| stored_for(site).is_some()))
    }

    /// If there is no token yet, takes the one that `gh` has stored for the API's site, if any.
    #[must_use]
    pub fn or_stored_login(self) -> Self {
        let stored = || stored_for(&Host::of(&self.rest));
        Self { token: self.token.clone().or_else(stored), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(host: Option<&str>, variables: &[&str], api: &str, source: Option<&str>) {
        let value = |name: &str| {
            variables
                .iter()
                .find_map(|pair| Some(pair.strip_prefix(name)?.strip_prefix('=')?.to_owned()))
        };
        let access = Access::new(host.map(Host::new), value).unwrap();
        assert_eq!(
            (access.rest.as_str().trim_end_matches('/'), access.token.map(|token| token.source())),
            (api, source)
        );
    }

    #[test]
    fn each_site_gets_only_its_own_token() {
        let all = ["GITHUB_TOKEN=a", "GH_TOKEN=b", "GH_ENTERPRISE_TOKEN=c"];
        check(None, &all, "https://api.github.com", Some("GH_TOKEN"));
        check(Some("acme.ghe.com"), &all, "https://api.acme.ghe.com", Some("GH_TOKEN"));
        check(
            Some("git.example.org"),
            &all,
            "https://git.example.org/api/v3",
            Some("GH_ENTERPRISE_TOKEN"),
        );
        check(
            None,
            &["GH_HOST=git.example.org", "GH_TOKEN=b"],
            "https://git.example.org/api/v3",
            None,
        );
        check(None, &["GH_ENTERPRISE_TOKEN=c", "GH_TOKEN= "], "https://api.github.com", None);
    }

    #[test]
    fn the_token_for_teams_goes_only_to_the_site_that_the_environment_names() {
        let goes_to = |host: &str, named: Option<&str>| {
            let value = |name: &str| match name {
                TEAMS => Some("t".to_owned()),
                "GH_HOST" => named.map(str::to_owned),
                _ => None,
            };
            Access::new(Some(Host::new(host)), value).unwrap().for_teams().is_some()
        };
        assert!(goes_to("github.com", None) && goes_to("git.example.org", Some("git.example.org")));
        assert!(
            !goes_to("git.example.org", None) && !goes_to("github.com", Some("git.example.org"))
        );
    }

    #[test]
    fn in_actions_the_job_token_goes_to_the_given_address() {
        let variables = ["GITHUB_API_URL=https://git.example.org/api/v3/", "GITHUB_TOKEN=a"];
        check(None, &variables, "https://git.example.org/api/v3", Some("GITHUB_TOKEN"));
    }

    #[test]
    fn each_kind_of_site_has_its_api() {
        for (site, api) in [
            ("GitHub.com", "https://api.github.com"),
            ("https://acme.ghe.com/", "https://api.acme.ghe.com"),
            ("api.example.org", "https://api.example.org/api/v3"),
        ] {
            assert_eq!(rest_address(&Host::new(site)), api);
        }
    }
}
