//! The dialog in which the settings are changed, from the front menu or in a match.

use egui::Slider;
use macroquad::input::KeyCode;

use crate::settings::SCALES;
use crate::sound::Cue;
use crate::ui::keys::{Bindings, JOBS};
use crate::ui::palette::Palette;
use crate::ui::{Ui, forms};

const PALETTES: [(Palette, &str); 3] = [
    (Palette::Usual, "Usual"),
    (Palette::ColourBlind, "For the colour-blind"),
    (Palette::BySide, "Me blue, allies yellow, enemies red"),
];
const KEY_COLUMNS: usize = 3;

#[derive(Default)]
pub struct SettingsForm {
    /// The job that gets the next key.
    rebinding: Option<KeyCode>,
}

impl SettingsForm {
    /// Draws it, and returns whether the player is done.
    pub fn is_closed(&mut self, ui: &mut Ui) -> bool {
        if let Some((job, name)) = self.rebinding.zip(ui.input.key_name.clone()) {
            ui.settings.keys.bind(job, &name);
            (self.rebinding, ui.input.key) = (None, None);
        }
        let is_done = forms::dialog(&ui.gui(), "Settings", [760.0, 600.0], |form| {
            forms::body(form, 0.0, |form| {
                ui.settings_trouble.iter().for_each(|it| forms::error(form, it));
                draw_general(form, ui);
                self.draw_keys(form, &ui.settings.keys);
            });
            forms::foot(form, [("Restore the usual keys", Some(false)), ("Done", Some(true))])
        });
        if is_done == Some(false) {
            ui.settings.keys = Bindings::default();
        }
        is_done == Some(true) || ui.goes_back()
    }

    fn draw_keys(&mut self, form: &mut egui::Ui, keys: &Bindings) {
        forms::section(form, "Keys");
        forms::note(
            form,
            "Click a key, and press another. Card 2.1 is the first button in the second row of the command card.",
        );
        egui::Grid::new("keys").striped(true).show(form, |grid| {
            for row in JOBS.chunks(KEY_COLUMNS) {
                for &(job, label) in row {
                    let name = if self.rebinding == Some(job) {
                        "Press one".into()
                    } else {
                        keys.name_of(job)
                    };
                    if grid
                        .add_sized([88.0, 26.0], egui::Button::new(name).sense(egui::Sense::CLICK))
                        .clicked()
                    {
                        self.rebinding = Some(job);
                    }
                    grid.label(label);
                }
                grid.end_row();
            }
        });
    }
}

fn draw_general(form: &mut egui::Ui, ui: &mut Ui) {
    egui::Grid::new("general").min_col_width(110.0).show(form, |grid| {
        grid.label("Volume");
        if grid.add(Slider::new(&mut ui.settings.volume, 0..=100).suffix("%")).drag_stopped() {
            ui.sound.play(Cue::Recruit);
        }
        grid.end_row();
        grid.label("Interface scale");
        grid.add(Slider::new(&mut ui.settings.interface_scale, SCALES).step_by(5.0).suffix("%"));
        grid.end_row();
        grid.label("Colours");
        grid.horizontal(|row| {
            PALETTES
                .map(|(palette, label)| row.radio_value(&mut ui.settings.colours, palette, label))
        });
        grid.end_row();
        grid.label("");
        grid.horizontal(|row| {
            (0..8).for_each(|it| {
                drop(row.colored_label(forms::colour(ui.settings.colours.colour(it)), "███"))
            })
        });
        grid.end_row();
    });
    form.horizontal(|row| {
        let mut is_fullscreen = ui.is_fullscreen;
        if row.checkbox(&mut is_fullscreen, "Full screen").changed() {
            ui.set_fullscreen(is_fullscreen);
        }
        row.checkbox(&mut ui.settings.edge_scrolling, "Scroll at the window's edges");
        row.checkbox(&mut ui.settings.hints, "Hints for a first match");
    });
}
