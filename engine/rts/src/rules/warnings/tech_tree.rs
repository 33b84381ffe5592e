//! Finds what a faction is offered but can never get, pay for or use.

use std::collections::{BTreeMap, BTreeSet};

use tercio_core::Fx;

use crate::document::Fault;
use crate::rules::*;

/// Each faction's tree may span all the rules, so only so many are walked.
const MAX_FACTIONS: usize = 64;

pub(super) fn dead_ends(tables: &Tables) -> Vec<Fault> {
    let factions = tables.faction.iter().take(MAX_FACTIONS);
    let faults = factions.flat_map(|(name, faction)| Tree::of(tables, name, faction).dead_ends());
    // Factions that share a unit share its faults.
    let mut seen = BTreeSet::new();
    faults.filter(|it| seen.insert(it.path.clone())).collect()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tech {
    Unit(UnitType),
    Research(ResearchType),
}

/// All that a faction can get, from what it starts with.
struct Tree<'a> {
    tables: &'a Tables,
    name: &'a str,
    faction: &'a FactionRules,
    reached: BTreeSet<Tech>,
    /// What is offered for a price, whether or not it is reached.
    offered: BTreeSet<Tech>,
    /// What is offered and not reached, under the prerequisite that it waits for.
    waiting: BTreeMap<Tech, Vec<Tech>>,
}

impl<'a> Tree<'a> {
    fn of(tables: &'a Tables, name: &'a str, faction: &'a FactionRules) -> Self {
        let (reached, offered, waiting) = Default::default();
        let mut tree = Self { tables, name, faction, reached, offered, waiting };
        let first = faction.units.iter().map(|(kind, _)| kind);
        let mut gained: Vec<Tech> = first.map(Tech::Unit).collect();
        while let Some(tech) = gained.pop() {
            if !tree.reached.insert(tech) {
                continue;
            }
            let mut candidates = tree.waiting.remove(&tech).unwrap_or_default();
            let offers = tree.offers(tech);
            candidates.extend(offers.into_iter().filter(|&it| tree.offered.insert(it)));
            for candidate in candidates {
                match tree.needs(candidate).find(|&it| !tree.has(it)) {
                    Some(need) => tree.waiting.entry(need).or_default().push(candidate),
                    None => gained.push(candidate),
                }
            }
            let made = tree.effects_of(tech).filter_map(|effect| effect.unit.as_ref());
            gained.extend(made.map(|it| Tech::Unit(it.id())));
        }
        tree
    }

