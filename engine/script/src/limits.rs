//! The limits on a script. They decide when it fails, so once released they never change.

/// The most bytes in a script.
pub const MAX_SOURCE_BYTES: usize = 256 << 10;
/// The most bytes in a string, and in all the strings that one literal lists.
pub const MAX_TEXT_BYTES: usize = 4096;
/// The most entries that one literal lists.
pub const MAX_LITERAL_ENTRIES: usize = 1024;
/// The most ranges in a script. A `switch` tries all of its own in one operation.
pub const MAX_RANGES: usize = 2048;
/// The greatest [size](crate::Value::size) of a value, and of all of a script's state.
pub const MAX_SIZE: u32 = 100_000;
/// How deep arrays and maps may nest.
pub const MAX_NESTING: u8 = 12;
/// How deep calls may nest.
pub const MAX_CALL_DEPTH: usize = 16;
/// How deep blocks and expressions may nest.
pub const MAX_EXPRESSION_DEPTH: usize = 48;
/// The most variables in one function, and in a script's state.
pub const MAX_VARIABLES: usize = 256;
/// The most `let`s and `const`s in one function, and the most different names. Rhai's parser searches
/// them all for each name.
pub const MAX_NAMES: usize = 1024;
/// The most functions in a script.
pub const MAX_FUNCTIONS: usize = 2048;
/// The most work that may be done at once. An operation of Rhai counts as 1.
pub const MAX_WORK: u32 = 500_000;
