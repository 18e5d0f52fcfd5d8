//! The comparison as a table, as CSV and as a plot.

use std::fmt;
use std::io::{self, Write};

use serde::Serialize;

use super::panel::Found;
use super::trial::{Mode, Outcome, Setting};
use crate::console::count;
use crate::plot::{Axis, Plot, Series, Style};

#[derive(Serialize)]
pub struct Report {
    pub scene: String,
    pub adapter: String,
    pub fps: f64,
    /// The cubic test's.
    pub epsilon: f32,
    pub warnings: Vec<String>,
    /// By speed, then substeps, then mode.
    pub runs: Vec<Run>,
    /// The lowest speed at which DCD let a pair through, m/s.
    pub dcd_fails_from: Option<f64>,
    pub dcd_needs: Vec<Need>,
    pub outputs: Vec<String>,
}

#[derive(Serialize)]
pub struct Run {
    #[serde(flatten)]
    pub setting: Setting,
    #[serde(flatten)]
    pub outcome: Outcome,
}

/// The substeps in a frame that DCD was measured to need at one speed.
#[derive(Serialize)]
pub struct Need {
    pub speed: f64,
    /// The most that were tried and let a pair through.
    pub too_few: u32,
    /// The next that were tried, if any were.
    pub enough: Option<u32>,
}

impl Report {
    fn of_mode(&self, mode: Mode) -> impl Iterator<Item = &Run> + Clone {
        self.runs.iter().filter(move |run| run.setting.mode == mode && run.outcome.is_telling())
    }

    pub fn write_csv(&self, file: &mut impl Write) -> io::Result<()> {
        writeln!(
            file,
            "mode,speed,substeps,frames,met,broke_off,passed_through,frames_with_crossing,momentum_kept,seconds,\
             vertex_face,edge_edge,found_by_conservative,found_by_cubic,found_by_dcd"
        )?;
        self.runs.iter().try_for_each(|Run { setting: Setting { mode, speed, substeps }, outcome }| {
            let Outcome { frames, met, passed_through, frames_with_crossing, seconds, .. } = outcome;
            let Found { vertex_face, edge_edge, conservative, cubic, dcd } = outcome.found;
            let broke_off = outcome.error.is_some();
            let kept = outcome.momentum_kept.map(|share| share.to_string()).unwrap_or_default();
            writeln!(
                file,
                "{mode},{speed},{substeps},{frames},{met},{broke_off},{passed_through},{frames_with_crossing},{kept},{seconds},\
                 {vertex_face},{edge_edge},{conservative},{cubic},{dcd}"
            )
        })
    }

    /// Against the speed if it varies, and else against the substep's length.
    pub fn plot(&self) -> Plot {
        let by_speed = self.runs.windows(2).any(|runs| runs[0].setting.speed != runs[1].setting.speed);
        let line_of = |run: &Run| (run.setting.mode, by_speed.then_some(run.setting.substeps));
        let point = |Run { setting, outcome }: &Run| {
            let x = if by_speed { setting.speed } else { 1000.0 / (self.fps * f64::from(setting.substeps)) };
            [x, if outcome.is_telling() { outcome.passed_through as f64 } else { f64::NAN }]
        };
        let mut lines: Vec<_> = self.runs.iter().map(line_of).collect();
        lines.sort_by_key(|&(mode, substeps)| (mode == Mode::None, mode, substeps));
        lines.dedup();
        let series = lines.into_iter().map(|line @ (mode, substeps)| {
            let substeps = substeps.map(|substeps| format!(", {} a frame", count(substeps.into(), "substep")));
            let name = mode.to_string().to_uppercase() + &substeps.unwrap_or_default();
            Series::new(name, Style::LineAndDots, self.runs.iter().filter(|run| line_of(run) == line).map(point))
        });
        Plot {
            title: format!("Tunnelling in {} at {} frames a second", self.scene, self.fps),
            x: Axis::logarithmic(if by_speed { "speed, m/s" } else { "length of a substep, ms" }),
            y: Axis::linear("pairs that passed through"),
            series: series.collect(),
        }
    }

