//! A player who has the window's card and orders, in a match that is stepped by hand.

use macroquad::prelude::{KeyCode, Vec2};
use tercio::math::Pos;
use tercio::nav::{Cell, Rect};
use tercio::rts::{
    Command, Event, Map, Order, Owner, Refusal, Rules, Scene, Setup, TICK_RATE, Tile, UnitId,
    UnitView, View, World,
};
use tercio::{Seat, SeatId, Start};

use crate::game::to_vec;
use crate::rts::card::{Button, PLACES, Press, buttons};
use crate::rts::notices::message;
use crate::rts::orders::{Click, Orders};

pub const ME: SeatId = SeatId(0);
pub const ENEMY: SeatId = SeatId(1);
pub const ALLY: SeatId = SeatId(2);

pub struct Player {
    pub scene: Scene,
    pub orders: Orders,
    /// Everything that the player has been told.
    pub messages: Vec<String>,
    start: Start,
}

/// The built-in rules, with changes.
pub fn rules(changes: &str) -> Rules {
    Rules::parse("rules", format!("extends = 'built-in'\n{changes}").as_bytes()).unwrap()
}

pub fn ground(at: Vec2) -> Click {
    Click { at, on: None, queue: false }
}

impl Player {
    /// Has a base on a generated map.
    pub fn at_home(changes: &str) -> Self {
        Self::of(
            Setup::new(Map::generate(2, 7), rules(changes)),
            Start::new(7, TICK_RATE).with_players(2),
        )
    }

    /// Has an ally, an enemy and nothing else. There is a sea east of column 50.
    pub fn in_the_open(faction: &str, changes: &str) -> Self {
        let map = Map::open(64, 64).with_tiles(Rect::new(50, 0, 14, 64), Tile::Water);
        let seats = [("Ana", 0), ("Bo", 1), ("Cy", 0)]
            .map(|(name, team)| Seat::new(name, team).with_option("faction", faction));
        Self::of(
            Setup::new(map, rules(changes)).sandbox(),
            Start::new(7, TICK_RATE).with_seats(seats),
        )
    }

    fn of(setup: Setup, start: Start) -> Self {
        let scene = Scene::new(setup, &start).unwrap();
        Self { scene, orders: Orders::default(), messages: Vec::new(), start }
    }

    pub fn arrange<R>(&mut self, change: impl FnOnce(&mut World) -> R) -> R {
        self.scene.rts_mut().arrange(change)
    }

    pub fn spawn(&mut self, owner: impl Into<Owner>, name: &str, x: i32, y: i32) -> UnitId {
        let (kind, at): (_, Pos) =
            (self.view().rules().unit_type(name).unwrap(), Cell::new(x, y).centre());
        self.arrange(|world| world.spawn(owner, kind, at)).unwrap()
    }

    pub fn research(&mut self, name: &str) {
        self.arrange(|world| world.grant_research(ME, world.rules().research_type(name).unwrap()));
    }

    pub fn view(&self) -> View<'_> {
        self.scene.rts().view(ME)
    }

    pub fn unit(&self, id: UnitId) -> UnitView<'_> {
        self.view().unit(id).unwrap()
    }

    pub fn all(&self, name: &str) -> Vec<UnitId> {
        let kind = self.view().rules().unit_type(name);
        self.view().units().filter(|unit| Some(unit.kind()) == kind).map(|unit| unit.id()).collect()
    }

    pub fn select(&mut self, names: &[&str]) {
        let ids = names.iter().flat_map(|name| self.all(name)).collect();
        self.orders.select(&self.scene.rts().view(ME), ids);
    }

    /// The card, on which no two buttons may share a key or a place.
    pub fn card(&self) -> Vec<Button> {
        let card = buttons(&self.view(), &self.orders.selected, self.orders.page);
        for (index, button) in card.iter().enumerate() {
            let clashes = |other: &Button| other.key == button.key || other.place == button.place;
            let is_sound =
                button.key.is_some() && button.place < PLACES && !card[..index].iter().any(clashes);
            assert!(is_sound, "{}", button.tooltip.name);
        }
        card
    }

    pub fn names(&self) -> Vec<String> {
        self.card().into_iter().map(|button| button.tooltip.name).collect()
    }

    pub fn button(&self, name: &str) -> Button {
        let button = self.card().into_iter().find(|button| button.tooltip.name == name);
        button.unwrap_or_else(|| panic!("no {name} among {:?}", self.names()))
    }

    pub fn key_of(&self, name: &str) -> KeyCode {
        self.button(name).key.unwrap()
    }

    /// Why a button is greyed.
    pub fn obstacle(&self, name: &str) -> String {
        self.button(name).tooltip.obstacle.unwrap_or_default()
    }

    pub fn press(&mut self, name: &str) {
        self.press_as(name, Press::Plain);
    }

    pub fn press_as(&mut self, name: &str, press: Press) {
        let action = self.button(name).press(press).unwrap().unwrap();
        self.orders.perform(&self.scene.rts().view(ME), action, false);
        self.wait(1);
    }

    pub fn on(&self, name: &str) -> Click {
        let unit = self.unit(self.all(name)[0]);
        Click { at: to_vec(unit.position()), on: Some((unit.id(), unit.owner())), queue: false }
    }

    pub fn right_click(&mut self, click: Click) {
        self.orders.right_click(&self.scene.rts().view(ME), click);
        self.wait(1);
    }

    pub fn click(&mut self, click: Click) -> Result<(), Refusal> {
        let aiming = self.orders.aiming.unwrap();
        self.orders.finish_aiming(&self.scene.rts().view(ME), aiming, click)?;
        self.wait(1);
        Ok(())
    }

    /// Another seat's command.
    pub fn command(&mut self, seat: SeatId, command: Command) {
        self.scene.command(seat, command);
        self.wait(1);
    }

    pub fn wait(&mut self, ticks: usize) {
        self.orders.outbox.drain().for_each(|command| self.scene.command(ME, command));
        for _ in 0..ticks {
            self.scene.step();
            let view = self.scene.rts().view(ME);
            let noticed = self.scene.events().iter().filter(|event| view.notices(event));
            let tell = |event: &Event| message(event, &view, &self.start, Some(ME));
            self.messages.extend(noticed.filter_map(tell).map(|(text, _)| text));
            self.orders.drop_lost_units(&view);
        }
    }

    pub fn order_of(&self, name: &str) -> Option<Order> {
        self.unit(self.all(name)[0]).order()
    }
}
