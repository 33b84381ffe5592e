//! The card and the orders against the real game, with no window.

use macroquad::prelude::{KeyCode, Vec2, vec2};
use tercio::math::Offset;
use tercio::rts::{
    Command, Map, Order, Refusal, Rts, Rules, Setup, Skirmish, TICK_RATE, Target, UnitId, View,
};
use tercio::{Header, SeatId, Start};

use super::card::{Button, PLACES, buttons};
use super::orders::{Click, Orders, site_at};
use crate::game::to_vec;

const ME: SeatId = SeatId(0);
const RICH: &str = "extends = 'built-in'\n[faction.tercio]\ngold = 5000\nlumber = 5000\n\
    units = { hall = 1, worker = 3, captain = 1, altar = 1, farm = 1 }\n";

struct Player {
    skirmish: Skirmish,
    orders: Orders,
}

impl Player {
    fn with_rules(text: &str) -> Self {
        let setup =
            Setup::new(Map::generate(2, 7), Rules::parse("rules", text.as_bytes()).unwrap());
        let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_players(2));
        Self { skirmish: Skirmish::new(&header).unwrap(), orders: Orders::default() }
    }

    fn view(&self) -> View<'_> {
        self.skirmish.game().view(ME)
    }

    fn all(&self, name: &str) -> Vec<UnitId> {
        let kind = self.view().rules().unit_type(name);
        self.view().units().filter(|unit| Some(unit.kind()) == kind).map(|unit| unit.id()).collect()
    }

    fn select(&mut self, names: &[&str]) {
        let ids = names.iter().flat_map(|name| self.all(name)).collect();
        self.orders.select(&self.skirmish.game().view(ME), ids);
    }

    fn card(&self) -> Vec<Button> {
        buttons(&self.view(), &self.orders.selected, self.orders.page)
    }

    fn button(&self, key: KeyCode) -> Button {
        self.card().into_iter().find(|button| button.key == key).unwrap()
    }

    fn press(&mut self, key: KeyCode) {
        self.orders.perform(self.button(key).action.unwrap(), false);
        self.wait(1);
    }

    fn on(&self, name: &str) -> Click {
        let unit = self.view().unit(self.all(name)[0]).unwrap();
        Click { at: to_vec(unit.position()), on: Some((unit.id(), unit.owner())), queue: false }
    }

    fn right_click(&mut self, click: Click) {
        self.orders.right_click(&self.skirmish.game().view(ME), click);
        self.wait(1);
    }

    fn click(&mut self, click: Click) -> Result<(), Refusal> {
        let aiming = self.orders.aiming.unwrap();
        self.orders.finish_aiming(&self.skirmish.game().view(ME), aiming, click)?;
        self.wait(1);
        Ok(())
    }

    fn wait(&mut self, turns: usize) {
        self.orders.commands.drain(..).for_each(|command| self.skirmish.command(ME, &command));
        (0..turns).for_each(|_| _ = self.skirmish.step());
    }

    fn order_of(&self, name: &str) -> Option<Order> {
        self.view().unit(self.all(name)[0]).unwrap().order()
    }
}

fn ground(at: Vec2) -> Click {
    Click { at, on: None, queue: false }
}

#[test]
fn a_right_click_mines_chops_follows_or_rallies_by_what_is_under_it() {
    let mut player = Player::with_rules(RICH);
    let (mine, captain) = (player.all("mine")[0], player.all("captain")[0]);
    player.select(&["worker"]);
    player.right_click(player.on("mine"));
    assert_eq!(player.order_of("worker"), Some(Order::Mine(mine)));
    player.right_click(player.on("captain"));
    assert_eq!(player.order_of("worker"), Some(Order::Follow(captain)));
    let view = player.view();
    let tree =
        view.map().bounds().cells().find(|&it| view.is_visible(it) && view.is_tree(it)).unwrap();
    player.right_click(ground(to_vec(tree.centre())));
    assert!(matches!(player.order_of("worker"), Some(Order::Chop(_))));

    player.select(&["hall"]);
    player.right_click(player.on("mine"));
    assert_eq!(player.view().unit(player.all("hall")[0]).unwrap().rally(), Target::Unit(mine));
}

