//! Decides what to spend on. Wishes come in order of need, and one that must wait keeps its price
//! from those after it.

use tercio_core::{Dice, Pos};
use tercio_rts::{Command, Job, Order, ResearchType, UnitRules, UnitType};

use super::atlas::Atlas;
use super::catalogue::{Catalogue, mentions, price};
use super::hands::Hands;
use super::picture::{Picture, Piece, is_near};
use super::temper::Temper;
use super::{sites, workers};

/// How many prerequisites deep it looks. Rules may ask for things in a circle.
const DEEPEST: u32 = 8;

pub(super) struct Context<'a> {
    pub(super) picture: &'a Picture<'a>,
    pub(super) catalogue: &'a Catalogue,
    pub(super) temper: &'a Temper,
    pub(super) atlas: &'a Atlas,
}

struct Planner<'a> {
    picture: &'a Picture<'a>,
    catalogue: &'a Catalogue,
    atlas: &'a Atlas,
    hands: &'a mut Hands,
    dice: &'a mut Dice,
    /// What is left for the next wish, which may be less than nothing.
    gold: i64,
    lumber: i64,
    supply: i64,
    /// By type: those finished, and those finished or on their way.
    finished: Vec<usize>,
    ordered: Vec<usize>,
    researching: Vec<ResearchType>,
    has_built: bool,
}

pub(super) fn spend(context: &Context<'_>, hands: &mut Hands, dice: &mut Dice) {
    let Context { picture, catalogue, temper, .. } = *context;
    let mut planner = Planner::new(context, hands, dice);
    let mines = workers::worked_mines(picture).len();
    let soldiers = picture.soldiers().count();
    let is_pressed = picture.intruders().count() > soldiers / 2 + 1;

    planner.wish_for_workers(mines, 2);
    planner.wish_for_supply();
    if planner.lacks_gold() || (mines < temper.mines_at(picture.now) && !is_pressed) {
        planner.wish_for_expansion();
    }
    if let Some(&first) = catalogue.soldiers.iter().min_by_key(|&&kind| planner.missing(kind)) {
        planner.unlock(first, DEEPEST);
    }
    planner.wish_for_workers(mines, 1);
    catalogue.heroes.iter().take(1).for_each(|&hero| planner.have(hero, 1));
    if !is_pressed && soldiers >= 6 && picture.now >= temper.advance_at {
        planner.wish_for_advance(temper, soldiers);
    }
    planner.wish_for_soldiers(temper);
    planner.wish_for_more_trainers(temper);
    if let Some(tower) = catalogue.tower.filter(|_| soldiers >= 8) {
        planner.have(tower, temper.towers);
    }
}

impl<'a> Planner<'a> {
    fn new(context: &Context<'a>, hands: &'a mut Hands, dice: &'a mut Dice) -> Planner<'a> {
        let Context { picture, catalogue, atlas, .. } = *context;
        let counts = vec![0; picture.rules.unit_types().len()];
        let mut planner = Planner {
            picture,
            catalogue,
            atlas,
            hands,
            dice,
            gold: picture.gold,
            lumber: picture.lumber,
            supply: picture.supply_cap - picture.supply_used,
            finished: counts.clone(),
            ordered: counts,
            researching: Vec::new(),
            has_built: false,
        };
        picture.own.iter().for_each(|piece| planner.count(piece));
        planner
    }

    fn count(&mut self, piece: &Piece) {
        self.finished[usize::from(piece.kind.0)] += usize::from(piece.is_finished);
        self.ordered[usize::from(piece.kind.0)] += 1;
        for job in &piece.jobs {
            match *job {
                Job::Train(kind) => self.ordered[usize::from(kind.0)] += 1,
                Job::Research(research) => self.researching.push(research),
                _ => {}
            }
        }
        if let Some(Order::Build(kind, _)) = piece.order {
            self.ordered[usize::from(kind.0)] += 1;
            self.reserve(self.rules(kind).gold, self.rules(kind).lumber);
        }
    }

    fn rules(&self, kind: UnitType) -> &'a UnitRules {
        self.picture.rules.unit(kind)
    }

