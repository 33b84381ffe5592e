//! The commands that release 0.1 could decode.

use crate::command::{Command, Order, Target};

/// Whether release 0.1 knew this command. If not, its build could not decode it, so in an old match
/// it must leave no trace: no refusal, and no roll of the dice.
///
/// No arm here or below is a wildcard, so a new variant does not compile until it is listed as false.
pub(crate) fn has_command(command: &Command) -> bool {
    match command {
        Command::Order { order, .. } => has_order(order),
        Command::Rally { target, .. } => has_target(target),
        Command::Select { .. }
        | Command::SelectBox { .. }
        | Command::CopySelection { .. }
        | Command::Train { .. }
        | Command::Research { .. }
        | Command::Cancel { .. }
        | Command::CancelConstruction { .. }
        | Command::Learn { .. }
        | Command::Buy { .. }
        | Command::Resign
        | Command::Custom(_) => true,
        Command::Upgrade { .. }
        | Command::Hire { .. }
        | Command::Autocast { .. }
        | Command::Ping { .. }
        | Command::Give { .. }
        | Command::ShareControl { .. }
        | Command::Press { .. }
        | Command::Say { .. }
        | Command::Think => false,
    }
}

fn has_order(order: &Order) -> bool {
    match order {
        Order::Cast(_, target) | Order::UseItem(_, target) => has_target(target),
        Order::Stop
        | Order::Hold
        | Order::Move(_)
        | Order::AttackMove(_)
        | Order::Patrol(_)
        | Order::Attack(_)
        | Order::Follow(_)
        | Order::Mine(_)
        | Order::Chop(_)
        | Order::Deliver
        | Order::Build(..)
        | Order::Construct(_)
        | Order::PickUp(_)
        | Order::Drop(..) => true,
        Order::Board(_) | Order::Unload(_) => false,
    }
}

fn has_target(target: &Target) -> bool {
    match target {
        Target::None | Target::Point(_) | Target::Unit(_) => true,
    }
}
