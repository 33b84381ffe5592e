//! The per-unit columns. Each unit and building has a slot, and a row in every column.
//!
//! To give every unit a new field, add one entry to `unit_columns!` below. The entry makes the
//! column, its field in [`Row`], its section of the hash and its check on restoring. A new unit
//! starts with the type's default. The column adds nothing to the hash while it is all zeros.

use serde::{Deserialize, Serialize};
use tercio_core::Pos;
use tercio_nav::{Body, Stance};

use super::counts::Counts;
use super::snapshot::Sections;
use super::stats::StatTable;
use super::units::Tables;
use super::{AiState, Alarm, Chase, Dying, Forecast, Goal, Holdup, Task};
use crate::rules::limits::MAX_AMOUNT;
use crate::rules::{UnitRules, UnitType};
use crate::setup::MatchSetup;
use crate::store::{Column, Stale, Table, record, reusing_clone};
use crate::time::NEVER;

/// Declares the parts that have a row for each unit, and the [`Row`] that cuts across them.
macro_rules! unit_columns {
    ($(
        $(#[$part_doc:meta])*
        $part:ident: $Part:ident {
            columns {$(
                $(#[$doc:meta])*
                $visibility:vis $column:ident: $type:ty {
                    row: $field:ident,
                    section: $section:literal,
                    check: $check:expr,
                }
            )*}
            $($(#[$other_doc:meta])* $other:ident: $other_type:ty,)*
        }
    )*) => {
        $(reusing_clone! {
            $(#[$part_doc])*
            #[derive(Default)]
            pub(crate) struct $Part {
                $($(#[$doc])* $visibility $column: Column<$type>,)*
                $($(#[$other_doc])* pub(super) $other: $other_type,)*
            }
        })*

        /// One slot across all columns. Snapshots hold rows, so that a diff says
        /// `units[17].health`.
        #[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        pub(crate) struct Row {
            $($(pub $field: $type,)*)*
        }

        impl Row {
            pub(super) fn read($($part: &$Part,)* slot: usize) -> Self {
                Self { $($($field: $part.$column[slot],)*)* }
            }

            /// Overwrites a slot, or adds the next one.
            pub(super) fn write(self, $($part: &mut $Part,)* slot: usize) {
                $($($part.$column.put(slot, self.$field);)*)*
            }

            /// Whether a decoded row of a living unit passes every column's check.
            pub(super) fn is_valid(&self, unit: &DecodedUnit<'_>) -> bool {
                $($(
                    let check: fn(&$type, &DecodedUnit<'_>) -> bool = $check;
                    if !check(&self.$field, unit) {
                        return false;
                    }
                )*)*
                true
            }
        }

        /// The blocks of every column whose hashes are out of date.
        pub(super) fn stale_blocks<'a>(
            $($part: &'a mut $Part,)*
        ) -> impl DoubleEndedIterator<Item = Stale<'a>> + Send {
            std::iter::empty()$($(.chain($part.$column.stale()))*)*
        }

        pub(super) fn add_sections($($part: &mut $Part,)* sections: &mut Sections<'_>) {
            $($(sections.add($section, &mut $part.$column);)*)*
        }
    };
}

unit_columns! {
    /// What each unit and building is, where it stands, and what state it is in.
    units: Units {
        columns {
            pub(super) identities: Identity {
                row: identity,
                section: "identities",
                check: |identity, unit| identity.is_building() == unit.rules.is_building(),
            }
            pub positions: Pos {
                row: position,
                section: "positions",
                check: |&position, unit| unit.setup.is_on_map(position),
            }
            /// It is 0 only for a unit that is listed as dying.
            pub(super) health: i32 {
                row: health,
                section: "health",
                check: |health, _| (1..=MAX_AMOUNT).contains(health),
            }
            pub cargo: Cargo {
                row: cargo,
                section: "cargo",
                check: |_, _| true,
            }
            /// The index of the resource that a cargo's `gold` is, which depends on the mine.
            pub ores: u8 {
                row: ore,
                section: "ores",
                check: |&ore, unit| ore != 1 && usize::from(ore) < unit.setup.rules.resources().len(),
            }
            /// Makes a unit's fixed choices, such as the side to which it veers. It follows from
            /// where and when the unit appeared, because its slot depends on hidden units.
            pub seeds: u16 {
                row: seed,
                section: "seeds",
                check: |_, _| true,
            }
            pub forecasts: Forecast {
                row: forecast,
                section: "forecasts",
                check: |_, _| true,
            }
        }
        /// What only some units have.
        tables: Tables,
        /// Who has lost its last health and is not yet removed. It is empty between ticks.
        dying: Vec<Dying>,
        /// Derived from the identities and the buildings' queues.
        counts: Counts,
        /// Derived from the rules and the players' research.
        stat_table: StatTable,
    }

    /// What each unit is doing. A unit that thinks reads [`Units`] and writes only its own row
    /// here, so threads can share these columns by block.
    control: Control {
        columns {
            pub bodies: Body {
                row: body,
                section: "bodies",
                check: is_valid_body,
            }
            pub tasks: Task {
                row: task,
                section: "tasks",
                check: |task, unit| task.is_valid(unit.setup),
            }
            pub ai: AiState {
                row: ai,
                section: "minds",
                check: |ai, _| ai.veer <= 12,
            }
            /// The tick at which each unit next thinks.
            pub wakes: u32 {
                row: wake,
                section: "wakes",
                check: |_, _| true,
            }
            pub chases: Chase {
                row: chase,
                section: "chases",
                check: |chase, unit| chase.is_valid(unit.setup),
            }
            pub holdups: Holdup {
                row: holdup,
                section: "holdups",
                check: |_, _| true,
            }
            /// Units of unlike types that were given one order share a number. Others have 0.
            pub squads: u32 {
                row: squad,
                section: "squads",
                check: |_, _| true,
            }
        }
        /// By slot, the orders that units could not finish and have not forgotten.
        goals: Table<Goal>,
        /// Who has been hit and has not yet reacted. It is empty between ticks.
        alarms: Vec<Alarm>,
        /// By slot, the tasks that wait behind each unit's present one.
        queues: Table<Vec<Task>>,
    }
}

/// What a column's check knows about the unit whose row it checks.
pub(super) struct DecodedUnit<'a> {
    pub setup: &'a MatchSetup,
    pub rules: &'a UnitRules,
    pub team: u8,
    pub state: SlotState,
}

fn is_valid_body(body: &Body, unit: &DecodedUnit<'_>) -> bool {
    if unit.state != SlotState::Unit {
        return *body == Body::default();
    }
    body.is_valid()
        && body.stance() != Stance::Absent
        && body.is_like(unit.rules.radius, unit.team, unit.rules.flies)
}

impl Row {
    /// An empty slot whose next unit gets this generation.
    pub fn free(generation: u16) -> Self {
        let identity = Identity { generation, ..Identity::default() };
        Self { identity, wake: NEVER, ..Self::default() }
    }
}

record! {
    /// What a slot holds.
    pub(crate) enum SlotState {
        #[default]
        Free,
        Unit,
        Building,
        /// A building under construction.
        Unfinished,
        /// A unit inside a transport or a building. It has no body, and is where its carrier is.
        Aboard,
    }
}

record! {
    /// What a unit is, which hardly ever changes.
    pub(crate) struct Identity {
        pub kind: u16,
        pub generation: u16,
        /// The owner's number.
        pub owner: u8,
        pub team: u8,
        pub state: SlotState,
        /// Whether it has a [`Status`](super::Status), and so stats of its own.
        pub has_status: bool,
    }
}

impl Identity {
    #[inline]
    pub fn kind(&self) -> UnitType {
        UnitType(self.kind)
    }

    #[inline]
    pub fn is_building(&self) -> bool {
        matches!(self.state, SlotState::Building | SlotState::Unfinished)
    }

    /// Whether it stands on the map.
    #[inline]
    pub fn is_present(&self) -> bool {
        !matches!(self.state, SlotState::Free | SlotState::Aboard)
    }

    /// Whether it is a unit on the map or a finished building.
    #[inline]
    pub fn is_active(&self) -> bool {
        matches!(self.state, SlotState::Unit | SlotState::Building)
    }
}

record! {
    /// What a worker carries.
    pub(crate) struct Cargo {
        /// What it has dug from a mine, which may be another resource than gold.
        pub gold: u16,
        pub lumber: u16,
    }
}
