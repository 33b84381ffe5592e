//! The maps and custom games that can be chosen. They are read one by one, beside the frames.

use std::path::PathBuf;

use tercio::{Header, Seat};
use tercio_common::custom;
use tercio_common::failure::Result;
use tercio_common::flags::{ContentFlags, random_seed};

use super::Offer;
use crate::games::GameFunctions;
use crate::library;
use crate::task::Task;
use crate::ui::theme::title;
use crate::ui::{Ui, forms};

const GENERATED_MAPS: usize = 5;
const TILE: f32 = 150.0;

pub struct Entry {
    pub name: String,
    pub content: ContentFlags,
    /// The match with it, once its files have been read.
    pub loaded: Option<Result<(Header, Offer)>>,
}

impl Entry {
    pub fn title(&self) -> &str {
        match &self.loaded {
            Some(Ok((_, offer))) if !offer.title.is_empty() => &offer.title,
            _ => &self.name,
        }
    }
}

pub struct Catalogue {
    pub entries: Vec<Entry>,
    functions: GameFunctions,
    seats: Vec<Seat>,
    loading: Option<Task<Result<(Header, Offer)>>>,
}

impl Catalogue {
    /// The custom games: the player's own, and those that are built in.
    pub fn of_games(functions: GameFunctions, seats: Vec<Seat>) -> Self {
        let folders = library::games().into_iter().chain(custom::names().map(PathBuf::from));
        let entry = |folder: PathBuf| Entry {
            name: title(library::stem(&folder)),
            content: ContentFlags { custom: Some(folder), ..ContentFlags::default() },
            loaded: None,
        };
        Self { entries: folders.map(entry).collect(), functions, seats, loading: None }
    }

    /// Generated maps and the player's own, under the rules of `base`. The custom games follow.
    pub fn of_maps(functions: GameFunctions, seats: Vec<Seat>, base: &ContentFlags) -> Self {
        let generated = (1..=GENERATED_MAPS).map(|number| (format!("New map {number}"), None));
        let own = library::maps().into_iter().map(|path| (library::stem(&path), Some(path)));
        let entry = |(name, map)| Entry {
            name,
            content: ContentFlags { map, custom: None, ..base.clone() },
            loaded: None,
        };
        let mut all = Self::of_games(functions, seats);
        all.entries.splice(..0, generated.chain(own).map(entry));
        all
    }

    /// Takes in the entry that has been read, and starts on the next.
    pub fn load(&mut self) {
        let Some(entry) = self.entries.iter_mut().find(|it| it.loaded.is_none()) else { return };
        let task = self.loading.get_or_insert_with(|| {
            let (functions, content, seats) =
                (self.functions, entry.content.clone(), self.seats.clone());
            Task::spawn(move || {
                let header = (functions.header)(&content, random_seed(Default::default()), seats)?;
                let offer = (functions.offer)(&header);
                Ok((header, offer))
            })
        });
        entry.loaded = task.poll();
        self.loading.take_if(|_| entry.loaded.is_some());
    }

    /// Shows the list that `open` holds, if it holds one, until it is closed. Returns what was chosen.
    pub fn choose(open: &mut Option<Self>, ui: &mut Ui) -> Option<(ContentFlags, Header, Offer)> {
        let list = open.as_mut()?;
        list.load();
        let (chosen, goes_back) =
            forms::dialog(&ui.gui(), "Choose a map", [850.0, 560.0], |form| {
                let chosen = forms::body(form, 26.0, |form| list.draw_tiles(form));
                forms::note(form, library::advice("your own maps", library::MAPS));
                (chosen, forms::foot(form, [("Back", Some(()))]).is_some())
            });
        let mut list = open.take_if(|_| chosen.is_some() || goes_back || ui.goes_back())?;
        let Entry { content, loaded, .. } = list.entries.swap_remove(chosen?);
        loaded?.ok().map(|(header, offer)| (content, header, offer))
    }

    fn draw_tiles(&self, form: &mut egui::Ui) -> Option<usize> {
        let (columns, mut chosen) =
            (((form.available_width() / (TILE + 10.0)) as usize).max(1), None);
        let tile = |form: &mut egui::Ui, entry: &Entry| {
            form.set_width(TILE);
            let is_clicked = match &entry.loaded {
                Some(Ok((_, Offer { preview: Some(preview), .. }))) => {
                    preview.draw(form, TILE, &[]).on_hover_text(&preview.caption).clicked()
                }
                other => {
                    let failure = other.iter().find_map(|it| it.as_ref().err());
                    let label = form.add_sized(
                        [TILE; 2],
                        egui::Label::new(
                            failure.map_or("…", |_| "It cannot be played. Point here to see why."),
                        ),
                    );
                    failure
                        .into_iter()
                        .for_each(|it| drop(label.clone().on_hover_text(it.message())));
                    false
                }
            };
            let button =
                egui::Button::new(entry.title()).truncate().min_size(egui::vec2(TILE, 26.0));
            form.add_enabled(matches!(entry.loaded, Some(Ok(_))), button).clicked() || is_clicked
        };
        egui::Grid::new("maps").spacing([10.0, 14.0]).show(form, |grid| {
            for (index, entry) in self.entries.iter().enumerate() {
                chosen = chosen.or(grid.vertical(|form| tile(form, entry)).inner.then_some(index));
                if (index + 1) % columns == 0 {
                    grid.end_row();
                }
            }
        });
        chosen
    }
}
