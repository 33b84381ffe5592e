//! Numbers and geometry against exact references.

use std::f64::consts::TAU;

use tercio_core::{Angle, Dice, Fx, Offset, ParseFxError, Pos};

/// The extremes, and values of every magnitude.
fn samples() -> Vec<Fx> {
    let mut dice = Dice::new(1, 0);
    let edges = [0, 1, 2, 3, 32_767, 32_768, 65_535, 65_536, 98_304, i32::MAX];
    let random = (0..150).map(|i| (dice.next_u32() >> (1 + i % 31)) as i32);
    edges.into_iter().chain(random).flat_map(|bits| [bits, -bits]).map(Fx::from_bits).collect()
}

fn pairs() -> impl Iterator<Item = (Fx, Fx)> {
    let all = samples();
    samples().into_iter().flat_map(move |a| all.clone().into_iter().map(move |b| (a, b)))
}

fn bits(value: Fx) -> i128 {
    value.to_bits().into()
}

/// `num` / `den` to the nearest whole number with ties away from zero, saturated.
fn exact(num: i128, den: i128) -> i128 {
    let away = i128::from(2 * (num % den).abs() >= den.abs()) * num.signum() * den.signum();
    (num / den + away).clamp(bits(Fx::MIN), bits(Fx::MAX))
}

#[test]
fn arithmetic_rounds_to_nearest_and_saturates() {
    for (a, b) in pairs() {
        assert_eq!(bits(a + b), exact(bits(a) + bits(b), 1));
        assert_eq!(bits(a - b), exact(bits(a) - bits(b), 1));
        assert_eq!(bits(a * b), exact(bits(a) * bits(b), 65_536));
        assert_eq!(bits(a * b.to_bits()), exact(bits(a) * bits(b), 1));
        if b != Fx::ZERO {
            assert_eq!(bits(a / b), exact(bits(a) * 65_536, bits(b)));
            assert_eq!(bits(a / b.to_bits()), exact(bits(a), bits(b)));
            assert_eq!(bits(a.mul_div(a, b)), exact(bits(a) * bits(a), bits(b)));
            assert_eq!(Fx::ratio(a.to_bits(), b.to_bits()), a / b);
        }
        assert_eq!((-a * b, -a / b), (-(a * b), -(a / b)));
    }
}

#[test]
fn undefined_results_have_defined_values() {
    assert_eq!([Fx::ONE, Fx::ZERO, -Fx::ONE].map(|a| a / Fx::ZERO), [Fx::MAX, Fx::ZERO, Fx::MIN]);
    assert_eq!(Fx::from_bits(i32::MIN), Fx::MIN);
    assert_eq!(Fx::from_int(i32::MIN), Fx::MIN);
    assert_eq!(Fx::ratio(i32::MIN, -1), Fx::MAX);
    assert_eq!((-Fx::ONE).sqrt(), Fx::ZERO);
    assert_eq!([Fx::MAX, Fx::MAX, Fx::MIN].into_iter().sum::<Fx>(), Fx::MAX);
    assert_eq!(Angle::turns(i32::MIN, -1), Angle::ZERO);
}

#[test]
fn whole_parts_and_roots_match_floats() {
    for a in samples() {
        let real = f64::from(a.to_bits()) / 65_536.0;
        let wholes = [real.floor(), real.ceil(), real.round()].map(|whole| whole as i32);
        assert_eq!([a.floor(), a.ceil(), a.round()], wholes);
        assert_eq!(bits(a.abs().sqrt()), (real.abs().sqrt() * 65_536.0).round() as i128);
    }
}

#[test]
fn decimals_read_back_exactly() {
    for a in samples() {
        assert_eq!(a.to_string().parse(), Ok(a));
    }
    assert_eq!("0.1".parse(), Ok(Fx::ratio(1, 10)));
    assert_eq!("-2.5e1".parse(), Ok(Fx::from_int(-25)));
    for text in ["32768", "-32768", "1e99"] {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::OutOfRange));
    }
    for text in ["", "1,5", "nan", "1.2.3"] {
        assert_eq!(text.parse::<Fx>(), Err(ParseFxError::NotANumber));
    }
}

