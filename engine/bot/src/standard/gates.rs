//! Bars a narrow pass on the enemy's way in with a row of gates.

use tercio_core::Pos;
use tercio_nav::{Cell, Distances, Grid, Rect};
use tercio_rts::{Rules, UnitType};

use super::Context;
use super::intel::MapIntel;
use super::observation::{Observation, is_near};
use super::planner::Planner;
use super::roles::{is_worker, own_form};

const MOST_GATES: i32 = 4;
/// How many cells of the approach it searches. A gate further out could not be defended.
const SEARCHED: usize = 40;
/// A row is of use only if the walk from one side of it to the other is then longer than this.
const DETOUR: i32 = 30;
/// Enemies within this of a gate are at it, and soldiers within twice this can come to its aid.
const ALARM: i32 = 10;

#[derive(Clone)]
pub(super) struct Gateway {
    kind: UnitType,
    sites: Vec<Cell>,
}

/// Whether a type is a closed building that can open itself.
pub(super) fn is_gate(rules: &Rules, kind: UnitType) -> bool {
    let unit = rules.unit(kind);
    let mut forms = unit.abilities.iter().filter_map(|it| own_form(rules, it.id()));
    unit.is_building() && !unit.passable && forms.any(|form| rules.unit(form).passable)
}

impl Gateway {
    /// The pass that the fewest gates of a type would close, if there is one.
    pub(super) fn find(
        observation: &Observation<'_>,
        intel: &MapIntel,
        kind: UnitType,
    ) -> Option<Gateway> {
        let (terrain, side) =
            (intel.ground.layer(1), observation.rules.unit(kind).footprint.into());
        let ways = intel.approach.iter().take(SEARCHED).map(|&at| Cell::of(at));
        let rows = ways.flat_map(|at| [(1, 0), (0, 1)].map(|step| row(terrain, at, step, side)));
        let is_buildable = |sites: &Vec<Cell>| {
            sites.iter().all(|&it| observation.view.check_site(kind, it).is_ok())
        };
        Some(Gateway { kind, sites: rows.flatten().filter(is_buildable).min_by_key(Vec::len)? })
    }

    /// Builds one gate at a time, so that the pass stays open through those that are done.
    pub(super) fn plan(&self, planner: &mut Planner<'_>) {
        let observation = planner.context.observation;
        let is_free = |&&site: &&Cell| observation.view.check_site(self.kind, site).is_ok();
        if let Some(&site) = self.sites.iter().find(is_free)
            && planner.census.ordered(self.kind) == 0
            && observation.foes_near(site.centre(), ALARM).next().is_none()
            && !planner.is_at_limit(self.kind)
            && planner.unlock(self.kind)
        {
            planner.build_at(self.kind, |_, _| Some(site));
        }
    }
}

/// The sites of gates that would fill the open ground through `at` from wall to wall, along an
/// axis, and leave no short way round.
fn row(terrain: &Grid, at: Cell, (dx, dy): (i32, i32), side: i32) -> Option<Vec<Cell>> {
    let site = |steps: i32| Cell::new(at.x + dx * steps, at.y + dy * steps);
    let fits = |&steps: &i32| terrain.is_all_open(Rect::around(site(steps), side));
    let first = (0..MOST_GATES * side).map(|it| -it).take_while(fits).last()?;
    let steps = (0..MOST_GATES).map(|index| first + index * side);
    let sites: Vec<_> = steps.take_while(fits).map(site).collect();

    let area = Rect::around(at, 4 * DETOUR);
    let local = |cell: Cell| Cell::new(cell.x - area.x, cell.y - area.y);
    let mut open =
        Grid::from_fn(area.width, area.height, |x, y| terrain.is_open(area.x + x, area.y + y));
    sites.iter().for_each(|&it| open.fill(Rect::around(local(it), side), false));
    let [before, behind] = [-1, 1].map(|sign| {
        let out = sign * (side / 2 + 1);
        local(Cell::new(at.x + dy * out, at.y + dx * out))
    });
    let is_barred = [before, behind].iter().all(|it| open.is_open(it.x, it.y))
        && Distances::new(&open, &[before], DETOUR).to(behind).is_none();
    is_barred.then_some(sites)
}

/// A gate is shut only against enemies whom the soldiers nearby could not beat, since it keeps
/// those soldiers from the fight too.
pub(super) fn should_be_shut(context: &Context<'_>, gate: Pos) -> bool {
    let Context { observation, catalogue, .. } = *context;
    let raiders = |cells| {
        let near = observation.foes.iter().filter(move |it| is_near(it.at, cells, gate));
        near.filter(|it| !is_worker(observation.unit(it)))
    };
    let soldiers = observation.soldiers().chain(&observation.allied_soldiers);
    let guards = soldiers.filter(|it| is_near(it.at, 2 * ALARM, gate));
    raiders(ALARM).next().is_some()
        && catalogue.strength(raiders(2 * ALARM)) > catalogue.strength(guards)
}
