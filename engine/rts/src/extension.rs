//! How a game adds its own state and rules to the RTS, in Rust.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tercio_core::{Game, SeatId, SetupError, Start, Viewer};

use crate::command::Command;
use crate::death::Death;
use crate::event::Refusal;
use crate::hit::Hit;
use crate::ids::UnitId;
use crate::rules::{AbilityType, StatusType, Trigger};
use crate::world::World;

/// A game's own state and code, run inside the RTS's tick. Play it as `Rts<YourGame>`.
///
/// The value is stored and hashed with the world, so the rules of determinism hold for it too. In
/// each tick the engine calls, in this order:
///
/// 1. [`check`](Self::check) for each command, and [`command`](Self::command) for each custom one;
/// 2. [`before_units`](Self::before_units), after training and waves;
/// 3. [`on_death`](Self::on_death) for each death, after units have moved and shots have landed;
/// 4. [`after_units`](Self::after_units);
/// 5. [`judge`](Self::judge).
///
/// Deaths caused in steps 4 and 5 reach `on_death` straight after them. [`on_hit`](Self::on_hit) and
/// [`on_trigger`](Self::on_trigger) are called on the spot, in any step. They do not hear what the
/// extension's own calls on the [`World`] set off, except through a death or a status.
#[allow(unused_variables, reason = "the names document the defaults")]
pub trait Extension: Clone + Serialize + DeserializeOwned + Send + 'static {
    /// The game's name and revision.
    const GAME: Game;

    /// The phrases for the game's own reasons for refusal. [`Refusal::Custom`] holds an index.
    const REFUSALS: &'static [&'static str] = &[];

    /// Whether [`on_hit`](Self::on_hit) and [`on_trigger`](Self::on_trigger) are called. A game that
    /// has neither can say no, which makes a large battle a little quicker.
    const HEARS_HITS: bool = true;

    /// The game's own commands; send one with [`Command::custom`].
    type Command: DeserializeOwned;

    /// Builds the game's state, once the map's objects and the bases stand. `start` has each
    /// seat's options, and the revision of the game that the match was recorded with.
    ///
    /// # Errors
    /// When the map or rules lack what the game needs.
    fn new(world: &mut World, start: &Start) -> Result<Self, SetupError>;

    /// Whether a player's command may run. If not, it is refused as [`Refusal::Vetoed`].
    fn allows(&self, world: &World, seat: SeatId, command: &Command) -> bool {
        true
    }

    /// As [`allows`](Self::allows), with a reason for the player. Implement one of the two.
    ///
    /// # Errors
    /// Why the command may not run.
    fn check(&self, world: &World, seat: SeatId, command: &Command) -> Result<(), Refusal> {
        self.allows(world, seat, command).then_some(()).ok_or(Refusal::Vetoed)
    }

    /// Runs one of the game's own commands.
    ///
    /// # Errors
    /// The reason that the player is given.
    fn command(
        &mut self,
        world: &mut World,
        seat: SeatId,
        command: Self::Command,
    ) -> Result<(), Refusal> {
        Err(Refusal::Malformed)
    }

    /// Runs when a player presses a [button](crate::Widget::Button) that it has, or gives the `answer`
    /// with this index to a [choice](crate::Widget::Choice).
    ///
    /// # Errors
    /// The reason that the player is given.
    fn on_press(
        &mut self,
        world: &mut World,
        seat: SeatId,
        name: &str,
        answer: Option<u16>,
    ) -> Result<(), Refusal> {
        Ok(())
    }

    /// Runs when a player types a line of chat that starts with `-`.
    ///
    /// # Errors
    /// The reason that the player is given.
    fn on_chat(&mut self, world: &mut World, seat: SeatId, text: &str) -> Result<(), Refusal> {
        Ok(())
    }

    /// Runs before units think and move.
    fn before_units(&mut self, world: &mut World) {}

    /// Runs before a weapon or an effect takes health, and may change how much.
    fn on_hit(&mut self, world: &mut World, hit: &mut Hit) {}

    /// Runs when something happens to a unit that a trigger of the rules could wait for, before
    /// those triggers do. For `Every` and `End` it runs only where the rules have such a trigger.
    fn on_trigger(&mut self, world: &mut World, triggered: &Triggered) {}

    /// Runs while the dead unit is still in the world, before bounty, experience and loot.
    fn on_death(&mut self, world: &mut World, death: &mut Death) {}

    /// Runs after the dead are removed.
    fn after_units(&mut self, world: &mut World) {}

    /// Decides defeat and victory. Replace it to replace the standard rule.
    fn judge(&mut self, world: &mut World) {
        world.defeat_the_destroyed();
        world.crown_the_last_team();
    }

    /// The game's own statistics for a seat, which the outcome lists beside the standard ones.
    fn statistics(&self, seat: SeatId) -> Vec<(String, i64)> {
        Vec::new()
    }

    /// Under state sync, the copy of the game's own state that a viewer is sent, with its secrets left
    /// out. With `None`, a thin client's copy stays as [`new`](Self::new) made it from the seed 0.
    /// A thin client has its own ids for units, so an id in the copy means nothing there.
    fn shown_to(&self, viewer: Viewer) -> Option<Self> {
        None
    }

    /// Under state sync, makes a thin client's command again with the world's ids, which `unit`
    /// gives for the client's. Return `None` for a command that names no unit.
    fn resolve(command: Self::Command, unit: &dyn Fn(UnitId) -> UnitId) -> Option<Command> {
        None
    }

    /// Runs after the state is decoded from a snapshot, which may come from another peer. Check
    /// here what the other methods take for granted, and rebuild any field that is not stored.
    ///
    /// # Errors
    /// When the state does not fit the world. The snapshot is then refused.
    fn restore(&mut self, world: &World) -> Result<(), SetupError> {
        Ok(())
    }
}

/// Something that has happened to a unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Triggered {
    /// What.
    pub trigger: Trigger,
    /// To whom.
    pub unit: UnitId,
    /// Its target, its victim or its attacker.
    pub other: Option<UnitId>,
    /// The ability that is cast, or whose timer is due.
    pub ability: Option<AbilityType>,
    /// The status whose timer is due, or that ends.
    pub status: Option<StatusType>,
}

/// The part of an [`Extension`] that hears what effects do.
pub(crate) trait Listener {
    fn on_hit(&mut self, world: &mut World, hit: &mut Hit);
    fn on_trigger(&mut self, world: &mut World, triggered: &Triggered);
}

impl<E: Extension> Listener for E {
    fn on_hit(&mut self, world: &mut World, hit: &mut Hit) {
        Extension::on_hit(self, world, hit);
    }

    fn on_trigger(&mut self, world: &mut World, triggered: &Triggered) {
        Extension::on_trigger(self, world, triggered);
    }
}

/// The RTS with nothing added.
#[derive(Clone, Copy, Debug, Serialize, serde::Deserialize)]
pub struct Standard;

impl Extension for Standard {
    const GAME: Game = Game::new("rts", 1);
    const HEARS_HITS: bool = false;
    type Command = ();

    fn new(_: &mut World, _: &Start) -> Result<Self, SetupError> {
        Ok(Self)
    }
}
