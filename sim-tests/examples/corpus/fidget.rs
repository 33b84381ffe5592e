//! A player with no plan, who tries everything: mostly what can work, and sometimes what cannot.

use tercio::math::{Dice, Offset, Pos};
use tercio::nav::{Cell, Rect};
use tercio::rts::{
    AbilityType, Bot, Command, ItemId, ItemType, Order, ResearchType, Selection, Target, UnitId,
    UnitType, UnitView, View,
};

const SQUAD: Selection = Selection(0);

/// Acts for one unit or group about three times a second.
pub fn fidget(seed: u64) -> impl Bot {
    let mut dice = Dice::new(seed, 0);
    move |view: &View<'_>, commands: &mut Vec<Command>| {
        if !view.tick().is_multiple_of(6) {
            return;
        }
        let is_choosy = dice.below(8) > 0;
        let is_free = |it: &UnitView<'_>| !is_choosy || it.is_idle() || it.hero().is_some();
        if let Some(unit) = pick(&mut dice, view.own_units().filter(is_free)) {
            Whim { dice: &mut dice, view, unit, commands }.act();
        }
    }
}

fn pick<T>(dice: &mut Dice, choices: impl IntoIterator<Item = T>) -> Option<T> {
    let mut choices: Vec<T> = choices.into_iter().collect();
    (!choices.is_empty()).then(|| choices.swap_remove(dice.below(choices.len() as u32) as usize))
}

struct Whim<'a, 'v> {
    dice: &'a mut Dice,
    view: &'a View<'v>,
    unit: UnitView<'v>,
    commands: &'a mut Vec<Command>,
}

impl Whim<'_, '_> {
    fn act(&mut self) {
        let rules = self.unit.rules();
        match self.dice.below(12) {
            0 => self.blunder(),
            1..=3 if !rules.abilities.is_empty() => self.cast(),
            4..=9 if rules.hero.is_some() => self.adventure(),
            1..=10 if self.unit.is_building() => self.produce(),
            1..=9 if rules.gather.is_some() => self.work(),
            _ => self.manoeuvre(),
        };
    }

    /// Any role's command, whether or not it suits the unit.
    fn blunder(&mut self) -> Option<()> {
        let (id, other) = (self.unit.id(), UnitId::from_bits(self.dice.below(90)));
        let (number, place) = (self.dice.below(18) as u16, self.place(8));
        let command = match self.dice.below(14) {
            0 => Command::Train { building: id, unit: UnitType(number) },
            1 => Command::Research { building: other, research: ResearchType(number) },
            2 => Command::Learn { hero: id, ability: AbilityType(number) },
            3 => Command::Buy { hero: id, shop: other, item: ItemType(number) },
            4 => Command::CancelConstruction { building: id },
            5 => Command::Rally { building: id, target: Target::Unit(other) },
            6 => Command::order(Selection(number as u8 * 5), Order::Stop),
            7 => Command::select(SQUAD, (0..500).map(UnitId::from_bits)),
            8 => Command::custom(&number),
            9 => return self.order(Order::Attack(other)),
            10 => return self.order(Order::Chop(Cell::of(place))),
            11 => return self.order(Order::PickUp(ItemId::from_bits(number.into()))),
            12 => return self.order(Order::Build(UnitType(number), Cell::of(place))),
            _ => return self.order(Order::Cast(AbilityType(number), Target::Point(place))),
        };
        self.give(command)
    }

    fn produce(&mut self) -> Option<()> {
        let (building, rules) = (self.unit.id(), self.unit.rules());
        let command = match self.dice.below(10) {
            0..=2 if self.unit.construction().is_some() => Command::CancelConstruction { building },
            0 => Command::Cancel { building, index: self.dice.below(2) as u8 },
            1 | 2 => Command::Rally { building, target: self.target() },
            3 => Command::Research { building, research: pick(self.dice, &rules.researches)?.id() },
            _ => Command::Train { building, unit: pick(self.dice, &rules.trains)?.id() },
        };
        self.give(command)
    }

