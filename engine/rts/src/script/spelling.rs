//! Finds the fields and the strings in a script that can never match anything.

use std::collections::BTreeSet;

use tercio_script::{Comparison, Field, Mentions};

use super::Script;
use super::arguments::unknown;
use super::fields::{OF_PLAYERS, OF_UNITS};
use super::functions::{RULES_FIELDS, VERBS};
use super::values::{COMMAND_FIELDS, OTHER_VERBS};
use crate::document::canonical;
use crate::map::Map;
use crate::rules::Rules;

/// Each costs a search among all the names.
const MAX_WARNINGS: usize = 32;
/// Those of points and of the map's objects.
const PLACE_FIELDS: [&str; 6] = ["x", "y", "id", "kind", "at", "points"];

/// Each warning comes with its line.
pub(super) fn warnings(script: &Script, map: &Map, rules: &Rules) -> Vec<(u32, String)> {
    let mentions = Mentions::of(script.text());
    let own: BTreeSet<_> = mentions.keys.iter().map(String::as_str).collect();
    let mut all = own.clone();
    all.extend(OF_UNITS.iter().map(|it| it.0).chain(OF_PLAYERS.iter().map(|it| it.0)));
    all.extend(PLACE_FIELDS.into_iter().chain(COMMAND_FIELDS).chain(RULES_FIELDS));
    all.extend(rules.resources().filter_map(|it| rules.resource_name(it)));
    let properties: BTreeSet<_> =
        map.objects().iter().flat_map(|it| it.properties.keys()).map(String::as_str).collect();
    all.extend(&properties);
    let of_field = |Field { name, is_of_state, line }: &Field| {
        let known = if *is_of_state { &own } else { &all };
        (!known.contains(&**name)).then(|| (*line, never_set(name, known)))
    };

    let units = rules.unit_types().filter_map(|it| rules.unit_name(it)).map(str::to_owned);
    let kinds: BTreeSet<_> =
        units.chain(map.objects().iter().map(|it| canonical(&it.kind))).collect();
    let orders = VERBS.into_iter().chain(OTHER_VERBS).map(str::to_owned).collect();
    let factions = rules.factions().map(|(name, _)| name.to_owned()).collect();
    let of_comparison = |Comparison { name, argument, text, line }: &Comparison| {
        let values: &BTreeSet<String> = match (&**name, argument) {
            ("option", Some(option)) => {
                &script.options().iter().find(|it| it.name() == option)?.values().collect()
            }
            // The script's own maps and the map's objects may have such a key, with any value.
            _ if argument.is_some() || own.contains(&**name) || properties.contains(&**name) => {
                return None;
            }
            ("kind", _) => &kinds,
            ("order", _) => &orders,
            ("faction", _) => &factions,
            _ => return None,
        };
        let sort = argument.as_ref().unwrap_or(name);
        (!values.contains(text))
            .then(|| (*line, unknown(sort, text, values.iter().map(String::as_str))))
    };
    let fields = mentions.fields.iter().filter_map(of_field);
    fields.chain(mentions.comparisons.iter().filter_map(of_comparison)).take(MAX_WARNINGS).collect()
}

fn never_set(name: &str, known: &BTreeSet<&str>) -> String {
    let advice =
        crate::input::nearest_name(name, known).map(|it| format!("; did you mean `{it}`?"));
    format!("nothing has or sets the field `{name}`{}", advice.unwrap_or_default())
}
