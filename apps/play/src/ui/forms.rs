//! How pages and dialogs look, and the few widgets that they share.

use std::sync::Arc;

use egui::{
    Align, Align2, Area, Button, Color32, ComboBox, Context, FontData, FontDefinitions, FontFamily,
    FontId, Frame, Id, Layout, Modal, Response, RichText, ScrollArea, Stroke, TextEdit, TextStyle,
    Ui, Vec2, vec2,
};

use super::theme::{self, ACCENT, BAD, BUTTON, EDGE, FAINT, HOVER, PANEL, TEXT, WELL};

const MARGIN: f32 = 20.0;
const BUTTON_SIZE: Vec2 = vec2(130.0, 36.0);
pub const FIELD_WIDTH: f32 = 300.0;

pub fn colour(colour: macroquad::color::Color) -> Color32 {
    let [red, green, blue, alpha] = colour.into();
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

pub(super) fn serif(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("serif".into()))
}

pub(super) fn set_style(context: &Context) {
    let mut fonts = FontDefinitions::empty();
    for (name, bytes) in [("sans", dejavu::sans::regular()), ("serif", dejavu::serif::bold())] {
        fonts.font_data.insert(name.into(), Arc::new(FontData::from_static(bytes)));
    }
    fonts.families.values_mut().for_each(|family| family.push("sans".into()));
    fonts.families.insert(serif(0.0).family, vec!["serif".into(), "sans".into()]);
    context.set_fonts(fonts);
    // A press and its release come in two frames, however long those take.
    context.options_mut(|it| {
        (it.zoom_with_keyboard, it.input_options.max_click_duration) = (false, f64::INFINITY)
    });
    context.set_theme(egui::Theme::Dark);
    context.style_mut(|style| {
        let sizes = [(TextStyle::Small, 12.0), (TextStyle::Body, 14.0), (TextStyle::Button, 14.0)];
        style.text_styles.extend(sizes.map(|(text, size)| (text, FontId::proportional(size))));
        style.text_styles.insert(TextStyle::Heading, serif(28.0));
        (style.animation_time, style.interaction.selectable_labels) = (0.0, false);
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding) = (vec2(8.0, 8.0), vec2(10.0, 4.0));
        (spacing.interact_size.y, spacing.slider_width, spacing.combo_height) =
            (26.0, 220.0, 420.0);
        (spacing.icon_width, spacing.icon_width_inner, spacing.scroll) =
            (18.0, 10.0, egui::style::ScrollStyle::solid());
        let visuals = &mut style.visuals;
        (visuals.window_fill, visuals.extreme_bg_color) = (colour(PANEL), colour(WELL));
        (visuals.faint_bg_color, visuals.weak_text_color) = (colour(WELL), Some(colour(FAINT)));
        (visuals.selection.bg_fill, visuals.selection.stroke) =
            (colour(HOVER), Stroke::new(1.0, colour(ACCENT)));
        let widgets = &mut visuals.widgets;
        for (widget, fill, edge) in [
            (&mut widgets.noninteractive, PANEL, EDGE),
            (&mut widgets.inactive, BUTTON, EDGE),
            (&mut widgets.hovered, HOVER, FAINT),
            (&mut widgets.active, HOVER, ACCENT),
            (&mut widgets.open, HOVER, ACCENT),
        ] {
            (widget.bg_fill, widget.weak_bg_fill, widget.expansion) =
                (colour(fill), colour(fill), 0.0);
            (widget.bg_stroke, widget.fg_stroke.color) =
                (Stroke::new(1.0, colour(edge)), colour(TEXT));
        }
    });
}

fn sheet() -> Frame {
    Frame::new()
        .fill(colour(PANEL))
        .stroke(Stroke::new(1.0, colour(EDGE)))
        .inner_margin(MARGIN)
        .corner_radius(4)
}

/// A height of 0 is that of the contents. The size shrinks to fit the window.
fn fill<R>(form: &mut Ui, title: &str, size: [f32; 2], add: impl FnOnce(&mut Ui) -> R) -> R {
    let size =
        Vec2::from(size).min(form.ctx().content_rect().size() - Vec2::splat(2.0 * MARGIN + 12.0));
    form.set_width(size.x);
    if size.y > 0.0 {
        form.set_height(size.y);
    }
    form.add(egui::Label::new(RichText::new(title).heading().color(colour(ACCENT))).truncate());
    add(form)
}

/// A sheet in the middle of the window.
pub fn page<R>(gui: &Context, title: &str, size: [f32; 2], add: impl FnOnce(&mut Ui) -> R) -> R {
    let area = Area::new(Id::new(("page", title)))
        .anchor(Align2::CENTER_CENTER, Vec2::ZERO)
        .fade_in(false);
    area.show(gui, |form| sheet().show(form, |form| fill(form, title, size, add)).inner).inner
}

