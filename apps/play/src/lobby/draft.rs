//! The lobby of a skirmish, which the window keeps by itself.

use tercio::net::{Request, Settings};
use tercio::rts::MAX_SEATS;
use tercio::{Header, Occupant, Seat, SeatId};
use tercio_common::failure::Result;
use tercio_common::flags::{ContentFlags, random_seed};
use tercio_common::game::GameName;

use super::seats::{Row, Table};
use super::{Catalogue, Edit, Offer, SIZE};
use crate::app::{Next, Screen};
use crate::games::{GameFunctions, Games};
use crate::menu::backdrop;
use crate::plan::Plan;
use crate::ui::{Ui, forms};

pub struct Draft {
    plan: Plan,
    functions: GameFunctions,
    header: Header,
    offer: Offer,
    maps: Option<Catalogue>,
    /// Why the last change was not made.
    error: Option<String>,
}

#[derive(Clone, Copy)]
enum Button {
    Back,
    AddBot,
    RemoveSeat,
    Start,
}

/// A newcomer's first opponent should be one that can be beaten.
fn bot(number: usize) -> Seat {
    Seat::new(format!("Bot {number}"), number as u16)
        .with_occupant(Occupant::Bot)
        .with_option("skill", "easy")
}

impl Draft {
    /// The lobby of a new skirmish against one bot, or the reason why there is none.
    pub fn begin(game: GameName, content: ContentFlags, ui: &Ui, games: Games) -> Next {
        let seats = vec![Seat::new(ui.settings.name().unwrap_or("You".into()), 0), bot(1)];
        let header =
            (games.functions(game).header)(&content, random_seed(Default::default()), seats);
        header.map_or_else(Next::failure, |header| {
            let mut plan = Plan { game, content, ..Plan::default() };
            plan.set_match(header, Settings::default());
            Next::Draft(plan.into())
        })
    }

    pub fn of(plan: Plan, games: Games) -> Self {
        let header =
            plan.config.as_ref().expect("a skirmish's plan has its match").header().clone();
        let functions = games.functions(plan.game);
        Self { offer: (functions.offer)(&header), plan, functions, header, maps: None, error: None }
    }

    fn seats(&self) -> Vec<Seat> {
        self.header.start().seats().to_vec()
    }

    /// Makes a change, if the match can still start after it.
    fn adopt(
        &mut self,
        header: Result<Header>,
        requests: impl FnOnce(&Offer, &[Seat]) -> Vec<Request>,
    ) -> bool {
        let changed = header.and_then(|header| {
            let is_same = header.setup() == self.header.setup();
            let (offer, mut seats) = (
                (!is_same).then(|| (self.functions.offer)(&header)),
                header.start().seats().to_vec(),
            );
            for request in requests(offer.as_ref().unwrap_or(&self.offer), &seats) {
                request.edit_of(&seats).into_iter().for_each(|(id, seat)| seats[id.index()] = seat);
            }
            let start = header.start().clone().with_seats(seats);
            let header = header.with_start(start);
            (self.functions.check)(&header).map(|()| (header, offer))
        });
        self.error = changed.as_ref().err().map(|it| it.message().to_owned());
        let Ok((header, offer)) = changed else { return false };
        self.header = header;
        offer.into_iter().for_each(|offer| self.offer = offer);
        true
    }

    fn resize(&mut self, count: usize) {
        let seats =
            self.seats().into_iter().chain((self.seats().len()..).map(bot)).take(count).collect();
        self.adopt(
            (self.functions.header)(&self.plan.content, self.header.start().seed(), seats),
            Offer::resets,
        );
    }
}

impl Screen for Draft {
    fn frame(&mut self, ui: &mut Ui, _: Games) -> Option<Next> {
        backdrop::draw(ui);
        let seats = self.seats();
        let own = seats
            .iter()
            .position(|it| it.occupant() == Occupant::Player)
            .map(|it| SeatId(it as u16));
        ui.settings.colours.apply(&seats, own);
        let row = |seat: &Seat| Row {
            is_taken: seat.occupant() == Occupant::Player,
            seat: seat.clone(),
            is_ready: None,
            round_trip_ms: None,
        };
        let table = Table {
            rows: seats.iter().map(row).collect(),
            offer: &self.offer,
            palette: ui.settings.colours,
            own,
            may_edit_own: true,
            may_edit_all: true,
            is_online: false,
        };
        let may_resize = !self.plan.lacks_content;
        let heading = if self.offer.title.is_empty() { "Skirmish" } else { &self.offer.title };
        let (edit, button) =
            forms::page(&ui.gui(), heading, [SIZE[0] - 170.0, SIZE[1] - 80.0], |form| {
                let edit = super::draw(form, &table, 44.0, |form| {
                    self.error.iter().for_each(|it| forms::error(form, it))
                });
                let buttons = [
                    ("Back", Some(Button::Back)),
                    (
                        "Add a bot",
                        (may_resize && seats.len() < MAX_SEATS).then_some(Button::AddBot),
                    ),
                    (
                        "Remove the last",
                        own.filter(|own| may_resize && own.index() + 1 < seats.len())
                            .map(|_| Button::RemoveSeat),
                    ),
                    ("Start", Some(Button::Start)),
                ];
                (edit, forms::foot(form, buttons))
            });
        if let Some((content, header, _)) = Catalogue::choose(&mut self.maps, ui)
            && self.adopt(Ok(header), Offer::resets)
        {
            (self.plan.content, self.plan.lacks_content) = (content, false);
        }
        match edit {
            Some(Edit::ChooseMap) => {
                self.maps =
                    Some(Catalogue::of_maps(self.functions, seats.clone(), &self.plan.content))
            }
            Some(Edit::Ask(request)) => {
                if let Request::SetName(_, name) = &request {
                    ui.settings.name.clone_from(name);
                }
                self.adopt(Ok(self.header.clone()), |_, _| vec![request]);
            }
            None => {}
        }
        match button.or(ui.goes_back().then_some(Button::Back))? {
            Button::Back => return Some(Next::Front),
            Button::AddBot => self.resize(seats.len() + 1),
            Button::RemoveSeat => self.resize(seats.len() - 1),
            Button::Start => {
                return Some(Next::open(Ok(self
                    .plan
                    .again(self.header.clone(), self.plan.settings()))));
            }
        }
        None
    }
}
