//! The fake repository's settings, and a second repository, `acme/revpin`, that has a release.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use wiremock::{Request, ResponseTemplate};

use super::rest::{ROOT, failure, found};
use super::{State, git};

/// What only the pages under Settings show.
#[derive(Clone, Default)]
pub struct Settings {
    /// The rulesets, as they are imported.
    pub rulesets: Vec<Value>,
    /// The classic protection of each branch that has one.
    pub classic: BTreeMap<String, Value>,
    /// The names of the Actions secrets.
    pub secrets: Vec<&'static str>,
    /// Those of the variables.
    pub variables: Vec<&'static str>,
    /// The paths of the workflows that are turned off.
    pub disabled: Vec<&'static str>,
    /// Whether the token is an administrator's.
    pub is_admin: bool,
    /// The token's scopes, if it has any.
    pub scopes: Option<&'static str>,
    /// The token of a GitHub App, which sets statuses and reads teams, and nothing else.
    pub app_token: Option<String>,
}

/// A copy of revpin. Git gets the same commits there as from the first repository.
#[derive(Default)]
pub struct Release {
    /// Its tag.
    pub tag: String,
    /// Its files, by name.
    pub files: BTreeMap<String, Vec<u8>>,
    /// If set, the repository is private, and only this token reads it.
    pub token: Option<String>,
}

pub(super) fn read(state: &State, path: &[&str]) -> Option<ResponseTemplate> {
    let Settings { rulesets, classic, is_admin, .. } = &state.settings;
    let listed =
        |key: &str, items: Vec<Value>| found(json!({ "total_count": items.len(), key: items }));
    let named = |names: &[&str]| names.iter().map(|name| json!({ "name": name })).collect();
    let classic_of = |branch: &str| classic.get(&branch.replace("%2F", "/"));
    Some(match *path {
        [] => overview(state),
        ["rules", "branches", branch] => found(rules_on(rulesets, &branch.replace("%2F", "/"))),
        ["rulesets", id] => {
            let mut ruleset = rulesets[id.parse::<usize>().ok()?].clone();
            ruleset.as_object_mut()?.retain(|key, _| *is_admin || key != "bypass_actors");
            found(ruleset)
        }
        ["branches", branch, "protection"] => {
            found(classic_of(branch).filter(|_| *is_admin)?.clone())
        }
        ["branches", branch] => {
            let checks = classic_of(branch).map(|it| &it["required_status_checks"]);
            found(
                json!({ "protection": { "enabled": checks.is_some(), "required_status_checks": checks } }),
            )
        }
        ["actions", "workflows"] => {
            let off = |path| json!({ "path": path, "state": "disabled_inactivity" });
            listed("workflows", state.settings.disabled.iter().map(off).collect())
        }
        ["actions", _] if !is_admin => failure(403, "Must have admin rights to Repository."),
        ["actions", "secrets"] => listed("secrets", named(&state.settings.secrets)),
        ["actions", "variables"] => listed("variables", named(&state.settings.variables)),
        _ => return None,
    })
}

fn overview(state: &State) -> ResponseTemplate {
    let rights =
        |login| json!({ "push": state.writers.contains(login), "admin": state.settings.is_admin });
    let answer = found(json!({
        "full_name": state.repo,
        "default_branch": "main",
        "clone_url": state.clone_url(),
        "private": state.token.is_some(),
        "permissions": state.viewer.as_ref().map(rights),
    }));
    state
        .settings
        .scopes
        .into_iter()
        .fold(answer, |it, all| it.insert_header("x-oauth-scopes", all))
}

fn rules_on(rulesets: &[Value], branch: &str) -> Value {
    let applies = |ruleset: &Value| {
        let mut targets = ruleset["conditions"]["ref_name"]["include"].as_array().unwrap().iter();
        ruleset["enforcement"] == "active"
            && targets.any(|it| {
                it == "~ALL"
                    || *it == format!("refs/heads/{branch}")
                    || (it == "~DEFAULT_BRANCH" && branch == "main")
            })
    };
    let in_force = rulesets.iter().enumerate().filter(|(_, ruleset)| applies(ruleset));
    let rules = in_force.flat_map(|(id, ruleset)| {
        let rule = move |it: &Value| json!({ "ruleset_id": id, "type": it["type"], "parameters": it["parameters"] });
        ruleset["rules"].as_array().unwrap().iter().map(rule)
    });
    rules.collect()
}

/// Nothing if the request is not for `acme/revpin`.
pub(super) fn of_release(
    state: &State,
    request: &Request,
    authorization: Option<&str>,
) -> Option<ResponseTemplate> {
    let (Release { tag, files, token }, origin) = (&state.release, &state.origin);
    let path = request.url.path();
    if let Some(rest) = path.strip_prefix("/acme/revpin.git") {
        return Some(git::respond(state, request, (rest, token.as_ref()), authorization));
    }
    // As GitHub's does, the store of files refuses a token.
    if let Some(name) = path.strip_prefix("/storage/") {
        let bytes = files.get(name).filter(|_| authorization.is_none());
        return Some(bytes.map_or(failure(400, "Bad Request"), |it| {
            ResponseTemplate::new(200).set_body_bytes(it.clone())
        }));
    }
    let in_api = path.strip_prefix(&format!("{ROOT}/repos/acme/revpin"));
    let rest = in_api.or(path.strip_prefix("/acme/revpin/"))?;
    let may_read = token
        .as_ref()
        .is_none_or(|it| in_api.is_some() && authorization == Some(&format!("Bearer {it}")));
    let to_store = |name: &str| {
        let elsewhere = origin.replace("127.0.0.1", "localhost");
        ResponseTemplate::new(302).insert_header("location", format!("{elsewhere}/storage/{name}"))
    };
    let asset = |(id, name)| {
        json!({
            "name": name,
            "url": format!("{origin}{ROOT}/repos/acme/revpin/releases/assets/{id}"),
            "browser_download_url": format!("{origin}/acme/revpin/releases/download/{tag}/{name}"),
        })
    };
    let wants_bytes =
        request.headers.get("accept").is_some_and(|it| it == "application/octet-stream");
    Some(match Vec::from_iter(rest.split('/').filter(|part| !part.is_empty()))[..] {
        _ if !may_read => failure(404, "Not Found"),
        [] => found(
            json!({ "full_name": "acme/revpin", "default_branch": "main", "private": token.is_some() }),
        ),
        ["releases", "tags", wanted] if wanted == tag => {
            found(json!({ "assets": Vec::from_iter(files.keys().enumerate().map(asset)) }))
        }
        ["releases", "assets", id] if wants_bytes => to_store(files.keys().nth(id.parse().ok()?)?),
        ["releases", "download", _, name] if files.contains_key(name) => to_store(name),
        _ => failure(404, "Not Found"),
    })
}
