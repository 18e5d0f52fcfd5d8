//! The window's contents: the picture, the panel at its right and the bar below it.

use egui::{CentralPanel, Frame, Panel, Sense, Ui};

use super::display::Display;
use super::hand::Hand;
use super::keys::{self, Action};
use super::panel::Controls;
use super::viewport::Viewport;
use super::{Detection, Mail, Menus, Overlays, Request, Settings, Shot, Status, cards, theme, transport};
use crate::Error;

const PANEL_WIDTH: f32 = 272.0;

pub(super) struct Viewer<'a> {
    ask: &'a dyn Fn(Request),
    menus: Menus,
    status: Status,
    shot: Option<Shot>,
    controls: Controls,
    /// What was last asked for of them.
    sent: (Settings, Overlays),
    viewport: Viewport,
    hand: Hand,
    lists_keys: bool,
    pub is_done: bool,
}

impl<'a> Viewer<'a> {
    pub fn new(display: &Display, menus: Menus, ask: &'a dyn Fn(Request)) -> Result<Self, Error> {
        let viewport = Viewport::new(display)?;
        let (status, controls, sent, hand) = Default::default();
        Ok(Self { ask, menus, status, shot: None, controls, sent, viewport, hand, lists_keys: true, is_done: false })
    }

    pub fn receive(&mut self, mail: Mail) -> Result<(), Error> {
        if let Some(cast) = mail.cast {
            self.viewport.set_cast(cast)?;
            self.hand.empty();
        }
        if let Some(shot) = mail.shot {
            self.viewport.set_shot(&shot, self.controls.overlays.wireframe)?;
            self.shot = Some(shot);
        }
        if let Some(status) = mail.status {
            self.status = status;
        }
        Ok(())
    }

    pub fn title(&self) -> String {
        let name = self.menus.scenes.get(self.status.scene).map_or("", |(name, _)| name);
        let is_still = self.shot.is_some() && !self.status.playing && !self.status.busy;
        let state = if is_still { format!(", paused at frame {}", self.status.frame) } else { String::new() };
        format!("{name}{state} - Organza")
    }

    pub fn show(&mut self, ui: &mut Ui, display: &mut Display) -> Result<(), Error> {
        let mut actions = keys::take(ui);
        let frame = Frame::new().fill(theme::PANEL);
        Panel::right("panel").exact_size(PANEL_WIDTH).resizable(false).frame(frame.inner_margin(14)).show(ui, |ui| {
            self.controls.show(ui, &self.menus, &self.status, self.shot.as_ref(), &mut actions);
        });
        Panel::bottom("transport").resizable(false).frame(frame.inner_margin(8)).show(ui, |ui| {
            transport::show(ui, &self.status, &mut actions);
        });
        self.send_controls();
        actions.into_iter().try_for_each(|action| self.perform(action, ui))?;
        CentralPanel::no_frame().show(ui, |ui| self.show_picture(ui, display)).inner
    }

    fn show_picture(&mut self, ui: &mut Ui, display: &mut Display) -> Result<(), Error> {
        let (area, picture) = ui.allocate_exact_size(ui.available_size().max(egui::Vec2::splat(1.0)), Sense::DRAG);
        self.hand.act(ui, &picture, &mut self.viewport, self.status.is_live(), self.ask);
        self.viewport.show(ui, area, display, self.status.playing || self.status.busy)?;
        self.hand.show(ui, area, &self.viewport);
        cards::keys(ui, area, self.lists_keys, !self.status.is_replay, self.viewport.walker.is_some());
        cards::notice(ui, area, &self.status);
        if self.shot.as_ref().is_some_and(|shot| shot.strains.is_some()) {
            cards::legend(ui, area);
        }
        Ok(())
    }

    fn perform(&mut self, action: Action, ui: &Ui) -> Result<(), Error> {
        match action {
            Action::Ask(request) => {
                if let Request::Open(_) = request {
                    self.controls.forget_settings();
                }
                (self.ask)(request);
            }
            Action::Overlay(index) => self.controls.toggle(index),
            Action::Detection => {
                let was_ccd = self.controls.detection.unwrap_or(self.status.detection) == Detection::Ccd;
                self.controls.detection = Some(if was_ccd { Detection::Dcd } else { Detection::Ccd });
            }
            Action::Frame => self.viewport.frame_subjects(),
            Action::Photograph => (self.ask)(Request::Save(self.viewport.photograph()?)),
            Action::Help => self.lists_keys = !self.lists_keys,
            Action::Quit => self.is_done = true,
        }
        self.send_controls();
        ui.ctx().request_repaint();
        Ok(())
    }

    fn send_controls(&mut self) {
        let (settings, overlays) =
            std::mem::replace(&mut self.sent, (self.controls.settings(), self.controls.overlays));
        if settings != self.sent.0 {
            (self.ask)(Request::Change(self.sent.0.clone()));
        }
        if overlays != self.sent.1 {
            (self.ask)(Request::Show(self.sent.1));
        }
    }
}
