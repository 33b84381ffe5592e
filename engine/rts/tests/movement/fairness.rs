//! No seat is favoured, and the dice give what the rules say.

use tercio_core::SeatId;
use tercio_nav::Cell;
use tercio_rts::{Event, Map, Order, Rules};

use crate::field::Field;

/// The share of 400 mirrored battles that seat 0 wins, of those that someone wins.
fn first_seats_share(army: &[(&str, u32)], starts: [Cell; 2]) -> f64 {
    let mut wins = [0, 0];
    for seed in 0..400 {
        let mut field = Field::with_rules(Map::open(48, 48), Rules::built_in(), seed);
        for (seat, start) in starts.into_iter().enumerate() {
            let units: Vec<_> = army
                .iter()
                .flat_map(|&(name, count)| field.spawn(seat as u16, name, count, start.x, start.y))
                .collect();
            field.order(&units, Order::AttackMove(starts[1 - seat].centre()));
        }
        let alive = |field: &Field| {
            [0, 1].map(|seat| field.scene.rts().view(SeatId(seat)).own_units().next().is_some())
        };
        while alive(&field) == [true, true] && field.scene.ticks() < 2400 {
            (0..20).for_each(|_| _ = field.scene.step());
        }
        match alive(&field) {
            [true, false] => wins[0] += 1,
            [false, true] => wins[1] += 1,
            _ => {}
        }
    }
    assert!(wins[0] + wins[1] > 300, "too few battles were decided: {wins:?}");
    println!("{army:?}: {wins:?}");
    f64::from(wins[0]) / f64::from(wins[0] + wins[1])
}

#[test]
fn each_seat_wins_about_half_of_mirrored_battles() {
    let (across, down, aslant) = ([(10, 24), (37, 24)], [(20, 37), (20, 10)], [(12, 14), (35, 33)]);
    let battles = [
        (&[("pikeman", 1)][..], across),
        (&[("pikeman", 10)], down),
        (&[("archer", 10)], across),
        (&[("archer", 6), ("pikeman", 8)], aslant),
    ];
    for (army, starts) in battles {
        let share = first_seats_share(army, starts.map(|(x, y)| Cell::new(x, y)));
        assert!((0.43..=0.57).contains(&share), "{army:?}: seat 0 won {share:.3}");
    }
}

const DUEL: &str = "
[unit.striker]
attack = { damage = [10, 19], cooldown = 0.05, crit_chance = 0.2, crit_multiplier = 3, miss_chance = 0.1 }
[unit.dummy]
health = 100000000
evasion = 0.25
[unit.fencer]
health = 10
attack = { damage = 10, wind_up = 0.2 }
";

#[test]
fn crits_misses_and_damage_come_at_the_rates_of_the_rules() {
    let mut field =
        Field::with_rules(Map::open(8, 8), Rules::parse("", DUEL.as_bytes()).unwrap(), 1);
    field.spawn(0, "striker", 1, 3, 3);
    field.spawn(1, "dummy", 1, 4, 3);
    let (mut misses, mut crits, mut rolls) = (0, 0, [0; 10]);
    for _ in 0..40_000 {
        for event in field.scene.step() {
            match *event {
                Event::Missed { .. } => misses += 1,
                Event::Hit { damage, critical, .. } => {
                    crits += i32::from(critical);
                    rolls[(damage / if critical { 3 } else { 1 } - 10) as usize] += 1;
                }
                _ => {}
            }
        }
    }
    let hits: i32 = rolls.iter().sum();
    assert_eq!(hits + misses, 40_000);
    let within_three_sigma = |count: i32, trials: i32, chance: f64| {
        let expected = f64::from(trials) * chance;
        assert!(
            (f64::from(count) - expected).abs() < 3.0 * (expected * (1.0 - chance)).sqrt(),
            "{count} of {trials} at {chance}"
        );
    };
    within_three_sigma(misses, 40_000, 1.0 - 0.9 * 0.75);
    within_three_sigma(crits, hits, 0.2);
    rolls.into_iter().for_each(|count| within_three_sigma(count, hits, 0.1));
}

#[test]
fn two_units_can_kill_each_other() {
    let mut field =
        Field::with_rules(Map::open(8, 8), Rules::parse("", DUEL.as_bytes()).unwrap(), 1);
    field.spawn(0, "fencer", 1, 3, 3);
    field.spawn(1, "fencer", 1, 4, 3);
    field.run(1);
    assert_eq!(field.scene.rts().view_all().unit_count(), 0);
}