    fn ordered(&self, kind: UnitType) -> usize {
        self.ordered[usize::from(kind.0)]
    }

    /// Wishes for one `share`th of the workers that the mines and trees can use.
    fn wish_for_workers(&mut self, mines: usize, share: usize) {
        if let Some(worker) = self.catalogue.worker {
            let diggers = workers::crew(self.rules(worker)) * mines;
            self.have(
                worker,
                (diggers + workers::loggers(self.picture, self.catalogue, mines) + 1) / share,
            );
        }
    }

    fn wish_for_supply(&mut self) {
        let Some(farm) = self.catalogue.farm else { return };
        let given = self.picture.rules.unit_types().map(|kind| {
            let coming =
                if kind == farm { self.ordered(kind) } else { self.finished[usize::from(kind.0)] };
            coming as i64 * i64::from(self.rules(kind).provides_supply)
        });
        let given: i64 = given.sum();
        let trainers =
            self.picture.buildings().filter(|it| !self.picture.unit(it).trains.is_empty()).count()
                as i64;
        let limit = i64::from(self.picture.rules.game().supply_limit);
        if given < limit
            && self.picture.supply_used < limit
            && given - self.picture.supply_used < 1 + 2 * trainers
        {
            self.have(farm, self.ordered(farm) + 1);
        }
    }

    /// Whether the mines beside its halls are nearly empty.
    fn lacks_gold(&self) -> bool {
        let is_served = |mine: &&Piece| {
            self.picture.halls().any(|hall| is_near(hall.at, workers::MINE_REACH, mine.at))
        };
        let left: u64 =
            self.picture.mines.iter().filter(is_served).map(|mine| u64::from(mine.gold)).sum();
        self.catalogue.hall.is_some_and(|hall| left < 4 * price(self.rules(hall)))
    }

    fn wish_for_expansion(&mut self) {
        let Some(hall) = self.catalogue.hall else { return };
        let is_coming = self.ordered(hall) > self.finished[usize::from(hall.0)];
        let Some(mine) =
            self.atlas.expansion(self.picture).filter(|mine| mine.guards == 0 && !is_coming)
        else {
            return;
        };
        if self.unlock(hall, DEEPEST) {
            self.build(hall, Some(mine.at));
        }
    }

    /// Works toward the next kind of soldier, and researches what helps the ones that it has.
    fn wish_for_advance(&mut self, temper: &Temper, soldiers: usize) {
        let locked = self.catalogue.soldiers.iter().copied().filter(|&kind| self.missing(kind) > 0);
        if let Some(next) =
            locked.max_by_key(|&kind| temper.liking(kind) * 2 / self.missing(kind) as u64)
        {
            self.unlock(next, DEEPEST);
        }
        let helped = |research: &ResearchType| -> usize {
            self.picture
                .rules
                .research(*research)
                .units
                .iter()
                .map(|unit| self.ordered(unit.id()))
                .sum()
        };
        let open =
            self.catalogue.research.iter().copied().filter(|&it| !self.picture.has_researched(it));
        if let Some(best) =
            open.filter(|it| helped(it) >= 6).max_by_key(helped).filter(|_| soldiers >= 10)
        {
            self.research(best, DEEPEST);
        }
    }

