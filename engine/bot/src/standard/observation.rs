//! The seat's view at one decision, sorted into the lists that the bot asks about.

use tercio_core::{Fx, Pos, SeatId};
use tercio_nav::{Cell, Rect};
use tercio_rts::{
    FactionRules, GroundItem, Job, Map, MineRules, Order, Owner, PlayerView, Remembered,
    ResearchType, Resource, Rules, UnitId, UnitRules, UnitType, UnitView, View,
};

use super::roles::{is_hall, is_soldier, is_worker};

/// Enemies within this of a building are in the base.
const BASE_RADIUS: i32 = 18;

/// A unit or building, in sight or remembered.
pub(super) struct KnownUnit {
    pub(super) id: UnitId,
    pub(super) kind: UnitType,
    pub(super) at: Pos,
    pub(super) health_percent: i32,
    pub(super) is_finished: bool,
    /// Whom it is fighting, and what it is aboard.
    pub(super) foe: Option<UnitId>,
    pub(super) carrier: Option<UnitId>,
    pub(super) order: Option<Order>,
    pub(super) jobs: Vec<Job>,
    /// What is left in a mine, which is taken to be plenty while it is out of sight.
    pub(super) gold: u32,
}

impl KnownUnit {
    fn seen(unit: &UnitView<'_>) -> KnownUnit {
        KnownUnit {
            id: unit.id(),
            kind: unit.kind(),
            at: unit.position(),
            health_percent: (i64::from(unit.health().max(0)) * 100
                / i64::from(unit.stats().health.max(1))) as i32,
            is_finished: unit.construction().is_none(),
            foe: unit.foe(),
            carrier: unit.carrier(),
            order: unit.order(),
            jobs: unit.jobs().to_vec(),
            gold: unit.gold_left().unwrap_or(0),
        }
    }

    fn is_chopping(&self) -> bool {
        matches!(self.order, Some(Order::Chop(_)))
    }

    fn remembered(building: &Remembered) -> KnownUnit {
        let (id, kind, at) = (building.id, building.kind, building.position);
        KnownUnit {
            id,
            kind,
            at,
            health_percent: 100,
            is_finished: true,
            foe: None,
            carrier: None,
            order: None,
            jobs: Vec::new(),
            gold: u32::MAX,
        }
    }
}

pub(super) struct Observation<'a> {
    pub(super) view: View<'a>,
    pub(super) rules: &'a Rules,
    pub(super) map: &'a Map,
    pub(super) seat: SeatId,
    player: PlayerView<'a>,
    pub(super) now: u32,
    pub(super) supply_used: i64,
    pub(super) supply_cap: i64,
    /// Its units and buildings, with those that are aboard another.
    pub(super) own: Vec<KnownUnit>,
    pub(super) allied_soldiers: Vec<KnownUnit>,
    /// The units and buildings of rivals who are still playing.
    pub(super) foes: Vec<KnownUnit>,
    pub(super) foe_buildings: Vec<KnownUnit>,
    /// Other hostile units.
    pub(super) creeps: Vec<KnownUnit>,
    pub(super) mines: Vec<KnownUnit>,
    /// Other buildings.
    pub(super) other_buildings: Vec<KnownUnit>,
    pub(super) items: Vec<GroundItem>,
}

pub(super) fn is_near(a: Pos, cells: i32, b: Pos) -> bool {
    a.is_within(Fx::from_int(cells), b)
}

impl<'a> Observation<'a> {
    /// There is none once the seat is out of the match.
    pub(super) fn of(view: &View<'a>) -> Option<Observation<'a>> {
        let player = view.player(view.seat()?).filter(|player| player.is_playing())?;
        let amount = |amount: u64| amount.min(1 << 40) as i64;
        let mut observation = Observation {
            view: *view,
            rules: view.rules(),
            map: view.map(),
            seat: player.seat(),
            now: view.tick(),
            player,
            supply_used: amount(player.supply_used()),
            supply_cap: amount(player.supply_limit()),
            own: Vec::new(),
            allied_soldiers: Vec::new(),
            foes: Vec::new(),
            foe_buildings: Vec::new(),
            creeps: Vec::new(),
            mines: Vec::new(),
            other_buildings: Vec::new(),
            items: view.items().collect(),
        };
        let is_mine = |unit: &UnitView<'_>| unit.rules().mine.is_some();
        observation.mines.extend(view.own_units().filter(is_mine).map(|it| KnownUnit::seen(&it)));
        let rivals: Vec<_> = observation.rivals().map(Owner::Seat).collect();
        observation.own = view.own_units().map(|unit| KnownUnit::seen(&unit)).collect();
        view.units()
            .filter(|unit| unit.owner() != Owner::Seat(player.seat()))
            .for_each(|unit| observation.classify(KnownUnit::seen(&unit), unit.owner(), &rivals));
        view.remembered()
            .for_each(|it| observation.classify(KnownUnit::remembered(&it), it.owner, &rivals));
        Some(observation)
    }

    fn classify(&mut self, known: KnownUnit, owner: Owner, rivals: &[Owner]) {
        let unit = self.unit(&known);
        let list = match (rivals.contains(&owner), unit.is_building()) {
            (true, true) if !unit.invulnerable => &mut self.foe_buildings,
            _ if unit.mine.is_some() => &mut self.mines,
            (_, true) => &mut self.other_buildings,
            _ if unit.invulnerable => return,
            (true, _) => &mut self.foes,
            _ if self.view.is_hostile(owner) => &mut self.creeps,
            _ if owner != Owner::Nobody && is_soldier(unit) => &mut self.allied_soldiers,
            _ => return,
        };
        list.push(known);
    }

    pub(super) fn rivals(&self) -> impl Iterator<Item = SeatId> {
        let playing =
            self.view.players().filter(|player| player.is_playing()).map(|player| player.seat());
        playing.filter(|&seat| self.view.is_hostile(seat.into()))
    }

    /// Where its rivals began, which the map shows to everyone.
    pub(super) fn rival_starts(&self) -> Vec<Cell> {
        let starts = self.view.starts();
        self.rivals().filter_map(|seat| starts.get(seat.index()).copied()).collect()
    }

    pub(super) fn faction_of(&self, seat: SeatId) -> Option<&'a FactionRules> {
        self.rules.faction(self.view.player(seat)?.faction())
    }

