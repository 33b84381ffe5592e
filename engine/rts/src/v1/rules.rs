//! Release 0.1 reads some effects otherwise: damage and healing are dealt once whatever their
//! `seconds`, and a modifier with a radius is for allies even if it does harm.

use tercio_core::{Fx, SetupError};

use crate::rules::{Affects, EffectKind, Rules};

/// Rules that say outright what release 0.1 made of these.
pub(crate) fn as_they_were_read(rules: &Rules) -> Result<Rules, SetupError> {
    let spelt_out = rules.edited(|tables| {
        tables.game.allies_inherit = false;
        let ranks = tables.ability.items.iter_mut().flat_map(|ability| &mut ability.ranks);
        for effect in ranks.flat_map(|rank| &mut rank.effects) {
            match effect.kind {
                EffectKind::Damage | EffectKind::Heal => effect.seconds = Fx::ZERO,
                EffectKind::Modifier | EffectKind::Aura => {
                    effect.affects.get_or_insert(Affects::Allies);
                }
                _ => {}
            }
        }
    });
    spelt_out.map_err(|fault| SetupError::new(fault.to_string()))
}