    fn work(&mut self) -> Option<()> {
        let order = match self.dice.below(10) {
            0 | 1 => Order::Mine(self.near(|it| it.gold_left().is_some())?),
            2..=4 => {
                let around = Rect::around(Cell::of(self.unit.position()), 25).cells();
                Order::Chop(pick(self.dice, around.filter(|&cell| self.view.is_tree(cell)))?)
            }
            5 => Order::Deliver,
            6 => Order::Construct(self.near(|it| it.construction().is_some())?),
            _ => {
                let kind = pick(self.dice, &self.unit.rules().builds)?.id();
                Order::Build(kind, Cell::of(self.place(7)))
            }
        };
        self.order(order)?;
        if self.dice.below(4) == 0 {
            self.give(Command::queue(SQUAD, Order::Deliver));
        }
        Some(())
    }

    fn adventure(&mut self) -> Option<()> {
        let (hero, slot) = (self.unit.id(), self.dice.below(4) as u8);
        if let Some(skill) = pick(self.dice, self.unit.abilities().filter(|it| it.can_learn)) {
            return self.give(Command::Learn { hero, ability: skill.ability });
        }
        let order = match self.dice.below(8) {
            0..=2 => {
                let shop = self.near(|it| !it.rules().sells.is_empty())?;
                let item = ItemType(self.dice.below(6) as u16);
                return self.give(Command::Buy { hero, shop, item });
            }
            3..=5 => Order::UseItem(slot, self.target()),
            6 => Order::Drop(slot, self.place(4)),
            _ => Order::PickUp(pick(self.dice, self.view.items())?.id),
        };
        self.order(order)
    }

    fn cast(&mut self) -> Option<()> {
        let ability = pick(self.dice, self.unit.abilities())?.ability;
        let target = self.target();
        self.order(Order::Cast(ability, target))
    }

    fn manoeuvre(&mut self) -> Option<()> {
        let (view, reach) = (self.view, [6, 15, 60][self.dice.below(3) as usize]);
        let order = match self.dice.below(12) {
            0 => Order::Stop,
            1 => Order::Hold,
            2 | 3 => Order::Move(self.place(reach)),
            4..=6 => Order::AttackMove(self.place(reach)),
            7 => Order::Patrol(self.place(reach)),
            8 => Order::Follow(self.near(|_| true)?),
            _ => Order::Attack(self.near(|it| view.is_hostile(it.owner()))?),
        };
        if self.dice.below(4) > 0 {
            return self.order(order);
        }
        let (from, to, group) = (self.place(7), self.place(7), Selection(1));
        let [add, queue] = [(); 2].map(|()| self.dice.below(3) == 0);
        self.give(Command::SelectBox { selection: SQUAD, from, to });
        self.give(Command::CopySelection { from: SQUAD, to: group, add });
        self.give(Command::Order { selection: group, order, queue })
    }

    fn place(&mut self, reach: i32) -> Pos {
        let [x, y] = [(); 2].map(|()| self.dice.between(-reach, reach));
        self.unit.position() + Offset::from_ints(x, y)
    }

    fn target(&mut self) -> Target {
        match self.dice.below(6) {
            0 => Target::None,
            1 | 2 => Target::Point(self.place(10)),
            _ => self.near(|_| true).map_or(Target::None, Target::Unit),
        }
    }

    /// One of the nearest few that suit, or now and then a building that is only remembered.
    fn near(&mut self, suits: impl Fn(&UnitView<'_>) -> bool) -> Option<UnitId> {
        if self.dice.below(8) == 0 {
            return pick(self.dice, self.view.remembered()).map(|it| it.id);
        }
        let mut others: Vec<_> = self.view.units().filter(suits).collect();
        others.sort_by_key(|it| it.position().distance(self.unit.position()));
        let few = 1 + self.dice.below(8) as usize;
        pick(self.dice, others.iter().take(few)).map(|it| it.id())
    }

    fn order(&mut self, order: Order) -> Option<()> {
        let queue = self.dice.below(4) == 0;
        self.give(Command::select(SQUAD, [self.unit.id()]));
        self.give(Command::Order { selection: SQUAD, order, queue })
    }

    fn give(&mut self, command: Command) -> Option<()> {
        self.commands.push(command);
        Some(())
    }
}
