//! Training, supply, research and rally points.

use tercio_nav::{Cell, Rect};
use tercio_rts::{
    Command, Event, Job, MAX_QUEUED_JOBS, Order, Owner, Refusal, Target, Tile, UnitId,
};

use crate::field::{Field, RED, at, open, when};

/// A hall, and 1,000 of each resource.
struct Town(Field, UnitId);

impl Town {
    fn new(more_rules: &str) -> Self {
        let mut field =
            Field::on(open().with_tiles(Rect::new(10, 20, 3, 1), Tile::Tree), more_rules);
        field.grant(RED, 1000, 1000);
        let hall = field.spawn(RED, "hall", 10, 10);
        Self(field, hall)
    }

    fn train(&mut self, name: &str) -> Result<(), Refusal> {
        self.0.command(RED, Command::Train { building: self.1, unit: self.0.kind(name) })
    }

    fn research(&mut self, name: &str) -> Result<(), Refusal> {
        let research = self.0.rules().require_research(name).unwrap();
        self.0.command(RED, Command::Research { building: self.1, research })
    }

    /// The first order of a unit trained with this rally point.
    fn rallied(&mut self, name: &str, target: Target) -> Option<Order> {
        self.0.command(RED, Command::Rally { building: self.1, target }).unwrap();
        self.train(name).unwrap();
        let hall = self.1;
        self.0.until(5, |field| field.unit(hall).jobs().is_empty());
        self.0.unit(*self.0.all_of(name).last().unwrap()).order()
    }
}

#[test]
fn a_queue_is_paid_at_once_and_trains_in_order() {
    let mut town = Town::new("");
    town.train("soldier").unwrap();
    town.train("worker").unwrap();
    let Town(mut field, hall) = town;
    assert_eq!((field.purse(RED), field.player(RED).supply_used()), ((930, 990), 3));
    assert_eq!(field.unit(hall).jobs(), ["soldier", "worker"].map(|it| Job::Train(field.kind(it))));
    field.step(18);
    assert_eq!(field.unit(hall).job_progress(), Some(tercio_core::Fx::HALF));
    field.wait(3);
    assert_eq!(when!(field, Event::Trained { .. }), [40, 60]);
    assert!(field.is_near(field.all_of("soldier")[0], at(10, 10), 4));
}

#[test]
fn cancelling_a_job_or_losing_its_building_refunds_it() {
    let mut town = Town::new("");
    ["soldier", "worker", "soldier"].into_iter().for_each(|name| town.train(name).unwrap());
    let Town(mut field, building) = town;
    field.command(RED, Command::Cancel { building, index: 0 }).unwrap();
    assert_eq!((field.purse(RED), field.player(RED).supply_used()), ((930, 990), 3));
    assert_eq!(
        field.command(RED, Command::Cancel { building, index: 2 }),
        Err(Refusal::WrongTarget)
    );
    field.kill(building);
    assert_eq!((field.purse(RED), field.player(RED).supply_used()), ((1000, 1000), 0));
}

#[test]
fn training_needs_gold_lumber_and_room_in_the_queue() {
    let mut town = Town::new("");
    assert_eq!(town.train("archer"), Err(Refusal::Unable));
    town.0.arrange(|world| world.charge(RED, 0, 1000)).unwrap();
    assert_eq!(town.train("soldier"), Err(Refusal::NotEnoughLumber));
    town.0.spawn(RED, "hall", 30, 30);
    (0..MAX_QUEUED_JOBS).for_each(|_| town.train("worker").unwrap());
    assert_eq!(town.train("worker"), Err(Refusal::QueueFull));
    town.0.arrange(|world| world.charge(RED, 670, 0)).unwrap();
    assert_eq!(town.0.view(RED).check_unit(town.0.kind("worker")), Err(Refusal::NotEnoughGold));
}

