mod rts_Refusal_ {
    use super::super::*;
    fn variants(it: rts::Refusal) { match it {
        rts::Refusal::NotPlaying => {}
        rts::Refusal::Malformed => {}
        rts::Refusal::NothingSelected => {}
        rts::Refusal::NotYours => {}
        rts::Refusal::Unable => {}
        rts::Refusal::NotVisible => {}
        rts::Refusal::WrongTarget => {}
        rts::Refusal::NotEnoughGold => {}
        rts::Refusal::NotEnoughLumber => {}
        rts::Refusal::NotEnoughSupply => {}
        rts::Refusal::NotEnoughMana => {}
        rts::Refusal::MissingPrerequisite => {}
        rts::Refusal::LimitReached => {}
        rts::Refusal::QueueFull => {}
        rts::Refusal::Unfinished => {}
        rts::Refusal::Blocked => {}
        rts::Refusal::Unreachable => {}
        rts::Refusal::NoDropOff => {}
        rts::Refusal::NotReady => {}
        rts::Refusal::NoSkillPoint => {}
        rts::Refusal::InventoryFull => {}
        rts::Refusal::TooFar => {}
        rts::Refusal::Vetoed => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Display + std::error::Error + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Refusal>() }
}
mod rts_Remembered_ {
    use super::super::*;
    fn fields(it: rts::Remembered) { let _: rts::UnitId = it.id; let _: rts::UnitType = it.kind; let _: rts::Owner = it.owner; let _: math::Pos = it.position; let _: nav::Rect = it.footprint; }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<rts::Remembered>() }
}
mod rts_ResearchRules_ {
    use super::super::*;
    fn fields(it: rts::ResearchRules) { let _: u32 = it.gold; let _: u32 = it.lumber; let _: math::Fx = it.time; let _: Vec<rts::Mention<rts::UnitType>> = it.requires; let _: Vec<rts::Mention<rts::ResearchType>> = it.requires_research; let _: Vec<rts::Mention<rts::UnitType>> = it.units; let _: BTreeMap<rts::Stat, math::Fx> = it.add; let _: BTreeMap<rts::Stat, math::Fx> = it.percent; let _: rts::Custom = it.custom; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::ResearchRules>() }
}
mod rts_ResearchType_ {
    use super::super::*;
    fn fields(it: rts::ResearchType) { let _: u16 = it.0; }
    fn literal(it: rts::ResearchType) -> rts::ResearchType { rts::ResearchType { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + From<u16> + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::ResearchType>() }
}
mod rts_Resource_ {
    use super::super::*;
    fn variants(it: rts::Resource) { match it {
        rts::Resource::Gold => {}
        rts::Resource::Lumber => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Resource>() }
}
mod rts_Roll_ {
    use super::super::*;
    fn fields(it: rts::Roll) { let _: i32 = it.low; let _: i32 = it.high; }
    fn literal(it: rts::Roll) -> rts::Roll { rts::Roll { low: it.low, high: it.high } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Roll>() }
}
mod rts_Roster_ {
    use super::super::*;
    fn iter(it: &rts::Roster) -> impl Iterator<Item = (rts::UnitType, rts::Roll)> { <rts::Roster>::iter(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::Roster>() }
}
mod rts_Rts_ {
    use super::super::*;
    fn view<'s, E>(it: &'s rts::Rts<E>, seat: SeatId) -> rts::View<'s> where E: rts::Extension { <rts::Rts<E>>::view(it, seat) }
    fn view_all<'s, E>(it: &'s rts::Rts<E>) -> rts::View<'s> where E: rts::Extension { <rts::Rts<E>>::view_all(it) }
    fn extension<'s, E>(it: &'s rts::Rts<E>) -> &'s E where E: rts::Extension { <rts::Rts<E>>::extension(it) }
    fn arrange<E, R>(it: &mut rts::Rts<E>, change: impl FnOnce(&mut rts::World) -> R) -> R where E: rts::Extension { <rts::Rts<E>>::arrange::<R>(it, change) }
    fn traits() { fn is<X: Clone + DeserializeOwned + Serialize + Simulation + Send + Sync>() {} is::<rts::Rts<rts::Standard>>() }
    fn traits2() { fn is<X: sync::Replicated>() {} is::<rts::Rts>() }
}
mod rts_Rules_ {
    use super::super::*;
    const BUILT_IN_TEXT: &'static str = <rts::Rules>::BUILT_IN_TEXT;
    fn built_in() -> rts::Rules { <rts::Rules>::built_in() }
    fn parse(file_name: &str, bytes: &[u8]) -> Result<rts::Rules, rts::InputError> { <rts::Rules>::parse(file_name, bytes) }
    fn unit_type(it: &rts::Rules, name: &str) -> Option<rts::UnitType> { <rts::Rules>::unit_type(it, name) }
    fn require_unit(it: &rts::Rules, name: &str) -> Result<rts::UnitType, SetupError> { <rts::Rules>::require_unit(it, name) }
    fn unit_types(it: &rts::Rules) -> impl ExactSizeIterator { <rts::Rules>::unit_types(it) }
    fn unit<'s>(it: &'s rts::Rules, id: rts::UnitType) -> &'s rts::UnitRules { <rts::Rules>::unit(it, id) }
    fn unit_name<'s>(it: &'s rts::Rules, id: rts::UnitType) -> Option<&'s str> { <rts::Rules>::unit_name(it, id) }
    fn research_type(it: &rts::Rules, name: &str) -> Option<rts::ResearchType> { <rts::Rules>::research_type(it, name) }
    fn require_research(it: &rts::Rules, name: &str) -> Result<rts::ResearchType, SetupError> { <rts::Rules>::require_research(it, name) }
    fn research_types(it: &rts::Rules) -> impl ExactSizeIterator { <rts::Rules>::research_types(it) }
    fn research<'s>(it: &'s rts::Rules, id: rts::ResearchType) -> &'s rts::ResearchRules { <rts::Rules>::research(it, id) }
    fn research_name<'s>(it: &'s rts::Rules, id: rts::ResearchType) -> Option<&'s str> { <rts::Rules>::research_name(it, id) }
    fn ability_type(it: &rts::Rules, name: &str) -> Option<rts::AbilityType> { <rts::Rules>::ability_type(it, name) }
    fn require_ability(it: &rts::Rules, name: &str) -> Result<rts::AbilityType, SetupError> { <rts::Rules>::require_ability(it, name) }
    fn ability_types(it: &rts::Rules) -> impl ExactSizeIterator { <rts::Rules>::ability_types(it) }
    fn ability<'s>(it: &'s rts::Rules, id: rts::AbilityType) -> &'s rts::AbilityRules { <rts::Rules>::ability(it, id) }
    fn ability_name<'s>(it: &'s rts::Rules, id: rts::AbilityType) -> Option<&'s str> { <rts::Rules>::ability_name(it, id) }
    fn item_type(it: &rts::Rules, name: &str) -> Option<rts::ItemType> { <rts::Rules>::item_type(it, name) }
    fn require_item(it: &rts::Rules, name: &str) -> Result<rts::ItemType, SetupError> { <rts::Rules>::require_item(it, name) }
    fn item_types(it: &rts::Rules) -> impl ExactSizeIterator { <rts::Rules>::item_types(it) }
    fn item<'s>(it: &'s rts::Rules, id: rts::ItemType) -> &'s rts::ItemRules { <rts::Rules>::item(it, id) }
    fn item_name<'s>(it: &'s rts::Rules, id: rts::ItemType) -> Option<&'s str> { <rts::Rules>::item_name(it, id) }
    fn game<'s>(it: &'s rts::Rules) -> &'s rts::GameRules { <rts::Rules>::game(it) }
    fn custom<'s>(it: &'s rts::Rules) -> &'s rts::Custom { <rts::Rules>::custom(it) }
    fn factions(it: &rts::Rules) -> impl ExactSizeIterator { <rts::Rules>::factions(it) }
    fn faction<'s>(it: &'s rts::Rules, name: Option<&str>) -> Option<&'s rts::FactionRules> { <rts::Rules>::faction(it, name) }
    fn camps(it: &rts::Rules) -> impl ExactSizeIterator { <rts::Rules>::camps(it) }
    fn waves<'s>(it: &'s rts::Rules) -> &'s [rts::WaveRules] { <rts::Rules>::waves(it) }
    fn damage_multiplier(it: &rts::Rules, attacker: rts::UnitType, target: rts::UnitType) -> math::Fx { <rts::Rules>::damage_multiplier(it, attacker, target) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::Rules>() }
}
mod rts_Scenario_ {
    use super::super::*;
    fn parse(file_name: &str, bytes: &[u8]) -> Result<rts::Scenario, rts::InputError> { <rts::Scenario>::parse(file_name, bytes) }
    fn map_file<'s>(it: &'s rts::Scenario) -> &'s str { <rts::Scenario>::map_file(it) }
    fn rules_file<'s>(it: &'s rts::Scenario) -> Option<&'s str> { <rts::Scenario>::rules_file(it) }
    fn stage(it: &rts::Scenario, map: rts::Map, rules: rts::Rules) -> Result<rts::ScenarioRun, rts::InputError> { <rts::Scenario>::stage(it, map, rules) }
    fn traits() { fn is<X: Send + Sync>() {} is::<rts::Scenario>() }
}
mod rts_ScenarioRun_ {
    use super::super::*;
    fn length(it: &rts::ScenarioRun) -> u32 { <rts::ScenarioRun>::length(it) }
    fn warnings<'s>(it: &'s rts::ScenarioRun) -> &'s [String] { <rts::ScenarioRun>::warnings(it) }
    fn scene<'s>(it: &'s rts::ScenarioRun) -> &'s rts::Scene { <rts::ScenarioRun>::scene(it) }
    fn step(it: &mut rts::ScenarioRun) -> bool { <rts::ScenarioRun>::step(it) }
    fn groups(it: &rts::ScenarioRun) -> Vec<rts::GroupReport> { <rts::ScenarioRun>::groups(it) }
    fn refusals<'s>(it: &'s rts::ScenarioRun) -> &'s [(math::Fx, SeatId, rts::Refusal)] { <rts::ScenarioRun>::refusals(it) }
    fn hash(it: &mut rts::ScenarioRun) -> StateHash { <rts::ScenarioRun>::hash(it) }
    fn traits() { fn is<X: Send + Sync>() {} is::<rts::ScenarioRun>() }
}
mod rts_Scene_ {
    use super::super::*;
    const BATTLE_TICKS: u32 = <rts::Scene>::BATTLE_TICKS;
    fn standard_battle(units: u32, seed: u64, workers: nav::Workers) -> Result<rts::Scene, SetupError> { <rts::Scene>::standard_battle(units, seed, workers) }
    fn new<E>(setup: rts::Setup, start: &Start) -> Result<rts::Scene<E>, SetupError> where E: rts::Extension { <rts::Scene<E>>::new(setup, start) }
    fn setup<'s, E>(it: &'s rts::Scene<E>) -> &'s rts::Setup where E: rts::Extension { <rts::Scene<E>>::setup(it) }
    fn rts<'s, E>(it: &'s rts::Scene<E>) -> &'s rts::Rts<E> where E: rts::Extension { <rts::Scene<E>>::rts(it) }
    fn rts_mut<'s, E>(it: &'s mut rts::Scene<E>) -> &'s mut rts::Rts<E> where E: rts::Extension { <rts::Scene<E>>::rts_mut(it) }
    fn ticks<E>(it: &rts::Scene<E>) -> u64 where E: rts::Extension { <rts::Scene<E>>::ticks(it) }
    fn events<'s, E>(it: &'s rts::Scene<E>) -> &'s [rts::Event] where E: rts::Extension { <rts::Scene<E>>::events(it) }
    fn command<E>(it: &mut rts::Scene<E>, seat: SeatId, command: rts::Command) where E: rts::Extension { <rts::Scene<E>>::command(it, seat, command) }
    fn step<'s, E>(it: &'s mut rts::Scene<E>) -> &'s [rts::Event] where E: rts::Extension { <rts::Scene<E>>::step(it) }
    fn traits() { fn is<X: Clone + Send + Sync>() {} is::<rts::Scene<rts::Standard>>() }
}
mod rts_Selection_ {
    use super::super::*;
    fn fields(it: rts::Selection) { let _: u8 = it.0; }
    fn literal(it: rts::Selection) -> rts::Selection { rts::Selection { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Selection>() }
}
mod rts_Setup_ {
    use super::super::*;
    fn new(map: rts::Map, rules: rts::Rules) -> rts::Setup { <rts::Setup>::new(map, rules) }
    fn with_army(it: rts::Setup, army: u32) -> rts::Setup { <rts::Setup>::with_army(it, army) }
    fn sandbox(it: rts::Setup) -> rts::Setup { <rts::Setup>::sandbox(it) }
    fn with_workers(it: rts::Setup, workers: nav::Workers) -> rts::Setup { <rts::Setup>::with_workers(it, workers) }
    fn map<'s>(it: &'s rts::Setup) -> &'s rts::Map { <rts::Setup>::map(it) }
    fn rules<'s>(it: &'s rts::Setup) -> &'s rts::Rules { <rts::Setup>::rules(it) }
    fn army(it: &rts::Setup) -> u32 { <rts::Setup>::army(it) }
    fn is_sandbox(it: &rts::Setup) -> bool { <rts::Setup>::is_sandbox(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Serialize + Send + Sync>() {} is::<rts::Setup>() }
}
mod rts_Skirmish_ {
    use super::super::*;
    fn new<E>(header: &Header) -> Result<rts::Skirmish<E>, SetupError> where E: rts::Extension { <rts::Skirmish<E>>::new(header) }
    fn resuming<E>(it: rts::Skirmish<E>, turns: &[Turn]) -> rts::Skirmish<E> where E: rts::Extension { <rts::Skirmish<E>>::resuming(it, turns) }
    fn with_bot<E>(it: rts::Skirmish<E>, seat: SeatId, bot: impl rts::Bot + 'static) -> rts::Skirmish<E> where E: rts::Extension { <rts::Skirmish<E>>::with_bot(it, seat, bot) }
    fn with_standard_bots<E>(it: rts::Skirmish<E>) -> rts::Skirmish<E> where E: rts::Extension { <rts::Skirmish<E>>::with_standard_bots(it) }
    fn command<E>(it: &mut rts::Skirmish<E>, seat: SeatId, command: &rts::Command) where E: rts::Extension { <rts::Skirmish<E>>::command(it, seat, command) }
    fn step<E>(it: &mut rts::Skirmish<E>) -> Option<Turn> where E: rts::Extension { <rts::Skirmish<E>>::step(it) }
    fn play<E>(it: &mut rts::Skirmish<E>) -> Outcome where E: rts::Extension { <rts::Skirmish<E>>::play(it) }
    fn game<'s, E>(it: &'s rts::Skirmish<E>) -> &'s rts::Rts<E> where E: rts::Extension { <rts::Skirmish<E>>::game(it) }
    fn drain_events<E>(it: &mut rts::Skirmish<E>) -> impl Iterator<Item = rts::Event> where E: rts::Extension { <rts::Skirmish<E>>::drain_events(it) }
    fn outcome<E>(it: &rts::Skirmish<E>) -> Outcome where E: rts::Extension { <rts::Skirmish<E>>::outcome(it) }
    fn hash<E>(it: &mut rts::Skirmish<E>) -> StateHash where E: rts::Extension { <rts::Skirmish<E>>::hash(it) }
    fn turns<E>(it: &rts::Skirmish<E>) -> u64 where E: rts::Extension { <rts::Skirmish<E>>::turns(it) }
    fn commands_given<E>(it: &rts::Skirmish<E>, seat: SeatId) -> u64 where E: rts::Extension { <rts::Skirmish<E>>::commands_given(it, seat) }
    fn traits() { fn is<X: Debug + Send>() {} is::<rts::Skirmish<rts::Standard>>() }
}
mod rts_Standard_ {
    use super::super::*;
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + rts::Extension + Serialize + Copy + Send + Sync>() {} is::<rts::Standard>() }
}
mod rts_StandardBot_ {
    use super::super::*;
    fn new(seed: u64) -> rts::StandardBot { <rts::StandardBot>::new(seed) }
    fn traits() { fn is<X: rts::Bot + Debug + Send + Sync>() {} is::<rts::StandardBot>() }
}
mod rts_Stat_ {
    use super::super::*;
    fn variants(it: rts::Stat) { match it {
        rts::Stat::Health => {}
        rts::Stat::Regeneration => {}
        rts::Stat::Mana => {}
        rts::Stat::ManaRegeneration => {}
        rts::Stat::Armour => {}
        rts::Stat::Evasion => {}
        rts::Stat::Speed => {}
        rts::Stat::Sight => {}
        rts::Stat::Damage => {}
        rts::Stat::Cooldown => {}
        rts::Stat::Range => {}
        rts::Stat::CritChance => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Stat>() }
}
mod rts_Stats_ {
    use super::super::*;
    fn fields(it: rts::Stats) { let _: i32 = it.health; let _: math::Fx = it.regeneration; let _: i32 = it.mana; let _: math::Fx = it.mana_regeneration; let _: math::Fx = it.armour; let _: math::Fx = it.evasion; let _: math::Fx = it.pace; let _: u8 = it.sight; let _: [i32; 2] = it.damage; let _: u32 = it.cooldown; let _: math::Fx = it.range; let _: math::Fx = it.crit_chance; let _: math::Fx = it.radius; }
    fn can_hit(it: &rts::Stats, target: &rts::Stats) -> bool { <rts::Stats>::can_hit(it, target) }
    fn traits() { fn is<X: Clone + Debug + Default + PartialEq + Copy + Eq + Send + Sync>() {} is::<rts::Stats>() }
}
mod rts_TICK_RATE_ {
    use super::super::*;
    const IT: u16 = rts::TICK_RATE;
}
mod rts_Tally_ {
    use super::super::*;
    fn fields(it: rts::Tally) { let _: u64 = it.gold_gathered; let _: u64 = it.lumber_gathered; let _: u64 = it.gold_granted; let _: u64 = it.lumber_granted; let _: u64 = it.gold_spent; let _: u64 = it.lumber_spent; let _: u64 = it.gold_dropped; let _: u64 = it.lumber_dropped; let _: u64 = it.trained; let _: u64 = it.built; let _: u64 = it.kills; let _: u64 = it.losses; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Tally>() }
}
mod rts_Target_ {
    use super::super::*;
    fn variants(it: rts::Target) { match it {
        rts::Target::None => {}
        rts::Target::Point(a) => { let _: (math::Pos,) = (a,); }
        rts::Target::Unit(a) => { let _: (rts::UnitId,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Target>() }
}
mod rts_Tile_ {
    use super::super::*;
    fn variants(it: rts::Tile) { match it {
        rts::Tile::Ground => {}
        rts::Tile::Shallows => {}
        rts::Tile::Water => {}
        rts::Tile::Tree => {}
        rts::Tile::Cliff => {}
        _ => {}
    } }
    const fn is_walkable(it: rts::Tile) -> bool { <rts::Tile>::is_walkable(it) }
    const fn blocks_sight(it: rts::Tile) -> bool { <rts::Tile>::blocks_sight(it) }
    const fn from_letter(letter: char) -> Option<rts::Tile> { <rts::Tile>::from_letter(letter) }
    const fn letter(it: rts::Tile) -> char { <rts::Tile>::letter(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Hash + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Tile>() }
}
mod rts_UnitId_ {
    use super::super::*;
    const fn from_bits(bits: u32) -> rts::UnitId { <rts::UnitId>::from_bits(bits) }
    const fn to_bits(it: rts::UnitId) -> u32 { <rts::UnitId>::to_bits(it) }
    const fn slot(it: rts::UnitId) -> usize { <rts::UnitId>::slot(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::UnitId>() }
    fn traits2() { fn is<X: FromIterator<rts::UnitId>>() {} is::<rts::UnitSet>() }
}
mod rts_UnitRules_ {
    use super::super::*;
    fn fields(it: rts::UnitRules) { let _: i32 = it.health; let _: math::Fx = it.regeneration; let _: i32 = it.mana; let _: math::Fx = it.mana_regeneration; let _: math::Fx = it.armour; let _: Option<rts::Mention<u16>> = it.armour_type; let _: math::Fx = it.evasion; let _: bool = it.invulnerable; let _: math::Fx = it.radius; let _: math::Fx = it.speed; let _: bool = it.flies; let _: math::Fx = it.sight; let _: u8 = it.footprint; let _: u32 = it.gold; let _: u32 = it.lumber; let _: u32 = it.supply; let _: u32 = it.provides_supply; let _: math::Fx = it.time; let _: u32 = it.limit; let _: Vec<rts::Mention<rts::UnitType>> = it.requires; let _: Vec<rts::Mention<rts::ResearchType>> = it.requires_research; let _: Vec<rts::Mention<rts::UnitType>> = it.trains; let _: Vec<rts::Mention<rts::ResearchType>> = it.researches; let _: Vec<rts::Mention<rts::ItemType>> = it.sells; let _: Vec<rts::Resource> = it.accepts; let _: Vec<rts::Mention<rts::UnitType>> = it.builds; let _: Option<rts::AttackRules> = it.attack; let _: Option<rts::GatherRules> = it.gather; let _: Option<rts::MineRules> = it.mine; let _: Option<rts::HeroRules> = it.hero; let _: Vec<rts::Mention<rts::AbilityType>> = it.abilities; let _: u32 = it.experience; let _: u32 = it.bounty; let _: Vec<rts::DropRules> = it.drops; let _: rts::Custom = it.custom; }
    fn is_building(it: &rts::UnitRules) -> bool { <rts::UnitRules>::is_building(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::UnitRules>() }
}
mod rts_UnitSet_ {
    use super::super::*;
    fn iter(it: &rts::UnitSet) -> impl Iterator<Item = rts::UnitId> { <rts::UnitSet>::iter(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + FromIterator<rts::UnitId> + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::UnitSet>() }
}
mod rts_UnitType_ {
    use super::super::*;
    fn fields(it: rts::UnitType) { let _: u16 = it.0; }
    fn literal(it: rts::UnitType) -> rts::UnitType { rts::UnitType { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + From<u16> + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::UnitType>() }
}
mod rts_UnitView_ {
    use super::super::*;
    fn id<'a>(it: &rts::UnitView<'a>) -> rts::UnitId { <rts::UnitView<'a>>::id(it) }
    fn kind<'a>(it: &rts::UnitView<'a>) -> rts::UnitType { <rts::UnitView<'a>>::kind(it) }
    fn rules<'a>(it: &rts::UnitView<'a>) -> &'a rts::UnitRules { <rts::UnitView<'a>>::rules(it) }
    fn stats<'a>(it: &rts::UnitView<'a>) -> &'a rts::Stats { <rts::UnitView<'a>>::stats(it) }
    fn owner<'a>(it: &rts::UnitView<'a>) -> rts::Owner { <rts::UnitView<'a>>::owner(it) }
    fn position<'a>(it: &rts::UnitView<'a>) -> math::Pos { <rts::UnitView<'a>>::position(it) }
    fn previous_position<'a>(it: &rts::UnitView<'a>) -> math::Pos { <rts::UnitView<'a>>::previous_position(it) }
    fn facing<'a>(it: &rts::UnitView<'a>) -> math::Angle { <rts::UnitView<'a>>::facing(it) }
    fn health<'a>(it: &rts::UnitView<'a>) -> i32 { <rts::UnitView<'a>>::health(it) }
    fn mana<'a>(it: &rts::UnitView<'a>) -> i32 { <rts::UnitView<'a>>::mana(it) }
    fn is_walking<'a>(it: &rts::UnitView<'a>) -> bool { <rts::UnitView<'a>>::is_walking(it) }
    fn is_working<'a>(it: &rts::UnitView<'a>) -> bool { <rts::UnitView<'a>>::is_working(it) }
    fn is_winding_up<'a>(it: &rts::UnitView<'a>) -> bool { <rts::UnitView<'a>>::is_winding_up(it) }
    fn is_stunned<'a>(it: &rts::UnitView<'a>) -> bool { <rts::UnitView<'a>>::is_stunned(it) }
    fn buffs<'a>(it: &rts::UnitView<'a>) -> impl Iterator<Item = rts::AbilityType> { <rts::UnitView<'a>>::buffs(it) }
    fn is_idle<'a>(it: &rts::UnitView<'a>) -> bool { <rts::UnitView<'a>>::is_idle(it) }
    fn foe<'a>(it: &rts::UnitView<'a>) -> Option<rts::UnitId> { <rts::UnitView<'a>>::foe(it) }
    fn order<'a>(it: &rts::UnitView<'a>) -> Option<rts::Order> { <rts::UnitView<'a>>::order(it) }
    fn orders<'a>(it: &rts::UnitView<'a>) -> impl Iterator<Item = rts::Order> { <rts::UnitView<'a>>::orders(it) }
    fn carried<'a>(it: &rts::UnitView<'a>, resource: rts::Resource) -> u32 { <rts::UnitView<'a>>::carried(it, resource) }
    fn hero<'a>(it: &rts::UnitView<'a>) -> Option<rts::HeroView> { <rts::UnitView<'a>>::hero(it) }
    fn abilities<'a>(it: &rts::UnitView<'a>) -> impl Iterator<Item = rts::AbilityView> { <rts::UnitView<'a>>::abilities(it) }
    fn is_building<'a>(it: &rts::UnitView<'a>) -> bool { <rts::UnitView<'a>>::is_building(it) }
    fn footprint<'a>(it: &rts::UnitView<'a>) -> Option<nav::Rect> { <rts::UnitView<'a>>::footprint(it) }
    fn construction<'a>(it: &rts::UnitView<'a>) -> Option<math::Fx> { <rts::UnitView<'a>>::construction(it) }
    fn jobs<'a>(it: &rts::UnitView<'a>) -> &'a [rts::Job] { <rts::UnitView<'a>>::jobs(it) }
    fn job_progress<'a>(it: &rts::UnitView<'a>) -> Option<math::Fx> { <rts::UnitView<'a>>::job_progress(it) }
    fn rally<'a>(it: &rts::UnitView<'a>) -> rts::Target { <rts::UnitView<'a>>::rally(it) }
    fn gold_left<'a>(it: &rts::UnitView<'a>) -> Option<u32> { <rts::UnitView<'a>>::gold_left(it) }
    fn traits() { fn is<X: Clone + Copy + Send + Sync>() {} is::<rts::UnitView<'static>>() }
}
mod rts_View_ {
    use super::super::*;
    fn seat<'a>(it: &rts::View<'a>) -> Option<SeatId> { <rts::View<'a>>::seat(it) }
    fn tick<'a>(it: &rts::View<'a>) -> u32 { <rts::View<'a>>::tick(it) }
    fn rules<'a>(it: &rts::View<'a>) -> &'a rts::Rules { <rts::View<'a>>::rules(it) }
    fn map<'a>(it: &rts::View<'a>) -> &'a rts::Map { <rts::View<'a>>::map(it) }
    fn players<'a>(it: &rts::View<'a>) -> impl Iterator<Item = rts::PlayerView<'a>> { <rts::View<'a>>::players(it) }
    fn player<'a>(it: &rts::View<'a>, seat: SeatId) -> Option<rts::PlayerView<'a>> { <rts::View<'a>>::player(it, seat) }
    fn is_visible<'a>(it: &rts::View<'a>, cell: nav::Cell) -> bool { <rts::View<'a>>::is_visible(it, cell) }
    fn is_explored<'a>(it: &rts::View<'a>, cell: nav::Cell) -> bool { <rts::View<'a>>::is_explored(it, cell) }
    fn is_tree<'a>(it: &rts::View<'a>, cell: nav::Cell) -> bool { <rts::View<'a>>::is_tree(it, cell) }
    fn lumber_left<'a>(it: &rts::View<'a>, cell: nav::Cell) -> Option<u32> { <rts::View<'a>>::lumber_left(it, cell) }
    fn units<'a>(it: &rts::View<'a>) -> impl Iterator<Item = rts::UnitView<'a>> { <rts::View<'a>>::units(it) }
    fn unit_count<'a>(it: &rts::View<'a>) -> usize { <rts::View<'a>>::unit_count(it) }
    fn own_units<'a>(it: &rts::View<'a>) -> impl Iterator<Item = rts::UnitView<'a>> { <rts::View<'a>>::own_units(it) }
    fn unit<'a>(it: &rts::View<'a>, id: rts::UnitId) -> Option<rts::UnitView<'a>> { <rts::View<'a>>::unit(it, id) }
    fn remembered<'a>(it: &rts::View<'a>) -> impl Iterator<Item = rts::Remembered> { <rts::View<'a>>::remembered(it) }
    fn projectiles<'a>(it: &rts::View<'a>) -> impl Iterator<Item = rts::Projectile> { <rts::View<'a>>::projectiles(it) }
    fn items<'a>(it: &rts::View<'a>) -> impl Iterator<Item = rts::GroundItem> { <rts::View<'a>>::items(it) }
    fn selection<'a>(it: &rts::View<'a>, selection: rts::Selection) -> impl Iterator<Item = rts::UnitView<'a>> { <rts::View<'a>>::selection(it, selection) }
    fn is_hostile<'a>(it: &rts::View<'a>, owner: rts::Owner) -> bool { <rts::View<'a>>::is_hostile(it, owner) }
    fn pick<'a>(it: &rts::View<'a>, point: math::Pos, slack: math::Fx) -> Option<rts::UnitView<'a>> { <rts::View<'a>>::pick(it, point, slack) }
    fn pick_box<'a>(it: &rts::View<'a>, from: math::Pos, to: math::Pos) -> Vec<rts::UnitId> { <rts::View<'a>>::pick_box(it, from, to) }
    fn check_site<'a>(it: &rts::View<'a>, kind: rts::UnitType, cell: nav::Cell) -> Result<nav::Rect, rts::Refusal> { <rts::View<'a>>::check_site(it, kind, cell) }
    fn check_unit<'a>(it: &rts::View<'a>, kind: rts::UnitType) -> Result<(), rts::Refusal> { <rts::View<'a>>::check_unit(it, kind) }
    fn check_research<'a>(it: &rts::View<'a>, research: rts::ResearchType) -> Result<(), rts::Refusal> { <rts::View<'a>>::check_research(it, research) }
    fn path_preview<'a>(it: &rts::View<'a>, kind: rts::UnitType, from: math::Pos, to: math::Pos) -> Vec<math::Pos> { <rts::View<'a>>::path_preview(it, kind, from, to) }
    fn notices<'a>(it: &rts::View<'a>, event: &rts::Event) -> bool { <rts::View<'a>>::notices(it, event) }
    fn traits() { fn is<X: Clone + Copy + Send + Sync>() {} is::<rts::View<'static>>() }
}
mod rts_WaveRules_ {
    use super::super::*;
    fn fields(it: rts::WaveRules) { let _: math::Fx = it.first; let _: math::Fx = it.every; let _: u32 = it.count; let _: String = it.from; let _: String = it.to; let _: bool = it.each_destination; let _: rts::Roster = it.units; let _: math::Fx = it.growth; let _: Option<u16> = it.seat; }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::WaveRules>() }
}
mod rts_World_ {
    use super::super::*;
    fn view<'s>(it: &'s rts::World) -> rts::View<'s> { <rts::World>::view(it) }
    fn view_of<'s>(it: &'s rts::World, seat: SeatId) -> rts::View<'s> { <rts::World>::view_of(it, seat) }
    fn tick(it: &rts::World) -> u32 { <rts::World>::tick(it) }
    fn rules<'s>(it: &'s rts::World) -> &'s rts::Rules { <rts::World>::rules(it) }
    fn map<'s>(it: &'s rts::World) -> &'s rts::Map { <rts::World>::map(it) }
    fn landmark(it: &rts::World, kind: &str) -> Result<math::Pos, SetupError> { <rts::World>::landmark(it, kind) }
    fn dice<'s>(it: &'s mut rts::World) -> &'s mut math::Dice { <rts::World>::dice(it) }
    fn spawn(it: &mut rts::World, owner: impl Into<rts::Owner>, kind: rts::UnitType, at: impl Into<math::Pos>) -> Option<rts::UnitId> { <rts::World>::spawn(it, owner, kind, at) }
    fn spawn_group(it: &mut rts::World, owner: impl Into<rts::Owner>, kind: rts::UnitType, at: impl Into<math::Pos>, count: u32) -> Vec<rts::UnitId> { <rts::World>::spawn_group(it, owner, kind, at, count) }
    fn order(it: &mut rts::World, units: &[rts::UnitId], order: rts::Order, queue: bool) -> Result<(), rts::Refusal> { <rts::World>::order(it, units, order, queue) }
    fn damage(it: &mut rts::World, unit: rts::UnitId, amount: u32, credit: Option<rts::Owner>) { <rts::World>::damage(it, unit, amount, credit) }
    fn restore_health(it: &mut rts::World, unit: rts::UnitId, amount: u32) { <rts::World>::restore_health(it, unit, amount) }
    fn kill(it: &mut rts::World, unit: rts::UnitId) { <rts::World>::kill(it, unit) }
    fn apply_ability(it: &mut rts::World, caster: rts::UnitId, ability: rts::AbilityType, rank: u8, target: rts::Target) { <rts::World>::apply_ability(it, caster, ability, rank, target) }
    fn grant(it: &mut rts::World, seat: SeatId, gold: u32, lumber: u32) { <rts::World>::grant(it, seat, gold, lumber) }
    fn charge(it: &mut rts::World, seat: SeatId, gold: u32, lumber: u32) -> Result<(), rts::Refusal> { <rts::World>::charge(it, seat, gold, lumber) }
    fn grant_research(it: &mut rts::World, seat: SeatId, research: rts::ResearchType) { <rts::World>::grant_research(it, seat, research) }
    fn grant_experience(it: &mut rts::World, hero: rts::UnitId, experience: u32) { <rts::World>::grant_experience(it, hero, experience) }
    fn grant_item(it: &mut rts::World, hero: rts::UnitId, item: rts::ItemType) -> Result<(), rts::Refusal> { <rts::World>::grant_item(it, hero, item) }
    fn place_item(it: &mut rts::World, item: rts::ItemType, at: math::Pos) { <rts::World>::place_item(it, item, at) }
    fn emit(it: &mut rts::World, code: u32, value: i64, at: Option<math::Pos>) { <rts::World>::emit(it, code, value, at) }
    fn defeat(it: &mut rts::World, seat: SeatId) { <rts::World>::defeat(it, seat) }
    fn is_playing(it: &rts::World, seat: SeatId) -> bool { <rts::World>::is_playing(it, seat) }
    fn declare_victory(it: &mut rts::World, team: Option<u16>) { <rts::World>::declare_victory(it, team) }
    fn declare_draw(it: &mut rts::World) { <rts::World>::declare_draw(it) }
    fn defeat_the_destroyed(it: &mut rts::World) { <rts::World>::defeat_the_destroyed(it) }
    fn crown_the_last_team(it: &mut rts::World) { <rts::World>::crown_the_last_team(it) }
    fn traits() { fn is<X: Clone + Send + Sync>() {} is::<rts::World>() }
}
