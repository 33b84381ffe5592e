mod sync_BotHand_ {
    use super::super::*;
    fn command<S>(it: &mut sync::BotHand<S>, command: S::Command) where S: sync::Replicated { <sync::BotHand<S>>::command(it, command) }
    fn input<S>(it: &mut sync::BotHand<S>, input: S::Input) where S: sync::Replicated { <sync::BotHand<S>>::input(it, input) }
    fn traits() { fn is<X: Send + Sync>() {} is::<sync::BotHand<arena::Arena>>() }
}
mod sync_Convergence_ {
    use super::super::*;
    fn variants(it: sync::Convergence) { match it {
        sync::Convergence::Blend => {}
        sync::Convergence::Steer => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Default + PartialEq + Copy + Eq + Send + Sync>() {} is::<sync::Convergence>() }
}
mod sync_Drawn_ {
    use super::super::*;
    fn fields<'a, E>(it: sync::Drawn<'a, E>) { let _: sync::EntityId = it.id; let _: &'a E = it.entity; let _: math::Pos = it.position; let _: math::Offset = it.velocity; }
    fn traits() { fn is<X: Clone + Debug + Copy + Send + Sync>() {} is::<sync::Drawn<'static, u8>>() }
}
mod sync_EntityId_ {
    use super::super::*;
    const fn from_bits(bits: u32) -> sync::EntityId { <sync::EntityId>::from_bits(bits) }
    const fn to_bits(it: sync::EntityId) -> u32 { <sync::EntityId>::to_bits(it) }
    const fn slot(it: sync::EntityId) -> usize { <sync::EntityId>::slot(it) }
    const fn generation(it: sync::EntityId) -> u16 { <sync::EntityId>::generation(it) }
    fn traits() { fn is<X: Clone + Debug + Hash + Ord + PartialEq + PartialOrd + Copy + Eq + Send + Sync>() {} is::<sync::EntityId>() }
}
mod sync_MAX_ENTITY_BYTES_ {
    use super::super::*;
    const IT: usize = sync::MAX_ENTITY_BYTES;
}
mod sync_Names_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl sync::Names for Least {
        fn id(&self, key: u64) -> Option<sync::EntityId> { loop {} }
        fn key(&self, id: sync::EntityId) -> Option<u64> { loop {} }
        fn all(&self) -> Vec<(u64, sync::EntityId)> { loop {} }
    }
}
mod sync_Replicated_ {
    use super::super::*;
    #[derive(Clone, Serialize, Deserialize)] struct Least;
    impl Simulation for Least { const GAME: Game = Game::new("it", 1); type Setup = (); type Command = (); type Input = (); type Event = (); fn new(_: &(), _: &Start) -> Result<Self, SetupError> { loop {} } fn step(&mut self, _: &mut Tick<'_, Self>) {} }
    impl sync::Replicated for Least {
        type Entity = ();
        type Notice = ();
        fn show(&self, setup: &Self::Setup, viewer: sync::Viewer, shown: &mut Vec<sync::Shown<Self::Entity>>) { loop {} }
        fn puppet(setup: &Self::Setup, start: &Start) -> Result<Self, SetupError> { loop {} }
        fn mirror(&mut self, setup: &Self::Setup, sight: &sync::Sight<'_, Self::Entity>) { loop {} }
    }
    #[derive(Clone, Serialize, Deserialize)] struct Most;
    impl Simulation for Most { const GAME: Game = Game::new("it", 1); type Setup = (); type Command = (); type Input = (); type Event = (); fn new(_: &(), _: &Start) -> Result<Self, SetupError> { loop {} } fn step(&mut self, _: &mut Tick<'_, Self>) {} }
    impl sync::Replicated for Most {
        type Entity = ();
        type Notice = ();
        const PRECISION: math::Fx = math::Fx::ONE;
        const TOP_SPEED: math::Fx = math::Fx::ONE;
        fn show(&self, setup: &Self::Setup, viewer: sync::Viewer, shown: &mut Vec<sync::Shown<Self::Entity>>) { loop {} }
        fn puppet(setup: &Self::Setup, start: &Start) -> Result<Self, SetupError> { loop {} }
        fn mirror(&mut self, setup: &Self::Setup, sight: &sync::Sight<'_, Self::Entity>) { loop {} }
        fn notice(&self, setup: &Self::Setup, viewer: sync::Viewer, event: &Self::Event) -> Option<Self::Notice> { loop {} }
        fn name_entity(entity: &mut Self::Entity, names: &dyn sync::Names) { loop {} }
        fn name_notice(notice: &mut Self::Notice, names: &dyn sync::Names) { loop {} }
        fn resolve(command: &mut Self::Command, names: &dyn sync::Names) { loop {} }
        fn is_compensated(command: &Self::Command) -> bool { loop {} }
        fn predict(&self, own: &mut Self::Entity, position: &mut math::Pos, tick: &mut Tick<'_, Self>) { loop {} }
        fn shows_at_once(event: &Self::Event, seat: SeatId) -> bool { loop {} }
    }
}
mod sync_Shown_ {
    use super::super::*;
    fn fields<E>(it: sync::Shown<E>) { let _: u64 = it.key; let _: E = it.entity; let _: math::Pos = it.position; let _: u8 = it.importance; let _: bool = it.is_steered; }
    fn new<E>(key: u64, entity: E) -> sync::Shown<E> { <sync::Shown<E>>::new(key, entity) }
    fn at<E>(it: sync::Shown<E>, position: math::Pos) -> sync::Shown<E> { <sync::Shown<E>>::at(it, position) }
    fn with_importance<E>(it: sync::Shown<E>, importance: u8) -> sync::Shown<E> { <sync::Shown<E>>::with_importance(it, importance) }
    fn steered<E>(it: sync::Shown<E>, is_steered: bool) -> sync::Shown<E> { <sync::Shown<E>>::steered(it, is_steered) }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<sync::Shown<u8>>() }
}
mod sync_Sight_ {
    use super::super::*;
    fn fields<'a, E>(it: sync::Sight<'a, E>) { let _: u64 = it.ticks; let _: sync::Viewer = it.viewer; let _: bool = it.has_changed; let _: Vec<sync::Drawn<'a, E>> = it.entities; }
    fn traits() { fn is<X: Clone + Debug + Send + Sync>() {} is::<sync::Sight<'static, u8>>() }
}
mod sync_StateSync_ {
    use super::super::*;
    fn new<S>() -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::new() }
    fn with_update_rate<S>(it: sync::StateSync<S>, per_second: u32) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_update_rate(it, per_second) }
    fn with_send_rate<S>(it: sync::StateSync<S>, per_second: u32) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_send_rate(it, per_second) }
    fn with_byte_rate<S>(it: sync::StateSync<S>, per_second: u32) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_byte_rate(it, per_second) }
    fn with_technique<S>(it: sync::StateSync<S>, technique: sync::Technique) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_technique(it, technique) }
    fn with_convergence<S>(it: sync::StateSync<S>, convergence: sync::Convergence, ms: u32) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_convergence(it, convergence, ms) }
    fn with_time_compensation<S>(it: sync::StateSync<S>, factor: math::Fx) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_time_compensation(it, factor) }
    fn with_prediction<S>(it: sync::StateSync<S>, predicts: bool) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_prediction(it, predicts) }
    fn with_smoothing_ms<S>(it: sync::StateSync<S>, ms: u32) -> sync::StateSync<S> where S: sync::Replicated { <sync::StateSync<S>>::with_smoothing_ms(it, ms) }
    fn with_bots<S, B>(it: sync::StateSync<S>, make: impl Fn(SeatId, &Runner<S>) -> B + Send + Sync + 'static) -> sync::StateSync<S> where S: sync::Replicated, B: FnMut(&Runner<S>, &mut sync::BotHand<S>) + Send + 'static { <sync::StateSync<S>>::with_bots::<B>(it, make) }
    fn traits() { fn is<X: Clone + Default + Send + Sync>() {} is::<sync::StateSync<arena::Arena>>() }
}
mod sync_Technique_ {
    use super::super::*;
    fn variants(it: sync::Technique) { match it {
        sync::Technique::Interpolation(a) => { let _: (math::Fx,) = (a,); }
        sync::Technique::FirstOrder(a) => { let _: (math::Fx,) = (a,); }
        sync::Technique::SecondOrder(a) => { let _: (math::Fx,) = (a,); }
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + PartialEq + Copy + Eq + Send + Sync>() {} is::<sync::Technique>() }
}
mod sync_Viewer_ {
    use super::super::*;
    fn variants(it: sync::Viewer) { match it {
        sync::Viewer::Seat(a) => { let _: (SeatId,) = (a,); }
        sync::Viewer::Public => {}
        sync::Viewer::Omniscient => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Ord + PartialEq + PartialOrd + Copy + Eq + Send + Sync>() {} is::<sync::Viewer>() }
}
