//! A match to tell short stories on.

use tercio_core::{Fx, Outcome, Pos, SeatId, Simulation, Start};
use tercio_nav::Cell;
use tercio_rts::{
    AbilityType, Command, Event, ItemType, Map, Order, Owner, PlayerView, Refusal, Rules, Scene,
    Selection, Setup, TICK_RATE, UnitId, UnitType, UnitView, View, World,
};

pub const RED: SeatId = SeatId(0);
pub const BLUE: SeatId = SeatId(1);
pub const GREEN: SeatId = SeatId(2);

/// The centre of a cell.
pub fn at(x: i32, y: i32) -> Pos {
    Cell::new(x, y).centre()
}

pub fn open() -> Map {
    Map::open(64, 48)
}

/// The tests' rules, followed by `more`.
pub fn rules(more: &str) -> Rules {
    let text = format!("{}\n{more}", include_str!("rules.toml"));
    Rules::parse("rules.toml", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn players(count: u16) -> Start {
    Start::new(1, TICK_RATE).with_players(count)
}

pub struct Field {
    pub scene: Scene,
    /// Every event so far, with its tick.
    pub log: Vec<(u64, Event)>,
}

impl Field {
    /// Open ground, two enemies, and nothing else.
    pub fn new() -> Self {
        Self::on(open(), "")
    }

    pub fn with(more_rules: &str) -> Self {
        Self::on(open(), more_rules)
    }

    pub fn on(map: Map, more_rules: &str) -> Self {
        Self::of(Setup::new(map, rules(more_rules)).sandbox(), &players(2))
    }

    pub fn of(setup: Setup, start: &Start) -> Self {
        Self { scene: Scene::new(setup, start).unwrap(), log: Vec::new() }
    }

    pub fn rules(&self) -> &Rules {
        self.scene.setup().rules()
    }

    pub fn kind(&self, name: &str) -> UnitType {
        self.rules().require_unit(name).unwrap()
    }

    pub fn ability(&self, name: &str) -> AbilityType {
        self.rules().require_ability(name).unwrap()
    }

    pub fn item(&self, name: &str) -> ItemType {
        self.rules().require_item(name).unwrap()
    }

    pub fn arrange<R>(&mut self, change: impl FnOnce(&mut World) -> R) -> R {
        self.scene.rts_mut().arrange(change)
    }

    pub fn spawn(&mut self, owner: impl Into<Owner>, name: &str, x: i32, y: i32) -> UnitId {
        let kind = self.kind(name);
        self.arrange(|world| world.spawn(owner, kind, at(x, y))).unwrap()
    }

    /// A dummy of Blue's that holds its position, and so does not run from blows.
    pub fn target(&mut self, x: i32, y: i32) -> UnitId {
        let dummy = self.spawn(BLUE, "dummy", x, y);
        self.arrange(|world| world.order(&[dummy], Order::Hold, false)).unwrap();
        dummy
    }

    pub fn grant(&mut self, seat: SeatId, gold: u32, lumber: u32) {
        self.arrange(|world| world.grant(seat, gold, lumber));
    }

    pub fn hurt(&mut self, unit: UnitId, amount: u32) {
        self.arrange(|world| world.damage(unit, amount, None));
    }

    pub fn kill(&mut self, unit: UnitId) {
        self.arrange(|world| world.kill(unit));
    }

    /// Runs a tick with this command in it.
    pub fn command(&mut self, seat: SeatId, command: Command) -> Result<(), Refusal> {
        let before = self.refusals().len();
        self.scene.command(seat, command);
        self.step(1);
        self.refusals().get(before).map_or(Ok(()), |&reason| Err(reason))
    }

    /// Runs a tick in which their owner selects these units and gives them an order.
    pub fn order(&mut self, units: &[UnitId], order: Order) -> Result<(), Refusal> {
        self.select_and(units, Command::order(Selection(0), order))
    }

    pub fn queue(&mut self, units: &[UnitId], order: Order) -> Result<(), Refusal> {
        self.select_and(units, Command::queue(Selection(0), order))
    }

    fn select_and(&mut self, units: &[UnitId], command: Command) -> Result<(), Refusal> {
        let Owner::Seat(seat) = self.unit(units[0]).owner() else { panic!("no player owns it") };
        self.scene.command(seat, Command::select(Selection(0), units.iter().copied()));
        self.command(seat, command)
    }

    pub fn step(&mut self, ticks: u32) {
        for _ in 0..ticks {
            let tick = self.scene.ticks();
            self.log.extend(self.scene.step().iter().map(|&event| (tick, event)));
        }
    }

    pub fn wait(&mut self, seconds: u32) {
        self.step(seconds * u32::from(TICK_RATE));
    }

    /// Steps until `done`, which must come within so many seconds.
    #[track_caller]
    pub fn until(&mut self, seconds: u32, done: impl Fn(&Self) -> bool) {
        for _ in 0..seconds * u32::from(TICK_RATE) {
            if done(self) {
                return;
            }
            self.step(1);
        }
        panic!("it did not happen in {seconds} s; the refusals were {:?}", self.refusals());
    }

    /// Steps until a unit comes within a cell of `place`.
    #[track_caller]
    pub fn reaches(&mut self, unit: UnitId, place: Pos) {
        self.until(20, |field| field.is_near(unit, place, 1));
    }

    pub fn view(&self, seat: SeatId) -> View<'_> {
        self.scene.rts().view(seat)
    }

    pub fn all(&self) -> View<'_> {
        self.scene.rts().view_all()
    }

    #[track_caller]
    pub fn unit(&self, id: UnitId) -> UnitView<'_> {
        self.all().unit(id).expect("the unit is alive")
    }

    pub fn is_alive(&self, id: UnitId) -> bool {
        self.all().unit(id).is_some()
    }

    pub fn is_near(&self, id: UnitId, place: Pos, cells: i32) -> bool {
        self.unit(id).position().is_within(Fx::from_int(cells), place)
    }

    /// The health that a unit lacks.
    #[track_caller]
    pub fn wounds(&self, id: UnitId) -> i32 {
        self.unit(id).stats().health - self.unit(id).health()
    }

    pub fn all_of(&self, name: &str) -> Vec<UnitId> {
        let kind = self.kind(name);
        self.all().units().filter(|unit| unit.kind() == kind).map(|unit| unit.id()).collect()
    }

    pub fn player(&self, seat: SeatId) -> PlayerView<'_> {
        self.all().player(seat).unwrap()
    }

    /// Gold and lumber.
    pub fn purse(&self, seat: SeatId) -> (u64, u64) {
        (self.player(seat).gold(), self.player(seat).lumber())
    }

    pub fn outcome(&self) -> Outcome {
        self.scene.rts().outcome()
    }

    /// The ticks of the events that are `wanted`.
    pub fn when(&self, wanted: impl Fn(Event) -> bool) -> Vec<u64> {
        self.log.iter().filter(|(_, event)| wanted(*event)).map(|(tick, _)| *tick).collect()
    }

    pub fn refusals(&self) -> Vec<Refusal> {
        let reason = |&(_, event): &(u64, Event)| match event {
            Event::Refused { reason, .. } => Some(reason),
            _ => None,
        };
        self.log.iter().filter_map(reason).collect()
    }
}

/// The ticks of a field's events that match a pattern.
macro_rules! when {
    ($field:expr, $pattern:pat $(if $guard:expr)?) => {
        $field.when(|event| matches!(event, $pattern $(if $guard)?))
    };
}
pub(crate) use when;