#[test]
fn supply_comes_from_buildings_up_to_the_limit_and_deaths_free_it() {
    let mut town = Town::new("[game]\nsupply_limit = 12");
    (0..5).for_each(|_| town.train("soldier").unwrap());
    assert_eq!(town.train("worker"), Err(Refusal::NotEnoughSupply));
    town.0.spawn(RED, "farm", 20, 10);
    town.train("soldier").unwrap();
    assert_eq!(town.train("worker"), Err(Refusal::NotEnoughSupply));
    town.0.wait(3);
    town.0.kill(town.0.all_of("soldier")[0]);
    assert_eq!(town.train("worker"), Ok(()));
}

#[test]
fn prerequisites_must_be_finished_and_still_standing() {
    let mut town = Town::new("");
    assert_eq!(town.research("plate"), Err(Refusal::MissingPrerequisite));
    let farm = town.0.spawn(RED, "farm", 20, 10);
    town.research("steel").unwrap();
    assert_eq!(town.train("knight"), Err(Refusal::MissingPrerequisite));
    town.0.wait(2);
    assert_eq!(town.train("knight"), Ok(()));
    town.0.kill(farm);
    assert_eq!(town.train("knight"), Err(Refusal::MissingPrerequisite));
}

#[test]
fn research_is_done_once_and_improves_old_and_new_units() {
    let mut town = Town::new("");
    let (old, other) = (town.0.spawn(RED, "soldier", 20, 10), town.0.spawn(RED, "archer", 22, 10));
    town.0.hurt(old, 50);
    town.research("steel").unwrap();
    assert_eq!(town.research("steel"), Err(Refusal::LimitReached));
    town.0.wait(2);
    assert_eq!(town.research("steel"), Err(Refusal::LimitReached));
    town.research("plate").unwrap();
    let Town(mut field, _) = town;
    field.wait(1);
    let new = field.spawn(RED, "soldier", 20, 12);
    let numbers =
        [old, new, other].map(|it| (field.unit(it).stats().damage[0], field.unit(it).health()));
    assert_eq!(numbers, [(15, 100), (15, 200), (10, 100)]);
    assert_eq!((field.purse(RED).0, when!(field, Event::Researched { .. }).len()), (850, 2));
}

#[test]
fn a_rally_point_sends_units_to_walk_follow_mine_or_chop() {
    let mut town = Town::new("");
    let (mine, leader) =
        (town.0.spawn(Owner::Nobody, "mine", 20, 10), town.0.spawn(RED, "dummy", 30, 30));
    assert_eq!(town.rallied("soldier", Target::Point(at(40, 5))), Some(Order::Move(at(40, 5))));
    assert_eq!(town.rallied("soldier", Target::Unit(leader)), Some(Order::Follow(leader)));
    assert_eq!(town.rallied("worker", Target::Unit(mine)), Some(Order::Mine(mine)));
    assert_eq!(town.rallied("soldier", Target::Unit(mine)), Some(Order::Move(at(20, 10))));
    assert_eq!(
        town.rallied("worker", Target::Point(at(11, 20))),
        Some(Order::Chop(Cell::new(11, 20)))
    );
    assert_eq!(town.rallied("worker", Target::None), None);
}

#[test]
fn a_fallen_hero_is_trained_again_as_it_was() {
    let mut town = Town::new("");
    town.train("hero").unwrap();
    assert_eq!(town.train("hero"), Err(Refusal::LimitReached));
    town.0.wait(1);
    let (hero, ring) = (town.0.all_of("hero")[0], town.0.item("ring"));
    town.0.arrange(|world| world.grant_experience(hero, 500));
    town.0.arrange(|world| world.grant_item(hero, ring)).unwrap();
    let before = town.0.unit(hero).hero();
    town.0.kill(hero);
    town.train("hero").unwrap();
    town.0.wait(1);
    let back = town.0.unit(town.0.all_of("hero")[0]);
    assert_eq!((back.hero(), back.health(), back.mana()), (before, 300, 100));
}
