mod rollback_Correction_ {
    use super::super::*;
    fn before<'a, S>(it: &rollback::Correction<'a, S>) -> &'a S where S: 'a { <rollback::Correction<'a, S>>::before(it) }
    fn after<'a, S>(it: &rollback::Correction<'a, S>) -> &'a S where S: 'a { <rollback::Correction<'a, S>>::after(it) }
    fn ticks<'a, S>(it: &rollback::Correction<'a, S>) -> u64 where S: 'a { <rollback::Correction<'a, S>>::ticks(it) }
    fn traits() { fn is<X: Debug + Send + Sync>() {} is::<rollback::Correction<'static, arena::Arena>>() }
}
mod rollback_Forecast_ {
    use super::super::*;
    fn present(it: &rollback::Forecast) -> u64 { <rollback::Forecast>::present(it) }
    fn turns<'s>(it: &'s rollback::Forecast) -> &'s [Turn] { <rollback::Forecast>::turns(it) }
    fn is_known(it: &rollback::Forecast, seat: SeatId, turn: u64) -> bool { <rollback::Forecast>::is_known(it, seat, turn) }
    fn traits() { fn is<X: Clone + Debug + Default + Send + Sync>() {} is::<rollback::Forecast>() }
}
mod rollback_Mark_ {
    use super::super::*;
    fn variants(it: rollback::Mark) { match it {
        rollback::Mark::Predicted => {}
        rollback::Mark::Confirmed => {}
        rollback::Mark::Cancelled => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<rollback::Mark>() }
}
mod rollback_MarkedEvent_ {
    use super::super::*;
    fn tick<E>(it: &rollback::MarkedEvent<E>) -> u64 { <rollback::MarkedEvent<E>>::tick(it) }
    fn mark<E>(it: &rollback::MarkedEvent<E>) -> rollback::Mark { <rollback::MarkedEvent<E>>::mark(it) }
    fn is_new<E>(it: &rollback::MarkedEvent<E>) -> bool { <rollback::MarkedEvent<E>>::is_new(it) }
    fn event<'s, E>(it: &'s rollback::MarkedEvent<E>) -> &'s E { <rollback::MarkedEvent<E>>::event(it) }
    fn into_event<E>(it: rollback::MarkedEvent<E>) -> E { <rollback::MarkedEvent<E>>::into_event(it) }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Eq + Send + Sync>() {} is::<rollback::MarkedEvent<u8>>() }
}
mod rollback_Smoother_ {
    use super::super::*;
    fn new<K, const N: usize>(half_life: Duration) -> rollback::Smoother<K, N> where K: Ord { <rollback::Smoother<K, N>>::new(half_life) }
    fn with_snap_distance<K, const N: usize>(it: rollback::Smoother<K, N>, distance: f32) -> rollback::Smoother<K, N> where K: Ord { <rollback::Smoother<K, N>>::with_snap_distance(it, distance) }
    fn correct<K, const N: usize>(it: &mut rollback::Smoother<K, N>, key: K, before: [f32; N], after: [f32; N]) where K: Ord { <rollback::Smoother<K, N>>::correct(it, key, before, after) }
    fn advance<K, const N: usize>(it: &mut rollback::Smoother<K, N>, elapsed: Duration) where K: Ord { <rollback::Smoother<K, N>>::advance(it, elapsed) }
    fn apply<K, const N: usize>(it: &rollback::Smoother<K, N>, key: &K, position: [f32; N]) -> [f32; N] where K: Ord { <rollback::Smoother<K, N>>::apply(it, key, position) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<rollback::Smoother<u8, 2>>() }
}
