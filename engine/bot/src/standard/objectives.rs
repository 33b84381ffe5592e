//! Where the army is needed.

use tercio_core::Pos;

use super::intel::PlaceKind;
use super::observation::{KnownUnit, Observation, is_near};
use super::roles::is_hall;
use super::{Context, SECOND};

/// Units within this of a squad's middle count toward the fight that it is in.
pub(super) const BATTLE_RADIUS: i32 = 26;
/// From this tick on, a rival is likely to have a hall at another mine.
const RAIDS_FROM: u32 = 600 * SECOND;
/// A larger squad is sent straight to its goal. It is longer than a leg, so stages would only
/// make it get in its own way.
pub(super) const LARGE_SQUAD: usize = 60;

/// Where enemies are among its buildings, and how strong they are.
pub(super) fn threat(context: &Context<'_>) -> Option<(Pos, u64)> {
    let Context { observation, catalogue, intel, .. } = *context;
    let nearest = observation.intruders().min_by_key(|it| it.at.distance(intel.home))?;
    Some((nearest.at, catalogue.strength(observation.foes_near(nearest.at, BATTLE_RADIUS))))
}

fn can_harm(observation: &Observation<'_>, squad: &[&KnownUnit], foe: &KnownUnit) -> bool {
    squad.iter().take(32).any(|own| observation.can_hit(own.kind, foe.kind))
}

/// An army that passes by is met, and not left to walk into the base.
pub(super) fn army_in_sight(context: &Context<'_>, squad: &[&KnownUnit], at: Pos) -> Option<Pos> {
    let Context { observation, intel, .. } = *context;
    let near = observation
        .foes
        .iter()
        .filter(|it| is_near(it.at, 2 * BATTLE_RADIUS, at) && can_harm(observation, squad, it));
    let nearest = near.clone().map(|it| it.at).min_by_key(|it| it.distance(at))?;
    let is_army = near.count() >= (squad.len() / 4).min(LARGE_SQUAD / 4);
    (is_army && (squad.len() > LARGE_SQUAD || intel.ground.clear_line(1, at, nearest)))
        .then_some(nearest)
}

/// The nearest place where a rival has, or may have, a base. Halls come before other buildings,
/// since a rival who keeps an income makes good any loss.
pub(super) fn base(context: &Context<'_>, squad: &[&KnownUnit], at: Pos) -> Option<Pos> {
    let Context { observation, catalogue, intel, .. } = *context;
    let strength = catalogue.strength(squad.iter().copied());
    let buildings = observation.foe_buildings.iter().filter(|it| can_harm(observation, squad, it));
    let halls = buildings.clone().filter(|it| is_hall(observation.unit(it))).map(|it| it.at);
    let mines = intel.rival_mines().filter(|it| {
        observation.now > RAIDS_FROM && it.is_stale(observation.now) && it.guards < strength / 2
    });
    let distance = |place: &Pos| place.distance(at);
    let income = halls.chain(mines.map(|it| it.at)).min_by_key(distance);
    let known = income.or_else(|| buildings.map(|it| it.at).min_by_key(distance));
    let unseen = intel.of(PlaceKind::Start).filter(|it| it.seen_at.is_none()).map(|it| it.at);
    known.into_iter().chain(unseen).min_by_key(distance)
}
