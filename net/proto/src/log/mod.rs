//! The turn log, and all that follows from it alone. Hosts and peers share this code, so they
//! reach the same conclusions from the same turns.

mod assemble;
mod history;
mod records;
mod shadow;
mod store;

pub(crate) use assemble::{
    Inbox, MAX_ITEMS, allowance, assemble, backlog_limit, missing, seats_in_order, senders,
    take_items,
};
pub(crate) use history::History;
pub(crate) use records::RecordCursor;
pub(crate) use shadow::shadow_of;
pub(crate) use store::decode_turns;
