//! What a game gives its script.

use crate::collections::Variables;
use crate::value::Value;

/// The name of one of a host's functions, and how many arguments it takes. That is at most four.
pub type Signature = (&'static str, usize);

/// All that a script can reach. An error ends the script, and is a phrase for its author.
pub trait Host {
    /// Runs the function with this index among the host's signatures. It adds what that cost to `work`.
    fn call(
        &mut self,
        function: usize,
        arguments: &[Value],
        work: &mut u32,
    ) -> Result<Value, String>;

    /// Reads a field of a unit or a player.
    fn field(&self, of: &Value, name: &str) -> Result<Value, String>;

    /// Writes a field of a unit or a player.
    fn set_field(&mut self, of: &Value, name: &str, to: &Value) -> Result<(), String>;

    /// What the script knows as `state`.
    fn variables(&self) -> &Variables;

    /// The same, to change it.
    fn variables_mut(&mut self) -> &mut Variables;

    /// Whether the script should stop, because nobody wants its result.
    fn is_cancelled(&self) -> bool;
}