    fn unit(&self, kind: UnitType) -> &'a UnitRules {
        &self.tables.unit.items[usize::from(kind.0)]
    }

    fn research(&self, research: ResearchType) -> &'a ResearchRules {
        &self.tables.research.items[usize::from(research.0)]
    }

    fn units(&self) -> impl Iterator<Item = &'a UnitRules> {
        self.reached.iter().filter_map(|tech| match *tech {
            Tech::Unit(kind) => Some(self.unit(kind)),
            Tech::Research(_) => None,
        })
    }

    /// An upgraded building counts as its earlier forms.
    fn has(&self, tech: Tech) -> bool {
        let Tech::Unit(kind) = tech else { return self.reached.contains(&tech) };
        let mut forms = self.unit(kind).later_forms().iter().chain([&kind]);
        forms.any(|&it| self.reached.contains(&Tech::Unit(it)))
    }

    fn offers(&self, tech: Tech) -> Vec<Tech> {
        match tech {
            Tech::Unit(kind) => {
                let unit = self.unit(kind);
                let research = unit.researches.iter().map(|it| Tech::Research(it.id()));
                unit.products().map(Tech::Unit).chain(research).collect()
            }
            Tech::Research(level) => {
                let all = (0..).map(ResearchType).zip(&self.tables.research.items);
                let next =
                    all.filter(|(_, it)| it.follows.as_ref().is_some_and(|it| it.id() == level));
                next.map(|(id, _)| Tech::Research(id)).collect()
            }
        }
    }

    fn needs(&self, tech: Tech) -> impl Iterator<Item = Tech> + use<'a> {
        let Requirement { units, research, .. } = match tech {
            Tech::Unit(kind) => self.unit(kind).requirement(),
            Tech::Research(research) => self.research(research).requirement(),
        };
        let units = units.iter().map(|it| Tech::Unit(it.id()));
        units.chain(research.iter().map(|it| Tech::Research(it.id())))
    }

    /// The effects of a unit's abilities.
    fn effects_of(&self, tech: Tech) -> impl Iterator<Item = &'a Effect> + use<'a> {
        let (all, own) = match tech {
            Tech::Unit(kind) => (&self.tables.ability.items, &self.unit(kind).abilities[..]),
            Tech::Research(_) => (&self.tables.ability.items, &[][..]),
        };
        let ranks = own.iter().flat_map(move |it| &all[usize::from(it.id().0)].ranks);
        ranks.flat_map(RankRules::all_effects)
    }

    fn name_of(&self, tech: Tech) -> (&'static str, &'a str) {
        match tech {
            Tech::Unit(kind) => ("unit", &self.tables.unit.names[usize::from(kind.0)]),
            Tech::Research(it) => ("research", &self.tables.research.names[usize::from(it.0)]),
        }
    }

    fn fault(&self, tech: Tech, key: &str, cause: impl Into<String>) -> Fault {
        let (table, name) = self.name_of(tech);
        Fault::new(format!("{table}.{name}.{key}"), cause)
    }

    /// The resources that the faction starts with, or that something of its own brings in.
    fn income(&self) -> BTreeSet<Resource> {
        let of_statuses = self.tables.status.items.iter().flat_map(|it| &it.triggers);
        let own = self.reached.iter().flat_map(|&it| self.effects_of(it));
        let effects = own.chain(of_statuses.flat_map(|it| &it.effects));
        let grants = effects.filter(|it| it.kind == EffectKind::Grant && it.amount.high > 0);
        let granted = grants.map(Effect::granted);
        let bounty = self.tables.unit.items.iter().find(|it| it.bounty > 0).map(|_| Resource::Gold);
        let stock = self.faction.goods().iter().map(|(resource, _)| resource);
        self.units().flat_map(loads_of).chain(granted).chain(bounty).chain(stock).collect()
    }

    fn dead_ends(&self) -> Vec<Fault> {
        let (faction, income, mut found) = (self.name, self.income(), Vec::new());
        for (&need, techs) in self.waiting.iter().filter(|(need, _)| !self.has(**need)) {
            let (table, name) = self.name_of(need);
            let key = if table == "unit" { "requires" } else { "requires_research" };
            let cause = format!("the faction `{faction}` can never get `{name}`");
            found.extend(techs.iter().map(|&it| self.fault(it, key, &cause)));
        }
        for &tech in &self.offered {
            let price = match tech {
                Tech::Unit(kind) => self.unit(kind).price(),
                Tech::Research(research) => self.research(research).price(),
            };
            if price.iter().any(|(resource, _)| !income.contains(&resource)) {
                let cause =
                    format!("the faction `{faction}` has no way to get a resource in this price");
                found.push(self.fault(tech, "cost", cause));
            }
        }
        let accepted: BTreeSet<_> =
            self.units().flat_map(|it| &it.accepts).map(Mention::id).collect();
        for &tech in &self.reached {
            let Tech::Unit(kind) = tech else { continue };
            let unit = self.unit(kind);
            let is_trained = self.offered.contains(&tech) && !unit.is_building();
            let is_free = unit.price() == Goods::default() && unit.supply == 0 && unit.limit == 0;
            let no_drop_off =
                format!("no building of the faction `{faction}` `accepts` one of these loads");
            let checks = [
                (loads_of(unit).any(|it| !accepted.contains(&it)), "gather", no_drop_off.as_str()),
                (is_trained && unit.speed == Fx::ZERO, "speed", "it is trained, and cannot move"),
                (
                    is_trained && is_free,
                    "gold",
                    "it is trained, and has no price, `supply` or `limit`",
                ),
            ];
            found.extend(checks.iter().filter(|it| it.0).map(|it| self.fault(tech, it.1, it.2)));
        }
        let names: BTreeSet<_> = self.reached.iter().map(|&it| self.name_of(it).1).collect();
        let foreign = self.faction.bot.build_order.iter().find(|it| !names.contains(it.as_str()));
        found.extend(foreign.map(|step| {
            let cause = format!("the faction can never get `{step}`");
            Fault::new(format!("faction.{faction}.bot.build_order"), cause)
        }));
        found
    }
}

fn loads_of(unit: &UnitRules) -> impl Iterator<Item = Resource> {
    let named = unit.gather.iter().flat_map(|it| it.loads.iter().map(|(resource, _)| resource));
    named.chain([Resource::Gold, Resource::Lumber]).filter(|&it| unit.load_of(it).is_some())
}
