//! What the player hears.

use tercio::rts::TICK_RATE;

use super::player::{ALLY, ENEMY, ME, Player};
use crate::rts::sounds;
use crate::sound::Cue;

/// What is heard of a fight between an enemy and a unit of `victim`'s, far from home.
fn heard_of_a_fight(victim: tercio::rts::Owner) -> Vec<Cue> {
    let mut player = Player::in_the_open("tercio", "");
    player.spawn(ME, "worker", 2, 2);
    player.spawn(ENEMY, "knight", 45, 60);
    player.spawn(victim, "pikeman", 46, 60);
    let (mut heard, mut events) = (Vec::new(), 0);
    for _ in 0..5 * TICK_RATE {
        player.wait(1);
        events += player.scene.events().len();
        let sounds =
            player.scene.events().iter().filter_map(|it| sounds::of(it, &player.view(), Some(ME)));
        heard.extend(sounds.map(|(cue, _)| cue));
    }
    assert!(events > 0, "nobody fought");
    heard
}

#[test]
fn a_fight_is_heard_only_if_the_team_sees_it() {
    assert!(heard_of_a_fight(ALLY.into()).contains(&Cue::Clash));
    assert_eq!(heard_of_a_fight(tercio::rts::Owner::Creeps), []);
}
