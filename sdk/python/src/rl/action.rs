//! What a unit can be told to do. `python/tercio/rl/layout.py` names the numbers.

use tercio::math::{Fx, Offset, Pos};
use tercio::nav::{Cell, Rect};
use tercio::rts::{
    AbilityView, Command, Job, Order, Selection, Target, Tile, UnitType, UnitView, View, Widget,
};

use super::side::{ENEMIES, Member, Side};

const CONTINUE: usize = 0;
const HOLD: usize = 1;
const ADVANCE: usize = 2;
const MINE: usize = 3;
const CHOP: usize = 4;
const MOVE: usize = 5;
const ATTACK: usize = MOVE + DIRECTIONS.len();
const USE: usize = ATTACK + ENEMIES;
const PRESS: usize = USE + 16;
pub const ACTIONS: usize = PRESS + 8;

/// East first, and then clockwise on the screen.
const DIRECTIONS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];
/// How far a move goes along each axis, in cells.
const STRIDE: i32 = 2;
/// How far a worker looks for a tree or a site, in cells.
const SEARCH: i32 = 24;

pub type Mask = [i8; ACTIONS];

/// An entry of a unit's command card.
#[derive(Clone, Copy)]
enum Use {
    Ability(AbilityView),
    Job(Job),
    Build(UnitType),
}

fn uses<'a>(unit: &UnitView<'a>) -> impl Iterator<Item = Use> + use<'a> {
    let rules = unit.rules();
    let trains = rules.trains.iter().map(|it| Job::Train(it.id()));
    let upgrades = rules.upgrades.iter().map(|it| Job::Upgrade(it.id()));
    let jobs =
        trains.chain(upgrades).chain(rules.researches.iter().map(|it| Job::Research(it.id())));
    let builds = rules.builds.iter().map(|it| Use::Build(it.id()));
    builds.chain(jobs.map(Use::Job)).chain(unit.abilities().map(Use::Ability)).take(PRESS - USE)
}

