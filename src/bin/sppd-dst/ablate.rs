//! `sppd-dst ablate`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use sppd_dst::corpus::{Matching, Metrics};
use sppd_dst::policy::{Carryover, Retrieval, SppdPolicy};
use sppd_dst::{Result, Schema};

use crate::predict::Tracking;

#[derive(Args)]
pub struct Ablate {
    #[command(flatten)]
    tracking: Tracking,
    /// The training schema, whose services count as seen
    #[arg(long, value_name = "SCHEMA")]
    seen: Option<PathBuf>,
}

/// The rows of the paper's table. Each adds a rule to the one before.
fn rows() -> [(&'static str, SppdPolicy); 5] {
    let basic =
        SppdPolicy { threshold: None, retrieval: Retrieval::Off, carryover: Carryover::Off };
    let history = SppdPolicy { retrieval: Retrieval::History, ..basic };
    [
        ("basic", basic),
        ("+ retrieval from the last turn", SppdPolicy { retrieval: Retrieval::LastTurn, ..basic }),
        ("+ from all history", history),
        ("+ carryover", SppdPolicy { carryover: Carryover::All, ..history }),
        ("+ Algorithm 1", SppdPolicy::default()),
    ]
}

impl Ablate {
    pub fn run(self) -> Result<()> {
        let seen = self.seen.as_ref().map(Schema::from_path).transpose()?;
        let corpus = self.tracking.corpus()?;
        let tracker = self.tracking.tracker(&corpus)?;
        let trackers = rows().map(|(_, policy)| tracker.new_dialogue().with_policy(policy));
        let all = self.tracking.predict_each(&corpus, &trackers)?;
        let mut out = io::stdout().lock();
        writeln!(out, "{:30}  intent  requested  average goal  joint goal    seen  unseen", "")?;
        for ((name, _), predictions) in rows().iter().zip(&all) {
            let report = corpus.score(predictions, seen.as_ref(), Matching::Fuzzy)?;
            let Metrics { intent, requested_f1, average_goal, joint_goal, .. } = report.all;
            let joint = |group: Option<Metrics>| group.map(|metrics| metrics.joint_goal);
            let [average, seen, unseen] = [average_goal, joint(report.seen), joint(report.unseen)]
                .map(|figure| figure.map_or("-".into(), |x| format!("{x:.2}")));
            writeln!(
                out,
                "{name:30}  {intent:6.2}  {requested_f1:9.2}  {average:>12}  {joint_goal:10.2}  {seen:>6}  {unseen:>6}"
            )?;
        }
        Ok(())
    }
}
