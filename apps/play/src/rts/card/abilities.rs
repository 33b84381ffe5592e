//! The buttons of abilities, and of the items that a hero carries.

use tercio::rts::{AbilityView, Aim, Command, Order, Refusal, Target, UnitView, View};

use super::button::Needs;
use super::{Action, Aiming, Button};
use crate::rts::{describe, icons};

/// Of a larger selection, this many are asked whether they can cast.
const MAX_ASKED: usize = 64;

/// The abilities of some units of one type. Each is ready if one of them can cast it.
pub fn of<'a>(view: &'a View<'_>, alike: &'a [UnitView<'_>]) -> impl Iterator<Item = Button> + 'a {
    let mut best: Vec<_> = alike[0].abilities().collect();
    // Heroes differ in their ranks, so only the leader counts.
    let others = alike.iter().take(MAX_ASKED).skip(1).filter(|it| it.hero().is_none());
    for (index, other) in others.flat_map(|it| it.abilities().enumerate()) {
        let Some(known) = best.get_mut(index) else { continue };
        let autocast = known.autocast.min(other.autocast);
        let wait = |it: &AbilityView| (it.obstacle.is_some(), it.cooldown);
        *known = std::cmp::min_by_key(*known, other, wait);
        known.autocast = autocast;
    }
    best.into_iter().map(|known| ability_button(view, &alike[0], known))
}

fn ability_button(view: &View<'_>, caster: &UnitView<'_>, known: AbilityView) -> Button {
    let (rules, ability) = (view.rules(), known.ability);
    let (aim, ranks) = (rules.ability(ability).target, &rules.ability(ability).ranks);
    let learn = Action::Send(Command::Learn { hero: caster.id(), ability });
    let learn = known.can_learn.then_some(learn);
    let switch = known.autocast.map(|is_on| Action::Autocast(ability, !is_on));
    let (action, refusal) = match (known.rank, aim) {
        (0, _) => (learn.clone(), (!known.can_learn).then_some(Refusal::NoSkillPoint)),
        (_, Aim::Passive) => (switch.clone(), known.obstacle.filter(|&it| it != Refusal::Silenced)),
        _ => (Some(Action::Aim(Aiming::Cast(ability, aim))), known.obstacle),
    };
    let is_learnt = caster.hero().is_some() && (ranks.len() > 1 || known.rank == 0);
    let next = ranks.get(usize::from(known.rank)).filter(|_| is_learnt);
    let tooltip = describe::ability(rules, ability, known.rank).noting([
        is_learnt.then(|| match known.rank {
            0 => "Not learnt yet.".into(),
            rank => format!("Rank {rank} of {}.", ranks.len()),
        }),
        next.map(|next| match known.can_learn {
            true => "Ctrl and a click learn the next rank.".into(),
            false => format!("The next rank takes a skill point, and level {}.", next.level.max(1)),
        }),
        known.autocast.map(|is_on| {
            let state = if is_on { "on" } else { "off" };
            format!("Autocast is {state}. A right click, or Alt and its key, switches it.")
        }),
    ]);
    let rank = ranks.get(usize::from(known.rank.max(1)) - 1);
    let (units, research) =
        rank.map(|it| (&it.requires[..], &it.requires_research[..])).unwrap_or_default();
    let button = Button {
        learn,
        other_action: switch,
        autocast: known.autocast,
        count: (is_learnt && known.rank > 0).then_some(known.rank.into()),
        ..Button::new(icons::ability(rules, ability), tooltip, action)
    };
    let cooldown = if refusal.is_some() { known.cooldown } else { 0 };
    button.waiting(cooldown).refused(
        view,
        refusal,
        &Needs { owner: caster.owner(), units, research },
    )
}

/// A hero's items, each with its slot.
pub fn items<'a>(
    view: &'a View<'_>,
    hero: &'a UnitView<'_>,
) -> impl Iterator<Item = (usize, Button)> + 'a {
    let (rules, inventory) = (view.rules(), hero.hero());
    (0..super::COLUMNS).filter_map(move |slot| {
        let (item, index) = ((*inventory?.items().get(slot)?)?, slot as u8);
        let ability = rules.item(item).ability.as_ref().map(|it| rules.ability(it.id()));
        let ability = ability.filter(|it| it.target != Aim::Passive);
        let action = ability.map(|it| Action::Aim(Aiming::UseItem(index, it.target)));
        // With no target named, a refusal that the target alone would bring is no obstacle.
        let order = Order::UseItem(index, Target::None);
        let refusal = ability.and(hero.check_cast(order).err());
        let refusal = refusal.filter(|&it| hero.check_aim(order) != Err(it));
        let charges = inventory?.charges()[slot];
        let tooltip = describe::item(rules, item).noting([
            charges.map(|left| format!("Charges left: {left}.")),
            Some("A right click drops it.".into()),
        ]);
        let rank = ability.and_then(|it| it.ranks.first());
        let (units, research) =
            rank.map(|it| (&it.requires[..], &it.requires_research[..])).unwrap_or_default();
        let button = Button {
            other_action: Some(Action::Aim(Aiming::Drop(index))),
            count: charges.map(usize::from),
            ..Button::new(icons::item(rules, item), tooltip, action)
        };
        Some((slot, button.refused(view, refusal, &Needs { owner: hero.owner(), units, research })))
    })
}
