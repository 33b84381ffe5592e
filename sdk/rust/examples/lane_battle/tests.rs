use tercio::decode_named;
use tercio::replay::Status;
use tercio::rts::{Event, Scene, UnitView};

use super::*;

const ANA: SeatId = SeatId(0);

/// The match after its first tick.
fn scene() -> Scene<Lane> {
    let header = header().unwrap();
    let mut scene = Scene::new(decode_named(header.setup()).unwrap(), header.start()).unwrap();
    scene.step();
    scene
}

fn hero(scene: &Scene<Lane>) -> Option<UnitView<'_>> {
    scene.rts().view(ANA).own_units().find(|unit| unit.hero().is_some())
}

fn refusal(scene: &mut Scene<Lane>, command: Command) -> Option<Refusal> {
    scene.command(ANA, command);
    scene.step().iter().find_map(|event| match *event {
        Event::Refused { reason, .. } => Some(reason),
        _ => None,
    })
}

#[test]
fn a_fort_falls_and_the_replay_verifies() {
    let file = play(&header().unwrap()).unwrap();
    let verdict = replay::verify::<Rts<Lane>>(&file[..]).unwrap();
    assert_eq!(verdict.status(), Status::Ok);
    assert!(verdict.outcome().unwrap().winner().is_some());
}

#[test]
fn a_hero_who_shops_and_dies_pays_the_enemy_and_respawns_with_the_item() {
    let mut scene = scene();
    let (id, shop) = (hero(&scene).unwrap().id(), scene.rts().extension().sides[0].fort);
    let item = scene.setup().rules().require_item("sword").unwrap();
    scene.rts_mut().arrange(|world| world.grant(ANA, 120, 0));
    assert_eq!(refusal(&mut scene, Command::Buy { hero: id, shop, item }), None);
    scene.rts_mut().arrange(|world| world.kill(id));
    assert_eq!(scene.rts().view_all().player(SeatId(1)).unwrap().gold(), 100);
    for _ in 0..=10 * TICK_RATE {
        assert!(hero(&scene).is_none());
        scene.step();
    }
    assert_eq!(hero(&scene).unwrap().hero().unwrap().items()[0], Some(item));
}

#[test]
fn a_fallen_hero_can_be_bought_back() {
    let (mut scene, buy_back) = (scene(), Command::custom(&Action::BuyBack));
    assert_eq!(refusal(&mut scene, buy_back.clone()), Some(Refusal::Unable));
    let id = hero(&scene).unwrap().id();
    scene.rts_mut().arrange(|world| world.kill(id));
    assert_eq!(refusal(&mut scene, buy_back.clone()), Some(Refusal::NotEnoughGold));
    scene.rts_mut().arrange(|world| world.grant(ANA, 150, 0));
    assert_eq!(refusal(&mut scene, buy_back), None);
    assert!(hero(&scene).is_some());
}

#[test]
fn minions_take_no_orders() {
    let mut scene = scene();
    let everyone = scene.rts().view(ANA).own_units().map(|unit| unit.id());
    scene.command(ANA, Command::select(Selection(0), everyone));
    assert_eq!(
        refusal(&mut scene, Command::order(Selection(0), Order::Stop)),
        Some(Refusal::Vetoed)
    );
}
