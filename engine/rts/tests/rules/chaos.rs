//! Random matches: extreme rules, rough maps, and commands that are legal about half the time.

use serde::{Deserialize, Serialize};
use tercio_core::{Dice, Fx, Game, Pos, Seat, SeatId, SetupError, Start, decode, encode};
use tercio_nav::{Cell, Rect};
use tercio_rts::{
    AbilityType, Command, Death, Extension, Goods, Hit, ItemType, Map, MapObject, Order, Owner,
    Refusal, ResearchType, Resource, Rules, Scene, Selection, Setup, Standard, StatusType,
    TICK_RATE, Target, Tile, Triggered, UnitId, UnitType, View, World,
};

pub const SEATS: [SeatId; 3] = [SeatId(0), SeatId(1), SeatId(2)];

fn pick<T: Copy>(dice: &mut Dice, choices: &[T]) -> T {
    choices[dice.below(choices.len() as u32) as usize]
}

/// A match that has no room for its first units is drawn again.
pub fn random_match(seed: u64) -> (Setup, Start) {
    let dice = &mut Dice::new(seed, 100);
    let mut matches = std::iter::repeat_with(|| draw_match(dice, seed)).take(9);
    let is_cramped = |error: tercio_core::SetupError| error.to_string().contains("room for only");
    let opens = |(setup, start): &(Setup, Start)| {
        !Scene::<Standard>::new(setup.clone(), start).is_err_and(is_cramped)
    };
    matches.find(opens).unwrap()
}

