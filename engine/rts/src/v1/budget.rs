//! In release 0.1 an owner's share of route searches depends on everyone's units and requests.

use crate::ids::MAX_SEATS;
use crate::mechanics::Battlefield;
use crate::tick::planning::{BUDGET, BUDGET_PER_UNIT, PathRequest, rotate};

pub(crate) fn within_budget(
    field: Battlefield<'_>,
    requests: &mut Vec<PathRequest>,
    mut serve: impl FnMut(&PathRequest) -> u32,
) {
    let budget = BUDGET + BUDGET_PER_UNIT * field.units.living() as u32;
    let mut spent = [0_u32; MAX_SEATS + 2];
    rotate(field.tick, requests);
    for request in requests.drain(..) {
        let spent = &mut spent[usize::from(field.units.identity(request.slot).owner)];
        if *spent < budget {
            *spent = spent.saturating_add(serve(&request));
        }
    }
}
