//! `review`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use clap::ValueEnum;
use review_agent::Agent;
use review_flow::{OnGitHub, Pull, RepoAddress, Staged, Warnings, Which, Workspace};
use review_lanes::{
    GraphSources, Grounding, PublishJob, ReviewJob, ReviewOptions, Reviewed, Target,
};
use review_terminal::{
    HOW_TO_SET_AN_AGENT_UP, Note, ServerSettings, block_on, block_on_interruptibly,
    file_or_standard_input, now, print, snapshots,
};

use super::publish::{prompt_pack, rejections};
use super::pull::Named;
use super::write_json;
use crate::arguments::{Review, ReviewFormat, ReviewMode, ReviewSources, ReviewTarget};
use crate::{Answer, show};

pub(super) fn review(
    flags: Review,
    workspace: &Workspace,
    warnings: &mut Warnings,
) -> anyhow::Result<Answer> {
    let is_local = flags.mode == ReviewMode::Local;
    ensure!(
        !(is_local && flags.post),
        "a local round posts nothing: leave out `--post` or `--mode local`"
    );
    let output = Output::new(flags.format, flags.out.as_deref(), flags.json)?;
    let agent = flags.agent.agent()?;
    let mut agent =
        agent.with_context(|| format!("a review needs an agent: {HOW_TO_SET_AN_AGENT_UP}"))?;
    let part_size = flags.part_size.map(|size| size as usize);
    let options = ReviewOptions {
        fast: flags.fast,
        lanes: flags.lanes,
        part_size,
        ..options(flags.sources, flags.target.repo.as_ref(), &mut agent)?
    };

    let local = local_target(&flags.target, is_local, workspace)?;
    // What could stop the posting is found out before the agent is paid for.
    let found = (local.is_none() || flags.post)
        .then(|| find(flags.target, local.is_some(), workspace))
        .transpose()?;
    let to_post = found.as_ref().filter(|_| flags.post);
    let rejections =
        to_post.map(|(_, pull)| rejections(pull, workspace)).transpose()?.unwrap_or_default();
    let target = local
        .or(found.as_ref().map(|(source, pull)| Target::Pull(source, pull)))
        .context("nothing names a target")?;
    let job =
        ReviewJob { target, agent: &agent, snapshots: snapshots(), now: now(), options: &options };
    let mut reviewed = block_on_interruptibly(job.run(workspace, warnings))?;

    output.save(&reviewed)?;
    if is_local {
        let number = found.as_ref().map(|(_, pull)| pull.id.number());
        let file = review_lanes::Rounds::new(
            review_terminal::rounds_root().as_deref(),
            workspace,
            number,
            &reviewed.coverage.target.head_ref,
        )
        .record(&reviewed)?;
        Note::Done.say(format_args!("wrote {}", file.display()));
    }
    if let Some((source, pull)) = found.filter(|_| flags.post) {
        // Whatever was reviewed, it is posted on the pull request as GitHub has it.
        let (source, pull) = (&OnGitHub { base: None, head: None, ..source }, &pull);
        let (agent, voice, file) = (Some(&agent), options.pack.voice(), (&reviewed).into());
        let job = PublishJob {
            source,
            pull,
            file,
            rejections,
            agent,
            voice,
            post: true,
            approve: flags.approve,
        };
        let publication = super::publish::run(job, &Default::default(), workspace, warnings)?;
        reviewed.publication = Some(publication.published);
    }
    output.print(&reviewed)?;
    Ok(if reviewed.falls_short() { Answer::No } else { Answer::Yes })
}

fn options(
    flags: ReviewSources,
    repo: Option<&RepoAddress>,
    agent: &mut Agent,
) -> anyhow::Result<ReviewOptions> {
    let settings =
        ServerSettings { requirements: flags.requirements_server, graph: flags.graph_server };
    let [requirements, graph] = settings.servers(&mut agent.launcher)?;
    let plan = flags.plan.as_deref().map(file_or_standard_input).transpose()?;
    Ok(ReviewOptions {
        grounding: Grounding {
            server: requirements,
            linked_issues: flags.linked_issues,
            diff_only: flags.diff_only,
            plan: plan.map(|(name, bytes)| review_lanes::Plan::read(name, &bytes)).transpose()?,
            criteria: flags.criteria,
        },
        graph: GraphSources {
            server: graph,
            packet: flags.graph_packet,
            repo: repo.map(|address| address.repo.clone()),
            is_required: flags.require_graph,
        },
        pack: prompt_pack()?,
        ..ReviewOptions::default()
    })
}

