//! `review`: requirements, and hints from git, from a graph server and from a file.

use review_testkit::FakeMcp;
use serde_json::{Value, json};

use crate::shop::{CART, Shop, assert_holds, assert_lacks};
use crate::support::each;
use crate::world::assert_lists;

/// It has FEA-1, whose metadata names PLN-2, and that plan.
async fn closedloop(tool: &str) -> FakeMcp {
    let server = FakeMcp::start().await;
    server.tool(tool, &["documentId", "includeContent"], |arguments| match arguments["documentId"].as_str().unwrap() {
        "FEA-1" => Ok(json!({ "title": "Averages", "links": [{ "slug": "PLN-2" }], "version": { "content": "## Acceptance\nEmpty carts give 0. Unlike PLN-9." } }).to_string()),
        "PLN-2" => Ok(json!({ "version": { "content": "Guard the count.", "contentLength": 900 } }).to_string()),
        _ => Err("no such document for key sk-1234".to_owned()),
    });
    server
}

fn describe(shop: &Shop, title: &str, body: &str) {
    let mut state = shop.github.state();
    (state.change.title, state.description) = (Some(title.to_owned()), Some(body.to_owned()));
}

/// A graph that has the repository, and answers each of `routes` with its name.
async fn graph(routes: &[(&'static str, &[&str])]) -> FakeMcp {
    let server = FakeMcp::start().await;
    server.tool("graph__get-routing-protocol", &[], |_| {
        Ok("v3. code_snippet is unavailable.".to_owned())
    });
    server.tool("code_projects", &[], |_| Ok("acme/guide at main".to_owned()));
    for &(route, parameters) in routes {
        server.tool(route, parameters, move |_| Ok(format!("from {route}")));
    }
    server
}

fn lane<'a>(reviewed: &'a Value, name: &str) -> &'a Value {
    reviewed["coverage"]["lanes"]
        .as_array()
        .unwrap()
        .iter()
        .find(|lane| lane["lane"] == name)
        .unwrap()
}

#[tokio::test]
async fn a_requirement_and_its_plan_are_fetched_under_either_name_of_the_tool() {
    let shop = Shop::new().await;
    shop.commit("Also FEA-8");
    shop.push();
    describe(&shop, "FEA-1: averages", "Compare PRD-3.");
    for tool in ["get_document", "get-document"] {
        let server = closedloop(tool).await;
        let run = shop
            .review("7 --json")
            .env("NEXT_PUBLIC_MCP_SERVER_URL", server.url())
            .env("CLOSEDLOOP_API_KEY", "sk-1234");
        let ran = run.ok();
        let asked = |id| format!(r#"{tool} {{"documentId":"{id}","includeContent":true}}"#);
        assert_eq!(server.calls(), ["FEA-1", "PRD-3", "PLN-2"].map(asked));
        assert_eq!(server.authorization().unwrap(), "Bearer sk-1234");
        assert_holds(
            &ran.stdout,
            &["PRD-3 was not read: no such document", "PLN-2 was not read in full"],
        );
        let call = shop.call("correctness");
        assert_holds(
            &call.prompt,
            &[
                "Its acceptance criteria:\nEmpty carts give 0.",
                "PLN-2 (the plan of FEA-1)",
                "Guard the count.",
            ],
        );
        assert_lacks(&format!("{}{}{}", ran.stdout, call.prompt, call.environment), &["sk-1234"]);
    }
}

#[tokio::test]
async fn a_primary_requirement_that_cannot_be_read_stops_the_review() {
    let (shop, server) = (Shop::new().await, closedloop("get_document").await);
    describe(&shop, "FEA-1", "Implements PRD-3");
    shop.review("7").fails(2, &["FEA-1 cannot be read", "--requirements-server", "--diff-only"]);
    shop.review("7 --requirements-server http://127.0.0.1:1")
        .fails(2, &["FEA-1 cannot be read", "gave no answer"]);
    shop.review("7 --requirements-server true").fails(2, &["`true` does not speak MCP"]);
    shop.write(
        "../home/.config/revpin/config.toml",
        format!("[servers]\nrequirements = \"{}\"\n", server.url()),
    );
    shop.review("7").fails(2, &["PRD-3 cannot be read"]);
    shop.git("branch ana/fea-4-tax");
    shop.review("ana/fea-4-tax --base main")
        .fails(2, &["FEA-4 cannot be read", "a ClosedLoop slug", "branch name `ana/fea-4-tax`"]);
    assert!(shop.agent.calls().is_empty());
    shop.review("7 --diff-only").ok().prints(&["PRD-3 (primary, not read)"]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_server_may_be_a_program() {
    const SERVER: &str = r#"while read -r line; do
        case "$line" in
            *'"initialize"'*) result='{"protocolVersion":"2025-06-18","capabilities":{},"serverInfo":{"name":"a","version":"1"}}';;
            *tools/list*) result='{"tools":[{"name":"get_document","inputSchema":{"type":"object"}}]}';;
            *tools/call*) result='{"content":[{"type":"text","text":"Ship by weight."}]}';;
            *) continue;;
        esac
        echo "{\"jsonrpc\":\"2.0\",$(echo "$line" | grep -o '"id":[0-9]*'),\"result\":$result}"
    done"#;
    let shop = Shop::new().await;
    describe(&shop, "FEA-1", "");
    shop.write("../server.sh", SERVER);
    shop.review("7").env("REVPIN_REQUIREMENTS_SERVER", "sh ../server.sh").ok();
    assert_holds(&shop.call("approach").prompt, &["Ship by weight."]);
}