fn draw_match(dice: &mut Dice, seed: u64) -> (Setup, Start) {
    let mut parts = include_str!("extreme.toml").split(['<', '>']);
    let mut text = String::new();
    while let Some(plain) = parts.next() {
        text += plain;
        text +=
            parts.next().map_or("", |choices| pick(dice, &choices.split('|').collect::<Vec<_>>()));
    }
    let rules =
        Rules::parse("extreme.toml", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let mut map = Map::open(48, 40);
    for _ in 0..14 {
        let patch = Rect::new(
            dice.between(0, 44),
            dice.between(0, 36),
            dice.between(1, 4),
            dice.between(1, 4),
        );
        map =
            map.with_tiles(patch, pick(dice, &[Tile::Tree, Tile::Tree, Tile::Cliff, Tile::Water]));
    }
    map = map.with_level(Rect::new(19, 12, 10, 9), dice.below(2) as u8);
    map = map.with_tiles(Rect::new(22, 19, 3, 3), Tile::Ramp);
    let places = [
        ("start", 8, 8),
        ("start", 39, 8),
        ("start", 24, 31),
        ("mine", 16, 5),
        ("mine", 32, 32),
        ("camp", 5, 34),
    ];
    for (kind, x, y) in places {
        let cell = Cell::new(x, y);
        map = map
            .with_tiles(Rect::around(cell, 9), Tile::Ground)
            .with_object(MapObject::new(kind, cell));
    }
    let seats = [0, 1, dice.between(1, 2) as u16].map(|team| Seat::new("", team));
    (Setup::new(map, rules).with_army(dice.below(9)), Start::new(seed, TICK_RATE).with_seats(seats))
}

/// Picks what a player might, and now and then what no player could.
struct RandomChoices<'a, 'b> {
    dice: &'a mut Dice,
    view: View<'b>,
}

impl RandomChoices<'_, '_> {
    fn is_wild(&mut self) -> bool {
        self.dice.below(16) == 0
    }

    fn among(&mut self, ids: Vec<UnitId>) -> UnitId {
        if ids.is_empty() || self.is_wild() {
            return UnitId::from_bits(self.dice.next_u32() >> self.dice.below(32));
        }
        pick(self.dice, &ids)
    }

    fn unit(&mut self, wanted: fn(&tercio_rts::UnitView) -> bool) -> UnitId {
        let known = self.view.units().filter(wanted).map(|unit| unit.id());
        self.among(known.chain(self.view.remembered().map(|it| it.id)).collect())
    }

    fn own(&mut self, wanted: fn(&tercio_rts::UnitView) -> bool) -> UnitId {
        self.among(self.view.own_units().filter(wanted).map(|unit| unit.id()).collect())
    }

    fn number<T: From<u16>>(&mut self, count: usize) -> T {
        T::from(if self.is_wild() { u16::MAX } else { self.dice.below(count as u32) as u16 })
    }

    fn place(&mut self) -> Pos {
        if self.is_wild() {
            let far = [Fx::MIN, Fx::ZERO, Fx::MAX];
            return Pos::new(pick(self.dice, &far), pick(self.dice, &far));
        }
        Pos::from_bits(self.dice.between(0, 48 << 16), self.dice.between(0, 40 << 16))
    }

    fn tree(&mut self) -> Cell {
        let cells = self.view.map().bounds().cells().filter(|&cell| self.view.is_tree(cell));
        pick(self.dice, &cells.chain([Cell::new(i32::MIN, i32::MAX)]).collect::<Vec<_>>())
    }

    fn target(&mut self) -> Target {
        match self.dice.below(5) {
            0 => Target::None,
            1 | 2 => Target::Point(self.place()),
            _ => Target::Unit(self.unit(|_| true)),
        }
    }

    fn kind(&mut self) -> UnitType {
        self.number(self.view.rules().unit_types().len())
    }

    fn ability(&mut self) -> AbilityType {
        self.number(self.view.rules().ability_types().len())
    }

    fn order(&mut self) -> Order {
        match self.dice.below(34) {
            0 => pick(self.dice, &[Order::Stop, Order::Hold, Order::Deliver]),
            1 => Order::Move(self.place()),
            2 => Order::AttackMove(self.place()),
            3 => Order::Patrol(self.place()),
            4 => Order::Attack(self.unit(|_| true)),
            5 => Order::Follow(self.unit(|_| true)),
            6..=8 => Order::Mine(self.unit(|unit| unit.gold_left().is_some())),
            9..=11 => Order::Chop(self.tree()),
            12..=15 => Order::Build(self.kind(), Cell::of(self.place())),
            16 => Order::Construct(self.unit(|unit| unit.construction().is_some())),
            17..=20 => Order::Cast(self.ability(), self.target()),
            21 => Order::UseItem(self.number::<u16>(3) as u8, self.target()),
            22 => Order::Drop(self.number::<u16>(3) as u8, self.place()),
            23 | 24 => Order::Board(self.unit(|unit| unit.rules().transport.is_some())),
            25 => Order::Unload(self.place()),
            26..=32 => Order::Cast(self.ability(), self.target()),
            _ => self.view.items().last().map_or(Order::Deliver, |item| Order::PickUp(item.id)),
        }
    }

    fn command(&mut self) -> Command {
        let selection = Selection(self.number::<u16>(4) as u8);
        let (building, hero) =
            (self.own(|it| it.is_building()), self.own(|it| it.hero().is_some()));
        let (seat, on) = (SeatId(self.number(3)), self.dice.below(4) > 0);
        match self.dice.below(36) {
            0..=3 => Command::select(selection, [0; 3].map(|_| self.own(|_| true))),
            4 => Command::SelectBox { selection, from: self.place(), to: self.place() },
            5 => Command::CopySelection { from: Selection(0), to: selection, add: self.is_wild() },
            6 | 7 => Command::Train { building, unit: self.kind() },
            8 => Command::Research { building, research: self.number::<ResearchType>(3) },
            9 => Command::Cancel { building, index: self.dice.below(4) as u8 },
            10 => Command::CancelConstruction { building },
            11 => Command::Rally { building, target: self.target() },
            12 => Command::Learn { hero, ability: self.ability() },
            13 => Command::Buy { hero, shop: building, item: self.number::<ItemType>(2) },
            14 => Command::custom(&self.dice.next_u32()),
            15 => Command::Upgrade { building, unit: self.kind() },
            16 => Command::Hire { shop: building, unit: self.kind() },
            17 => Command::Autocast { selection, ability: self.ability(), on },
            18 => Command::Ping { at: self.place() },
            19 => Command::Give { to: seat, resource: self.number(3), amount: self.number(99) },
            20 if self.dice.below(200) == 0 => Command::Resign,
            20 => Command::ShareControl { with: seat, on },
            _ => Command::Order { selection, order: self.order(), queue: self.dice.below(3) == 0 },
        }
    }
}

/// A command, now and then with a byte changed on the way.
pub fn random_command(dice: &mut Dice, view: View<'_>) -> Command {
    let command = RandomChoices { dice, view }.command();
    let mut bytes = encode(&command);
    let place = dice.below(bytes.len() as u32 * 8) as usize;
    if let Some(byte) = bytes.get_mut(place) {
        *byte = dice.next_u32() as u8;
    }
    decode(&bytes).ok().filter(|garbled| *garbled != Command::Resign).unwrap_or(command)
}

/// A game that calls the world's methods at random, at every point where it may.
#[derive(Clone, Serialize, Deserialize)]
pub struct Meddler;

impl Meddler {
    fn meddle(world: &mut World) {
        let mut dice = Dice::new(world.dice().next_u32().into(), 0);
        let mut choices = RandomChoices { dice: &mut dice, view: world.view() };
        let (unit, kind, at, order) =
            (choices.unit(|_| true), choices.kind(), choices.place(), choices.order());
        let (ability, target, item) =
            (choices.ability(), choices.target(), choices.number::<ItemType>(2));
        let (seat, amount) =
            (SeatId(choices.number(3)), choices.dice.next_u32() >> choices.dice.below(32));
        let (other, seconds) = (choices.unit(|_| true), Fx::from_bits(amount as i32));
        let (status, time) = (choices.number::<StatusType>(1), (amount % 3 > 0).then_some(seconds));
        let owner = pick(&mut dice, &[seat.into(), Owner::Creeps, Owner::Nobody]);
        match dice.below(26) {
            0 => drop(world.spawn(owner, kind, at)),
            1 => drop(world.spawn_group(owner, kind, at, amount % 4)),
            2 => world.damage(unit, amount % 500, Some(owner)),
            3 => world.restore_health(unit, amount),
            4 => world.kill(unit),
            5 => world.apply_ability(unit, ability, dice.below(3) as u8, target),
            6 => world.grant(seat, amount, amount),
            7 => world.grant_research(seat, ResearchType(amount as u16 % 3)),
            8 => world.grant_experience(unit, amount),
            9 => drop(world.grant_item(unit, item)),
            10 => world.place_item(item, at),
            11 => world.change_mana(unit, amount as i32),
            12 => world.stun(unit, seconds),
            13 => world.add_status(unit, status, time, Some(other)),
            14 => world.remove_status(unit, status),
            15 => world.dispel(unit, owner),
            16 => world.limit_life(unit, seconds),
            17 => drop(world.teleport(unit, at)),
            18 => drop(world.morph(unit, kind, time)),
            19 => world.convert(unit, owner, time),
            20 => drop(world.load(other, unit)),
            21 => world.unload(unit),
            22 => world
                .grant_goods(seat, Goods::default().with(Resource::from(amount as u16), amount)),
            _ => drop(world.order(&[unit, unit], order, amount % 2 == 0)),
        }
    }

    fn sometimes(world: &mut World, one_in: u32) {
        if world.dice().below(one_in) == 0 {
            Self::meddle(world);
        }
    }
}

impl Extension for Meddler {
    const GAME: Game = Game::new("meddler", 1);
    type Command = u32;

    fn new(_: &mut World, _: &Start) -> Result<Self, SetupError> {
        Ok(Self)
    }

    fn command(&mut self, world: &mut World, _: SeatId, _: u32) -> Result<(), Refusal> {
        Self::meddle(world);
        Ok(())
    }

    fn before_units(&mut self, world: &mut World) {
        Self::sometimes(world, 8);
    }

    fn on_hit(&mut self, world: &mut World, hit: &mut Hit) {
        hit.set_damage(hit.damage().saturating_mul(world.dice().below(3)));
        Self::sometimes(world, 8);
    }

    fn on_trigger(&mut self, world: &mut World, _: &Triggered) {
        Self::sometimes(world, 8);
    }

    fn on_death(&mut self, world: &mut World, death: &mut Death) {
        death.set_credit(death.credit().or(Some(SeatId(77).into())));
        Self::sometimes(world, 2);
    }

    fn after_units(&mut self, world: &mut World) {
        Self::sometimes(world, 8);
    }

    fn judge(&mut self, world: &mut World) {
        Self::sometimes(world, 8);
    }
}
