//! What a computer player implements.

use tercio_rts::{Command, View};

/// A computer player. It sees one seat's fogged view and acts only by commands, as a person does.
///
/// A bot runs on one peer, and only its commands enter the log. So it need not be deterministic,
/// and changing it breaks no replay. A closure of the same shape as [`think`](Bot::think) is a bot
/// too.
///
/// ```
/// use tercio_bot::Bot;
/// use tercio_rts::{Command, View};
///
/// /// Gives up after a minute.
/// struct Coward;
///
/// impl Bot for Coward {
///     fn think(&mut self, view: &View<'_>, commands: &mut Vec<Command>) {
///         if view.tick() >= 1200 {
///             commands.push(Command::Resign);
///         }
///     }
/// }
/// ```
pub trait Bot: Send {
    /// Looks at the game and adds any commands to `commands`.
    ///
    /// It is called about once a turn. Over a network, turns may pass between two calls, and a
    /// command takes a few turns to show in the view.
    fn think(&mut self, view: &View<'_>, commands: &mut Vec<Command>);
}

impl<F: FnMut(&View<'_>, &mut Vec<Command>) + Send> Bot for F {
    fn think(&mut self, view: &View<'_>, commands: &mut Vec<Command>) {
        self(view, commands);
    }
}

/// A computer player for a custom game, which also reads the state of the game's
/// [`Extension`](tercio_rts::Extension). Every [`Bot`] is one that ignores that state.
///
/// The state has no fog, so a fair bot reads only what its game would show a person.
pub trait ExtensionBot<E>: Send {
    /// As [`Bot::think`], with the game's own state.
    fn think_with(&mut self, view: &View<'_>, extension: &E, commands: &mut Vec<Command>);
}

impl<E, B: Bot> ExtensionBot<E> for B {
    fn think_with(&mut self, view: &View<'_>, _: &E, commands: &mut Vec<Command>) {
        self.think(view, commands);
    }
}