    pub(super) fn amount(&self, resource: Resource) -> i64 {
        self.player.amount(resource).min(1 << 40) as i64
    }

    /// Whether upkeep takes some of its income, or would after one more soldier.
    pub(super) fn is_near_upkeep(&self) -> bool {
        self.rules.game().upkeep.iter().any(|band| self.supply_used + 4 > i64::from(band.above))
    }

    pub(super) fn yield_of(&self, mine: &KnownUnit) -> Option<Resource> {
        self.unit(mine).mine.as_ref().map(MineRules::yields)
    }

    /// Whether the map has trees or mines of a resource.
    pub(super) fn has_source_of(&self, resource: Resource) -> bool {
        resource == Resource::Lumber
            || self.mines.iter().any(|it| self.yield_of(it) == Some(resource))
    }

    pub(super) fn unit(&self, known: &KnownUnit) -> &'a UnitRules {
        self.rules.unit(known.kind)
    }

    /// A soldier that is cutting trees counts among these, and not among the soldiers.
    pub(super) fn workers(&self) -> impl Iterator<Item = &KnownUnit> {
        self.own
            .iter()
            .filter(|it| it.carrier.is_none() && (is_worker(self.unit(it)) || it.is_chopping()))
    }

    pub(super) fn soldiers(&self) -> impl Iterator<Item = &KnownUnit> {
        self.own
            .iter()
            .filter(|it| it.carrier.is_none() && is_soldier(self.unit(it)) && !it.is_chopping())
    }

    pub(super) fn buildings(&self) -> impl Iterator<Item = &KnownUnit> {
        self.own.iter().filter(|it| self.unit(it).is_building())
    }

    pub(super) fn halls(&self) -> impl Iterator<Item = &KnownUnit> {
        self.buildings().filter(|it| is_hall(self.unit(it)))
    }

    pub(super) fn depots(&self, resource: Resource) -> impl Iterator<Item = &KnownUnit> {
        self.buildings().filter(move |it| self.unit(it).takes_deliveries_of(resource))
    }

    pub(super) fn passengers(&self, carrier: &KnownUnit) -> impl Iterator<Item = &KnownUnit> {
        self.own.iter().filter(|it| it.carrier == Some(carrier.id))
    }

    pub(super) fn can_board(&self, unit: &KnownUnit, carrier: &KnownUnit) -> bool {
        self.view.unit(unit.id).is_some_and(|it| it.check_boarding(carrier.id).is_ok())
    }

    /// Hostile units near a place, creeps included.
    pub(super) fn foes_near(&self, at: Pos, cells: i32) -> impl Iterator<Item = &KnownUnit> {
        self.foes.iter().chain(&self.creeps).filter(move |it| is_near(it.at, cells, at))
    }

    /// Hostile fighters among its buildings. Creeps must come closer, since some live next door.
    pub(super) fn intruders(&self) -> impl Iterator<Item = &KnownUnit> {
        let buildings: Vec<_> = self.buildings().map(|it| it.at).collect();
        let hostile = self
            .foes
            .iter()
            .map(|it| (it, BASE_RADIUS))
            .chain(self.creeps.iter().map(|it| (it, BASE_RADIUS / 2)));
        hostile
            .filter(move |&(it, cells)| {
                !is_worker(self.unit(it)) && buildings.iter().any(|&at| is_near(at, cells, it.at))
            })
            .map(|(it, _)| it)
    }

    pub(super) fn sees(&self, at: Pos) -> bool {
        self.view.is_visible(Cell::of(at))
    }

    /// Whether it sees a place and the ground `cells` away on each side.
    pub(super) fn sees_around(&self, at: Pos, cells: i32) -> bool {
        let Cell { x, y } = Cell::of(at);
        Rect::new(-1, -1, 3, 3)
            .cells()
            .step_by(2)
            .all(|it| self.view.is_visible(Cell::new(x + it.x * cells, y + it.y * cells)))
    }

    pub(super) fn can_hit(&self, attacker: UnitType, target: UnitType) -> bool {
        self.rules.unit(attacker).weapon_against(self.rules.unit(target)).is_some()
    }

    pub(super) fn has_researched(&self, research: ResearchType) -> bool {
        self.player.researched().contains(&research)
    }
}