    /// Trains, in each free building, the kind that it has fewest of for its liking.
    fn wish_for_soldiers(&mut self, temper: &Temper) {
        let mut open: Vec<_> = self
            .catalogue
            .soldiers
            .iter()
            .copied()
            .filter(|&kind| self.missing(kind) == 0)
            .collect();
        let appeals: Vec<_> =
            open.iter().map(|&kind| (kind, self.appeal(kind) * temper.liking(kind))).collect();
        let appeal = |kind| appeals.iter().find(|it| it.0 == kind).map_or(1, |it| it.1.max(1));
        open.sort_by_key(|&kind| {
            (self.ordered(kind) as u64 + 1) * price(self.rules(kind)) * 1000 / appeal(kind)
        });
        let Some(&best) = open.first() else { return };
        for kind in open {
            // A building may stand idle rather than flood the army with what only it can train.
            let share = |kind| {
                (self.ordered(kind) as u64 + 1) * price(self.rules(kind)) * 1000 / appeal(kind)
            };
            if share(kind) <= 2 * share(best) || self.gold > 400 {
                self.have(kind, self.ordered(kind) + 1);
            }
        }
    }

    /// Strength for the price, in thousandths, weighed by how well it hits the enemy's soldiers.
    fn appeal(&self, kind: UnitType) -> u64 {
        let foes: Vec<_> = self.atlas.enemy_soldiers().take(64).collect();
        let percent = |&foe: &UnitType| match self.picture.can_hit(kind, foe) {
            true => (self.picture.rules.damage_multiplier(kind, foe) * 100).round().max(0) as u64,
            false if self.rules(kind).attack.is_none() => 100,
            false => 0,
        };
        let fit = (foes.iter().map(percent).sum::<u64>() + 400) / (foes.len() as u64 + 4);
        let worth =
            (self.catalogue.strength_of(kind) * 1000 / price(self.rules(kind))).min(1 << 16);
        worth * worth / 1000 * fit / 100
    }

    /// Adds a building for soldiers when gold piles up behind those that it has.
    fn wish_for_more_trainers(&mut self, temper: &Temper) {
        let open = self.catalogue.soldiers.iter().copied().filter(|&kind| self.missing(kind) == 0);
        let Some(soldier) = open.max_by_key(|&kind| self.appeal(kind) * temper.liking(kind)) else {
            return;
        };
        let Some(trainer) = self.maker(|unit| mentions(&unit.trains, soldier)) else { return };
        let is_settled = self.ordered(trainer) == self.finished[usize::from(trainer.0)];
        if is_settled
            && self.supply > 0
            && self.gold > price(self.rules(trainer)) as i64 + 40 * self.ordered(trainer) as i64
        {
            self.have(trainer, (self.ordered(trainer) + 1).min(6));
        }
    }

    /// The type to rely on for something: one that it has if possible, and else the cheapest.
    fn maker(&self, makes: impl Fn(&UnitRules) -> bool) -> Option<UnitType> {
        let had = self.picture.rules.unit_types().filter(|&kind| self.ordered(kind) > 0);
        had.chain(self.catalogue.all.iter().copied()).find(|&kind| makes(self.rules(kind)))
    }

