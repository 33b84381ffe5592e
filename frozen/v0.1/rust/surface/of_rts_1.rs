mod rts_AbilityRules_ {
    use super::super::*;
    fn fields(it: rts::AbilityRules) { let _: rts::Aim = it.target; let _: Vec<rts::RankRules> = it.ranks; let _: rts::Custom = it.custom; }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::AbilityRules>() }
}
mod rts_AbilityType_ {
    use super::super::*;
    fn fields(it: rts::AbilityType) { let _: u16 = it.0; }
    fn literal(it: rts::AbilityType) -> rts::AbilityType { rts::AbilityType { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + From<u16> + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::AbilityType>() }
}
mod rts_AbilityView_ {
    use super::super::*;
    fn fields(it: rts::AbilityView) { let _: rts::AbilityType = it.ability; let _: u8 = it.rank; let _: u32 = it.cooldown; let _: bool = it.can_learn; }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<rts::AbilityView>() }
}
mod rts_Affects_ {
    use super::super::*;
    fn variants(it: rts::Affects) { match it {
        rts::Affects::Enemies => {}
        rts::Affects::Allies => {}
        rts::Affects::Everyone => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Affects>() }
}
mod rts_Aim_ {
    use super::super::*;
    fn variants(it: rts::Aim) { match it {
        rts::Aim::Passive => {}
        rts::Aim::Caster => {}
        rts::Aim::Point => {}
        rts::Aim::Enemy => {}
        rts::Aim::Ally => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Aim>() }
}
mod rts_AttackRules_ {
    use super::super::*;
    fn fields(it: rts::AttackRules) { let _: rts::Roll = it.damage; let _: Option<rts::Mention<u16>> = it.damage_type; let _: math::Fx = it.range; let _: math::Fx = it.acquire; let _: bool = it.automatic; let _: math::Fx = it.cooldown; let _: math::Fx = it.wind_up; let _: math::Fx = it.projectile_speed; let _: bool = it.homing; let _: math::Fx = it.splash; let _: math::Fx = it.splash_share; let _: bool = it.friendly_fire; let _: Vec<rts::Layer> = it.targets; let _: math::Fx = it.crit_chance; let _: math::Fx = it.crit_multiplier; let _: math::Fx = it.miss_chance; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::AttackRules>() }
}
mod rts_Bot_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl rts::Bot for Least {
        fn think(&mut self, view: &rts::View<'_>, commands: &mut Vec<rts::Command>) { loop {} }
    }
}
mod rts_CampRules_ {
    use super::super::*;
    fn fields(it: rts::CampRules) { let _: rts::Roster = it.units; }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::CampRules>() }
}
mod rts_Changes_ {
    use super::super::*;
    use tercio::rts::Changes;
}
mod rts_Command_ {
    use super::super::*;
    fn variants(it: rts::Command) { match it {
        rts::Command::Select { selection, units, .. } => { let _: (rts::Selection, rts::UnitSet,) = (selection, units,); }
        rts::Command::SelectBox { selection, from, to, .. } => { let _: (rts::Selection, math::Pos, math::Pos,) = (selection, from, to,); }
        rts::Command::CopySelection { from, to, add, .. } => { let _: (rts::Selection, rts::Selection, bool,) = (from, to, add,); }
        rts::Command::Order { selection, order, queue, .. } => { let _: (rts::Selection, rts::Order, bool,) = (selection, order, queue,); }
        rts::Command::Train { building, unit, .. } => { let _: (rts::UnitId, rts::UnitType,) = (building, unit,); }
        rts::Command::Research { building, research, .. } => { let _: (rts::UnitId, rts::ResearchType,) = (building, research,); }
        rts::Command::Cancel { building, index, .. } => { let _: (rts::UnitId, u8,) = (building, index,); }
        rts::Command::CancelConstruction { building, .. } => { let _: (rts::UnitId,) = (building,); }
        rts::Command::Rally { building, target, .. } => { let _: (rts::UnitId, rts::Target,) = (building, target,); }
        rts::Command::Learn { hero, ability, .. } => { let _: (rts::UnitId, rts::AbilityType,) = (hero, ability,); }
        rts::Command::Buy { hero, shop, item, .. } => { let _: (rts::UnitId, rts::UnitId, rts::ItemType,) = (hero, shop, item,); }
        rts::Command::Resign => {}
        rts::Command::Custom(a) => { let _: (Vec<u8>,) = (a,); }
        _ => {}
    } }
    fn select(selection: rts::Selection, units: impl IntoIterator<Item = rts::UnitId>) -> rts::Command { <rts::Command>::select(selection, units) }
    fn order(selection: rts::Selection, order: rts::Order) -> rts::Command { <rts::Command>::order(selection, order) }
    fn queue(selection: rts::Selection, order: rts::Order) -> rts::Command { <rts::Command>::queue(selection, order) }
    fn custom(command: &impl Serialize) -> rts::Command { <rts::Command>::custom(command) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::Command>() }
}
mod rts_Custom_ {
    use super::super::*;
    fn get<T>(it: &rts::Custom, key: &str) -> Result<T, SetupError> where T: FromStr { <rts::Custom>::get::<T>(it, key) }
    fn get_or<T>(it: &rts::Custom, key: &str, default: T) -> Result<T, SetupError> where T: FromStr { <rts::Custom>::get_or::<T>(it, key, default) }
    fn has(it: &rts::Custom, key: &str) -> bool { <rts::Custom>::has(it, key) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::Custom>() }
}
mod rts_Death_ {
    use super::super::*;
    fn unit(it: &rts::Death) -> rts::UnitId { <rts::Death>::unit(it) }
    fn kind(it: &rts::Death) -> rts::UnitType { <rts::Death>::kind(it) }
    fn owner(it: &rts::Death) -> rts::Owner { <rts::Death>::owner(it) }
    fn position(it: &rts::Death) -> math::Pos { <rts::Death>::position(it) }
    fn killer(it: &rts::Death) -> Option<rts::UnitId> { <rts::Death>::killer(it) }
    fn credit(it: &rts::Death) -> Option<rts::Owner> { <rts::Death>::credit(it) }
    fn set_credit(it: &mut rts::Death, credit: Option<rts::Owner>) { <rts::Death>::set_credit(it, credit) }
    fn traits() { fn is<X: Clone + Debug + Copy + Send + Sync>() {} is::<rts::Death>() }
}
mod rts_DropRules_ {
    use super::super::*;
    fn fields(it: rts::DropRules) { let _: rts::Mention<rts::ItemType> = it.item; let _: math::Fx = it.chance; }
}
mod rts_Effect_ {
    use super::super::*;
    fn fields(it: rts::Effect) { let _: rts::EffectKind = it.kind; let _: rts::Roll = it.amount; let _: math::Fx = it.seconds; let _: math::Fx = it.radius; let _: Option<rts::Affects> = it.affects; let _: BTreeMap<rts::Stat, math::Fx> = it.add; let _: BTreeMap<rts::Stat, math::Fx> = it.percent; let _: Option<rts::Mention<rts::UnitType>> = it.unit; }
    fn audience(it: &rts::Effect) -> rts::Affects { <rts::Effect>::audience(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::Effect>() }
}
mod rts_EffectKind_ {
    use super::super::*;
    fn variants(it: rts::EffectKind) { match it {
        rts::EffectKind::Damage => {}
        rts::EffectKind::Heal => {}
        rts::EffectKind::Stun => {}
        rts::EffectKind::Modifier => {}
        rts::EffectKind::Aura => {}
        rts::EffectKind::Summon => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::EffectKind>() }
}
mod rts_Event_ {
    use super::super::*;
    fn variants(it: rts::Event) { match it {
        rts::Event::Attacked { attacker, target, at, .. } => { let _: (rts::UnitId, rts::UnitId, math::Pos,) = (attacker, target, at,); }
        rts::Event::Hit { attacker, target, at, damage, critical, .. } => { let _: (Option<rts::UnitId>, rts::UnitId, math::Pos, i32, bool,) = (attacker, target, at, damage, critical,); }
        rts::Event::Missed { attacker, target, at, .. } => { let _: (rts::UnitId, rts::UnitId, math::Pos,) = (attacker, target, at,); }
        rts::Event::Died { unit, kind, owner, at, killer, .. } => { let _: (rts::UnitId, rts::UnitType, rts::Owner, math::Pos, Option<rts::Owner>,) = (unit, kind, owner, at, killer,); }
        rts::Event::Placed { seat, building, kind, at, .. } => { let _: (SeatId, rts::UnitId, rts::UnitType, math::Pos,) = (seat, building, kind, at,); }
        rts::Event::Built { seat, building, kind, at, .. } => { let _: (SeatId, rts::UnitId, rts::UnitType, math::Pos,) = (seat, building, kind, at,); }
        rts::Event::Trained { seat, unit, kind, at, .. } => { let _: (SeatId, rts::UnitId, rts::UnitType, math::Pos,) = (seat, unit, kind, at,); }
        rts::Event::Researched { seat, research, .. } => { let _: (SeatId, rts::ResearchType,) = (seat, research,); }
        rts::Event::Delivered { seat, worker, resource, amount, .. } => { let _: (SeatId, rts::UnitId, rts::Resource, u32,) = (seat, worker, resource, amount,); }
        rts::Event::Felled { at, .. } => { let _: (math::Pos,) = (at,); }
        rts::Event::Cast { caster, ability, at, .. } => { let _: (rts::UnitId, rts::AbilityType, math::Pos,) = (caster, ability, at,); }
        rts::Event::Levelled { hero, level, at, .. } => { let _: (rts::UnitId, u16, math::Pos,) = (hero, level, at,); }
        rts::Event::TookItem { hero, item, at, .. } => { let _: (rts::UnitId, rts::ItemType, math::Pos,) = (hero, item, at,); }
        rts::Event::Refused { seat, reason, .. } => { let _: (SeatId, rts::Refusal,) = (seat, reason,); }
        rts::Event::Defeated { seat, .. } => { let _: (SeatId,) = (seat,); }
        rts::Event::Custom { code, value, at, .. } => { let _: (u32, i64, Option<math::Pos>,) = (code, value, at,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Event>() }
}
mod rts_Extension_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl rts::Extension for Least {
        type Command = ();
        const GAME: Game = Game::new("it", 1);
        fn new(world: &mut rts::World, start: &Start) -> Result<Self, SetupError> { loop {} }
    }
    #[derive(Clone, Serialize, Deserialize)] struct Most;
    impl rts::Extension for Most {
        type Command = ();
        const GAME: Game = Game::new("it", 1);
        fn new(world: &mut rts::World, start: &Start) -> Result<Self, SetupError> { loop {} }
        fn allows(&self, world: &rts::World, seat: SeatId, command: &rts::Command) -> bool { loop {} }
        fn command(&mut self, world: &mut rts::World, seat: SeatId, command: Self::Command) -> Result<(), rts::Refusal> { loop {} }
        fn before_units(&mut self, world: &mut rts::World) { loop {} }
        fn on_death(&mut self, world: &mut rts::World, death: &mut rts::Death) { loop {} }
        fn after_units(&mut self, world: &mut rts::World) { loop {} }
        fn judge(&mut self, world: &mut rts::World) { loop {} }
        fn restore(&mut self, world: &rts::World) -> Result<(), SetupError> { loop {} }
    }
}
mod rts_FactionRules_ {
    use super::super::*;
    fn fields(it: rts::FactionRules) { let _: u32 = it.gold; let _: u32 = it.lumber; let _: rts::Roster = it.units; let _: Vec<rts::Mention<rts::UnitType>> = it.army; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::FactionRules>() }
}
mod rts_GameRules_ {
    use super::super::*;
    fn fields(it: rts::GameRules) { let _: Option<rts::Mention<u16>> = it.faction; let _: u32 = it.supply_limit; let _: math::Fx = it.construction_refund; let _: u32 = it.tree_lumber; let _: Option<rts::Mention<rts::UnitType>> = it.mine; let _: math::Fx = it.leash; let _: Vec<u32> = it.levels; let _: math::Fx = it.experience_radius; let _: math::Fx = it.shop_range; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::GameRules>() }
}
mod rts_GatherRules_ {
    use super::super::*;
    fn fields(it: rts::GatherRules) { let _: u16 = it.gold; let _: math::Fx = it.gold_time; let _: u16 = it.lumber; let _: math::Fx = it.lumber_time; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::GatherRules>() }
}
mod rts_GroundItem_ {
    use super::super::*;
    fn fields(it: rts::GroundItem) { let _: rts::ItemId = it.id; let _: rts::ItemType = it.kind; let _: math::Pos = it.position; }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::GroundItem>() }
}
mod rts_GroupReport_ {
    use super::super::*;
    fn fields(it: rts::GroupReport) { let _: String = it.name; let _: usize = it.spawned; let _: usize = it.idle; let _: u32 = it.last_moved_tick; let _: Vec<math::Pos> = it.positions; }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<rts::GroupReport>() }
}
mod rts_HeroRules_ {
    use super::super::*;
    fn fields(it: rts::HeroRules) { let _: BTreeMap<rts::Stat, math::Fx> = it.per_level; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::HeroRules>() }
}
mod rts_HeroView_ {
    use super::super::*;
    fn fields(it: rts::HeroView) { let _: u16 = it.level; let _: u32 = it.experience; let _: u16 = it.skill_points; }
    fn items<'s>(it: &'s rts::HeroView) -> &'s [Option<rts::ItemType>] { <rts::HeroView>::items(it) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<rts::HeroView>() }
}
mod rts_InputError_ {
    use super::super::*;
    fn file<'s>(it: &'s rts::InputError) -> &'s str { <rts::InputError>::file(it) }
    fn line(it: &rts::InputError) -> Option<u32> { <rts::InputError>::line(it) }
    fn cause<'s>(it: &'s rts::InputError) -> &'s str { <rts::InputError>::cause(it) }
    fn suggestion<'s>(it: &'s rts::InputError) -> Option<&'s str> { <rts::InputError>::suggestion(it) }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<rts::InputError>() }
}
mod rts_ItemId_ {
    use super::super::*;
    const fn from_bits(bits: u32) -> rts::ItemId { <rts::ItemId>::from_bits(bits) }
    const fn to_bits(it: rts::ItemId) -> u32 { <rts::ItemId>::to_bits(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::ItemId>() }
}
mod rts_ItemRules_ {
    use super::super::*;
    fn fields(it: rts::ItemRules) { let _: u32 = it.gold; let _: Option<rts::Mention<rts::AbilityType>> = it.ability; let _: bool = it.consumed; let _: rts::Custom = it.custom; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::ItemRules>() }
}
mod rts_ItemType_ {
    use super::super::*;
    fn fields(it: rts::ItemType) { let _: u16 = it.0; }
    fn literal(it: rts::ItemType) -> rts::ItemType { rts::ItemType { 0: it.0 } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + From<u16> + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::ItemType>() }
}
mod rts_Job_ {
    use super::super::*;
    fn variants(it: rts::Job) { match it {
        rts::Job::Train(a) => { let _: (rts::UnitType,) = (a,); }
        rts::Job::Research(a) => { let _: (rts::ResearchType,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Job>() }
}
mod rts_Layer_ {
    use super::super::*;
    fn variants(it: rts::Layer) { match it {
        rts::Layer::Ground => {}
        rts::Layer::Air => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Layer>() }
}
mod rts_MAX_DOCUMENT_BYTES_ {
    use super::super::*;
    const IT: usize = rts::MAX_DOCUMENT_BYTES;
}
mod rts_MAX_QUEUED_JOBS_ {
    use super::super::*;
    const IT: usize = rts::MAX_QUEUED_JOBS;
}
mod rts_MAX_QUEUED_ORDERS_ {
    use super::super::*;
    const IT: usize = rts::MAX_QUEUED_ORDERS;
}
mod rts_MAX_SEATS_ {
    use super::super::*;
    const IT: usize = rts::MAX_SEATS;
}
mod rts_MAX_SELECTIONS_ {
    use super::super::*;
    const IT: u8 = rts::MAX_SELECTIONS;
}
mod rts_MAX_UNITS_ {
    use super::super::*;
    const IT: usize = rts::MAX_UNITS;
}
mod rts_Map_ {
    use super::super::*;
    const MAX_SIDE: i32 = <rts::Map>::MAX_SIDE;
    const MAX_OBJECTS: usize = <rts::Map>::MAX_OBJECTS;
    const MAX_PLAYERS: u16 = <rts::Map>::MAX_PLAYERS;
    const MAX_FILE_BYTES: usize = <rts::Map>::MAX_FILE_BYTES;
    fn open(width: i32, height: i32) -> rts::Map { <rts::Map>::open(width, height) }
    fn from_rows(rows: &[&str]) -> rts::Map { <rts::Map>::from_rows(rows) }
    fn parse(file_name: &str, bytes: &[u8]) -> Result<rts::Map, rts::InputError> { <rts::Map>::parse(file_name, bytes) }
    fn parse_with(file_name: &str, bytes: &[u8], load: impl FnMut(&str) -> Result<Vec<u8>, std::io::Error>) -> Result<rts::Map, rts::InputError> { <rts::Map>::parse_with(file_name, bytes, load) }
    fn generate(players: u16, seed: u64) -> rts::Map { <rts::Map>::generate(players, seed) }
    fn prepared(it: &rts::Map, players: u16, seed: u64) -> Result<rts::Map, rts::InputError> { <rts::Map>::prepared(it, players, seed) }
    fn warnings(it: &rts::Map) -> Vec<String> { <rts::Map>::warnings(it) }
    fn with_name(it: rts::Map, name: &str) -> rts::Map { <rts::Map>::with_name(it, name) }
    fn with_object(it: rts::Map, object: rts::MapObject) -> rts::Map { <rts::Map>::with_object(it, object) }
    fn with_tiles(it: rts::Map, rect: nav::Rect, tile: rts::Tile) -> rts::Map { <rts::Map>::with_tiles(it, rect, tile) }
    fn name<'s>(it: &'s rts::Map) -> &'s str { <rts::Map>::name(it) }
    fn width(it: &rts::Map) -> i32 { <rts::Map>::width(it) }
    fn height(it: &rts::Map) -> i32 { <rts::Map>::height(it) }
    fn bounds(it: &rts::Map) -> nav::Rect { <rts::Map>::bounds(it) }
    fn tile(it: &rts::Map, x: i32, y: i32) -> rts::Tile { <rts::Map>::tile(it, x, y) }
    fn grid(it: &rts::Map) -> nav::Grid { <rts::Map>::grid(it) }
    fn objects<'s>(it: &'s rts::Map) -> &'s [rts::MapObject] { <rts::Map>::objects(it) }
    fn starts(it: &rts::Map) -> Vec<nav::Cell> { <rts::Map>::starts(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::Map>() }
}
mod rts_MapObject_ {
    use super::super::*;
    fn fields(it: rts::MapObject) { let _: String = it.kind; let _: nav::Cell = it.at; let _: BTreeMap<String, String> = it.properties; }
    const START: &'static str = <rts::MapObject>::START;
    const MINE: &'static str = <rts::MapObject>::MINE;
    const CAMP: &'static str = <rts::MapObject>::CAMP;
    fn new(kind: impl Into<String>, at: nav::Cell) -> rts::MapObject { <rts::MapObject>::new(kind, at) }
    fn with_property(it: rts::MapObject, key: impl Into<String>, value: impl ToString) -> rts::MapObject { <rts::MapObject>::with_property(it, key, value) }
    fn property<'s>(it: &'s rts::MapObject, key: &str) -> Option<&'s str> { <rts::MapObject>::property(it, key) }
    fn number(it: &rts::MapObject, key: &str) -> Option<u32> { <rts::MapObject>::number(it, key) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::MapObject>() }
}
mod rts_Mention_ {
    use super::super::*;
    fn name<'s, T>(it: &'s rts::Mention<T>) -> &'s str where T: Copy { <rts::Mention<T>>::name(it) }
    fn id<T>(it: &rts::Mention<T>) -> T where T: Copy { <rts::Mention<T>>::id(it) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + Ord + PartialEq + PartialOrd + Serialize + Eq + Send + Sync>() {} is::<rts::Mention<u8>>() }
}
mod rts_MineRules_ {
    use super::super::*;
    fn fields(it: rts::MineRules) { let _: u32 = it.gold; }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::MineRules>() }
}
mod rts_Order_ {
    use super::super::*;
    fn variants(it: rts::Order) { match it {
        rts::Order::Stop => {}
        rts::Order::Hold => {}
        rts::Order::Move(a) => { let _: (math::Pos,) = (a,); }
        rts::Order::AttackMove(a) => { let _: (math::Pos,) = (a,); }
        rts::Order::Patrol(a) => { let _: (math::Pos,) = (a,); }
        rts::Order::Attack(a) => { let _: (rts::UnitId,) = (a,); }
        rts::Order::Follow(a) => { let _: (rts::UnitId,) = (a,); }
        rts::Order::Mine(a) => { let _: (rts::UnitId,) = (a,); }
        rts::Order::Chop(a) => { let _: (nav::Cell,) = (a,); }
        rts::Order::Deliver => {}
        rts::Order::Build(a, b) => { let _: (rts::UnitType, nav::Cell,) = (a, b,); }
        rts::Order::Construct(a) => { let _: (rts::UnitId,) = (a,); }
        rts::Order::Cast(a, b) => { let _: (rts::AbilityType, rts::Target,) = (a, b,); }
        rts::Order::UseItem(a, b) => { let _: (u8, rts::Target,) = (a, b,); }
        rts::Order::PickUp(a) => { let _: (rts::ItemId,) = (a,); }
        rts::Order::Drop(a, b) => { let _: (u8, math::Pos,) = (a, b,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Order>() }
}
mod rts_Owner_ {
    use super::super::*;
    fn variants(it: rts::Owner) { match it {
        rts::Owner::Seat(a) => { let _: (SeatId,) = (a,); }
        rts::Owner::Creeps => {}
        rts::Owner::Nobody => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + From<SeatId> + Hash + Ord + PartialEq + PartialOrd + Serialize + Copy + Eq + Send + Sync>() {} is::<rts::Owner>() }
}
mod rts_PlayerView_ {
    use super::super::*;
    fn seat<'a>(it: &rts::PlayerView<'a>) -> SeatId { <rts::PlayerView<'a>>::seat(it) }
    fn team<'a>(it: &rts::PlayerView<'a>) -> u16 { <rts::PlayerView<'a>>::team(it) }
    fn is_playing<'a>(it: &rts::PlayerView<'a>) -> bool { <rts::PlayerView<'a>>::is_playing(it) }
    fn gold<'a>(it: &rts::PlayerView<'a>) -> u64 { <rts::PlayerView<'a>>::gold(it) }
    fn lumber<'a>(it: &rts::PlayerView<'a>) -> u64 { <rts::PlayerView<'a>>::lumber(it) }
    fn supply_used<'a>(it: &rts::PlayerView<'a>) -> u64 { <rts::PlayerView<'a>>::supply_used(it) }
    fn supply_limit<'a>(it: &rts::PlayerView<'a>) -> u64 { <rts::PlayerView<'a>>::supply_limit(it) }
    fn researched<'a>(it: &rts::PlayerView<'a>) -> &'a [rts::ResearchType] { <rts::PlayerView<'a>>::researched(it) }
    fn tally<'a>(it: &rts::PlayerView<'a>) -> rts::Tally { <rts::PlayerView<'a>>::tally(it) }
    fn traits() { fn is<X: Clone + Copy + Send + Sync>() {} is::<rts::PlayerView<'static>>() }
}
mod rts_Projectile_ {
    use super::super::*;
    fn fields(it: rts::Projectile) { let _: rts::UnitType = it.kind; let _: rts::Owner = it.owner; let _: math::Pos = it.position; let _: math::Pos = it.previous_position; let _: math::Fx = it.progress; }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<rts::Projectile>() }
}
mod rts_RankRules_ {
    use super::super::*;
    fn fields(it: rts::RankRules) { let _: u16 = it.level; let _: i32 = it.mana; let _: math::Fx = it.cooldown; let _: math::Fx = it.range; let _: Vec<rts::Effect> = it.effects; }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<rts::RankRules>() }
}
