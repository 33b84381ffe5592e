//! The tables of a scenario file.

use std::collections::BTreeMap;

use serde::Deserialize;
use tercio_core::Fx;

use crate::rules::Custom;

#[derive(Deserialize)]
pub(super) struct File {
    #[serde(default)]
    pub map: String,
    pub rules: Option<String>,
    pub custom: Option<String>,
    #[serde(default)]
    pub players: u16,
    #[serde(default)]
    pub options: Custom,
    #[serde(default)]
    pub seed: u64,
    pub seconds: Fx,
    #[serde(default)]
    pub gold: u32,
    #[serde(default)]
    pub lumber: u32,
    #[serde(default)]
    pub stock: BTreeMap<String, u32>,
    #[serde(default)]
    pub research: Vec<String>,
    #[serde(default)]
    pub teams: Vec<Vec<u16>>,
    #[serde(default)]
    pub spawn: Vec<Spawn>,
    #[serde(default)]
    pub order: Vec<OrderTable>,
    #[serde(default)]
    pub input: Vec<Input>,
    #[serde(default)]
    pub expect: Expect,
}

/// What a player does in a custom game's interface.
#[derive(Deserialize)]
pub(super) struct Input {
    #[serde(default)]
    pub second: Fx,
    pub player: u16,
    pub chat: Option<String>,
    pub press: Option<String>,
    pub answer: Option<u16>,
}

/// How the scenario must end.
#[derive(Clone, Default, Deserialize)]
pub(super) struct Expect {
    pub winner: Option<u16>,
    #[serde(default)]
    pub state: Custom,
}

#[derive(Deserialize)]
pub(super) struct Spawn {
    #[serde(default)]
    pub second: Fx,
    pub group: String,
    pub player: u16,
    pub unit: String,
    pub count: Option<u32>,
    pub at: [i32; 2],
    pub health: Option<u32>,
    pub level: Option<u16>,
    #[serde(default)]
    pub items: Vec<String>,
}

#[derive(Deserialize)]
pub(super) struct OrderTable {
    #[serde(default)]
    pub second: Fx,
    pub group: String,
    #[serde(rename = "do")]
    pub name: OrderName,
    pub to: Option<[i32; 2]>,
    pub target: Option<String>,
    pub unit: Option<String>,
    pub ability: Option<String>,
    pub research: Option<String>,
    pub item: Option<String>,
    #[serde(default = "yes")]
    pub on: bool,
    pub into: Option<String>,
    #[serde(default)]
    pub queue: bool,
}

fn yes() -> bool {
    true
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum OrderName {
    Move,
    AttackMove,
    Patrol,
    Hold,
    Stop,
    Attack,
    Follow,
    Mine,
    Chop,
    Build,
    Cast,
    Learn,
    Train,
    Rally,
    Cancel,
    Research,
    Upgrade,
    Hire,
    Buy,
    Use,
    Board,
    Unload,
    Autocast,
}
