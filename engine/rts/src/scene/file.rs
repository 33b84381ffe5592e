//! The tables of a scenario file.

use serde::Deserialize;
use tercio_core::Fx;

#[derive(Deserialize)]
pub(super) struct File {
    pub map: String,
    pub rules: Option<String>,
    #[serde(default)]
    pub seed: u64,
    pub seconds: Fx,
    #[serde(default)]
    pub gold: u32,
    #[serde(default)]
    pub lumber: u32,
    #[serde(default)]
    pub teams: Vec<Vec<u16>>,
    #[serde(default)]
    pub spawn: Vec<Spawn>,
    #[serde(default)]
    pub order: Vec<OrderTable>,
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
    pub into: Option<String>,
    #[serde(default)]
    pub queue: bool,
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
}
