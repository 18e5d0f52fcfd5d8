//! Answers the window's requests, gives the worker its jobs, and says what is to be shown.

use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

use organza_view::window::{Cast, Notice, Overlays, Request, Screen, Settings, Status, Tone};

use super::history::History;
use super::player::Player;
use super::show::{Reel, Show};
use super::source::{Opened, Source};
use super::worker::{Done, Hands, Job};
use crate::console;
use crate::failure::Result;

const HISTORY_BYTES: usize = 512 << 20;
const BETWEEN_LOOKS_AT_THE_FILE: Duration = Duration::from_millis(200);
/// An error stays until something has gone well.
const NOTICE_LASTS: Duration = Duration::from_secs(5);
/// Beyond this the window would seem to hang, as it does while kernels compile.
const LONG_WAIT: Duration = Duration::from_secs(2);

pub enum Event {
    Asked(Request),
    Done(Result<Done>),
    Closed,
}

pub struct Director {
    screen: Screen,
    jobs: Sender<(Job, Overlays)>,
    /// When the job that the worker is at was given.
    working: Option<Instant>,
    /// What the worker does before any step. A later change takes the place of one that has not begun.
    next_job: Option<Job>,
    sources: Vec<Source>,
    /// The source that was last asked for, and the one on show.
    chosen: usize,
    shown: Option<usize>,
    last_look: Instant,
    settings: Settings,
    overlays: Overlays,
    hands: Hands,
    show: Option<Show>,
    player: Player,
    stop: Option<usize>,
    notice: Option<(Notice, Instant)>,
    /// About the frame on show.
    warning: Option<Notice>,
    /// What the window is yet to get, and what it has.
    cast: Option<Cast>,
    sent_frame: Option<usize>,
    status: Status,
}

impl Director {
    pub fn new(
        screen: Screen,
        jobs: Sender<(Job, Overlays)>,
        sources: Vec<Source>,
        chosen: usize,
        stop: Option<usize>,
    ) -> Self {
        let (settings, overlays, hands, status) = Default::default();
        Self {
            screen,
            jobs,
            working: None,
            next_job: None,
            sources,
            chosen,
            shown: None,
            last_look: Instant::now(),
            settings,
            overlays,
            hands,
            show: None,
            player: Player::new(true, None),
            stop,
            notice: None,
            warning: None,
            cast: None,
            sent_frame: None,
            status,
        }
    }

    pub fn run(mut self, first: Opened, events: &Receiver<Event>) {
        self.attempt(|director| director.start(first));
        loop {
            self.attempt(Self::watch_file);
            self.advance();
            self.attempt(Self::publish);
            for event in events.recv_timeout(self.patience()).into_iter().chain(events.try_iter()) {
                match event {
                    Event::Asked(request) => self.attempt(|director| director.answer(request)),
                    Event::Done(done) => self.attempt(|director| director.accept(done)),
                    Event::Closed => return,
                }
            }
        }
    }

