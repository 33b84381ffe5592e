mod math_Angle_ {
    use super::super::*;
    const ZERO: math::Angle = <math::Angle>::ZERO;
    const QUARTER: math::Angle = <math::Angle>::QUARTER;
    const HALF: math::Angle = <math::Angle>::HALF;
    const fn from_bits(bits: u16) -> math::Angle { <math::Angle>::from_bits(bits) }
    const fn to_bits(it: math::Angle) -> u16 { <math::Angle>::to_bits(it) }
    const fn turns(num: i32, den: i32) -> math::Angle { <math::Angle>::turns(num, den) }
    const fn from_degrees(degrees: i32) -> math::Angle { <math::Angle>::from_degrees(degrees) }
    const fn to_degrees(it: math::Angle) -> math::Fx { <math::Angle>::to_degrees(it) }
    const fn sin(it: math::Angle) -> math::Fx { <math::Angle>::sin(it) }
    const fn cos(it: math::Angle) -> math::Fx { <math::Angle>::cos(it) }
    fn atan2(y: math::Fx, x: math::Fx) -> math::Angle { <math::Angle>::atan2(y, x) }
    const fn between(it: math::Angle, other: math::Angle) -> math::Angle { <math::Angle>::between(it, other) }
    fn traits() { fn is<X: Add + Clone + Debug + Default + DeserializeOwned + Hash + Neg + PartialEq + Serialize + Sub + Copy + Eq + Send + Sync>() {} is::<math::Angle>() }
}
mod math_Dice_ {
    use super::super::*;
    fn new(seed: u64, stream: u64) -> math::Dice { <math::Dice>::new(seed, stream) }
    fn next_u32(it: &mut math::Dice) -> u32 { <math::Dice>::next_u32(it) }
    fn below(it: &mut math::Dice, n: u32) -> u32 { <math::Dice>::below(it, n) }
    fn between(it: &mut math::Dice, lo: i32, hi: i32) -> i32 { <math::Dice>::between(it, lo, hi) }
    fn chance(it: &mut math::Dice, probability: math::Fx) -> bool { <math::Dice>::chance(it, probability) }
    fn shuffle<T>(it: &mut math::Dice, items: &mut [T]) { <math::Dice>::shuffle::<T>(it, items) }
    fn position(it: &math::Dice) -> u64 { <math::Dice>::position(it) }
    fn traits() { fn is<X: Clone + Debug + DeserializeOwned + PartialEq + Serialize + Eq + Send + Sync>() {} is::<math::Dice>() }
}
mod math_Fx_ {
    use super::super::*;
    const ZERO: math::Fx = <math::Fx>::ZERO;
    const EPSILON: math::Fx = <math::Fx>::EPSILON;
    const HALF: math::Fx = <math::Fx>::HALF;
    const ONE: math::Fx = <math::Fx>::ONE;
    const MAX: math::Fx = <math::Fx>::MAX;
    const MIN: math::Fx = <math::Fx>::MIN;
    const fn from_bits(bits: i32) -> math::Fx { <math::Fx>::from_bits(bits) }
    const fn to_bits(it: math::Fx) -> i32 { <math::Fx>::to_bits(it) }
    const fn from_int(whole: i32) -> math::Fx { <math::Fx>::from_int(whole) }
    const fn ratio(num: i32, den: i32) -> math::Fx { <math::Fx>::ratio(num, den) }
    const fn floor(it: math::Fx) -> i32 { <math::Fx>::floor(it) }
    const fn ceil(it: math::Fx) -> i32 { <math::Fx>::ceil(it) }
    const fn round(it: math::Fx) -> i32 { <math::Fx>::round(it) }
    const fn abs(it: math::Fx) -> math::Fx { <math::Fx>::abs(it) }
    const fn min(it: math::Fx, other: math::Fx) -> math::Fx { <math::Fx>::min(it, other) }
    const fn max(it: math::Fx, other: math::Fx) -> math::Fx { <math::Fx>::max(it, other) }
    const fn sqrt(it: math::Fx) -> math::Fx { <math::Fx>::sqrt(it) }
    const fn mul_div(it: math::Fx, num: math::Fx, den: math::Fx) -> math::Fx { <math::Fx>::mul_div(it, num, den) }
    fn to_f32(it: math::Fx) -> f32 { <math::Fx>::to_f32(it) }
    fn traits() { fn is<X: Add + AddAssign + Clone + Debug + Default + DeserializeOwned + Display + Div<i32> + Div + DivAssign<i32> + DivAssign + FromStr + Hash + Mul<i32> + Mul + MulAssign<i32> + MulAssign + Neg + Ord + PartialEq + PartialOrd + Serialize + Sub + SubAssign + Sum + Copy + Eq + Send + Sync>() {} is::<math::Fx>() }
    fn traits2() { fn is<X: Div<math::Fx> + Mul<math::Fx>>() {} is::<math::Offset>() }
}
mod math_Offset_ {
    use super::super::*;
    fn fields(it: math::Offset) { let _: math::Fx = it.x; let _: math::Fx = it.y; }
    fn literal(it: math::Offset) -> math::Offset { math::Offset { x: it.x, y: it.y } }
    const ZERO: math::Offset = <math::Offset>::ZERO;
    const fn new(x: math::Fx, y: math::Fx) -> math::Offset { <math::Offset>::new(x, y) }
    const fn from_ints(x: i32, y: i32) -> math::Offset { <math::Offset>::from_ints(x, y) }
    const fn from_bits(x: i32, y: i32) -> math::Offset { <math::Offset>::from_bits(x, y) }
    fn polar(angle: math::Angle, length: math::Fx) -> math::Offset { <math::Offset>::polar(angle, length) }
    fn length(it: math::Offset) -> math::Fx { <math::Offset>::length(it) }
    fn with_length(it: math::Offset, length: math::Fx) -> math::Offset { <math::Offset>::with_length(it, length) }
    fn angle(it: math::Offset) -> math::Angle { <math::Offset>::angle(it) }
    fn rotated(it: math::Offset, angle: math::Angle) -> math::Offset { <math::Offset>::rotated(it, angle) }
    fn dot(it: math::Offset, other: math::Offset) -> math::Fx { <math::Offset>::dot(it, other) }
    fn traits() { fn is<X: Add<math::Offset> + AddAssign<math::Offset> + Sub<math::Offset> + SubAssign<math::Offset>>() {} is::<math::Pos>() }
    fn traits2() { fn is<X: Add + AddAssign + Clone + Debug + Default + DeserializeOwned + Div<math::Fx> + Div<i32> + Hash + Mul<math::Fx> + Mul<i32> + Neg + PartialEq + Serialize + Sub + SubAssign + Copy + Eq + Send + Sync>() {} is::<math::Offset>() }
}
mod math_ParseFxError_ {
    use super::super::*;
    fn variants(it: math::ParseFxError) { match it {
        math::ParseFxError::NotANumber => {}
        math::ParseFxError::OutOfRange => {}
        _ => {}
    } }
    fn traits() { fn is<X: Clone + Debug + Display + std::error::Error + PartialEq + Eq + Send + Sync>() {} is::<math::ParseFxError>() }
}
mod math_Pos_ {
    use super::super::*;
    fn fields(it: math::Pos) { let _: math::Fx = it.x; let _: math::Fx = it.y; }
    fn literal(it: math::Pos) -> math::Pos { math::Pos { x: it.x, y: it.y } }
    const ZERO: math::Pos = <math::Pos>::ZERO;
    const fn new(x: math::Fx, y: math::Fx) -> math::Pos { <math::Pos>::new(x, y) }
    const fn from_ints(x: i32, y: i32) -> math::Pos { <math::Pos>::from_ints(x, y) }
    const fn from_bits(x: i32, y: i32) -> math::Pos { <math::Pos>::from_bits(x, y) }
    fn distance(it: math::Pos, other: math::Pos) -> math::Fx { <math::Pos>::distance(it, other) }
    fn is_within(it: math::Pos, reach: math::Fx, other: math::Pos) -> bool { <math::Pos>::is_within(it, reach, other) }
    fn towards(it: math::Pos, goal: math::Pos, step: math::Fx) -> math::Pos { <math::Pos>::towards(it, goal, step) }
    fn traits() { fn is<X: Add<math::Offset> + AddAssign<math::Offset> + Clone + Debug + Default + DeserializeOwned + Display + From<nav::Cell> + Hash + PartialEq + Serialize + Sub<math::Offset> + Sub + SubAssign<math::Offset> + Copy + Eq + Send + Sync>() {} is::<math::Pos>() }
}
