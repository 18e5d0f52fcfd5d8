//! What the lab found.

use std::fmt;

use organza::Adapter;
use serde::Serialize;

use super::measured::Bending;
use super::{Sample, Test};

#[derive(Serialize)]
pub struct Report {
    pub adapter: Adapter,
    pub(super) fabric: Option<Sample>,
    pub tests: Vec<Section>,
    pub outputs: Vec<String>,
}

/// The results of one test.
#[derive(Serialize)]
pub struct Section {
    pub(super) test: Test,
    /// What is read off each specimen.
    pub quantity: &'static str,
    /// Where the references come from, and how the error is taken.
    pub method: &'static str,
    pub readings: Vec<Reading>,
    pub scores: Vec<Score>,
}

#[derive(Serialize)]
pub struct Reading {
    pub specimen: String,
    pub simulated: f64,
    pub reference: Option<f64>,
    pub error: Option<f64>,
    /// False if the reading was still changing when time ran out.
    pub settled: bool,
}

/// How well one system's bending values foretell the measured drape.
#[derive(Serialize)]
pub struct Score {
    pub bending: Bending,
    pub rank_correlation: f64,
    pub mean_absolute_error: f64,
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "adapter  {}", self.adapter)?;
        if let Some(Sample { name, values, friction, .. }) = &self.fabric {
            let ([warp, weft], [bend_warp, bend_weft]) = (values.stretch, values.bend);
            writeln!(
                out,
                "fabric   {name}: {} kg/m², stretch {warp} and {weft} N/m, shear {} N/m, bend {bend_warp:e} and \
                 {bend_weft:e} N·m, friction {friction}",
                values.density, values.shear
            )?;
        }
        self.tests.iter().try_for_each(|section| write!(out, "\n{section}"))?;
        self.outputs.iter().try_for_each(|path| writeln!(out, "wrote    {path}"))
    }
}

impl fmt::Display for Section {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}\n{}", self.test.name(), self.quantity, self.method)?;
        let width = self.readings.iter().map(|reading| reading.specimen.chars().count()).fold(8, usize::max);
        writeln!(out, "  {:width$}  {:>10}  {:>10}  {:>8}", "specimen", "simulated", "reference", "error")?;
        let cell = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.4}"));
        for Reading { specimen, simulated, reference, error, settled } in &self.readings {
            let (reference, error, remark) =
                (cell(*reference), cell(*error), if *settled { "" } else { "  not settled" });
            writeln!(out, "  {specimen:width$}  {simulated:10.4}  {reference:>10}  {error:>8}{remark}")?;
        }
        self.scores.iter().try_for_each(|Score { bending, rank_correlation, mean_absolute_error }| {
            writeln!(
                out,
                "  {bending} bending: rank correlation {rank_correlation:.3}, mean absolute error {mean_absolute_error:.3}"
            )
        })
    }
}
