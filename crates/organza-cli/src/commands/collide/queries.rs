//! The answers to files of single pairs, held against their truth.

use std::fmt;
use std::io::Write;
use std::time::Instant;

use clap::ValueEnum;
use organza::results::Destination;
use organza_geometry::{PairKind, Queries};
use serde::Serialize;

use super::{Collide, Method, save};
use crate::failure::{Failure, Result};

#[derive(Clone, Copy, Serialize, ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    VertexFace,
    EdgeEdge,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(flatten)]
    method: Method,
    kind: Kind,
    queries: usize,
    hits: usize,
    first_time: Option<f64>,
    /// Of the queries that carry it, if any does.
    truth: Option<Score>,
    seconds: f64,
    out: Option<String>,
}

#[derive(Default, Serialize)]
struct Score {
    queries: usize,
    hits: usize,
    missed_hits: usize,
    false_hits: usize,
}

pub fn answer(options: &Collide, kind: Kind, out: Option<&Destination>) -> Result<Report> {
    let load = || Ok(options.queries.iter().map(Queries::load).collect::<Result<Vec<_>, _>>()?);
    let (files, mut detector, method) = options.open_beside(load)?;
    let pair_kind = match kind {
        Kind::VertexFace => PairKind::VertexFace,
        Kind::EdgeEdge => PairKind::EdgeEdge,
    };
    let started = Instant::now();
    let (mut times, mut truth) = (Vec::new(), None::<Score>);
    for (path, file) in options.queries.iter().zip(&files) {
        let answers = detector.answer(pair_kind, file.points()).map_err(|error| match error.into() {
            Failure::Input(reason) => Failure::Input(format!("{}: {reason}", path.display())),
            other => other,
        })?;
        for (answer, &due) in answers.iter().zip(file.truth().unwrap_or_default()) {
            truth.get_or_insert_default().add(answer.is_some(), due);
        }
        // A double, because the shortest decimal of a single can be later than it.
        times.extend(answers.into_iter().map(|time| time.map(f64::from)));
    }
    let seconds = started.elapsed().as_secs_f64();
    let out = save(out, |file| {
        writeln!(file, "hit,time")?;
        times.iter().try_for_each(|time| match time {
            Some(time) => writeln!(file, "1,{time}"),
            None => writeln!(file, "0,"),
        })
    })?;
    let hits = times.iter().copied().flatten();
    let (hits, first_time) = (hits.clone().count(), hits.reduce(f64::min));
    Ok(Report { method, kind, queries: times.len(), hits, first_time, truth, seconds, out })
}

impl Score {
    fn add(&mut self, found: bool, due: bool) {
        self.queries += 1;
        self.hits += usize::from(due);
        self.missed_hits += usize::from(due && !found);
        self.false_hits += usize::from(found && !due);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "queries      {}\nhits         {}", self.queries, self.hits)?;
        if let Some(time) = self.first_time {
            writeln!(formatter, "first time   {time}")?;
        }
        if let Some(Score { queries, hits, missed_hits, false_hits }) = self.truth {
            writeln!(formatter, "missed hits  {missed_hits} of {hits} true hits")?;
            writeln!(formatter, "false hits   {false_hits} among {} true misses", queries - hits)?;
        }
        writeln!(formatter, "took         {:.3} s on {}", self.seconds, self.method.adapter)?;
        self.out.iter().try_for_each(|path| writeln!(formatter, "wrote        {path}"))
    }
}
