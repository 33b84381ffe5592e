//! The widgets that a custom game shows to each player.

use serde::{Deserialize, Serialize};

use crate::event::Refusal;
use crate::ids::MAX_SEATS;
use crate::store::{Hashed, LeafHash, Tracked};
use crate::widget::Widget;

/// The widgets that all share, and then each seat's own. It is empty until one is shown. Here an
/// `audience` is a seat's number, or `None` for everyone.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Interface(Vec<Tracked<Vec<Widget>>>);

impl Interface {
    /// What a player sees: its own widgets, and the shared ones with other names.
    pub fn seen_by(&self, audience: Option<u8>) -> impl Iterator<Item = &Widget> {
        let own = if audience.is_some() { self.list(audience) } else { &[] };
        let is_covered = move |name| own.iter().any(|it| it.name() == Some(name));
        self.list(None).iter().filter(move |it| !it.name().is_some_and(is_covered)).chain(own)
    }

    /// Whether any widget has ever been shown.
    pub fn was_used(&self) -> bool {
        !self.0.is_empty()
    }

    /// Adds a widget, or replaces the one of its name in its place.
    pub fn show(&mut self, audience: Option<u8>, widget: Widget) -> Result<(), Refusal> {
        if widget.bytes() > Widget::MAX_BYTES {
            return Err(Refusal::LimitReached);
        }
        let list = self.list_mut(audience);
        let messages = list.iter().filter(|it| it.name().is_none()).count();
        match list.iter().position(|it| it.name() == widget.name()) {
            Some(place) if widget.name().is_some() => list[place] = widget,
            Some(oldest) if messages >= Widget::MAX_MESSAGES => {
                list.remove(oldest);
                list.push(widget);
            }
            _ if widget.name().is_some() && list.len() - messages >= Widget::MAX_SHOWN => {
                return Err(Refusal::LimitReached);
            }
            _ => list.push(widget),
        }
        Ok(())
    }

    /// Takes away a seat's own widget of this name, or with no seat, every one.
    pub fn hide(&mut self, audience: Option<u8>, name: &str) {
        let lists = self.0.iter_mut().enumerate();
        let chosen = lists.filter(|(place, _)| audience.is_none() || *place == place_of(audience));
        chosen.for_each(|(_, list)| remove_from(list, |it| it.name() == Some(name)));
    }

    pub fn remove_ended(&mut self, tick: u32) {
        for list in &mut self.0 {
            remove_from(list, |it| it.end().is_some_and(|end| end <= tick));
        }
    }

    /// Makes a thin client's interface show these.
    pub fn mirror(&mut self, widgets: Vec<Widget>) {
        *self.list_mut(None) = widgets;
    }

    pub(super) fn is_valid(&self) -> bool {
        let fits = |list: &Tracked<Vec<Widget>>| {
            list.len() <= Widget::MAX_SHOWN + Widget::MAX_MESSAGES
                && list.iter().all(|it| it.bytes() <= Widget::MAX_BYTES)
        };
        self.0.len() <= MAX_SEATS + 1 && self.0.iter().all(fits)
    }

    fn list(&self, audience: Option<u8>) -> &[Widget] {
        self.0.get(place_of(audience)).map_or(&[], |list| &list[..])
    }

    fn list_mut(&mut self, audience: Option<u8>) -> &mut Vec<Widget> {
        let place = place_of(audience);
        self.0.resize_with(self.0.len().max(place + 1), Tracked::default);
        self.0[place].edit()
    }
}

impl Hashed for Interface {
    fn write_digests(&mut self, leaves: LeafHash, out: &mut Vec<u8>) {
        // Empty lists add nothing, so the lengths tell whose each digest is.
        out.extend(self.0.iter().map(|list| list.len() as u8));
        self.0.write_digests(leaves, out);
    }
}

fn place_of(audience: Option<u8>) -> usize {
    audience.map_or(0, |seat| usize::from(seat) + 1)
}

/// A list that loses nothing keeps its hash.
fn remove_from(list: &mut Tracked<Vec<Widget>>, goes: impl Fn(&Widget) -> bool) {
    if list.iter().any(&goes) {
        list.edit().retain(|it| !goes(it));
    }
}