    fn write_table(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "   speed  sub-                 passed  frames with  momentum     time")?;
        writeln!(formatter, "     m/s  steps  mode  frames  through  a crossing      kept        s")?;
        self.runs.iter().try_for_each(|Run { setting: Setting { mode, speed, substeps }, outcome }| {
            let Outcome { frames, passed_through, frames_with_crossing, seconds, .. } = outcome;
            let kept = outcome.momentum_kept.map_or("-".into(), |share| format!("{}%", (100.0 * share).round() + 0.0));
            let remark = match outcome {
                Outcome { error: Some(_), .. } => "  broke off",
                Outcome { met: false, .. } => "  nothing met",
                _ => "",
            };
            writeln!(
                formatter,
                "{speed:>8}  {substeps:>5}  {mode:<4}  {frames:>6}  {passed_through:>7}  {frames_with_crossing:>10}  \
                 {kept:>8}  {seconds:>7.2}{remark}"
            )
        })
    }

    fn write_tests(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let sum = |part: fn(&Found) -> usize| self.runs.iter().map(|run| part(&run.outcome.found)).sum::<usize>();
        let (faces, edges) = (sum(|found| found.vertex_face), sum(|found| found.edge_edge));
        if faces + edges == 0 {
            return Ok(());
        }
        writeln!(formatter, "\nOf those passages, {faces} vertex-face and {edges} edge-edge, each test finds:")?;
        let tests = [
            ("conservative".into(), sum(|found| found.conservative)),
            (format!("cubic, epsilon {:e}", self.epsilon), sum(|found| found.cubic)),
            ("dcd".into(), sum(|found| found.dcd)),
        ];
        tests.iter().try_for_each(|(name, found)| writeln!(formatter, "  {name:<22}{found:>8} of {}", faces + edges))
    }

    fn write_conclusion(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for mode in [Mode::Ccd, Mode::Dcd] {
            let (name, runs) = (mode.to_string().to_uppercase(), self.of_mode(mode));
            let (all, failed) = (runs.clone().count(), runs.filter(|run| run.outcome.passed_through > 0).count());
            match (all, failed) {
                (0, _) => {}
                (_, 0) => writeln!(formatter, "{name} let nothing through in {}.", count(all as u64, "run"))?,
                _ => writeln!(formatter, "{name} let pairs through in {failed} of {}.", count(all as u64, "run"))?,
            }
        }
        if let Some(speed) = self.dcd_fails_from.filter(|&speed| speed > 0.0) {
            match self.of_mode(Mode::Dcd).map(|run| run.setting.speed).filter(|&other| other < speed).last() {
                Some(held) => writeln!(formatter, "DCD began to fail at {speed} m/s; it held at {held} m/s.")?,
                None => writeln!(formatter, "DCD failed already at {speed} m/s, the lowest speed tried.")?,
            }
        }
        self.dcd_needs.iter().try_for_each(|&Need { speed, too_few, enough }| {
            let subject = if speed > 0.0 { format!("At {speed} m/s it") } else { "It".into() };
            match enough {
                Some(enough) => {
                    writeln!(formatter, "{subject} held with {enough} substeps a frame, not with {too_few}.")
                }
                None => writeln!(formatter, "{subject} needs more substeps a frame than {too_few}, the most tried."),
            }
        })
    }
}

impl fmt::Display for Report {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "{} at {} frames a second, on {}\n", self.scene, self.fps, self.adapter)?;
        self.write_table(formatter)?;
        self.write_tests(formatter)?;
        writeln!(formatter)?;
        self.outputs.iter().try_for_each(|path| writeln!(formatter, "Wrote {path}"))?;
        self.write_conclusion(formatter)
    }
}
