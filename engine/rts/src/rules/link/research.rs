//! Checks and links research, and its levels.

use super::Linker;
use super::checks::{At, Checked, demand};
use crate::rules::limits::MAX_PRICE;
use crate::rules::names::Named;
use crate::rules::{Mention, ResearchRules, ResearchType, UnitRules, mentions};

pub(super) fn link_all(
    linker: &Linker,
    research: &mut Named<ResearchRules>,
    units: &mut [UnitRules],
) -> Checked {
    for (path, research) in research.with_paths("research") {
        link(linker, At(&path), research)?;
    }
    check_order(research)?;
    let mut next_levels = vec![Vec::new(); research.items.len()];
    for (id, (name, level)) in (0..).zip(research.iter()) {
        let mention = Mention { name: name.to_owned(), id: ResearchType(id) };
        level.follows.iter().for_each(|it| next_levels[usize::from(it.id.0)].push(mention.clone()));
    }
    units.iter_mut().for_each(|unit| offer_next_levels(&next_levels, &mut unit.researches));
    Ok(())
}

fn link(linker: &Linker, at: At<'_>, research: &mut ResearchRules) -> Checked {
    at.labels(&research.name, &research.description, &research.extends)?;
    at.demand("next_levels", research.next_levels.is_empty(), "a level has no levels of its own")?;
    at.range(0, MAX_PRICE, &[("gold", research.gold), ("lumber", research.lumber)])?;
    at.not_negative(&[("time", research.time)])?;
    linker.amounts(at, "cost", &mut research.cost)?;
    linker.units.link(at, "requires", &mut research.requires)?;
    linker.research.link(at, "requires_research", &mut research.requires_research)?;
    linker.research.link(at, "follows", &mut research.follows)?;
    let needed = &mut research.requires_research;
    needed.extend(research.follows.clone().filter(|it| !mentions(needed, it.id)));
    linker.units.link(at, "units", &mut research.units)
}

/// Adds the later levels of the research that a building offers.
fn offer_next_levels(
    next_levels: &[Vec<Mention<ResearchType>>],
    offered: &mut Vec<Mention<ResearchType>>,
) {
    let mut index = 0;
    while let Some(level) = offered.get(index).map(Mention::id) {
        for next in &next_levels[usize::from(level.0)] {
            offered.extend((!mentions(offered, next.id)).then(|| next.clone()));
        }
        index += 1;
    }
}

/// Refuses research whose prerequisites lead round in a circle.
fn check_order(research: &Named<ResearchRules>) -> Checked {
    let mut unmet: Vec<_> = research.items.iter().map(|it| &it.requires_research[..]).collect();
    let mut progress = true;
    while std::mem::take(&mut progress) {
        for index in 0..unmet.len() {
            while let [first, rest @ ..] = unmet[index]
                && unmet[usize::from(first.id.0)].is_empty()
            {
                (unmet[index], progress) = (rest, true);
            }
        }
    }
    research.names.iter().zip(unmet).try_for_each(|(name, unmet)| {
        demand(unmet.is_empty(), &format!("research.{name}.requires_research"), || {
            format!("`{name}` can never be researched: its prerequisites lead round in a circle")
        })
    })
}
