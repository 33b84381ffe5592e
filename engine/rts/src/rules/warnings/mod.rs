//! Finds what the rules allow, but what would do nothing or the opposite of what it seems to say.

mod tech_tree;

use tercio_core::Fx;

use super::changes::are_for_the_worse;
use super::*;
use crate::document::Document;
use crate::input::nearest_name;

/// Every doubt about the linked tables of a document.
pub(super) fn find(tables: &Tables, document: &Document) -> Vec<InputError> {
    let mut warnings = Warnings { tables, found: Vec::new() };
    warnings.game();
    tables.unit.iter().for_each(|(name, it)| warnings.unit(&format!("unit.{name}"), it));
    for (id, (name, research)) in (0..).zip(tables.research.iter()) {
        warnings.research(&format!("research.{name}"), ResearchType(id), research);
    }
    tables.ability.iter().for_each(|(name, it)| warnings.ability(&format!("ability.{name}"), it));
    tables.status.iter().for_each(|(name, it)| warnings.status(&format!("status.{name}"), it));
    tables.item.iter().for_each(|(name, it)| warnings.item(&format!("item.{name}"), it));
    warnings.slips_of_the_pen();
    let located =
        warnings.found.into_iter().chain(tech_tree::dead_ends(tables)).filter_map(|fault| {
            let (needs_night, warning) = (fault.cause == NO_NIGHT, document.locate(fault));
            // Whoever turns the night off means to do without what the built-in rules have for it.
            (warning.line().is_some() || !needs_night).then_some(warning)
        });
    located.collect()
}

struct Warnings<'a> {
    tables: &'a Tables,
    found: Vec<Fault>,
}

impl<'a> Warnings<'a> {
    /// Notes each of these keys of the table at `path` whose condition holds.
    fn note<const N: usize>(&mut self, path: &str, checks: [(bool, &str, &str); N]) {
        let doubtful = checks.into_iter().filter(|&(holds, ..)| holds);
        self.found
            .extend(doubtful.map(|(_, key, cause)| Fault::new(format!("{path}.{key}"), cause)));
    }

    fn units(&self) -> impl Iterator<Item = &'a UnitRules> + use<'a> {
        self.tables.unit.items.iter()
    }

