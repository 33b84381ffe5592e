//! The world, as all that a script can reach.

use tercio_script::{Host, Value, Variables};

use super::arguments::Arguments;
use super::values::Outcome;
use super::{fields, functions};
use crate::world::World;

/// So many of the units or cells that the engine counts as work make one operation of a script.
const ENGINE_WORK_PER_OPERATION: u32 = 2;

pub(super) struct WorldHost<'a>(pub &'a mut World);

impl Host for WorldHost<'_> {
    fn call(&mut self, function: usize, values: &[Value], work: &mut u32) -> Outcome {
        let (world, function) = (&mut *self.0, functions::by_index(function));
        let (arguments, before) =
            (Arguments::new(world, values), world.state.players.work_counts());
        let result = (function.run)(world, &arguments)?;
        let engines = world.state.players.take_work_since(&before) / ENGINE_WORK_PER_OPERATION;
        let sizes = values.iter().chain([&result]).map(Value::size).sum::<u32>() / 4;
        *work = [function.work, arguments.work(), engines, sizes]
            .into_iter()
            .fold(0, u32::saturating_add);
        Ok(result)
    }

    fn field(&self, of: &Value, name: &str) -> Outcome {
        fields::read(self.0, of, name)
    }

    fn set_field(&mut self, of: &Value, name: &str, to: &Value) -> Result<(), String> {
        fields::write(self.0, of, name, to)
    }

    fn variables(&self) -> &Variables {
        &self.0.state.script.variables
    }

    fn variables_mut(&mut self) -> &mut Variables {
        self.0.state.script.variables.edit()
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}
