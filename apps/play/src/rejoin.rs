//! The way back into a match after a crash. While a window is in a match, it holds a file with that
//! match's plan. So a file that nobody holds was left by a window that has died.

use std::time::Duration;

use tercio::net::Home;
use tercio::{StateHash, decode_named, encode_named};

use crate::library;
use crate::plan::{Plan, Way};
use crate::platform::{Entry, Held};

const FOLDER: &str = "rejoin";
/// No online match is still there after this long. A skirmish is then among the replays.
const LIFE: Duration = Duration::from_secs(24 * 3_600);

/// Stores a plan, if the home allows it.
pub fn keep(plan: &Plan) -> Option<Held> {
    let mut plan = plan.clone();
    plan.player.overwrite = false;
    // A guest is asked for the password if it needs one, and must not create the match anew.
    if matches!(plan.way, Way::Join { .. } | Way::Watch(_)) {
        (plan.credentials.password, plan.config) = (None, None);
    }
    // The same flags, run again, come to the same file.
    let name = StateHash::of_bytes(&encode_named(&(
        &plan.way,
        &plan.match_name,
        &plan.player,
        &plan.saved,
    )));
    Held::create(
        &Home::from_env().folder(FOLDER).ok()?,
        &format!("{name}.plan"),
        &encode_named(&plan),
    )
}

/// The latest plan that a dead window has left.
pub fn find() -> Option<(Held, Plan)> {
    library::newest_first(FOLDER).into_iter().find_map(|Entry { path, age }| {
        let (file, bytes) = Held::adopt(path)?;
        match decode_named(&bytes).ok().filter(|_| age < LIFE) {
            Some(plan) => Some((file, plan)),
            None => {
                file.remove();
                None
            }
        }
    })
}