/// The same over all else, which then takes no input.
pub fn dialog<R>(gui: &Context, title: &str, size: [f32; 2], add: impl FnOnce(&mut Ui) -> R) -> R {
    let id = Id::new(("dialog", title));
    let modal = Modal::new(id).area(Modal::default_area(id).fade_in(false)).frame(sheet());
    modal
        .backdrop_color(Color32::from_black_alpha(130))
        .show(gui, |form| fill(form, title, size, add))
        .inner
}

/// All of a page's height but that of its [`foot`] and `reserve` more. It scrolls.
pub fn body<R>(form: &mut Ui, reserve: f32, add: impl FnOnce(&mut Ui) -> R) -> R {
    let height = form.available_height() - BUTTON_SIZE.y - 16.0 - reserve;
    ScrollArea::vertical().max_height(height).auto_shrink(false).show(form, add).inner
}

/// A row of buttons, of which the last stands at the right and is the usual one. Each is offered if
/// it has a value.
pub fn foot<T, const N: usize>(form: &mut Ui, buttons: [(&str, Option<T>); N]) -> Option<T> {
    let mut offered: Vec<_> =
        buttons.into_iter().filter_map(|(label, it)| Some((label, it?))).collect();
    let (usual, mut chosen) = (offered.pop_if(|_| N > 1), None);
    form.add_space(4.0);
    form.horizontal(|row| {
        row.set_height(BUTTON_SIZE.y);
        for (label, value) in offered {
            chosen = chosen.take().or(button(row, label).clicked().then_some(value));
        }
        row.with_layout(Layout::right_to_left(Align::Center), |row| {
            let usual = usual.filter(|(label, _)| row.add(usual_button(label)).clicked());
            chosen = chosen.take().or(usual.map(|(_, value)| value));
        });
    });
    chosen
}

pub fn button(form: &mut Ui, label: &str) -> Response {
    form.add(Button::new(label).min_size(BUTTON_SIZE))
}

pub fn usual_button(label: &str) -> Button<'static> {
    Button::new(RichText::new(label).color(colour(theme::BACKDROP)))
        .fill(colour(ACCENT))
        .min_size(BUTTON_SIZE)
}

/// Buttons one below the other, as wide as the form. Each is offered if it has a value.
pub fn menu<T>(
    form: &mut Ui,
    buttons: impl IntoIterator<Item = (&'static str, Option<T>)>,
) -> Option<T> {
    let offered = buttons.into_iter().filter_map(|(label, value)| Some((label, value?)));
    let size = vec2(form.available_width(), BUTTON_SIZE.y);
    offered.fold(None, |chosen, (label, value)| {
        chosen.or(form.add_sized(size, Button::new(label)).clicked().then_some(value))
    })
}

pub fn section(form: &mut Ui, title: &str) {
    form.label(RichText::new(title).font(serif(16.0)));
}

pub fn note(form: &mut Ui, text: impl Into<String>) {
    form.add(egui::Label::new(RichText::new(text).weak()).wrap());
}

pub fn error(form: &mut Ui, text: &str) {
    form.add(
        egui::Label::new(RichText::new(theme::sentence(text.into())).color(colour(BAD))).wrap(),
    );
}

/// A line of text, with a hint that shows while it is empty.
pub fn field<'a>(text: &'a mut String, hint: &str) -> TextEdit<'a> {
    TextEdit::singleline(text)
        .hint_text(hint)
        .desired_width(FIELD_WIDTH)
        .char_limit(2_000)
        .margin(vec2(6.0, 5.0))
}

/// Whether Enter was pressed in a field.
pub fn is_entered(field: &Response) -> bool {
    field.lost_focus() && field.ctx.input(|input| input.key_pressed(egui::Key::Enter))
}

/// A list that drops down. Returns a newly chosen value.
pub fn choice<T>(
    form: &mut Ui,
    id: impl std::hash::Hash,
    (shown, width): (impl Into<egui::WidgetText>, f32),
    values: impl IntoIterator<Item = (RichText, T)>,
) -> Option<T> {
    let list = ComboBox::from_id_salt(id).selected_text(shown).width(width).truncate();
    let pick = |list: &mut Ui| {
        values.into_iter().fold(None, |chosen, (label, value)| {
            chosen.or(list.selectable_label(false, label).clicked().then_some(value))
        })
    };
    form.allocate_ui(vec2(width, 26.0), |cell| list.show_ui(cell, pick).inner.flatten()).inner
}

/// A coloured dot and a name after it.
pub fn name_tag(form: &mut Ui, name: &str, dot: macroquad::color::Color, width: f32) {
    form.allocate_ui_with_layout(vec2(width, 22.0), Layout::left_to_right(Align::Center), |row| {
        row.set_width(width);
        row.colored_label(colour(dot), "●");
        row.add(egui::Label::new(name).truncate());
    });
}