    /// A failure is shown, and the window stays open.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result) {
        if let Err(failure) = work(self) {
            console::note(format_args!("error: {failure}"));
            self.tell(Tone::Error, failure.to_string());
        }
    }

    fn tell(&mut self, tone: Tone, text: String) {
        self.notice = Some((Notice { tone, text }, Instant::now()));
    }

    fn answer(&mut self, request: Request) -> Result {
        let last = self.show.as_ref().map_or(0, |show| *show.span().end());
        match request {
            Request::PlayOrPause => self.player.play_or_pause(),
            Request::StepOn if self.player.frame == last && !self.status.is_replay => self.player.owe_step(),
            Request::StepOn => self.player.seek((self.player.frame + 1).min(last)),
            Request::StepBack => self.player.seek(self.player.frame.saturating_sub(1)),
            Request::Seek(frame) => self.player.seek(frame.min(last)),
            Request::Reset => self.reload()?,
            Request::Open(source) => {
                (self.chosen, self.settings, self.player.playing) = (source, Settings::default(), true);
                self.reload()?;
            }
            Request::Change(settings) => self.change(settings)?,
            Request::Show(overlays) => {
                if (overlays.contacts && !self.overlays.contacts) || (overlays.cells && !self.overlays.cells) {
                    self.next_job.get_or_insert(Job::Inspect);
                }
                (self.overlays, self.sent_frame) = (overlays, None);
            }
            Request::Pull { cloth, vertex, to } => self.hands.pull = Some((cloth, vertex, to)),
            Request::LetGo => self.hands.pull = None,
            Request::Walk(gait) => (self.hands.walk, self.player.frame) = (Some(gait), last),
            Request::Save(image) => {
                let name = self.sources[self.chosen].save(&image)?;
                console::note(format_args!("Saved {name}"));
                self.tell(Tone::Note, format!("Saved {name}"));
            }
        }
        Ok(())
    }

    fn watch_file(&mut self) -> Result {
        if self.last_look.elapsed() >= BETWEEN_LOOKS_AT_THE_FILE {
            self.last_look = Instant::now();
            if self.sources[self.chosen].has_changed() {
                self.reload()?;
            }
        }
        Ok(())
    }

    fn reload(&mut self) -> Result {
        self.start(self.sources[self.chosen].open(&self.settings)?)
    }

    fn start(&mut self, opened: Opened) -> Result {
        match opened {
            Opened::Scene(scene) => {
                self.next_job = Some(Job::Start(scene));
                self.tell(Tone::Note, format!("Starting {}…", self.sources[self.chosen].name()));
                Ok(())
            }
            Opened::Replay(scene, replay) => self.begin(Show::new(scene, Reel::Replayed(replay))),
        }
    }

    fn change(&mut self, settings: Settings) -> Result {
        if std::mem::replace(&mut self.settings, settings) != self.settings
            && let Opened::Scene(scene) = self.sources[self.chosen].open(&self.settings)?
        {
            let is_starting = matches!(self.next_job, Some(Job::Start(_)));
            self.next_job = Some(if is_starting { Job::Start(scene) } else { Job::Change(scene) });
        }
        Ok(())
    }

    fn begin(&mut self, show: Show) -> Result {
        let keeps_camera = self.shown == Some(self.chosen) && self.cast.as_ref().is_none_or(|cast| cast.keeps_camera);
        self.cast = Some(show.cast(keeps_camera)?);
        (self.show, self.shown, self.sent_frame, self.notice) = (Some(show), Some(self.chosen), None, None);
        (self.player, self.hands) = (Player::new(self.player.playing, self.stop), Hands::default());
        Ok(())
    }

    fn accept(&mut self, done: Result<Done>) -> Result {
        self.working = None;
        let done = done.inspect_err(|_| (self.player.playing, self.hands.pull) = (false, None))?;
        let is_superseded = matches!(self.next_job, Some(Job::Start(_)));
        match (done, &mut self.show) {
            (Done::Started(..), _) if self.sources[self.chosen].is_replay || is_superseded => {}
            (Done::Started(scene, frame, warnings), _) => {
                self.begin(Show::new(scene, Reel::Simulated(History::new(frame, HISTORY_BYTES))))?;
                warnings.iter().for_each(console::warn);
                if !warnings.is_empty() {
                    self.tell(Tone::Warning, warnings[..warnings.len().min(3)].join("\n"));
                }
            }
            (Done::Changed(changed), Some(Show { scene, reel: Reel::Simulated(_), .. })) => *scene = changed,
            (Done::Stepped(frame), Some(Show { reel: Reel::Simulated(history), .. })) => {
                let was_live = self.player.frame == *history.span().end();
                history.push(frame);
                if was_live {
                    self.player.arrive(*history.span().end());
                }
            }
            (Done::Inspected(frame), Some(Show { reel: Reel::Simulated(history), .. })) => {
                history.complete(frame);
                self.sent_frame = None;
            }
            _ => {}
        }
        Ok(())
    }

    /// Moves on with the clock, and keeps the worker busy.
    fn advance(&mut self) {
        let now = Instant::now();
        if let Some(show) = &self.show {
            self.player.replay(show.span(), show.period(), show.is_replay(), now);
        }
        if self.working.is_some() {
            return;
        }
        let job = self.next_job.take().or_else(|| {
            let show = self.show.as_ref().filter(|show| show.is_live(self.player.frame))?;
            self.player.takes_step(show.period(), self.hands.are_busy(), now).then_some(Job::Step(self.hands))
        });
        self.working = job.and_then(|job| self.jobs.send((job, self.overlays)).ok()).map(|()| now);
    }

    /// How long nothing is due.
    fn patience(&self) -> Duration {
        let Some(show) = &self.show else { return BETWEEN_LOOKS_AT_THE_FILE };
        let has_next = if show.is_live(self.player.frame) {
            self.working.is_none() && (self.player.playing || self.hands.are_busy())
        } else {
            self.player.playing
        };
        if has_next { self.player.wait(Instant::now()) } else { Duration::MAX }.min(BETWEEN_LOOKS_AT_THE_FILE)
    }

    fn publish(&mut self) -> Result {
        self.notice.take_if(|(notice, since)| notice.tone != Tone::Error && since.elapsed() > NOTICE_LASTS);
        let (playing, busy, scene) = (self.player.playing, self.working.is_some(), self.chosen);
        let mut status = Status { scene, playing, busy, frame: self.player.frame, ..self.status.clone() };
        let mut shot = None;
        if let Some(show) = &self.show {
            (status.first, status.last) = show.span().into_inner();
            (status.is_replay, status.detection) = (show.is_replay(), show.detection());
            if self.sent_frame.replace(status.frame) != Some(status.frame) {
                let frame = show.frame(status.frame).inspect_err(|_| self.player.playing = false)?;
                (status.time, status.work) = (frame.moment.time, frame.work.clone());
                self.warning = frame.warning.clone().map(|text| Notice { tone: Tone::Warning, text });
                shot = Some(show.shot(&frame, self.overlays));
            }
        }
        status.notice = self.notice.as_ref().map(|(notice, _)| notice).or(self.warning.as_ref()).cloned();
        if self.working.is_some_and(|since| since.elapsed() > LONG_WAIT) {
            let text = format!("Simulating frame {}…", status.last + 1);
            status.notice.get_or_insert(Notice { tone: Tone::Note, text });
        }
        if shot.is_some() || status != self.status {
            self.screen.show(self.cast.take(), shot, status.clone());
            self.status = status;
        }
        Ok(())
    }
}
