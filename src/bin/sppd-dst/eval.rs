//! `sppd-dst eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use serde::Serialize;
use sppd_dst::corpus::{Calibration, Matching, Mistake, Report};
use sppd_dst::{Result, Schema};

use crate::predict::{Policy, Prediction};

#[derive(Args)]
pub struct Eval {
    #[command(flatten)]
    prediction: Prediction,
    /// The training schema, whose services count as seen
    #[arg(long, value_name = "SCHEMA")]
    seen: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also list the first wrong turn of each dialogue
    #[arg(long)]
    mistakes: bool,
    /// Also write the predictions to this folder
    #[arg(long)]
    out: Option<PathBuf>,
    /// Take the evidence from the labels, to measure the policy alone
    #[arg(long, conflicts_with_all = ["model", "route", "text_only"])]
    gold_evidence: bool,
}

#[derive(Serialize)]
struct Results {
    fuzzy: Report,
    exact: Report,
    calibration: Calibration,
    #[serde(skip_serializing_if = "Option::is_none")]
    mistakes: Option<Vec<Mistake>>,
}

impl Eval {
    pub fn run(self) -> Result<()> {
        let seen = self.seen.as_ref().map(Schema::from_path).transpose()?;
        let corpus = self.prediction.tracking.corpus()?;
        let predictions = if self.gold_evidence {
            corpus.predict_from_gold(self.prediction.policy.unwrap_or(Policy::Default).build())?
        } else {
            self.prediction.predict(&corpus)?
        };
        self.out.iter().try_for_each(|folder| predictions.write(folder))?;
        let results = Results {
            fuzzy: corpus.score(&predictions, seen.as_ref(), Matching::Fuzzy)?,
            exact: corpus.score(&predictions, seen.as_ref(), Matching::Exact)?,
            calibration: corpus.calibration(&predictions)?,
            mistakes: self.mistakes.then(|| corpus.mistakes(&predictions)).transpose()?,
        };
        let mut out = io::stdout().lock();
        if self.json {
            serde_json::to_writer_pretty(&mut out, &results).map_err(io::Error::from)?;
            return Ok(writeln!(out)?);
        }
        Ok(results.print(&mut out)?)
    }
}

fn groups(report: &Report) -> impl Iterator<Item = (&str, &sppd_dst::corpus::Metrics)> {
    let totals = [
        ("all", Some(&report.all)),
        ("seen", report.seen.as_ref()),
        ("unseen", report.unseen.as_ref()),
    ];
    let totals = totals.into_iter().filter_map(|(name, metrics)| Some((name, metrics?)));
    totals.chain(report.services.iter().map(|(name, metrics)| (name.as_str(), metrics)))
}

impl Results {
    fn print(&self, out: &mut impl Write) -> io::Result<()> {
        for Mistake { dialogue, turn, service, system, user, slots, .. } in
            self.mistakes.iter().flatten()
        {
            writeln!(
                out,
                "{dialogue}, turn {turn}, {service}\n  system: {system}\n  user:   {user}"
            )?;
            for (slot, [expected, predicted]) in slots {
                writeln!(out, "  {slot}: expected {expected:?}, predicted {predicted:?}")?;
            }
        }
        let width = groups(&self.fuzzy).map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        writeln!(
            out,
            "{:width$}  frames  intent  requested  average goal  (exact)  joint goal  (exact)",
            ""
        )?;
        for ((name, fuzzy), (_, exact)) in groups(&self.fuzzy).zip(groups(&self.exact)) {
            let [average, exact_average] =
                [fuzzy, exact].map(|m| m.average_goal.map_or("-".into(), |x| format!("{x:.2}")));
            writeln!(
                out,
                "{name:width$}  {:6}  {:6.2}  {:9.2}  {average:>12}  {exact_average:>7}  {:10.2}  {:7.2}",
                fuzzy.frames, fuzzy.intent, fuzzy.requested_f1, fuzzy.joint_goal, exact.joint_goal
            )?;
        }
        let Calibration { value_error, turn_error, turn_accuracy, turn_accuracy_of_surest, .. } =
            self.calibration;
        writeln!(
            out,
            "\ncalibration error: {value_error:.2} for values, {turn_error:.2} for turns"
        )?;
        writeln!(
            out,
            "turns with no new error: {turn_accuracy:.2}, or {turn_accuracy_of_surest:.2} without the least sure tenth"
        )
    }
}
