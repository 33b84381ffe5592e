//! Every public item of this release, used with its exact types. Compiling this is the test: it
//! stops if an item goes, a signature narrows, a trait is lost, or a trait gains a required item.

use std::collections::BTreeMap;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::io::{Read, Write};
use std::iter::Sum;
use std::net::SocketAddr;
use std::ops::*;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tercio::*;

mod of_arena;
mod of_check;
mod of_lab;
mod of_math;
mod of_nav;
mod of_net_1;
mod of_net_2;
mod of_relay;
mod of_replay;
mod of_rollback;
mod of_root;
mod of_rts_1;
mod of_rts_2;
mod of_sync;
