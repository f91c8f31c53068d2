//! Who counts, where only administrators are told a permission.

use serde_json::{Value, json};

use super::OnGitea;
use crate::world::BOTH_UNREAD;

impl OnGitea {
    fn team(&self, name: &str, code: &str, member: &str) {
        let units = json!({ "repo.code": code, "repo.pulls": "write" });
        let team = json!({ "name": name, "units_map": units, "includes_all_repositories": true });
        let id = &self.gitea.call("owner", "POST /orgs/acme/teams", team)["id"];
        self.gitea.call("owner", &format!("PUT /teams/{id}/members/{member}"), Value::Null);
    }

    fn status_by(&self, login: &str) -> Value {
        self.run_as(login, "status --json").ok().json()
    }
}

#[test]
#[ignore = "needs Gitea"]
fn someone_who_can_be_assigned_counts_only_if_they_may_write_code() {
    let world = OnGitea::new();
    world.review("eve", "APPROVED");
    world.call("owner", "PUT /collaborators/eve", json!({ "permission": "read" }));
    world.expect(false, &BOTH_UNREAD);

    world.call("owner", "DELETE /collaborators/eve", Value::Null);
    world.team("triage", "read", "eve");
    assert!(world.get("/assignees").to_string().contains("eve"));
    let [writer, owner] = ["gate", "owner"].map(|login| world.status_by(login));
    assert!(writer["covered"] == false && writer.to_string().contains("use that of an owner"));
    assert!(owner["covered"] == false && !owner.to_string().contains("use that of an owner"));

    world.team("writers", "write", "eve");
    assert_eq!(world.get("/collaborators/eve/permission")["permission"], "read");
    assert_eq!(world.status_by("owner")["covered"], true);
    world.run_as("owner", "sync").ok();
    world.expect(true, &[]);
}

#[test]
#[ignore = "needs Gitea"]
fn every_line_of_codeowners_that_matches_needs_one_of_its_owners() {
    let owners = ".*\\\\.md @ana\n!docs/.* @acme/Doctors\nsrc/.* @gate\n";
    let policy = "[gate]\ncodeowners = true\n";
    let world = OnGitea::unopened(50, &[("revpin.toml", policy), (".gitea/CODEOWNERS", owners)]);
    world.team("Doctors", "write", "ben");
    world.open("author", "acme/guide");
    // Gitea's own reading of the file.
    let asked = || world.get("/pulls/1/reviews").to_string();
    review_testkit::eventually("the requests", || {
        asked().contains("\"ana\"") && asked().contains("Doctors")
    });
    assert!(!asked().contains("\"gate\""));

    world.review("ana", "APPROVED");
    let status = world.status_by("owner");
    assert!(status["covered"] == false && status["blocks"].to_string().contains("@acme/Doctors"));
    world.review("ben", "APPROVED");
    assert_eq!(world.status_by("gate")["covered"], false);
    world.run_as("owner", "sync").ok();
    world.call("author", "PATCH /pulls/1", json!({ "state": "closed" }));
    world.expect(true, &[]);
}

#[test]
#[ignore = "needs Gitea"]
fn nobody_covers_their_own_edit_alone_though_a_force_push_has_hidden_it() {
    let world = OnGitea::with_base(&[("revpin.toml", "[gate]\ntwo_people = true\n")]);
    world.edit("guide.md", "10 mg", "20 mg");
    world.push_as("ben");
    world.review("ben", "APPROVED");
    world.expect(false, &["guide.md#dose unreviewed"]);

    world.git("commit --quiet --amend --message mine");
    world.push_as("author");
    world.review("ben", "APPROVED");
    world.expect(false, &["guide.md#dose unreviewed"]);
    world.review("ana", "APPROVED");
    world.expect(true, &[]);
}

#[test]
#[ignore = "needs Gitea"]
fn a_reviewer_is_asked_again_once_for_each_head() {
    let world = OnGitea::new();
    world.review("ana", "APPROVED");
    world.edit("guide.md", "10 mg", "20 mg");
    world.push_as("author");
    let asked =
        || world.elsewhere("sync --request-reviews --json").ok().json()["requested"].clone();
    assert_eq!([asked(), asked()], [json!(["ana"]), Value::Null]);
}

#[test]
#[ignore = "needs Gitea"]
fn nor_if_it_was_pushed_while_the_pull_request_was_closed() {
    let world = OnGitea::with_base(&[("revpin.toml", "[gate]\ntwo_people = true\n")]);
    world.edit("guide.md", "cold", "chilly");
    world.push_as("author");
    world.call("ben", "PATCH /pulls/1", json!({ "state": "closed" }));
    world.edit("guide.md", "10 mg", "500 mg");
    world.commit("in the author's name");
    world.send("ben", "acme/guide", "edit");
    super::next_second();
    world.call("ben", "PATCH /pulls/1", json!({ "state": "open" }));
    world.edit("guide.md", "chilly", "cold");
    world.push_as("author");
    world.review("ben", "APPROVED");
    let status = world.elsewhere("status --check --json").exits(1).json();
    assert!(crate::world::unread(&status).contains(&"guide.md#dose unreviewed".to_owned()));
}

#[test]
#[ignore = "needs Gitea"]
fn nor_under_a_new_name() {
    let world = OnGitea::with_base(&[("revpin.toml", "[gate]\ntwo_people = true\n")]);
    world.edit("guide.md", "10 mg", "500 mg");
    world.push_as("ben");
    world.review("ben", "APPROVED");
    world.elsewhere("sync").ok();
    world.git("commit --quiet --amend --message mine");
    world.push_as("author");
    world.gitea.call(
        "owner",
        "POST /admin/users/ben/rename",
        json!({ "new_username": "benedict" }),
    );
    let status = world.expect(false, &["guide.md#dose unreviewed"]);
    assert_eq!(status["blocks"][0]["editors"], json!(["benedict"]));
}
