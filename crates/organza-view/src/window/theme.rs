//! Colours and type.

use std::sync::Arc;

use egui::{Color32, FontData, FontDefinitions, FontFamily, FontId, Stroke, TextStyle, Theme, vec2};
use glam::Vec3;

pub(super) const PANEL: Color32 = Color32::from_rgb(30, 32, 37);
pub(super) const CONTROL: Color32 = Color32::from_rgb(52, 56, 64);
pub(super) const TEXT: Color32 = Color32::from_rgb(232, 234, 238);
pub(super) const FAINT: Color32 = Color32::from_rgb(165, 171, 183);
pub(super) const ACCENT: Color32 = Color32::from_rgb(58, 128, 214);
pub(super) const WARNING: Color32 = Color32::from_rgb(250, 200, 100);
pub(super) const ERROR: Color32 = Color32::from_rgb(255, 140, 130);

/// The strains at the ends of the legend. Woven cloth under its own weight is near the first, and a hard pull the last.
pub(super) const STRAINS: [f32; 2] = [1e-4, 1e-1];
/// Even stops of matplotlib's viridis.
const RAMP: [[u8; 3]; 5] = [[68, 1, 84], [59, 82, 139], [33, 145, 140], [94, 201, 98], [253, 231, 37]];

/// On a logarithmic scale.
pub(super) fn strain_color(strain: f32) -> [u8; 3] {
    let [least, most] = STRAINS;
    let along = (strain.max(least).min(most) / least).log(most / least) * (RAMP.len() - 1) as f32;
    let below = (along as usize).min(RAMP.len() - 2);
    let [from, to] = [below, below + 1].map(|stop| Vec3::from(RAMP[stop].map(f32::from)));
    from.lerp(to, along - below as f32).to_array().map(|channel| channel.round() as u8)
}

pub(super) fn context() -> egui::Context {
    let context = egui::Context::default();
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("text", epaint_default_fonts::UBUNTU_LIGHT), ("code", epaint_default_fonts::HACK_REGULAR)] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    fonts.families.insert(FontFamily::Proportional, vec!["text".into(), "code".into()]);
    fonts.families.insert(FontFamily::Monospace, vec!["code".into()]);
    context.set_fonts(fonts);
    // Clicks are timed by frames, which may be slow.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
    context.set_theme(Theme::Dark);
    context.global_style_mut(|style| {
        for (text, size) in [(TextStyle::Body, 14.0), (TextStyle::Button, 14.0), (TextStyle::Small, 12.0)] {
            style.text_styles.insert(text, FontId::proportional(size));
        }
        // Each frame of an animation would take its time from the simulation.
        style.animation_time = 0.0;
        style.interaction.selectable_labels = false;
        style.spacing.item_spacing = vec2(8.0, 5.0);
        style.spacing.button_padding = vec2(8.0, 3.0);
        style.spacing.default_area_size.y = 640.0;
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.weak_text_color) = (PANEL, PANEL, Some(FAINT));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (ACCENT, Stroke::new(1.0, Color32::WHITE));
        visuals.slider_trailing_fill = true;
        let widgets = &mut visuals.widgets;
        (widgets.noninteractive.fg_stroke.color, widgets.inactive.fg_stroke.color) = (TEXT, TEXT);
        (widgets.inactive.bg_fill, widgets.inactive.weak_bg_fill) = (CONTROL, CONTROL);
    });
    context
}
