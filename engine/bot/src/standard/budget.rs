//! What is left to spend during one decision.

use tercio_rts::{Goods, Resource};

use super::catalogue::Catalogue;
use super::observation::Observation;

pub(super) struct Budget {
    /// By resource. An amount is negative when more is set aside than the player has.
    left: Vec<i64>,
    main: Resource,
}

impl Budget {
    pub(super) fn new(observation: &Observation<'_>, catalogue: &Catalogue) -> Budget {
        Budget {
            left: observation.rules.resources().map(|it| observation.amount(it)).collect(),
            main: catalogue.trades.first().map_or(Resource::Gold, |trade| trade.resource),
        }
    }

    /// What is left of the main resource.
    pub(super) fn spare(&self) -> i64 {
        self.left[self.main.index()]
    }

    pub(super) fn has(&self, resource: Resource, amount: u32) -> bool {
        self.left[resource.index()] >= i64::from(amount)
    }

    pub(super) fn covers(&self, price: Goods) -> bool {
        price.iter().all(|(resource, amount)| self.has(resource, amount))
    }

    /// Sets a price aside, and tells whether it can be paid now. While another resource is short,
    /// the main one stays free for other goals.
    pub(super) fn reserve(&mut self, price: Goods) -> bool {
        let (is_covered, main) = (self.covers(price), self.main);
        let waits = price.iter().any(|(it, amount)| it != main && !self.has(it, amount));
        for (resource, amount) in price.iter().filter(|&(it, _)| !waits || it != main) {
            self.left[resource.index()] -= i64::from(amount);
        }
        is_covered
    }

    /// Frees a price that was set aside and could be paid.
    pub(super) fn release(&mut self, price: Goods) {
        price.iter().for_each(|(it, amount)| self.left[it.index()] += i64::from(amount));
    }
}
