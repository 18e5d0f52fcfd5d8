//! What floats over the picture: the keys, a notice and the strain's legend. The mouse reaches through them.

use egui::{Align2, Area, Color32, FontId, Frame, Grid, Rect, RichText, Sense, Ui, pos2, vec2};

use super::keys::{self, When};
use super::{Status, Tone, theme};

const INSET: f32 = 12.0;

pub(super) fn keys(ui: &Ui, area: Rect, is_open: bool, simulates: bool, has_walker: bool) {
    let applies = |when| match when {
        When::Always => true,
        When::Simulating => simulates,
        When::Walker => has_walker,
    };
    let all = keys::LIST.into_iter().filter(|&(.., when)| applies(when));
    let lines: Vec<_> = if is_open { all.collect() } else { vec![("H", "keys", When::Always)] };
    card(ui, area, Align2::LEFT_TOP, |ui| {
        Grid::new(lines.len()).min_row_height(14.0).min_col_width(8.0).spacing([12.0, 2.0]).show(ui, |ui| {
            for (key, effect, _) in lines {
                ui.label(RichText::new(key).small());
                ui.label(RichText::new(effect).small().weak());
                ui.end_row();
            }
        });
    });
}

pub(super) fn notice(ui: &Ui, area: Rect, status: &Status) {
    let (text, tone) = match &status.notice {
        Some(notice) => (notice.text.as_str(), notice.tone),
        None if !status.is_replay && !status.is_live() => {
            ("An earlier frame. End returns to the simulation.", Tone::Note)
        }
        None => return,
    };
    let text = match tone {
        Tone::Note => RichText::new(text),
        Tone::Warning => RichText::new(text).color(theme::WARNING),
        // A scene's errors point into their line.
        Tone::Error => RichText::new(text).color(theme::ERROR).monospace(),
    };
    card(ui, area, Align2::LEFT_BOTTOM, |ui| {
        ui.set_max_width((area.width() - 4.0 * INSET).max(1.0));
        ui.label(text);
    });
}

pub(super) fn legend(ui: &Ui, area: Rect) {
    const BANDS: u8 = 60;
    let [least, most] = theme::STRAINS;
    let decades = (most / least).log10().round() as i32;
    card(ui, area, Align2::RIGHT_TOP, |ui| {
        ui.label(RichText::new("Stretch").small());
        let scale = ui.allocate_exact_size(vec2(56.0, 132.0), Sense::hover()).0.shrink2(vec2(0.0, 6.0));
        let height = |share: f32| scale.bottom() - share * scale.height();
        for band in 0..BANDS {
            let [low, high] = [band, band + 1].map(|edge| f32::from(edge) / f32::from(BANDS));
            let [red, green, blue] = theme::strain_color(least * (most / least).powf(low.midpoint(high)));
            let band = Rect::from_x_y_ranges(scale.left()..=scale.left() + 12.0, height(high)..=height(low));
            ui.painter().rect_filled(band, 0, Color32::from_rgb(red, green, blue));
        }
        for decade in 0..=decades {
            let percent = 100.0 * least * 10f32.powi(decade);
            let text = format!("{percent:.*}%", (-percent.log10()).round().max(0.0) as usize);
            let place = pos2(scale.left() + 18.0, height(decade as f32 / decades as f32));
            ui.painter().text(place, Align2::LEFT_CENTER, text, FontId::proportional(12.0), theme::FAINT);
        }
    });
}

fn card(ui: &Ui, area: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let place = corner.pos_in_rect(&area.shrink(INSET));
    let card = Area::new(ui.scope_id().with(corner)).pivot(corner).fixed_pos(place).interactable(false).fade_in(false);
    card.show(ui.ctx(), |ui| {
        Frame::new().fill(theme::PANEL.gamma_multiply(0.88)).corner_radius(6).inner_margin(9).show(ui, contents);
    });
}