#[test]
fn numbers_are_stored_as_text_or_bits() {
    let value = Fx::ratio(-15, 4);
    assert_eq!(serde_json::to_string(&value).unwrap(), "\"-3.75\"");
    assert_eq!(serde_json::from_str::<Fx>("\"-3.75\"").unwrap(), value);
    assert!(serde_json::from_str::<Fx>("3.75").unwrap_err().to_string().contains("in quotes"));
    assert_eq!(postcard::to_allocvec(&value).unwrap(), [0xff, 0xff, 0x1d]);
    assert_eq!(postcard::from_bytes::<Fx>(&[0xff, 0xff, 0x1d]), Ok(value));
    assert!(postcard::from_bytes::<Fx>(&postcard::to_allocvec(&i32::MIN).unwrap()).is_err());
}

#[test]
fn every_sine_and_cosine_is_within_half_a_step() {
    for step in 0..=u16::MAX {
        let (angle, radians) = (Angle::from_bits(step), f64::from(step) * TAU / 65_536.0);
        assert!((f64::from(angle.sin().to_bits()) - radians.sin() * 65_536.0).abs() < 0.51);
        assert!((f64::from(angle.cos().to_bits()) - radians.cos() * 65_536.0).abs() < 0.51);
        assert_eq!(((-angle).sin(), (-angle).cos()), (-angle.sin(), angle.cos()));
    }
}

#[test]
fn lengths_and_directions_match_floats_and_mirror() {
    let length = Fx::ratio(75, 2);
    for (x, y) in pairs().filter(|&pair| pair != (Fx::ZERO, Fx::ZERO)) {
        let (offset, across, down) = (Offset::new(x, y), bits(x) as f64, bits(y) as f64);
        let norm = across.hypot(down);
        assert!((bits(offset.length()) as f64 - norm.min(i32::MAX.into())).abs() < 0.501);

        let error = f64::from(offset.angle().to_bits()) - down.atan2(across) * 65_536.0 / TAU;
        assert!(((error + 1.0).rem_euclid(65_536.0) - 1.0).abs() < 0.51, "{offset:?}");
        assert_eq!(Offset::new(x, -y).angle(), -offset.angle());

        let scaled = offset.with_length(length);
        assert!((bits(scaled.x) as f64 - across / norm * bits(length) as f64).abs() < 0.51);
        assert_eq!(Offset::new(-y, x).with_length(length), Offset::new(-scaled.y, scaled.x));
    }
    assert_eq!(Offset::ZERO.with_length(length), Offset::ZERO);
}

#[test]
fn steps_and_turns_land_where_expected() {
    let (goal, five) = (Pos::from_ints(3, 4), Fx::from_int(5));
    assert!(Pos::ZERO.is_within(five, goal) && !Pos::ZERO.is_within(five - Fx::EPSILON, goal));
    assert!(!Pos::new(Fx::MIN, Fx::MIN).is_within(Fx::MAX, Pos::new(Fx::MAX, Fx::MAX)));
    assert_eq!(Pos::ZERO.towards(goal, five * 2), goal);
    assert_eq!(Pos::ZERO.towards(goal, five / 2), Pos::new(Fx::ratio(3, 2), Fx::from_int(2)));
    assert_eq!(Offset::from_ints(3, 4).rotated(Angle::QUARTER), Offset::from_ints(-4, 3));
    assert_eq!(Offset::polar(Angle::HALF, five), Offset::from_ints(-5, 0));
    assert_eq!(Angle::from_degrees(45).between(Angle::from_degrees(-45)), Angle::QUARTER);
    assert_eq!(Angle::from_degrees(-90).to_degrees(), Fx::from_int(270));
}

#[test]
fn every_fraction_prints_as_a_short_decimal_that_reads_back() {
    for number in (-65_536..65_536).map(Fx::from_bits) {
        assert_eq!(number.to_string().parse(), Ok(number));
    }
    let [fifth, near] = [13_107, 13_108].map(Fx::from_bits);
    assert_eq!(
        format!("{fifth} {near} {:>6} {fifth:.2} {}", -fifth, Fx::ONE),
        "0.2 0.20001   -0.2 0.20 1"
    );
}
