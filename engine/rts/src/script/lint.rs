//! Finds the mistakes in a script that show without playing it.
//!
//! Whoever sets a match up runs this, and nobody who joins it. So it can grow stricter without
//! breaking a replay.

use std::collections::{BTreeMap, BTreeSet};

use tercio_script::{Call, Definition};

use super::arguments::{Arguments, unknown};
use super::hooks::Hook;
use super::{Objects, Script, fields, functions, spelling};
use crate::input::{InputError, nearest_name};
use crate::map::Map;
use crate::rules::Rules;

pub(super) fn check(
    script: &Script,
    map: &Map,
    rules: &Rules,
) -> Result<Vec<InputError>, InputError> {
    let (program, file) = (&script.0.program, &script.0.file_name);
    let objects = Objects::new(map).map_err(|cause| InputError::new(file, cause))?;
    let mut linter =
        Linter { script, rules, objects, counts: BTreeMap::new(), used: BTreeSet::new() };
    let defined = program.definitions().iter().map(|it| (&it.name[..], it.parameters));
    for (name, count) in
        program.given_functions().map(|(name, count)| (name as &str, count)).chain(defined)
    {
        linter.counts.entry(name).or_default().insert(count);
    }
    let at = |line| move |cause| InputError::new(file, cause).at_line(line);
    for name in ["game", "Game", "options", "Options"]
        .into_iter()
        .filter(|it| program.constant(it).is_some())
    {
        if program.constant(&name.to_uppercase()).is_none() {
            return Err(InputError::new(file, format!("write the constant `{name}` in capitals")));
        }
    }
    for call in program.calls() {
        linter.check_call(call).map_err(at(call.line))?;
    }
    let misspelt = spelling::warnings(script, map, rules).into_iter();
    let mut warnings: Vec<_> = misspelt.map(|(line, cause)| at(line)(cause)).collect();
    for function in program.definitions() {
        let warning = linter.check_definition(function).map_err(at(function.line))?;
        warnings.extend(warning.map(at(function.line)));
    }
    Ok(warnings)
}

struct Linter<'a> {
    script: &'a Script,
    rules: &'a Rules,
    objects: Objects,
    /// How many arguments each function can take.
    counts: BTreeMap<&'a str, BTreeSet<usize>>,
    /// The functions that are called, and the strings that may name one for a timer.
    used: BTreeSet<&'a str>,
}

impl<'a> Linter<'a> {
    fn check_call(&mut self, call: &'a Call) -> Result<(), String> {
        let (name, count) = (&call.name[..], call.arguments.len());
        self.used.extend(call.arguments.iter().flatten().map(String::as_str).chain([name]));
        let missing = || match nearest_name(name, self.counts.keys()) {
            _ if call.is_method && fields::is_field(name) => {
                format!("`{name}` is a field, so write it without brackets")
            }
            Some(near) => format!("there is no function `{name}`; did you mean `{near}`?"),
            None => format!("there is no function `{name}`; docs/scripts.md lists them all"),
        };
        let counts = self.counts.get(name).ok_or_else(missing)?;
        let own = self.script.0.program.definitions().iter().filter(|it| it.name == name);
        // A function of the script's own gets what stands before a dot as `this`.
        if own.clone().any(|it| it.parameters + usize::from(call.is_method) == count) {
            return Ok(());
        } else if call.is_method && own.clone().any(|it| it.parameters == count) {
            return Err(format!(
                "write `{name}(it, ...)`; a dot passes no argument to your own function"
            ));
        } else if !counts.contains(&count) {
            let counts: Vec<_> = counts.iter().map(usize::to_string).collect();
            return Err(match functions::named(name).filter(|_| own.count() == 0) {
                Some(function) => format!("call it as `{}`", function.signature),
                None => format!("`{name}` takes {} arguments, not {count}", counts.join(" or ")),
            });
        }
        let parameters = functions::named(name).into_iter().flat_map(|it| it.parameters());
        let literals =
            parameters.zip(&call.arguments).filter_map(|(it, text)| Some((it, text.as_ref()?)));
        literals.into_iter().try_for_each(|(parameter, text)| self.check_name(parameter, text))
    }

    /// A parameter's name says what sort of name it takes.
    fn check_name(&self, parameter: &str, name: &str) -> Result<(), String> {
        let value = [name.into()];
        let argument = Arguments::with_rules(self.rules, &value);
        match parameter.trim_end_matches('?') {
            "unit_type" => argument.unit_type().map(drop),
            "ability" => argument.ability().map(drop),
            "status" => argument.status().map(drop),
            "item" => argument.item().map(drop),
            "research" => argument.research().map(drop),
            "resource" => argument.resource().map(drop),
            "kind" => self.objects.first(name).map(drop),
            "region" => self.objects.regions_named(&value[0]).map(drop),
            "function" => functions::timer_function(self.script, name).map(drop),
            "option" => functions::option_index(self.script, name).map(drop),
            "verb" => functions::check_verb(name),
            _ => Ok(()),
        }
    }

    /// Returns a warning, if the function has earned one.
    fn check_definition(&self, function: &Definition) -> Result<Option<String>, String> {
        let (name, hooks) = (&function.name[..], Hook::ALL.iter().map(|it| it.name()));
        if let Some(&hook) = Hook::ALL.iter().find(|it| it.name() == name) {
            return match function.parameters > hook.parameters().len() {
                true => Err(format!("write it as `fn {name}({})`", hook.parameters().join(", "))),
                false if self.script.hook(hook) != Some(function) => {
                    Err(format!("`{name}` is defined twice"))
                }
                false => Ok(None),
            };
        }
        let is_used =
            self.used.contains(name) || self.script.text().contains(&format!("\"{name}\""));
        if !is_used && (name.starts_with("on_") || nearest_name(name, hooks.clone()).is_some()) {
            return Err(unknown("hook", name, hooks));
        }
        Ok((!is_used).then(|| format!("nothing calls `{name}`")))
    }
}
