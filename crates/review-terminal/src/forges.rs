//! Which forge a repository is on. The user says so: nothing is found out by sending a token.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use review_flow::{Access, Client, Host, Timing, Workspace};
use review_forge::Kind;
use review_forge::http::Token;
use review_gitea::Gitea;
use url::Url;

use crate::{Note, user_config, variable};

/// The variables with a Gitea server's address and its token, under each of its names.
const OF_GITEA: [(&str, &str); 2] =
    [("GITEA_SERVER_URL", "GITEA_TOKEN"), ("FORGEJO_SERVER_URL", "FORGEJO_TOKEN")];
/// Gitea's Actions set these too, to its own address and token.
const BORROWED: [&str; 3] = ["GITHUB_API_URL", "GITHUB_GRAPHQL_URL", "GITHUB_TOKEN"];

/// What the environment and the user's config file say of forges.
pub struct Forges {
    /// By `REVPIN_FORGE`, or by the Actions that this runs in.
    chosen: Option<Kind>,
    /// The Gitea server that the environment names.
    named: Option<Url>,
    /// Those that the config file lists.
    listed: Vec<Url>,
}

impl Forges {
    /// Reads both.
    pub fn of_user() -> anyhow::Result<Self> {
        let chosen = variable("REVPIN_FORGE").map(|name| {
            name.parse().ok().with_context(|| {
                format!("REVPIN_FORGE is `{name}`: set it to github, gitea or forgejo, or unset it")
            })
        });
        let names = OF_GITEA.iter().map(|it| it.0);
        let mut names = names.chain(is_in_gitea_actions().then_some("GITHUB_SERVER_URL"));
        let named = names.find_map(|name| Some(server(&variable(name)?, name)));
        let listed: BTreeMap<String, Kind> = user_config("forges")?;
        let listed = listed.iter().filter(|(_, kind)| **kind == Kind::Gitea);
        let listed = listed.map(|(address, _)| server(address, "a key under `[forges]`"));
        Ok(Self {
            chosen: chosen.transpose()?.or(is_in_gitea_actions().then_some(Kind::Gitea)),
            named: named.transpose()?,
            listed: listed.collect::<Result<_, _>>()?,
        })
    }

    /// The kind of the forge at `host`, or with none, of the usual one.
    pub fn kind_at(&self, host: Option<&Host>) -> Kind {
        match host {
            Some(host) if !host.is_self_hosted() => Kind::GitHub,
            Some(host) if self.listed.iter().any(|it| Host::of(it) == *host) => Kind::Gitea,
            _ => self.chosen.unwrap_or_default(),
        }
    }

    /// The kind of the forge that a clone belongs to, for what needs no network.
    pub fn kind_of(&self, workspace: &Workspace) -> Kind {
        let is_listed = || {
            let mut hosts = workspace.remotes().filter_map(|remote| remote.host);
            let first = hosts.find(|it| !it.is_self_hosted() || self.gitea_at(it).is_some());
            first.is_some_and(|host| host.is_self_hosted())
        };
        match self.chosen {
            Some(Kind::Gitea) => Kind::Gitea,
            _ if !self.listed.is_empty() && is_listed() => Kind::Gitea,
            _ => Kind::GitHub,
        }
    }

    /// The site at a `host` that only a clone's remote names, if a token may go there.
    pub fn site_at(&self, host: &Host) -> Option<Host> {
        let may_be_github = self.kind_at(Some(host)) == Kind::GitHub;
        self.gitea_at(host).or_else(|| may_be_github.then(|| Access::site_at(host, for_github))?)
    }

    /// Git may use another port, but a server that has this very one comes first.
    fn gitea_at(&self, host: &Host) -> Option<Host> {
        let named = self.named.iter().filter(|_| self.chosen == Some(Kind::Gitea));
        let sites = named.chain(&self.listed).map(Host::of);
        sites.filter(|it| it.without_port() == host.without_port()).min_by_key(|it| it != host)
    }

