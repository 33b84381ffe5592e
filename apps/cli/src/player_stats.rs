//! How each player stands at one moment, for exports and plots.

use serde_json::{Value, json};
use tercio::rts::{Extension, Owner, Resource, Rts, Tally, View};
use tercio::{Occupant, Runner, SeatId};

#[derive(Clone, Copy, Default)]
pub struct PlayerStats {
    pub gold: u64,
    pub lumber: u64,
    pub supply: u64,
    pub workers: u64,
    pub soldiers: u64,
    pub buildings: u64,
    /// What the soldiers cost, in gold and lumber.
    pub army_value: u64,
    pub tally: Tally,
}

impl PlayerStats {
    /// `view` has no fog. The resources that the rules add come last, under names that no other
    /// field can have.
    pub fn record(&self, view: &View<'_>, seat: SeatId) -> Value {
        let mut record = json!({
            "gold": self.gold,
            "lumber": self.lumber,
            "supply": self.supply,
            "workers": self.workers,
            "soldiers": self.soldiers,
            "buildings": self.buildings,
            "army_value": self.army_value,
            "gold_gathered": self.tally.gold_gathered,
            "lumber_gathered": self.tally.lumber_gathered,
            "gold_spent": self.tally.gold_spent,
            "lumber_spent": self.tally.lumber_spent,
            "trained": self.tally.trained,
            "built": self.tally.built,
            "kills": self.tally.kills,
            "losses": self.tally.losses,
        });
        for resource in view.rules().resources().filter(|it| matches!(it, Resource::Named(_))) {
            let (name, player) =
                (view.rules().resource_name(resource).unwrap_or_default(), view.player(seat));
            record[format!("{name}_stock")] = json!(player.map(|it| it.amount(resource)));
            record[format!("{name}_gathered")] = json!(player.map(|it| it.gathered(resource)));
        }
        record
    }

    /// One for each seat that is not empty.
    pub fn of_all(runner: &Runner<Rts<impl Extension>>) -> Vec<(SeatId, PlayerStats)> {
        let view = runner.state().view_all();
        let stock = view.players().map(|player| {
            let (gold, lumber, supply, tally) =
                (player.gold(), player.lumber(), player.supply_used(), player.tally());
            (player.seat(), PlayerStats { gold, lumber, supply, tally, ..PlayerStats::default() })
        });
        let mut all: Vec<_> = stock.collect();
        for unit in view.units_and_passengers() {
            let Owner::Seat(seat) = unit.owner() else { continue };
            let (standing, rules) = (&mut all[seat.index()].1, unit.rules());
            if unit.is_building() {
                standing.buildings += 1;
            } else if rules.gather.is_some() {
                standing.workers += 1;
            } else {
                standing.soldiers += 1;
                standing.army_value += u64::from(rules.gold) + u64::from(rules.lumber);
            }
        }
        all.retain(|(seat, _)| runner.start().seats()[seat.index()].occupant() != Occupant::Empty);
        all
    }
}

#[test]
fn passengers_and_added_resources_are_counted() {
    use tercio::rts::{Command, Map, Order, Rules, Selection, Setup, TICK_RATE};
    use tercio::session::Move;
    use tercio::{Header, Session, Start};

    let rules = "faction.test = { stock.oil = 7, units = { fort = 1, guard = 1 } }
        resource.oil = {}
        unit.fort = { footprint = 3, transport.capacity = 1 }
        unit.guard = { speed = 5, gold = 30 }";
    let setup = Setup::new(Map::generate(2, 7), Rules::parse("rules", rules.as_bytes()).unwrap());
    let header = Header::of::<Rts>(&setup, Start::new(7, TICK_RATE).with_players(2));
    let (mut session, seat) = (Session::<Rts>::builder().local(&header).unwrap(), SeatId(0));
    let [fort, guard] = [true, false].map(|is_building| {
        let mut own = session.state().unwrap().view(seat).own_units();
        own.find(|it| it.is_building() == is_building).unwrap().id()
    });
    for command in
        [Command::select(Selection(0), [guard]), Command::order(Selection(0), Order::Board(fort))]
    {
        session.submit(Some(seat), &Move::Command(command)).unwrap();
    }
    (0..200).for_each(|_| _ = session.step());

    let view = session.state().unwrap().view_all();
    assert_eq!(view.unit(guard).unwrap().carrier(), Some(fort));
    let record = PlayerStats::of_all(session.runner().unwrap())[0].1.record(&view, seat);
    assert_eq!([&record["soldiers"], &record["army_value"], &record["oil_stock"]], [1, 30, 7]);
}