#[test]
fn a_building_goes_up_under_the_pointer_and_a_blocked_site_keeps_the_aim() {
    let mut player = Player::with_rules(RICH);
    player.select(&["worker", "captain"]);
    player.press(KeyCode::B);
    assert_eq!(player.button(KeyCode::A).refusal, Some(Refusal::MissingPrerequisite));
    player.press(KeyCode::E);
    assert_eq!(player.click(player.on("hall")), Err(Refusal::Blocked));
    let at = player.on("hall").at + vec2(9.4, 3.4);
    player.click(ground(at)).unwrap();
    player.wait(80);
    assert!((player.on("barracks").at - at).abs().max_element() <= 0.5);

    let (view, farm) = (player.view(), player.view().rules().unit_type("farm").unwrap());
    let middle =
        view.check_site(farm, site_at(&view, farm, at + vec2(0.0, -4.0))).unwrap().centre();
    assert_eq!(
        middle,
        view.unit(player.all("hall")[0]).unwrap().position() + Offset::from_ints(9, -1)
    );
}

#[test]
fn a_hero_leads_learns_casts_buys_and_drinks() {
    let mut player = Player::with_rules(RICH);
    let captain = player.all("captain")[0];
    player.select(&["captain"]);
    player.right_click(player.on("altar"));
    player.wait(60);
    player.select(&["altar"]);
    player.press(KeyCode::E);
    // A potion is not spent at full health.
    player.select(&["worker"]);
    player.press(KeyCode::A);
    player.click(player.on("captain")).unwrap();
    player.wait(200);
    player.select(&["worker", "captain"]);
    assert_eq!(player.button(KeyCode::Z).name, "Potion");
    player.press(KeyCode::Z);
    assert_eq!(player.view().unit(captain).unwrap().hero().unwrap().items()[0], None);

    assert!(player.button(KeyCode::W).can_learn());
    player.press(KeyCode::W);
    assert_eq!(player.button(KeyCode::Q).refusal, Some(Refusal::NoSkillPoint));
    player.press(KeyCode::W);
    assert_eq!(player.button(KeyCode::W).cooldown_seconds, 20);
}

#[test]
fn a_selection_is_sent_once_and_shift_adds_and_removes() {
    let mut player = Player::with_rules(RICH);
    player.select(&["worker"]);
    let (view, captain) = (player.skirmish.game().view(ME), player.all("captain"));
    (0..3).for_each(|_| _ = player.orders.right_click(&view, ground(vec2(40.0, 60.0))));
    let is_selection: Vec<_> =
        player.orders.commands.iter().map(|it| matches!(it, Command::Select { .. })).collect();
    assert_eq!(is_selection, [true, false, false, false]);

    player.orders.toggle(&view, captain.clone());
    assert_eq!((player.orders.selected.len(), player.orders.selected[0]), (4, captain[0]));
    player.orders.toggle(&view, captain);
    assert_eq!(player.orders.selected, player.all("worker"));
}

#[test]
fn every_unit_of_a_long_list_is_on_some_page_under_a_key_of_its_own() {
    let names: Vec<_> = (0..20).map(|number| format!("soldier{number}")).collect();
    let tables: String = names.iter().map(|name| format!("[unit.{name}]\nspeed = 3\n")).collect();
    let mut player =
        Player::with_rules(&format!("{RICH}{tables}[unit.hall]\ntrains = {names:?}\n"));
    player.select(&["hall"]);
    let mut offered = Vec::new();
    for _ in 0..2 {
        let card = player.card();
        for (index, button) in card.iter().enumerate() {
            let clashes = |other: &Button| other.key == button.key || other.place == button.place;
            assert!(button.place < PLACES && !card[..index].iter().any(clashes), "{}", button.name);
        }
        offered
            .extend(card.iter().map(|it| it.name.to_lowercase()).filter(|it| names.contains(it)));
        player.press(KeyCode::B);
    }
    assert_eq!(offered, names);
}
