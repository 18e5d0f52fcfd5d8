//! Three threads: the window draws, the worker simulates, and the director between them keeps the frames and the clock.
//! So the camera and the scrubber answer however long a frame takes.

mod director;
mod history;
mod inspection;
mod npz;
mod player;
mod replay;
mod show;
mod source;
mod worker;

use std::sync::mpsc;
use std::thread;

use organza::Fabric;
use organza_view::AdapterChoice;
use organza_view::window::{Menus, Window};

use self::director::{Director, Event};
use self::source::Source;
use super::View;
use crate::failure::{Failure, Result};

pub fn run(view: &View) -> Result {
    let (sources, chosen) = Source::all(view)?;
    let first = sources[chosen].open(&Default::default())?;
    let window = Window::new().map_err(|error| Failure::Run(format!("{error}. {}", view.without_window())))?;
    let gpu = view.adapter.open()?;
    let adapter = AdapterChoice::new().name(&gpu.adapter().name).backend(&gpu.adapter().backend);
    let menus = Menus {
        scenes: sources.iter().map(|source| (source.name(), source.description.into())).collect(),
        fabrics: Fabric::preset_names().map(Into::into).collect(),
        adapter: gpu.adapter().name.clone(),
    };

    let ((events, inbox), (jobs, queue)) = (mpsc::channel(), mpsc::channel());
    let (screen, gpu, events) = (window.screen(), &gpu, &events);
    // A send fails only when the session is ending.
    thread::scope(|scope| {
        scope.spawn(move || worker::serve(gpu, queue, |done| _ = events.send(Event::Done(done))));
        scope.spawn(move || Director::new(screen, jobs, sources, chosen, view.frames).run(first, &inbox));
        let _closing = Closing(events);
        Ok(window.run(&adapter, view.size, menus, |request| _ = events.send(Event::Asked(request)))?)
    })
}

/// Ends the other threads, however the window ends.
struct Closing<'a>(&'a mpsc::Sender<Event>);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        _ = self.0.send(Event::Closed);
    }
}
