//! The words in paths and changed lines that tell what a change touches.

use std::fmt;

use super::Lane;
use crate::Patch;

/// How much a sign counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// The lane runs, except in the fast mode.
    Doubt,
    /// The lane runs.
    Touched,
    /// The lane runs, and the fast mode does not.
    Grave,
}

/// Phrases are separated by commas, and match whole words in any case and spelling: `api key` is in `apiKey`.
struct Signal {
    lane: Lane,
    weight: Weight,
    subject: &'static str,
    in_path: &'static str,
    in_code: &'static str,
}

const PERSISTENT: &str =
    "migration,migrations,migrate,sql,prisma,alembic,seeds,backfill,backfills,db,database";
const FLOW_TESTS: &str = "e2e,end to end,playwright,cypress,selenium,integration test,integration tests,\
    tests integration,test integration,scenarios,spec system,spec features";

const SIGNALS: [Signal; 11] = [
    Signal {
        lane: Lane::Security,
        weight: Weight::Grave,
        subject: "authentication or secrets",
        in_path: "auth,authn,authz,authentication,authorization,oauth,login,permissions,rbac,acl,crypto,secrets,credentials,security",
        in_code: "password,passwd,api key,access token,private key,bearer,jwt,csrf,oauth,authorize,authenticate,authorization,is admin,secret,secrets",
    },
    Signal {
        lane: Lane::Security,
        weight: Weight::Grave,
        subject: "running commands",
        in_path: "github workflows",
        in_code: "subprocess,popen,os system,child process,exec sync,execve,execvp,exec command,command new,process builder,shell true,eval",
    },
    Signal {
        lane: Lane::Security,
        weight: Weight::Grave,
        subject: "an installer",
        in_path: "install,installer,postinstall,dockerfile,setup py",
        in_code: "postinstall,preinstall",
    },
    Signal {
        lane: Lane::Security,
        weight: Weight::Touched,
        subject: "untrusted input",
        in_path: "api,routes,handlers,controllers,middleware,upload,uploads,webhook,webhooks",
        in_code: "inner html,sanitize,deserialize,pickle,redirect,cookie,cors,tenant,unsafe,chmod",
    },
    Signal {
        lane: Lane::Security,
        weight: Weight::Doubt,
        subject: "files, the network, logs or input",
        in_path: "sh,bash,ps1,env,server,session",
        in_code: "token,session,request,http,https,url,fetch,socket,fs,open,read file,write file,path,log,logger,input,env,exec,spawn,sql",
    },
    Signal {
        lane: Lane::Database,
        weight: Weight::Grave,
        subject: "stored data",
        in_path: PERSISTENT,
        in_code: "create table,alter table,drop table,create index,add column,drop column,insert into,delete from,foreign key,primary key",
    },
    Signal {
        lane: Lane::Database,
        weight: Weight::Doubt,
        subject: "models or queries",
        in_path: "model,models,entity,entities,schema,seed,dao,orm,store,storage",
        in_code: "sql,sqlite,sqlx,postgres,mysql,mongo,redis,db,database,transaction,upsert,select from",
    },
    Signal {
        lane: Lane::Contract,
        weight: Weight::Grave,
        subject: "a public API",
        in_path: "api,openapi,swagger,proto,graphql,thrift,avsc,routes,sdk",
        in_code: "app get,app post,app route,router get,router post,get mapping,post mapping,request mapping",
    },
    Signal {
        lane: Lane::Contract,
        weight: Weight::Touched,
        subject: "something that others use",
        in_path: "schema,schemas,cli,plugin,plugins,package json,cargo toml,pyproject toml,go mod,d ts,h,hpp",
        in_code: "pub fn,pub async fn,pub struct,pub enum,pub trait,pub type,pub const,pub use,export,exports,public,extern,serde,add argument",
    },
    Signal {
        lane: Lane::Contract,
        weight: Weight::Doubt,
        subject: "signatures, formats or settings",
        in_path: "types,shared,common,config,protocol,client,json,yaml,yml,toml",
        in_code: "def,func,class,interface,json,serialize,payload,response,version",
    },
    Signal {
        lane: Lane::E2e,
        weight: Weight::Touched,
        subject: "a flow test",
        in_path: FLOW_TESTS,
        in_code: "",
    },
];

/// A file that shows a signal.
pub(super) struct Hit<'a> {
    pub(super) lane: Lane,
    pub(super) weight: Weight,
    pub(super) path: &'a str,
    subject: &'static str,
}

impl fmt::Display for Hit<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} is about {}", self.path, self.subject)
    }
}

pub(super) fn hits<'a>(files: &[(&'a str, &Patch)]) -> Vec<Hit<'a>> {
    let mut hits = Vec::new();
    for &(path, patch) in files.iter().filter(|(path, _)| !is_prose(path)) {
        let changed = patch.rows().iter().filter(|row| row.is_changed());
        let (name, code) = (spaced(path), changed.map(|row| spaced(&row.text)).collect::<String>());
        let shown = SIGNALS
            .iter()
            .filter(|signal| has(&name, signal.in_path) || has(&code, signal.in_code));
        hits.extend(shown.map(|&Signal { lane, weight, subject, .. }| Hit {
            lane,
            weight,
            path,
            subject,
        }));
    }
    hits
}

pub(super) fn is_prose(path: &str) -> bool {
    [".md", ".mdx", ".rst", ".adoc", ".txt"]
        .iter()
        .any(|ending| path.to_lowercase().ends_with(ending))
}

pub(super) fn is_persistent(path: &str) -> bool {
    !is_prose(path) && has(&spaced(path), PERSISTENT)
}

/// Whether the file at `path` tests a whole flow, as a user would go through it.
pub fn is_flow_test(path: &str) -> bool {
    !is_prose(path) && has(&spaced(path), FLOW_TESTS)
}

/// Whether the file at `path` is a test of any kind.
pub fn is_test(path: &str) -> bool {
    is_flow_test(path) || (!is_prose(path) && has(&spaced(path), "test,tests,spec,specs"))
}

fn has(spaced: &str, phrases: &str) -> bool {
    phrases.split_terminator(',').any(|phrase| spaced.contains(&format!(" {phrase} ")))
}

/// The words of `text` in lower case, each with a space on both sides.
fn spaced(text: &str) -> String {
    let (mut spaced, mut was_lower) = (String::from(" "), false);
    for character in text.chars().chain([' ']) {
        let starts_word = !character.is_alphanumeric() || (was_lower && character.is_uppercase());
        if starts_word && !spaced.ends_with(' ') {
            spaced.push(' ');
        }
        spaced.extend(character.to_lowercase().filter(|letter| letter.is_alphanumeric()));
        was_lower = character.is_lowercase();
    }
    spaced
}