#[tokio::test]
async fn issues_are_read_only_when_asked_for() {
    let shop = Shop::new().await;
    describe(&shop, "Averages", "Fixes #12");
    shop.review("7").ok();
    shop.review("7 --linked-issues").fails(2, &["#12 cannot be read"]);
    shop.github
        .state()
        .change
        .issues
        .insert(12, json!({ "title": "Crash", "body": "An empty cart crashes." }));
    shop.review("7 --linked-issues").ok().prints(&["#12 Crash (primary)"]);
    assert_holds(&shop.call("approach").prompt, &["An empty cart crashes."]);
}

#[tokio::test]
async fn git_alone_gives_users_tests_and_files_that_change_along() {
    let shop = Shop::with_base(&[
        ("src/till.py", "x = mean(items)\n"),
        ("tests/e2e/pay.py", "assert ship(1)\n"),
        ("rates.csv", "5\n"),
    ])
    .await;
    shop.on_branch("main", || {
        ["rates.csv", CART].iter().for_each(|path| shop.write(path, shop.read(path) + "# more\n"))
    });
    shop.git("merge --quiet main");

    let reviewed = shop.review("--base main --fast --json").ok().json();
    assert_eq!(each(&reviewed["coverage"]["target"]["includedFiles"], "/path"), json!([CART]));
    assert_eq!(lane(&reviewed, "e2e")["reason"], "the graph leads to tests/e2e/pay.py");
    assert_eq!(
        each(&lane(&reviewed, "approach")["graphCalls"], "/gap"),
        json!(["graph_unavailable"])
    );
    assert_holds(
        &shop.call("approach+correctness").prompt,
        &["users(mean)\nsrc/till.py:1: x = mean(items)", "rates.csv changed with it in 2 commits"],
    );
    assert_holds(&shop.call("e2e").prompt, &["tests(ship)\ntests/e2e/pay.py:1"]);
    assert_lacks(&shop.call("e2e").prompt, &["till.py"]);
}

#[tokio::test]
async fn a_graph_server_is_asked_in_order_and_then_for_each_lane() {
    let shop = Shop::new().await;
    describe(&shop, "FEA-1", "");
    let server = graph(&[
        ("ticket_detail", &["slug"]),
        ("query_collisions", &["limit"]),
        ("search_nodes", &["query", "limit"]),
        ("code_callers", &["symbol", "repo"]),
        ("code_snippet", &["symbol"]),
        ("code_tests_for", &["path"]),
        ("code_architecture", &["project"]),
        ("code_grep", &["pattern"]),
    ])
    .await;
    server.tool("code_symbols", &["query"], |arguments| Ok(json!([{ "qualified_name": format!("shop.{}", arguments["query"].as_str().unwrap()) }]).to_string()));

    let arguments = format!(
        "7 --diff-only --require-graph --json --lanes correctness,database --graph-server {}",
        server.url()
    );
    let reviewed = shop.review(&arguments).ok().json();
    assert_eq!(
        server.calls(),
        [
            "graph__get-routing-protocol {}",
            r#"ticket_detail {"slug":"FEA-1"}"#,
            r#"search_nodes {"limit":10,"query":"FEA-1"}"#,
            "code_projects {}",
            r#"code_symbols {"query":"src/cart.py"}"#,
            r#"code_symbols {"query":"mean"}"#,
            r#"code_callers {"repo":"acme/guide","symbol":"shop.mean"}"#,
            r#"code_symbols {"query":"ship"}"#,
            r#"code_callers {"repo":"acme/guide","symbol":"shop.ship"}"#,
            r#"code_tests_for {"path":"src/cart.py"}"#,
            r#"code_architecture {"project":"acme/guide"}"#,
            r#"code_symbols {"query":"mean"}"#,
            r#"code_callers {"repo":"acme/guide","symbol":"mean"}"#,
        ]
    );
    for gap in
        ["query_collisions:route_unscoped_for_target", "blast_radius_tickets:route_unavailable"]
    {
        assert_lists(&reviewed["coverage"]["graph"], "routeStatusCounts", gap);
    }
    assert_eq!(
        each(&lane(&reviewed, "correctness")["graphCalls"], "/route"),
        json!(["code_symbols", "code_callers"])
    );
    assert_eq!(each(&lane(&reviewed, "database")["graphCalls"], "/gap"), json!(["no_lane_seed"]));
    assert_holds(
        &shop.call("correctness").prompt,
        &["code_callers(mean)\nfrom code_callers", "from ticket_detail"],
    );
}