/// The answers to a custom game's choices, and then its buttons.
fn presses<'a>(view: &View<'a>) -> impl Iterator<Item = (&'a String, Option<u16>)> + use<'a> {
    let answers = view.widgets().flat_map(|widget| {
        let choice = if let Widget::Choice { name, answers, .. } = widget {
            Some((name, answers))
        } else {
            None
        };
        choice
            .into_iter()
            .flat_map(|(name, answers)| (0..answers.len() as u16).map(move |it| (name, Some(it))))
    });
    let buttons = view.widgets().filter_map(|it| {
        if let Widget::Button { name, .. } = it { Some((name, None)) } else { None }
    });
    answers.chain(buttons).take(ACTIONS - PRESS)
}

fn can_step(view: &View<'_>, unit: &UnitView<'_>, from: Cell, (dx, dy): (i32, i32)) -> bool {
    let to = Cell::new(from.x + dx, from.y + dy);
    match view.map().tile(to.x, to.y) {
        Tile::Ground | Tile::Shallows | Tile::Ramp => true,
        _ if unit.rules().flies => view.map().bounds().contains(to),
        Tile::Tree => !view.is_tree(to),
        Tile::Water => unit.rules().movement != Default::default(),
        _ => false,
    }
}

/// Sets 1 for each action that could do something. The masks start as zeros.
pub fn write_masks(view: &View<'_>, side: &Side, masks: &mut [Mask]) {
    masks.iter_mut().for_each(|mask| mask[CONTINUE] = 1);
    masks[0][PRESS..][..presses(view).count()].fill(1);
    for member in side.members() {
        let (mask, Some(unit)) = (&mut masks[member.row], view.unit(member.seen.id)) else {
            continue;
        };
        let (rules, cell) = (unit.rules(), Cell::of(unit.position()));
        if rules.speed > Fx::ZERO {
            (mask[HOLD], mask[ADVANCE]) = (1, 1);
            mask[MINE..=CHOP].fill(rules.gather.is_some().into());
            for (allowed, direction) in mask[MOVE..].iter_mut().zip(DIRECTIONS) {
                *allowed = can_step(view, &unit, cell, direction).into();
            }
        }
        mask[ATTACK..][..member.enemies().len()].fill(rules.attack.is_some().into());
        uses(&unit).enumerate().for_each(|(index, entry)| {
            mask[USE + index] = i8::from(match entry {
                Use::Ability(it) => it.can_learn || it.obstacle.is_none(),
                Use::Job(job) => unit.check_job(job).is_ok(),
                Use::Build(kind) => view.check_unit(kind).is_ok(),
            });
        });
    }
}

/// Adds the commands for an action in each row. One that cannot be done gives none.
pub fn carry_out(view: &View<'_>, side: &Side, actions: &[u8], commands: &mut Vec<Command>) {
    if let Some((name, answer)) =
        usize::from(actions[0]).checked_sub(PRESS).and_then(|it| presses(view).nth(it))
    {
        commands.push(Command::Press { name: name.clone(), answer });
    }
    for member in side.members() {
        let action = usize::from(actions[member.row]);
        let Some(unit) = view.unit(member.seen.id).filter(|_| action != CONTINUE) else { continue };
        let entry = action.checked_sub(USE).and_then(|it| uses(&unit).nth(it));
        let building = unit.id();
        let order = match entry {
            Some(Use::Job(job)) => {
                commands.extend(match job {
                    Job::Train(unit) => Some(Command::Train { building, unit }),
                    Job::Upgrade(unit) => Some(Command::Upgrade { building, unit }),
                    Job::Research(research) => Some(Command::Research { building, research }),
                    _ => None,
                });
                None
            }
            Some(Use::Ability(it)) if it.can_learn => {
                commands.push(Command::Learn { hero: unit.id(), ability: it.ability });
                None
            }
            Some(Use::Ability(it)) => unit.advise_cast(Order::Cast(it.ability, Target::None)),
            Some(Use::Build(kind)) => {
                let site =
                    nearest_cell(unit.position(), |cell| view.check_site(kind, cell).is_ok());
                site.map(|cell| Order::Build(kind, cell))
            }
            None => order_for(view, side, member, &unit, action),
        };
        if let Some(order) = order.filter(|&it| unit.order() != Some(it)) {
            commands.extend([
                Command::select(Selection(0), [unit.id()]),
                Command::order(Selection(0), order),
            ]);
        }
    }
}

fn order_for(
    view: &View<'_>,
    side: &Side,
    member: Member<'_>,
    unit: &UnitView<'_>,
    action: usize,
) -> Option<Order> {
    let (at, gathers) = (unit.position(), unit.rules().gather.is_some());
    match action {
        HOLD..ATTACK if unit.rules().speed == Fx::ZERO => None,
        ATTACK..USE if unit.rules().attack.is_none() => None,
        HOLD => Some(Order::Hold),
        ADVANCE if matches!(unit.order(), Some(Order::AttackMove(_))) => None,
        ADVANCE => {
            let enemy = member.enemies().next().and_then(|it| view.unit(it.id));
            Some(Order::AttackMove(enemy.map_or(side.enemy_home, |it| it.position())))
        }
        MINE if gathers => {
            let mines = view.units().filter(|it| it.gold_left().is_some());
            mines.min_by_key(|it| at.distance(it.position())).map(|it| Order::Mine(it.id()))
        }
        CHOP if gathers && !matches!(unit.order(), Some(Order::Chop(_))) => {
            nearest_cell(at, |cell| view.is_tree(cell)).map(Order::Chop)
        }
        MOVE..ATTACK => {
            let direction @ (dx, dy) = DIRECTIONS[action - MOVE];
            can_step(view, unit, Cell::of(at), direction)
                .then(|| Order::Move(at + Offset::from_ints(dx * STRIDE, dy * STRIDE)))
        }
        ATTACK..USE => member.enemies().nth(action - ATTACK).map(|it| Order::Attack(it.id)),
        _ => None,
    }
}

/// The first cell that fits, in squares that widen around a place.
fn nearest_cell(around: Pos, fits: impl Fn(Cell) -> bool) -> Option<Cell> {
    let centre = Cell::of(around);
    (0..=SEARCH).find_map(|reach| {
        let is_on_edge =
            |cell: &Cell| (cell.x - centre.x).abs().max((cell.y - centre.y).abs()) == reach;
        Rect::around(centre, reach).cells().filter(is_on_edge).find(|&cell| fits(cell))
    })
}
