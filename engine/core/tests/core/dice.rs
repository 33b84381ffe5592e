//! The dice's pinned results, fairness and encoding.

use std::array::from_fn;

use tercio_core::{Dice, Fx};

#[test]
fn seed_zero_gives_the_chacha8_key_stream_of_the_zero_key() {
    let mut words = [0; 4];
    let mut dice = Dice::new(0, 0);
    words.fill_with(|| dice.next_u32());
    assert_eq!(words.map(u32::swap_bytes), [0x3e00_ef2f, 0x895f_40d6, 0x7f5b_b8e8, 0x1f09_a5a1]);
}

#[test]
fn results_never_change() {
    let mut dice = Dice::new(42, 7);
    assert_eq!(dice.next_u32(), 2_725_005_161);
    assert_eq!(
        from_fn(|_| dice.below(3_000_000_000)),
        [2_432_041_100, 1_741_079_220, 1_191_720_350, 2_835_912_959]
    );
    assert_eq!(from_fn(|_| dice.between(-3, 12)), [2, 8, -3, 10, -2, 2]);
    assert_eq!(from_fn(|_| dice.chance(Fx::HALF)), [false, true, false, false]);
    let mut cards = [0, 1, 2, 3, 4, 5];
    dice.shuffle(&mut cards);
    assert_eq!(cards, [1, 5, 3, 2, 4, 0]);
}

#[test]
fn a_large_range_has_no_bias() {
    // Without rejection, multiples of three would come up half the time.
    let mut dice = Dice::new(3, 0);
    let hits = (0..30_000).filter(|_| dice.below(3 << 30).is_multiple_of(3)).count();
    assert!((9_700..10_300).contains(&hits), "{hits}");
}

#[test]
fn extreme_arguments_are_defined() {
    let mut dice = Dice::new(4, 0);
    assert_eq!((dice.below(0), dice.below(1), dice.between(5, 5)), (0, 0, 5));
    assert_eq!(dice.clone().between(9, 2), dice.between(2, 9));
    assert_eq!(dice.clone().next_u32() ^ (1 << 31), dice.between(i32::MIN, i32::MAX) as u32);
    assert!((0..200_000).all(|_| dice.chance(Fx::ONE) && !dice.chance(Fx::ZERO)));
}

#[test]
fn decoded_dice_carry_on_from_any_position() {
    let mut dice = Dice::new(5, 6);
    for position in 0..200 {
        let text = serde_json::to_string(&dice).unwrap();
        assert_eq!(text, format!(r#"{{"seed":5,"stream":6,"position":{position}}}"#));
        let mut copy: Dice = serde_json::from_str(&text).unwrap();
        assert_eq!(copy, dice);
        assert_eq!(copy.next_u32(), dice.next_u32());
    }
}