    fn unit_of(&self, mention: &Mention<UnitType>) -> &'a UnitRules {
        &self.tables.unit.items[usize::from(mention.id.0)]
    }

    fn ability_of(&self, mention: &Mention<AbilityType>) -> &'a AbilityRules {
        &self.tables.ability.items[usize::from(mention.id.0)]
    }

    fn has_no_night(&self) -> bool {
        self.tables.game.night == Fx::ZERO
    }

    /// A misspelt name makes a new, nearly empty table in place of changing the one that was meant.
    fn slips_of_the_pen(&mut self) {
        let Tables { unit, faction, .. } = self.tables;
        let usual = UnitRules::default();
        let is_bare =
            |it: &UnitRules| (it.health, it.speed, it.footprint) == (usual.health, usual.speed, 0);
        let units = unit.iter().map(|(name, it)| (name, is_bare(it))).collect();
        let factions = faction.iter().map(|(name, it)| (name, it.units.iter().next().is_none()));
        let tables: [(&str, Vec<(&str, bool)>); 2] =
            [("unit", units), ("faction", factions.collect())];
        for (table, entries) in tables {
            let full = || entries.iter().filter(|(_, is_bare)| !is_bare).map(|&(name, _)| name);
            for &(name, _) in entries.iter().filter(|(_, is_bare)| *is_bare) {
                self.found.extend(nearest_name(name, full()).map(|meant| {
                    let cause = format!("this makes a new {table}; did you mean `{meant}`?");
                    Fault::new(format!("{table}.{name}"), cause)
                }));
            }
        }
    }

    #[rustfmt::skip] // Each check reads best as one row.
    fn game(&mut self) {
        let game = &self.tables.game;
        self.note("game", [
            (game.faction.is_none() && self.tables.faction.names.len() > 1, "faction", "it is not set, so whichever faction comes first in the alphabet is the default"),
            (self.has_no_night() && game.at_night != Modifiers::default(), "at_night", NO_NIGHT),
            (game.upkeep.iter().any(|it| it.above >= game.supply_limit), "upkeep", "nobody can use more supply than `supply_limit`"),
        ]);
        self.changes("game.at_night", &game.at_night.percent);
    }

    #[rustfmt::skip]
    fn unit(&mut self, path: &str, unit: &UnitRules) {
        let gathers_nothing = unit.gather.as_ref().is_some_and(|it| it.gold == 0 && it.lumber == 0 && it.loads.iter().all(|(_, load)| load.amount == 0));
        let ships = unit.trains.iter().chain(&unit.sells_units).any(|it| self.unit_of(it).movement == Movement::Ship);
        self.note(path, [
            (unit.mana == 0 && unit.mana_regeneration > Fx::ZERO, "mana_regeneration", "the unit has no `mana`"),
            (gathers_nothing, "gather", "it names no load, so the unit gathers nothing"),
            (unit.upgrades.iter().any(|it| self.unit_of(it).footprint != unit.footprint), "upgrades", "a building can become only one with the same `footprint`"),
            (ships && !unit.coastal, "coastal", "ships come out only beside water, so set `coastal = true`"),
            (unit.supply > self.tables.game.supply_limit, "supply", "it is above `supply_limit`, so the unit can never be trained"),
            (unit.drops.iter().any(|it| it.chance == Fx::ZERO), "drops", "an item with a chance of 0 is never dropped"),
            (self.has_no_night() && unit.at_night != Modifiers::default(), "at_night", NO_NIGHT),
            (unit.transport.as_ref().is_some_and(|it| it.crewed) && unit.attack.is_none(), "transport.crewed", "passengers work the transport's own weapons, and it has none"),
        ]);
        unit.abilities.iter().for_each(|ability| self.use_of_ability(path, unit, ability));
        self.weapons(path, unit);
    }

    #[rustfmt::skip]
    fn use_of_ability(&mut self, path: &str, unit: &UnitRules, mention: &Mention<AbilityType>) {
        let (ability, name) = (self.ability_of(mention), &mention.name);
        let grows = unit.hero.is_some() || self.tables.research.items.iter().any(|it| it.add.contains_key(&Stat::Mana));
        let has_weapon_trigger = ability.ranks.iter().flat_map(|it| &it.triggers).any(|it| matches!(it.on, Trigger::Attack | Trigger::Hit));
        let effects = || ability.ranks.iter().flat_map(|rank| &rank.effects);
        let own_forms = effects().filter(|it| it.kind == EffectKind::Morph && it.radius == Fx::ZERO).filter(|it| ability.target == Aim::Caster || it.subject() == Subject::Caster);
        let cannot_morph = own_forms.flat_map(|it| &it.unit).any(|it| !unit.can_become(self.unit_of(it)));
        self.note(path, [
            (ability.ranks[0].mana > unit.mana && !grows, "abilities", &format!("`{name}` costs more `mana` than the unit has")),
            (has_weapon_trigger && unit.attack.is_none(), "abilities", &format!("`{name}` waits for an attack, and the unit has no weapon")),
            (effects().any(|it| it.kind == EffectKind::Load) && unit.transport.is_none(), "abilities", &format!("`{name}` loads units, and this one has no `transport` table")),
            (unit.is_building() && effects().any(|it| it.radius == Fx::ZERO && it.flags.contains(&Flag::Invisible)) && !ability.target.is_at_unit(), "abilities", &format!("`{name}` cannot hide it, because no building is ever invisible")),
            (cannot_morph, "abilities", &format!("`{name}` cannot morph it: both types need the same `footprint`, and heroes the same abilities")),
        ]);
    }

    #[rustfmt::skip]
    fn weapons(&mut self, path: &str, unit: &UnitRules) {
        let (usual, mut covered) = (AttackRules::default(), 0);
        for (index, weapon) in unit.weapons().enumerate() {
            let key = index.checked_sub(1).map_or("attack".to_owned(), |it| format!("attacks[{it}]"));
            let (no_splash, no_splash_cause) = (weapon.splash == Fx::ZERO, "the weapon has no `splash`");
            self.note(&format!("{path}.{key}"), [
                (weapon.layers() & !covered == 0, "targets", "an earlier weapon hits all of these, so this one is never used"),
                (no_splash && weapon.splash_share != usual.splash_share, "splash_share", no_splash_cause),
                (no_splash && weapon.friendly_fire, "friendly_fire", no_splash_cause),
                (weapon.projectile_speed == Fx::ZERO && !weapon.homing, "homing", "the weapon has no `projectile_speed`"),
            ]);
            covered |= if weapon.requires_research.is_empty() { weapon.layers() } else { 0 };
        }
    }

    #[rustfmt::skip]
    fn research(&mut self, path: &str, id: ResearchType, research: &ResearchRules) {
        let stats = || research.add.keys().chain(research.percent.keys());
        let lacks = |stat: &Stat, unit: &UnitRules| match stat {
            Stat::Speed => unit.speed == Fx::ZERO,
            Stat::Damage | Stat::Cooldown | Stat::Range | Stat::CritChance => unit.attack.is_none(),
            _ => false,
        };
        let is_zero = |stat: &Stat, unit: &UnitRules| match stat {
            Stat::Armour => unit.armour == Fx::ZERO,
            Stat::Regeneration => unit.regeneration == Fx::ZERO,
            Stat::Evasion => unit.evasion == Fx::ZERO,
            Stat::CritChance => unit.weapons().all(|it| it.crit_chance == Fx::ZERO),
            _ => false,
        };
        let units = || research.units.iter().map(|it| self.unit_of(it));
        let misses_someone = stats().next().is_some() && units().any(|unit| stats().all(|it| lacks(it, unit)));
        let scales_zero = research.percent.keys().any(|it| !research.add.contains_key(it) && units().next().is_some() && units().all(|unit| is_zero(it, unit)));
        let slows_attacks = [&research.add, &research.percent].iter().any(|it| it.get(&Stat::Cooldown) > Some(&Fx::ZERO));
        let only_harms = are_for_the_worse(&research.add).chain(are_for_the_worse(&research.percent)).all(|it| it);
        let is_offered = self.units().any(|unit| mentions(&unit.researches, id));
        self.note(path, [
            (stats().next().is_some() && research.units.is_empty(), "units", "it names no unit, so the changes reach nobody"),
            (stats().next().is_none() && !research.units.is_empty(), "units", "there is no `add` or `percent` to give them"),
            (misses_someone, "units", "one of them lacks the speed or the weapon that the research changes"),
            (scales_zero, "percent", "a percentage of 0 is 0; use `add`"),
            (slows_attacks && only_harms, "percent", "a longer `cooldown` means slower attacks; use a number below 0"),
            (!is_offered && research.custom == Custom::default(), "time", "no building `researches` it"),
        ]);
        self.changes(path, &research.percent);
    }

    #[rustfmt::skip]
    fn ability(&mut self, path: &str, ability: &AbilityRules) {
        let is_passive = ability.target == Aim::Passive;
        let is_pointless = |it: &Effect| matches!(it.kind, EffectKind::Teleport | EffectKind::Load | EffectKind::Unload);
        self.note(path, [
            (is_passive && ability.repeats, "repeats", "a passive ability is never cast"),
            (ability.autocast.is_some() && !is_passive && ability.ranks[0].effects.iter().all(is_pointless), "autocast", "a unit never teleports, loads or unloads by itself"),
        ]);
        for (index, rank) in ability.ranks.iter().enumerate() {
            let path = format!("{path}.rank[{index}]");
            let is_never_paid = is_passive && rank.triggers.is_empty();
            let (has_no_target, never_paid) = (is_passive || ability.target == Aim::Caster, "a passive ability pays only when one of its `triggers` acts");
            let before = index.checked_sub(1).map(|it| &ability.ranks[it]);
            let drops = |has: fn(&RankRules) -> bool| before.is_some_and(has) && !has(rank);
            let from_scratch = "a rank takes nothing from the one before, so this one has none";
            let has_plain = |kind| rank.effects.iter().any(|it| it.kind == kind && it.affects.is_none() && it.whom.is_none() && it.radius == Fx::ZERO && it.tags.is_empty());
            let mut permanent = ability.permanent_effects(rank).flat_map(|it| &it.status).map(|it| &self.tables.status.items[usize::from(it.id.0)]);
            let awaits_its_end = permanent.any(|it| !it.ends_on.is_empty() || it.triggers.iter().any(|it| it.on == Trigger::End));
            self.note(&path, [
                (drops(|it| it.range > Fx::ZERO), "range", from_scratch),
                (drops(|it| it.mana > 0 || it.cooldown > Fx::ZERO), "cooldown", from_scratch),
                (ability.target == Aim::Any && has_plain(EffectKind::Damage) && has_plain(EffectKind::Heal), "effects", "they harm and heal the same unit; give each an `affects`"),
                (awaits_its_end, "effects", "a passive ability's status never ends, so its `ends_on` or `end` trigger does nothing; use a trigger to give it"),
                (rank.effects.is_empty() && rank.triggers.is_empty() && ability.custom == Custom::default(), "effects", "there are none, so the ability does nothing"),
                (is_never_paid && rank.mana > 0, "mana", never_paid),
                (is_never_paid && rank.cooldown > Fx::ZERO, "cooldown", never_paid),
                (is_never_paid && rank.price() != Goods::default(), "cost", never_paid),
                (has_no_target && rank.range > Fx::ZERO, "range", "the ability has no target; did you mean an effect's `radius`?"),
                (usize::from(rank.level) > self.tables.game.levels.len() + 1, "level", "no hero reaches that level"),
                (self.has_no_night() && rank.during.is_some(), "during", NO_NIGHT),
            ]);
            self.effects(&path, Some(ability.target), &rank.effects);
            self.triggers(&path, &rank.triggers);
        }
    }

    #[rustfmt::skip]
    fn status(&mut self, path: &str, status: &StatusRules) {
        let is_empty = status.add.is_empty() && status.percent.is_empty() && status.flags.is_empty() && status.triggers.is_empty();
        self.note(path, [(is_empty && status.custom == Custom::default(), "flags", "the status does nothing")]);
        self.changes(path, &status.percent);
        self.triggers(path, &status.triggers);
    }

    #[rustfmt::skip]
    fn triggers(&mut self, path: &str, triggers: &[TriggerRules]) {
        for (index, trigger) in triggers.iter().enumerate() {
            let path = format!("{path}.triggers[{index}]");
            let is_at_victim = |it: &Effect| it.subject() == Subject::Target && it.radius == Fx::ZERO && it.jumps == 0 && !matches!(it.kind, EffectKind::Summon | EffectKind::Grant);
            self.note(&path, [
                (trigger.chance == Some(Fx::ZERO), "chance", "it never acts"),
                (trigger.on == Trigger::Kill && trigger.effects.iter().any(is_at_victim), "effects", "the victim is dead; add a `radius`, or `whom = \"caster\"`"),
            ]);
            self.effects(&path, None, &trigger.effects);
        }
    }

    #[rustfmt::skip]
    fn effects(&mut self, path: &str, aim: Option<Aim>, effects: &[Effect]) {
        for (index, effect) in effects.iter().enumerate() {
            let path = format!("{path}.effects[{index}]");
            let (spreads, is_summon) = (effect.radius > Fx::ZERO, effect.kind == EffectKind::Summon);
            let is_converted = effects[..index].iter().any(|it| it.kind == EffectKind::Convert);
            let is_plain = !spreads && effect.whom.is_none() && !is_summon;
            self.note(&path, [
                (effect.affects.is_some() && !spreads && effect.jumps == 0 && aim.is_some_and(|it| it != Aim::Any), "affects", "it needs a `radius`, `jumps` or `target = \"any\"`"),
                (is_summon && spreads, "radius", "summoned units appear as near to the target as they can"),
                (aim == Some(Aim::Passive) && effect.seconds > Fx::ZERO, "seconds", "a passive effect lasts for as long as the ability; use a trigger to give one that ends"),
                (effect.chance == Some(Fx::ZERO), "chance", "it never acts"),
                (is_plain && aim == Some(Aim::Enemy) && effect.kind == EffectKind::Heal, "do", "it heals the enemy; add `whom = \"caster\"`, or `whom = \"target\"` if that is meant"),
                (is_plain && aim == Some(Aim::Caster) && matches!(effect.kind, EffectKind::Damage | EffectKind::Stun), "do", "it harms the caster; add a `radius`, or `whom = \"caster\"` if that is meant"),
                (effect.kind == EffectKind::Load && aim == Some(Aim::Enemy) && !is_converted, "do", "only friends go aboard; put a `convert` before it"),
                (effect.kind == EffectKind::Convert && effect.audience() == Affects::Allies, "affects", "it takes over only the caster's allies"),
            ]);
            self.changes(&path, &effect.percent);
        }
    }

    #[rustfmt::skip]
    fn item(&mut self, path: &str, item: &ItemRules) {
        let is_usable = item.ability.as_ref().is_some_and(|it| self.ability_of(it).target != Aim::Passive);
        let key = if item.charges > 0 { "charges" } else { "consumed" };
        let has_autocast = item.ability.as_ref().is_some_and(|it| self.ability_of(it).autocast.is_some() && self.units().all(|unit| !mentions(&unit.abilities, it.id())));
        self.note(path, [
            (item.uses().is_some() && !is_usable, key, "the item has no ability that can be used"),
            (has_autocast, "ability", "its `autocast` does nothing, because a hero never uses an item by itself"),
        ]);
    }

    /// Chances and shares run from 0 to 1, so a percentage is easily written as one.
    fn changes(&mut self, path: &str, percent: &Changes) {
        let is_tiny = percent.values().any(|it| it.abs() < Fx::ONE && *it != Fx::ZERO);
        let cause = "a change of under 1% does next to nothing; write 15 for 15%";
        self.note(path, [(is_tiny, "percent", cause)]);
    }
}

const NO_NIGHT: &str = "there is no night; set `night` in `[game]`";
