//! The window of `organza view`. It serves that command alone, and is no part of the stable API.
//!
//! It shows what is put on its [`Screen`] from any thread, and tells what its user asks for as [`Request`]s.

mod app;
mod cards;
mod display;
mod hand;
mod keys;
mod messages;
mod orbit;
mod panel;
mod theme;
mod transport;
mod viewer;
mod viewport;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use winit::event_loop::{EventLoop, EventLoopProxy};

pub use messages::{Cast, Detection, Gait, Menus, Notice, Overlays, Request, Settings, Shot, Status, Tone, Work};

use crate::{AdapterChoice, Error};

/// A window that has its display, and is yet to open.
pub struct Window {
    events: EventLoop<()>,
    screen: Screen,
}

impl Window {
    /// Connects to the display. Call it once, on the main thread.
    pub fn new() -> Result<Self, Error> {
        // winit's own message starts with a path in its source.
        let cause = |error: String| {
            error
                .rsplit_once(".rs:")
                .and_then(|(_, rest)| rest.split_once(": "))
                .map_or(error.clone(), |(_, cause)| cause.to_owned())
        };
        let events = EventLoop::new().map_err(|error| {
            Error::NoWindow(format!("there is no display ({})", cause(error.to_string()).trim_end_matches('.')))
        })?;
        let screen = Screen { mail: Arc::default(), bell: events.create_proxy() };
        Ok(Self { events, screen })
    }

    /// What other threads show things through.
    pub fn screen(&self) -> Screen {
        self.screen.clone()
    }

    /// Opens the window, `size` points large, and returns when it is closed. Another adapter draws if the chosen one
    /// cannot reach the display.
    pub fn run(
        self,
        adapter: &AdapterChoice,
        size: [u32; 2],
        menus: Menus,
        ask: impl Fn(Request),
    ) -> Result<(), Error> {
        let mut app = app::App::new(adapter, size, menus, self.screen, &ask);
        self.events.run_app(&mut app).map_err(|error| Error::NoWindow(error.to_string()))?;
        app.outcome
    }
}

/// The window's inbox. It holds only the latest of each thing, so a slow window skips frames and never falls behind.
#[derive(Clone)]
pub struct Screen {
    mail: Arc<Mutex<Mail>>,
    bell: EventLoopProxy<()>,
}

#[derive(Default)]
struct Mail {
    cast: Option<Cast>,
    shot: Option<Shot>,
    status: Option<Status>,
}

impl Screen {
    /// Shows a status, and with it any new objects and any new frame of them.
    pub fn show(&self, cast: Option<Cast>, shot: Option<Shot>, status: Status) {
        let mut mail = self.lock();
        if let Some(mut cast) = cast {
            cast.keeps_camera &= mail.cast.as_ref().is_none_or(|unseen| unseen.keeps_camera);
            (mail.cast, mail.shot) = (Some(cast), None);
        }
        mail.shot = shot.or(mail.shot.take());
        if mail.status.replace(status).is_none() {
            // It fails only once the window has closed.
            _ = self.bell.send_event(());
        }
    }

    fn collect(&self) -> Mail {
        std::mem::take(&mut self.lock())
    }

    fn lock(&self) -> MutexGuard<'_, Mail> {
        self.mail.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
