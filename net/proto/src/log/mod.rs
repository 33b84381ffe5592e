//! The turn log, and all that follows from it alone. Hosts and peers share this code, so they
//! reach the same conclusions from the same turns.

mod assemble;
mod history;
mod ledger;
mod recorder;
mod shadow;
mod store;

pub(crate) use assemble::{
    Inbox, MAX_ITEMS, allowance, assemble, backlog_limit, contributes, missing, seats_in_order,
    take_items,
};
pub(crate) use history::History;
pub(crate) use ledger::{Ledger, Presence, Roster, Stream};
pub(crate) use recorder::Recorder;
pub(crate) use shadow::shadow_of;
pub(crate) use store::decode_turns;