/// The target, unless it is a pull request.
fn local_target(
    flags: &ReviewTarget,
    is_local: bool,
    workspace: &Workspace,
) -> anyhow::Result<Option<Target<'static>>> {
    if let Some((base, head)) = flags.name.as_ref().and_then(|name| name.split_once("..")) {
        let head = head.trim_start_matches('.');
        ensure!(
            base.is_empty() || base.ends_with('/') || base.contains("://"),
            "a range is no target: run `revpin review {} --base {base}`",
            if head.is_empty() { "HEAD" } else { head }
        );
    }
    let branch = |base: String| Target::Branch {
        base,
        head: flags.head.clone().or(flags.name.clone()).unwrap_or("HEAD".to_owned()),
        include_uncommitted: flags.include_uncommitted,
    };
    Ok(match (Named::new(flags.name.as_deref(), None)?.which, &flags.base) {
        _ if flags.uncommitted => Some(Target::Uncommitted),
        _ if !flags.files.is_empty() => Some(Target::Files(flags.files.clone())),
        (Which::Number(_), _) if flags.include_uncommitted => {
            bail!(
                "a pull request has no uncommitted changes: name its branch, or leave out `--include-uncommitted`"
            )
        }
        (Which::Number(_), _) => None,
        (Which::Branch(name), _) if flags.head.is_some() => {
            bail!("both `{name}` and `--head` name what to review: keep one")
        }
        (_, Some(base)) => Some(branch(base.clone())),
        (_, None) if is_local => {
            workspace.repository_if_any()?;
            let trunk = workspace.trunk();
            Some(branch(
                trunk.context("the default branch is not known here: pass `--base BRANCH`")?,
            ))
        }
        (_, None) => None,
    })
}

/// The pull request that is reviewed, or that a branch's review is posted on.
fn find(
    flags: ReviewTarget,
    only_to_post: bool,
    workspace: &Workspace,
) -> anyhow::Result<(OnGitHub, Pull)> {
    let head = flags.head.as_ref().filter(|head| only_to_post && *head != "HEAD");
    let named = Named::new(flags.name.as_ref().or(head).map(String::as_str), flags.repo)?;
    let may_mean_local = !only_to_post && !matches!(named.which, Which::Number(_));
    let found = named.on_forge(workspace).and_then(|mut source| {
        if !only_to_post {
            let here_or_on_origin = |name: String| match workspace.repository() {
                Ok(clone) => clone.here_or_on_origin(&name),
                Err(_) => name,
            };
            (source.base, source.head) = (flags.base.map(here_or_on_origin), flags.head);
        }
        let pull = block_on(source.find(workspace))?;
        Ok((source, pull))
    });
    found.map_err(|error| {
        let otherwise = match flags.name.filter(|name| Path::new(name).exists()) {
            _ if !may_mean_local => String::new(),
            Some(path) => format!("; to review what is at that path, pass `--files {path}`"),
            None => "; to review without one, pass `--base BRANCH`, `--uncommitted` or `--files`"
                .to_owned(),
        };
        anyhow::anyhow!("{error:#}{otherwise}")
    })
}

/// Where the review goes, and in which formats.
struct Output<'a> {
    printed: ReviewFormat,
    file: Option<(&'a Path, ReviewFormat)>,
}

impl<'a> Output<'a> {
    fn new(
        format: Option<ReviewFormat>,
        file: Option<&'a Path>,
        json: bool,
    ) -> anyhow::Result<Self> {
        let or_json = |format| if json { ReviewFormat::Json } else { format };
        let Some(file) = file else {
            ensure!(
                !json || format.is_none_or(|format| format == ReviewFormat::Json),
                "`--json` and `--format` both say what to print: keep one, or add `--out FILE`"
            );
            return Ok(Self { printed: or_json(format.unwrap_or(ReviewFormat::Text)), file: None });
        };
        let extension = if file.to_string_lossy().ends_with(".sarif.json") {
            Some("sarif")
        } else {
            file.extension().and_then(|it| it.to_str())
        };
        let format = format.or_else(|| ReviewFormat::from_str(extension?, true).ok());
        let format = format.with_context(|| {
            format!(
                "{} has no format of a review: use .txt, .md, .json or .sarif, or pass `--format`",
                file.display()
            )
        })?;
        Ok(Self { printed: or_json(ReviewFormat::Text), file: Some((file, format)) })
    }

    fn print(&self, reviewed: &Reviewed) -> anyhow::Result<()> {
        let is_document = matches!(self.printed, ReviewFormat::Md | ReviewFormat::Sarif);
        if let Some(published) = reviewed.publication.as_ref().filter(|_| is_document) {
            Note::Detail.say(show::outcome(published));
        }
        print(|out| write(out, self.printed, reviewed))
    }

    fn save(&self, reviewed: &Reviewed) -> anyhow::Result<()> {
        let Some((file, format)) = self.file else { return Ok(()) };
        let mut uncoloured = anstream::StripStream::new(Vec::new());
        write(&mut uncoloured, format, reviewed)?;
        Staged::bytes(file, &uncoloured.into_inner())?.put_in_place()?;
        Note::Done.say(format_args!("wrote {}", file.display()));
        Ok(())
    }
}

fn write(out: &mut dyn Write, format: ReviewFormat, reviewed: &Reviewed) -> io::Result<()> {
    match format {
        ReviewFormat::Text => show::review(out, reviewed),
        ReviewFormat::Md => show::review_in_markdown(out, reviewed),
        ReviewFormat::Json => write_json(out, reviewed),
        ReviewFormat::Sarif => write_json(out, &reviewed.sarif()),
    }
}
