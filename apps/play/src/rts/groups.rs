//! The player's control groups. The game stores a copy of each, so they outlast a save or a crash.

use std::collections::BTreeSet;

use tercio::rts::{Command, Selection, UnitId, UnitView, View};

#[derive(Default)]
pub struct Groups([Group; Groups::COUNT]);

#[derive(Default)]
struct Group {
    members: Vec<UnitId>,
    /// Whether they were chosen in this window. Until then, they are those of the game's copy.
    is_set_here: bool,
}

/// Selection 0 is the one that orders name.
fn selection(group: usize) -> Selection {
    Selection(group as u8 + 1)
}

impl Groups {
    pub const COUNT: usize = 10;

    pub fn members(&self, group: usize) -> &[UnitId] {
        &self.0[group].members
    }

    /// Sets a group, or adds to it. Returns the command that stores its copy.
    pub fn set(&mut self, group: usize, units: &[UnitId], adds: bool) -> Command {
        let Group { members, is_set_here } = &mut self.0[group];
        *is_set_here = true;
        members.retain(|_| adds);
        // The leader stays first, since the group's button shows it.
        let known: BTreeSet<UnitId> = members.iter().copied().collect();
        members.extend(units.iter().filter(|id| !known.contains(id)));
        Command::select(selection(group), members.iter().copied())
    }

    /// Keeps the members that are there and pass `obeys`.
    pub fn update(&mut self, view: &View<'_>, obeys: impl Fn(&UnitView<'_>) -> bool) {
        for (group, Group { members, is_set_here }) in self.0.iter_mut().enumerate() {
            let had_members = !members.is_empty();
            members.retain(|&id| view.unit(id).is_some_and(|it| obeys(&it)));
            // A thin client's units all get new ids when its referee restarts.
            *is_set_here &= !(had_members && members.is_empty());
            if !*is_set_here {
                *members = view.selection(selection(group)).map(|it| it.id()).collect();
            }
        }
    }
}