    /// A client for `host`, or for the usual forge, with the token that belongs there.
    pub fn connect(&self, host: Option<Host>, usual: Timing) -> anyhow::Result<Client> {
        if self.kind_at(host.as_ref()) == Kind::GitHub {
            let client = client_of_github(host, usual)?;
            let site = client.host();
            ensure!(
                !self.named.iter().chain(&self.listed).any(|it| Host::of(it) == site),
                "{site} is named as a Gitea server, so no request for GitHub goes there: set REVPIN_FORGE=gitea"
            );
            return Ok(client);
        }
        let server = self.server_at(host.as_ref())?;
        // A server of one's own sets no pace.
        let timing = timing(Timing { between_writes: Duration::ZERO, ..usual })?;
        let on_wait = Arc::new(|wait| Note::Detail.say(wait));
        let gitea = Gitea::new(server.clone(), self.token_for(server), timing, on_wait)?;
        Ok(Client::carrying(Box::new(gitea))?)
    }

    fn server_at(&self, host: Option<&Host>) -> anyhow::Result<&Url> {
        let mut known = self.named.iter().chain(&self.listed);
        match (host, &self.named, &self.listed[..]) {
            (Some(host), ..) => known.find(|it| Host::of(it) == *host).with_context(|| {
                format!("nothing names {host} as your Gitea server, so no request and no token goes there: set GITEA_SERVER_URL to its address")
            }),
            (None, Some(server), _) | (None, None, [server]) => Ok(server),
            _ => bail!(
                "nothing says which Gitea server is meant: set GITEA_SERVER_URL to its address, such as https://git.example.org"
            ),
        }
    }

    /// A token whose address is set belongs to that server alone.
    fn token_for(&self, wanted: &Url) -> Option<Token> {
        OF_GITEA.iter().find_map(|&(address, token)| {
            let own = variable(address).and_then(|it| server(&it, address).ok());
            let own = own.as_ref().or(self.named.as_ref());
            own.is_none_or(|own| own == wanted).then(|| Token::new(&variable(token)?, token))?
        })
    }
}

/// The address of a server's front page, from what `setting` holds.
fn server(written: &str, setting: &str) -> anyhow::Result<Url> {
    let written = written.trim().trim_end_matches('/').trim_end_matches("/api/v1");
    let scheme = if written.contains("://") { "" } else { "https://" };
    let is_plain = |url: &Url| {
        matches!(url.scheme(), "http" | "https")
            && url.username().is_empty()
            && url.password().or(url.query()).or(url.fragment()).is_none()
    };
    Url::parse(&format!("{scheme}{written}/")).ok().filter(is_plain).with_context(|| {
        format!("{setting} is not a server's address: write one such as https://git.example.org, with no password")
    })
}

fn is_in_gitea_actions() -> bool {
    ["GITEA_ACTIONS", "FORGEJO_ACTIONS"].iter().any(|it| variable(it).as_deref() == Some("true"))
}

fn for_github(name: &str) -> Option<String> {
    variable(name).filter(|_| !(BORROWED.contains(&name) && is_in_gitea_actions()))
}

/// A client for `host`, with the address and the token that the environment gives.
pub fn github(host: Option<Host>) -> anyhow::Result<Client> {
    client_of_github(host, Timing::default())
}

/// For a long job, which waits for a rate limit to be renewed. That happens every hour.
pub fn patience() -> Timing {
    Timing { longest_wait: Duration::from_secs(65 * 60), ..Timing::default() }
}

fn client_of_github(host: Option<Host>, usual: Timing) -> anyhow::Result<Client> {
    let access = Access::new(host, for_github)?.or_stored_login();
    Ok(Client::new(access, timing(usual)?, |wait| Note::Detail.say(wait))?)
}

fn timing(usual: Timing) -> anyhow::Result<Timing> {
    Ok(Timing {
        between_writes: milliseconds("REVPIN_WRITE_PAUSE_MS")?.unwrap_or(usual.between_writes),
        backoff: milliseconds("REVPIN_RETRY_PAUSE_MS")?.unwrap_or(usual.backoff),
        ..usual
    })
}

fn milliseconds(name: &str) -> anyhow::Result<Option<Duration>> {
    let parsed = variable(name).map(|value| value.parse().map(Duration::from_millis)).transpose();
    parsed.with_context(|| format!("{name} is not a whole number"))
}