#[tokio::test]
async fn no_lane_gets_more_than_three_calls_of_its_own() {
    let shop = Shop::new().await;
    shop.write("api/pay.py", "def pay():\n    pass\n");
    let routes = ["code_symbols", "code_callers", "code_architecture", "code_grep"]
        .map(|route| (route, &["query"][..]));
    let server = graph(&routes).await;
    let reviewed =
        shop.review(&format!("--uncommitted --json --graph-server {}", server.url())).ok().json();
    assert_eq!(
        each(&lane(&reviewed, "security")["graphCalls"], "/seed"),
        json!(["api/pay.py", "pay", "pay"])
    );
    assert_lists(
        &reviewed["coverage"]["graph"],
        "routeStatusCounts",
        "scope_overlap:no_document_seeds",
    );
}

#[tokio::test]
async fn a_missing_graph_is_a_gap_unless_it_is_required_and_a_ready_packet_serves() {
    let (shop, bare) = (Shop::new().await, FakeMcp::start().await);
    for (flags, cause) in [
        (String::new(), "no graph server is set up"),
        ("--graph-server http://127.0.0.1:1".to_owned(), "gave no answer"),
        (format!("--graph-server {}", bare.url()), "has no `get_routing_protocol`"),
    ] {
        let ran = shop.review(&format!("7 --lanes approach {flags} --out ../review.json")).ok();
        assert_lacks(&ran.stdout, &["graph_unavailable"]);
        assert_eq!(ran.stderr.contains(cause), !flags.is_empty());
        assert_holds(&shop.read("../review.json"), &["graph_unavailable", cause]);
        shop.review(&format!("7 --require-graph {flags}"))
            .fails(2, &["a graph is required", cause]);
    }
    let packet = json!({ "blast_radius": { "callers": ["db/migrations/9.sql"] }, "test_impact": "skipped: route_unavailable" });
    shop.write("../packet.json", json!({ "closedloop_graph_packet": packet }).to_string());
    shop.review("7 --require-graph --graph-packet ../packet.json")
        .ok()
        .prints(&["test_impact: route_unavailable", "1 file at"]);
    assert_holds(&shop.call("database").prompt, &["db/migrations/9.sql"]);
}

#[tokio::test]
async fn lanes_see_each_thread_with_its_replies_and_how_it_stands() {
    let shop = Shop::new().await;
    {
        let mut state = shop.github.state();
        let settled = state.thread(Some("ana"), CART, Some(3), "Can the cart be empty?");
        state.reply(settled, "author", "No, callers check.\n\n<!-- revpin:reply 1 -->");
        state.threads[settled][0]["resolved_by"] = "ana".into();
        let ours = state.thread(None, CART, Some(43), "Tenfold.\n\n<!-- revpin:finding 1 -->");
        state.reply(ours, "ben", "That is meant.");
    }
    shop.review("7 --lanes approach").ok();
    let prompt = shop.call("approach").prompt;
    let settled = "ana on src/cart.py:3: Can the cart be empty?\n  author replied: No, callers check.\n  The thread is resolved by ana.";
    let ours = "on src/cart.py:43.\n  ben replied: That is meant.\n  The thread is unresolved.";
    assert_holds(&prompt, &[settled, ours]);
    assert_lacks(&prompt, &["Tenfold"]);
}
