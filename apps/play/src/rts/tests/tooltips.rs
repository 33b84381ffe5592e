//! What tooltips say of things that the rules leave without a description.

use super::player::rules;
use crate::rts::describe;

/// The notes on an ability that has one rank with these keys.
fn notes(target: &str, rank: &str) -> String {
    let rules = rules(&format!(
        "unit.chaplain.abilities = ['test']\n[ability.test]\ntarget = '{target}'\nrank = [{{ {rank} }}]"
    ));
    describe::ability(&rules, rules.ability_type("test").unwrap(), 1).notes.join(" ")
}

#[test]
fn a_passive_ability_says_what_sets_it_off_and_what_follows() {
    for (trigger, expected) in [
        (
            "on = 'hit', effects = [{ do = 'damage', amount = 2, seconds = 5 }]",
            "When it hits: Deals 2 damage every second for 5 s.",
        ),
        (
            "on = 'hit', chance = 0.2, effects = [{ do = 'stun', seconds = 1 }]",
            "When it hits (20% chance): Stuns for 1 s.",
        ),
        (
            "on = 'hit', effects = [{ do = 'heal', whom = 'caster', share_of_hit = 0.25 }]",
            "When it hits: Heals 25% of the hit (to itself).",
        ),
        (
            "on = 'struck', effects = [{ do = 'damage', amount = 3, share_of_hit = 0.5 }]",
            "When it is hit: Deals 3 + 50% of the hit as damage.",
        ),
        (
            "on = 'hit', effects = [{ do = 'grant', whom = 'target', amount = -2 }]",
            "When it hits: Takes 2 Gold.",
        ),
        (
            "on = 'hit', effects = [{ do = 'grant', whom = 'target', amount = [-9, -2] }]",
            "When it hits: Takes 2–9 Gold.",
        ),
        (
            "on = 'hit', effects = [{ do = 'grant', amount = [-5, 5] }]",
            "When it hits: Changes Gold by -5 to 5.",
        ),
        (
            "on = 'every', every = 2, effects = [{ do = 'heal', amount = 9, radius = 8, count = 3 }]",
            "Every 2 s: Heals 9, on up to 3 friends within 8 cells.",
        ),
    ] {
        let notes = notes("passive", &format!("triggers = [{{ {trigger} }}]"));
        assert_eq!(notes, format!("{expected} Passive."));
    }
}

#[test]
fn a_spell_says_that_it_harms_friends_too_and_how_often_a_channel_acts() {
    let blizzard = "range = 12, channel = 6, \
        effects = [{ do = 'damage', amount = 30, radius = 3, affects = 'everyone' }]";
    assert_eq!(
        notes("point", blizzard),
        "Deals 30 damage, on friends and enemies within 3 cells. \
        Range 12. Channelled, and acts every second for 6 s."
    );
}

#[test]
fn an_aura_names_the_status_that_it_gives_and_the_status_tells_of_its_triggers() {
    let rules = rules(
        "unit.chaplain.abilities = ['blight']\n\
        [ability.blight]\ntarget = 'passive'\n\
        rank = [{ effects = [{ do = 'aura', radius = 4, status = 'rotting' }] }]\n\
        [status.rotting]\ntriggers = [{ on = 'every', effects = [{ do = 'damage', amount = 1 }] }]",
    );
    let aura = describe::buff(&rules, rules.ability_type("blight").unwrap());
    assert_eq!(aura.notes, ["Gives Rotting, on enemies within 4 cells."]);
    let status = describe::status(&rules, rules.status_type("rotting").unwrap());
    assert_eq!(status.notes, ["Every second: Deals 1 damage."]);
}
