//! The RTS's commands as `replay export` prints them: with names from the rules, and places in cells.

use serde_json::{Value, json};
use tercio::math::Pos;
use tercio::rts::{Command, Order, Rules, Target, UnitId, UnitSet};

/// The command's kind and its details.
#[rustfmt::skip] // One command a line reads as a table.
pub fn describe(command: &Command, rules: &Rules) -> Option<(&'static str, Value)> {
    let id = UnitId::to_bits;
    Some(match *command {
        Command::Select { selection, ref units, .. } =>
            ("select", json!({ "selection": selection.0, "unit_ranges": ranges(units) })),
        Command::SelectBox { selection, from, to, .. } =>
            ("select_box", json!({ "selection": selection.0, "corners": [cells(from), cells(to)] })),
        Command::CopySelection { from, to, add, .. } =>
            ("copy_selection", json!({ "selection": to.0, "source": from.0, "add": add })),
        Command::Order { selection, order, queue, .. } => {
            let (name, mut details) = describe_order(order, rules)?;
            (details["order"], details["selection"], details["queue"]) = (name.into(), selection.0.into(), queue.into());
            ("order", details)
        }
        Command::Train { building, unit, .. } =>
            ("train", json!({ "unit": id(building), "type": rules.unit_name(unit) })),
        Command::Research { building, research, .. } =>
            ("research", json!({ "unit": id(building), "type": rules.research_name(research) })),
        Command::Cancel { building, index, .. } => ("cancel", json!({ "unit": id(building), "slot": index })),
        Command::CancelConstruction { building, .. } => ("cancel_construction", json!({ "unit": id(building) })),
        Command::Rally { building, target, .. } => ("rally", aimed(json!({ "unit": id(building) }), target)),
        Command::Learn { hero, ability, .. } =>
            ("learn", json!({ "unit": id(hero), "type": rules.ability_name(ability) })),
        Command::Buy { hero, shop, item, .. } =>
            ("buy", json!({ "unit": id(hero), "target": id(shop), "type": rules.item_name(item) })),
        Command::Upgrade { building, unit, .. } =>
            ("upgrade", json!({ "unit": id(building), "type": rules.unit_name(unit) })),
        Command::Hire { shop, unit, .. } => ("hire", json!({ "target": id(shop), "type": rules.unit_name(unit) })),
        Command::Autocast { selection, ability, on, .. } =>
            ("autocast", json!({ "selection": selection.0, "type": rules.ability_name(ability), "on": on })),
        Command::Ping { at, .. } => ("ping", json!({ "at": cells(at) })),
        Command::Give { to, resource, amount, .. } =>
            ("give", json!({ "ally": to.0, "type": rules.resource_name(resource), "amount": amount })),
        Command::ShareControl { with, on, .. } => ("share_control", json!({ "ally": with.0, "on": on })),
        Command::Press { ref name, answer, .. } => ("press", json!({ "type": name, "slot": answer })),
        Command::Say { ref text, .. } => ("say", json!({ "text": text })),
        Command::Think => ("think", json!({})),
        Command::Custom(ref bytes) => ("custom", json!({ "bytes": bytes })),
        Command::Resign => ("resign", json!({})),
        _ => return None,
    })
}

fn describe_order(order: Order, rules: &Rules) -> Option<(&'static str, Value)> {
    use Target::{Point, Unit};
    let (name, details, target) = match order {
        Order::Stop => ("stop", json!({}), Target::None),
        Order::Hold => ("hold", json!({}), Target::None),
        Order::Move(to) => ("move", json!({}), Point(to)),
        Order::AttackMove(to) => ("attack_move", json!({}), Point(to)),
        Order::Patrol(to) => ("patrol", json!({}), Point(to)),
        Order::Attack(unit) => ("attack", json!({}), Unit(unit)),
        Order::Follow(unit) => ("follow", json!({}), Unit(unit)),
        Order::Mine(unit) => ("mine", json!({}), Unit(unit)),
        Order::Chop(cell) => ("chop", json!({}), Point(cell.centre())),
        Order::Deliver => ("deliver", json!({}), Target::None),
        Order::Build(kind, cell) => {
            ("build", json!({ "type": rules.unit_name(kind) }), Point(cell.centre()))
        }
        Order::Construct(unit) => ("construct", json!({}), Unit(unit)),
        Order::Cast(ability, target) => {
            ("cast", json!({ "type": rules.ability_name(ability) }), target)
        }
        Order::UseItem(slot, target) => ("use_item", json!({ "slot": slot }), target),
        Order::PickUp(item) => ("pick_up", json!({ "item": item.to_bits() }), Target::None),
        Order::Drop(slot, at) => ("drop", json!({ "slot": slot }), Point(at)),
        Order::Board(unit) => ("board", json!({}), Unit(unit)),
        Order::Unload(to) => ("unload", json!({}), Point(to)),
        _ => return None,
    };
    Some((name, aimed(details, target)))
}

fn aimed(mut details: Value, target: Target) -> Value {
    match target {
        Target::Point(at) => details["at"] = json!(cells(at)),
        Target::Unit(unit) => details["target"] = unit.to_bits().into(),
        _ => {}
    }
    details
}

/// The first and last id of each run. A few bytes can name a million ids, too many to print.
fn ranges(units: &UnitSet) -> Vec<[u32; 2]> {
    let mut ranges: Vec<[u32; 2]> = Vec::new();
    for id in units.iter().map(UnitId::to_bits) {
        match ranges.last_mut() {
            Some([_, last]) if *last + 1 == id => *last = id,
            _ => ranges.push([id, id]),
        }
    }
    ranges
}

fn cells(pos: Pos) -> [f64; 2] {
    [pos.x, pos.y].map(super::decimal)
}

#[cfg(test)]
mod tests {
    use tercio::nav::Cell;
    use tercio::rts::{ItemType, Selection};

    use super::*;

    #[test]
    fn a_command_is_told_in_ids_names_and_cells() {
        let rules = Rules::parse("rules", b"[unit.hut]\nfootprint = 2").unwrap();
        let told = |command| json!(describe(&command, &rules));
        assert_eq!(
            told(Command::select(Selection(3), [7, 8, 20].map(UnitId::from_bits))),
            json!(["select", { "selection": 3, "unit_ranges": [[7, 8], [20, 20]] }])
        );
        let build = Order::Build(rules.unit_type("hut").unwrap(), Cell::new(4, 9));
        assert_eq!(
            told(Command::queue(Selection(3), build)),
            json!(["order", { "order": "build", "type": "hut", "at": [4.5, 9.5], "selection": 3, "queue": true }])
        );
        let [building, other] = [5, 6].map(UnitId::from_bits);
        assert_eq!(
            told(Command::Rally { building, target: Target::Unit(other) }),
            json!(["rally", { "unit": 5, "target": 6 }])
        );
        assert_eq!(
            told(Command::Cancel { building, index: 2 }),
            json!(["cancel", { "unit": 5, "slot": 2 }])
        );
        let unknown = Command::Buy { hero: other, shop: building, item: ItemType(9) };
        assert_eq!(told(unknown), json!(["buy", { "unit": 6, "target": 5, "type": null }]));
    }

    #[test]
    fn a_selection_is_printed_as_runs_of_ids() {
        let units = [3].into_iter().chain(5..1_000_000).chain([u32::MAX]).map(UnitId::from_bits);
        assert_eq!(ranges(&units.collect()), [[3, 3], [5, 999_999], [u32::MAX; 2]]);
    }
}
