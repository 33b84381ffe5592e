//! The turn log, and all that follows from it alone. Hosts and peers share this code, so they
//! reach the same conclusions from the same turns.

mod assemble;
mod handling;
mod records;
mod redact;
mod state;
mod store;
mod turn_log;

pub(crate) use assemble::{
    Inbox, MAX_ITEMS, allowance, assemble, backlog_limit, missing, seats_in_order, senders,
    take_items,
};
pub(crate) use handling::Handling;
pub(crate) use records::RecordCursor;
pub(crate) use redact::redact;
pub(crate) use state::{ItemCount, LogState, Presence, Roster, SeatStatus};
pub(crate) use store::decode_turns;
pub(crate) use turn_log::TurnLog;
