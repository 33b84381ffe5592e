//! How many of each type the player has, or has ordered.

use tercio_rts::{Job, Order, ResearchType, Rules, UnitType};

use super::observation::Observation;

pub(super) struct Census<'a> {
    rules: &'a Rules,
    /// By type: those finished, and those finished or on their way.
    finished: Vec<usize>,
    ordered: Vec<usize>,
    pub(super) researching: Vec<ResearchType>,
}

impl<'a> Census<'a> {
    pub(super) fn of(observation: &Observation<'a>) -> Census<'a> {
        let (rules, counts) = (observation.rules, vec![0; observation.rules.unit_types().len()]);
        let mut census =
            Census { rules, finished: counts.clone(), ordered: counts, researching: Vec::new() };
        for known in &observation.own {
            census.finished[usize::from(known.kind.0)] += usize::from(known.is_finished);
            census.add(known.kind);
            for job in &known.jobs {
                match *job {
                    Job::Train(kind) | Job::Upgrade(kind) => census.add(kind),
                    Job::Research(research) => census.researching.push(research),
                    _ => {}
                }
            }
            if let Some(Order::Build(kind, _)) = known.order {
                census.add(kind);
            }
        }
        census
    }

    /// Counts one more as on its way.
    pub(super) fn add(&mut self, kind: UnitType) {
        self.ordered[usize::from(kind.0)] += 1;
    }

    pub(super) fn ordered(&self, kind: UnitType) -> usize {
        self.ordered[usize::from(kind.0)]
    }

    pub(super) fn finished(&self, kind: UnitType) -> usize {
        self.finished[usize::from(kind.0)]
    }

    /// As [`ordered`](Self::ordered), with those that have been upgraded.
    pub(super) fn ordered_or_upgraded(&self, kind: UnitType) -> usize {
        let later = self.rules.unit(kind).later_forms().iter().map(|&it| self.finished(it));
        self.ordered(kind) + later.sum::<usize>()
    }

    /// Whether a requirement of this type is met.
    pub(super) fn has(&self, kind: UnitType) -> bool {
        let later = self.rules.unit(kind).later_forms();
        self.finished(kind) > 0 || later.iter().any(|&it| self.finished(it) > 0)
    }
}
