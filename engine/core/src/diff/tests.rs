use super::*;

#[derive(Clone, Serialize)]
struct World {
    units: Vec<Unit>,
    gold: BTreeMap<(u8, u8), i64>,
}

#[derive(Clone, Serialize)]
struct Unit {
    health: u32,
    order: Option<Order>,
}

#[derive(Clone, Serialize)]
enum Order {
    Hold,
    Move { to: [i32; 2] },
}

fn world() -> World {
    let unit = Unit { health: 41, order: Some(Order::Move { to: [3, 4] }) };
    World { units: vec![unit; 2], gold: BTreeMap::from([((0, 1), -5)]) }
}

#[track_caller]
fn check(change: impl FnOnce(&mut World), expected: &str) {
    let mut changed = world();
    change(&mut changed);
    assert_eq!(diff(&changed, &world()).to_string(), expected);
    assert_eq!(diff_dumps(&dump(&changed), &dump(&world())).is_empty(), expected.is_empty());
}

#[test]
fn a_difference_is_named_by_its_path() {
    check(|_| {}, "");
    check(|world| world.units[1].health = 40, "units[1].health: 40, expected 41");
    check(
        |world| world.units[0].order = Some(Order::Move { to: [3, 5] }),
        "units[0].order.Move.to[1]: 5, expected 4",
    );
    check(
        |world| world.units[0].order = Some(Order::Hold),
        "units[0].order: Hold, expected Move({to: [3, 4]})",
    );
}

#[test]
fn missing_and_extra_entries_are_named() {
    check(
        |world| world.units.push(Unit { health: 1, order: None }),
        "units.len(): 3, expected 2\nunits[2]: {health: 1, order: None}, expected nothing",
    );
    check(
        |world| world.gold = BTreeMap::from([((7, 7), 1)]),
        "gold[[0, 1]]: nothing, expected -5\ngold[[7, 7]]: 1, expected nothing",
    );
}

#[test]
fn a_map_in_another_order_differs() {
    struct Entries([u8; 2]);
    impl Serialize for Entries {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_map(self.0.map(|key| (key, ())))
        }
    }
    assert_eq!(
        diff(&Entries([1, 2]), &Entries([2, 1])).to_string(),
        "keys(): [1, 2], expected [2, 1]"
    );
}

#[test]
fn nested_options_and_odd_text_stay_distinct() {
    assert_eq!(diff(&Some(None::<u8>), &None).to_string(), "state: Some(None), expected None");
    assert_eq!(diff("-1.5", "a\nb").to_string(), r#"state: -1.5, expected "a\nb""#);
}

#[test]
fn a_long_diff_is_counted_but_not_listed() {
    let found = diff(&vec![1; 1000], &vec![2; 1000]);
    assert_eq!((found.differences().len(), found.total()), (64, 1000));
    assert!(found.to_string().ends_with("and 936 more"));
}

#[test]
fn a_dump_has_a_line_for_each_field() {
    let mut world = world();
    world.units.pop();
    assert_eq!(
        dump(&world),
        "units[0].health: 41\nunits[0].order.Move.to: [3, 4]\ngold[[0, 1]]: -5\n"
    );
}

#[test]
fn dumps_from_other_engines_compare_by_path() {
    let found = diff_dumps("b: 2\r\n\r\na: 1\r\nc: 3\r\n", "a: 1\nb: 7\n");
    assert_eq!(found.to_string(), "b: 2, expected 7\nc: 3, expected nothing");
}
