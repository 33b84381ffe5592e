mod arena_Arena_ {
    use super::super::*;
    fn fighters<'s>(it: &'s arena::Arena) -> &'s [arena::Fighter] { <arena::Arena>::fighters(it) }
    fn rockets<'s>(it: &'s arena::Arena) -> &'s [arena::Rocket] { <arena::Arena>::rockets(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + sync::Replicated + Serialize + Simulation + Send + Sync>() {} is::<arena::Arena>() }
}
mod arena_Bot_ {
    use super::super::*;
    fn new(seat: SeatId, seed: u64) -> arena::Bot { <arena::Bot>::new(seat, seed) }
    fn play(it: &mut arena::Bot, ticks: u64, fighters: &[arena::Fighter], setup: &arena::Setup) -> (arena::Stick, Option<arena::Command>) { <arena::Bot>::play(it, ticks, fighters, setup) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<arena::Bot>() }
}
mod arena_Command_ {
    use super::super::*;
    fn fields(it: arena::Command) { let _: arena::Weapon = it.weapon; let _: math::Angle = it.aim; }
    fn literal(it: arena::Command) -> arena::Command { arena::Command { weapon: it.weapon, aim: it.aim } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Command>() }
}
mod arena_Event_ {
    use super::super::*;
    fn variants(it: arena::Event) { match it {
        arena::Event::WoundUp(a) => { let _: (SeatId,) = (a,); }
        arena::Event::Struck(a) => { let _: (SeatId,) = (a,); }
        arena::Event::Blocked(a) => { let _: (SeatId,) = (a,); }
        arena::Event::Shot { by, from, to, .. } => { let _: (SeatId, math::Pos, math::Pos,) = (by, from, to,); }
        arena::Event::Launched(a) => { let _: (SeatId,) = (a,); }
        arena::Event::Burst(a) => { let _: (math::Pos,) = (a,); }
        arena::Event::Hit { by, target, weapon, damage, .. } => { let _: (SeatId, SeatId, arena::Weapon, u8,) = (by, target, weapon, damage,); }
        arena::Event::Died(a) => { let _: (SeatId,) = (a,); }
        arena::Event::Respawned(a) => { let _: (SeatId,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Event>() }
}
mod arena_Fighter_ {
    use super::super::*;
    fn fields(it: arena::Fighter) { let _: SeatId = it.seat; let _: u16 = it.team; let _: arena::Life = it.life; let _: math::Pos = it.pos; let _: math::Offset = it.velocity; let _: math::Angle = it.aim; let _: u8 = it.health; let _: bool = it.is_blocking; let _: u8 = it.wind_up; let _: u8 = it.cooldown; let _: u16 = it.kills; let _: u16 = it.deaths; }
    const RADIUS: math::Fx = <arena::Fighter>::RADIUS;
    const FULL_HEALTH: u8 = <arena::Fighter>::FULL_HEALTH;
    const WIND_UP_TICKS: u8 = <arena::Fighter>::WIND_UP_TICKS;
    const REACH: math::Fx = <arena::Fighter>::REACH;
    fn is_alive(it: &arena::Fighter) -> bool { <arena::Fighter>::is_alive(it) }
    fn is_enemy_of(it: &arena::Fighter, other: &arena::Fighter) -> bool { <arena::Fighter>::is_enemy_of(it, other) }
    fn run(it: &mut arena::Fighter, stick: arena::Stick, setup: &arena::Setup) { <arena::Fighter>::run(it, stick, setup) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Fighter>() }
}
mod arena_Life_ {
    use super::super::*;
    fn variants(it: arena::Life) { match it {
        arena::Life::Absent => {}
        arena::Life::Alive(a) => { let _: (u64,) = (a,); }
        arena::Life::Dead(a) => { let _: (u64,) = (a,); }
        arena::Life::Unseen => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Life>() }
}
mod arena_Pillar_ {
    use super::super::*;
    fn fields(it: arena::Pillar) { let _: math::Pos = it.centre; let _: math::Fx = it.radius; }
    const fn new(centre: math::Pos, radius: math::Fx) -> arena::Pillar { <arena::Pillar>::new(centre, radius) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Pillar>() }
}
mod arena_Rocket_ {
    use super::super::*;
    fn fields(it: arena::Rocket) { let _: SeatId = it.owner; let _: u64 = it.launched; let _: math::Pos = it.pos; let _: math::Offset = it.velocity; }
    const BLAST: math::Fx = <arena::Rocket>::BLAST;
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Rocket>() }
}
mod arena_Setup_ {
    use super::super::*;
    fn fields(it: arena::Setup) { let _: math::Pos = it.size; let _: Vec<arena::Pillar> = it.pillars; let _: u16 = it.kills_to_win; let _: u8 = it.max_rewind_ticks; }
    fn is_clear(it: &arena::Setup, from: math::Pos, to: math::Pos) -> bool { <arena::Setup>::is_clear(it, from, to) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<arena::Setup>() }
}
mod arena_Stick_ {
    use super::super::*;
    fn fields(it: arena::Stick) { let _: i8 = it.x; let _: i8 = it.y; let _: bool = it.block; }
    fn literal(it: arena::Stick) -> arena::Stick { arena::Stick { x: it.x, y: it.y, block: it.block } }
    fn towards(direction: math::Angle) -> arena::Stick { <arena::Stick>::towards(direction) }
    fn traits() { fn is<X: Clone + Debug + Default + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Stick>() }
}
mod arena_TICK_RATE_ {
    use super::super::*;
    const IT: u16 = arena::TICK_RATE;
}
mod arena_Weapon_ {
    use super::super::*;
    fn variants(it: arena::Weapon) { match it {
        arena::Weapon::Strike => {}
        arena::Weapon::Shot => {}
        arena::Weapon::Rocket => {}
        _ => {}
    } }
    const fn cooldown_ticks(it: arena::Weapon) -> u8 { <arena::Weapon>::cooldown_ticks(it) }
    const fn aimed(it: arena::Weapon, aim: math::Angle) -> arena::Command { <arena::Weapon>::aimed(it, aim) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Copy + Eq + Send + Sync>() {} is::<arena::Weapon>() }
}