    fn prerequisites(&self, kind: UnitType) -> impl Iterator<Item = UnitType> + use<'a> {
        let maker = self.maker(|unit| mentions(&unit.trains, kind) || mentions(&unit.builds, kind));
        self.rules(kind).requires.iter().map(|it| it.id()).chain(maker)
    }

    /// How many buildings and researches stand between it and ordering `kind`.
    fn missing(&self, kind: UnitType) -> usize {
        let research = self
            .rules(kind)
            .requires_research
            .iter()
            .filter(|it| !self.picture.has_researched(it.id()));
        self.prerequisites(kind).filter(|it| self.finished[usize::from(it.0)] == 0).count()
            + research.count()
    }

    /// Works on what `kind` still needs, and tells whether it needs nothing.
    fn unlock(&mut self, kind: UnitType, depth: u32) -> bool {
        let research = self.rules(kind).requires_research.iter().map(|it| it.id());
        self.provide(self.prerequisites(kind), research, depth)
    }

    fn provide(
        &mut self,
        mut units: impl Iterator<Item = UnitType>,
        mut research: impl Iterator<Item = ResearchType>,
        depth: u32,
    ) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return false };
        if let Some(unit) = units.find(|it| self.finished[usize::from(it.0)] == 0) {
            if self.ordered(unit) == 0 {
                self.obtain(unit, depth);
            }
            return false;
        }
        research
            .find(|&it| !self.picture.has_researched(it))
            .map(|it| self.research(it, depth))
            .is_none()
    }

    fn have(&mut self, kind: UnitType, count: usize) {
        let limit = self.rules(kind).limit as usize;
        if self.ordered(kind) < count && (limit == 0 || self.ordered(kind) < limit) {
            self.obtain(kind, DEEPEST);
        }
    }

    fn obtain(&mut self, kind: UnitType, depth: u32) {
        let unit = self.rules(kind);
        if !self.unlock(kind, depth) || (unit.supply > 0 && self.supply < i64::from(unit.supply)) {
            return;
        }
        if unit.is_building() {
            self.build(kind, None);
        } else if let Some(building) = self.idle(|maker| mentions(&maker.trains, kind))
            && self.reserve(unit.gold, unit.lumber)
            && self.hands.command(building.id, Command::Train { building: building.id, unit: kind })
        {
            self.supply -= i64::from(unit.supply);
            self.ordered[usize::from(kind.0)] += 1;
        }
    }

    fn build(&mut self, kind: UnitType, mine: Option<Pos>) {
        let (picture, unit) = (self.picture, self.rules(kind));
        // One a glance, since the next could not see where this one is to stand.
        if !self.reserve(unit.gold, unit.lumber) || std::mem::replace(&mut self.has_built, true) {
            return;
        }
        let site = match mine {
            Some(mine) => sites::at_mine(picture, self.atlas, mine, kind),
            None => {
                let mut bases = picture.halls().map(|hall| hall.at).chain([self.atlas.home]);
                bases.find_map(|base| sites::in_base(picture, self.atlas, base, kind, self.dice))
            }
        };
        let builds = |worker: &UnitRules| mentions(&worker.builds, kind);
        match site.and_then(|site| {
            Some((site, workers::free_worker(picture, self.hands, site.centre(), builds)?))
        }) {
            Some((site, worker)) => {
                self.hands.order(&[worker.id], &[Order::Build(kind, site)]);
                self.ordered[usize::from(kind.0)] += 1;
            }
            None => {
                (self.gold, self.lumber) =
                    (self.gold + i64::from(unit.gold), self.lumber + i64::from(unit.lumber))
            }
        }
    }

    fn research(&mut self, research: ResearchType, depth: u32) {
        let rules = self.picture.rules.research(research);
        let does_it = |unit: &UnitRules| mentions(&unit.researches, research);
        let units = rules.requires.iter().map(|it| it.id()).chain(self.maker(does_it));
        if !self.researching.contains(&research)
            && self.provide(units, rules.requires_research.iter().map(|it| it.id()), depth)
            && let Some(building) = self.idle(does_it)
            && self.reserve(rules.gold, rules.lumber)
        {
            self.hands.command(building.id, Command::Research { building: building.id, research });
            self.researching.push(research);
        }
    }

    fn idle(&self, suits: impl Fn(&UnitRules) -> bool) -> Option<&'a Piece> {
        let is_free =
            |it: &&Piece| it.is_finished && it.jobs.is_empty() && !self.hands.is_told(it.id);
        self.picture.buildings().filter(is_free).find(|it| suits(self.picture.unit(it)))
    }

    /// Sets a price aside, and tells whether it can be paid now. Gold is not kept for what lacks lumber.
    fn reserve(&mut self, gold: u32, lumber: u32) -> bool {
        let has_lumber = lumber == 0 || self.lumber >= i64::from(lumber);
        let has_gold = gold == 0 || self.gold >= i64::from(gold);
        self.lumber -= i64::from(lumber);
        self.gold -= if has_lumber { i64::from(gold) } else { 0 };
        has_gold && has_lumber
    }
}
