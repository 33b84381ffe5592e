//! The summary of a batch.

use std::collections::BTreeMap;

use serde_json::json;

use super::MatchRecord;
use super::standings::Standings;
use super::units::UnitTotals;
use crate::output::Output;
use crate::text;

#[derive(Default)]
pub struct Totals {
    /// By team.
    wins: BTreeMap<u16, u64>,
    factions: Standings,
    skills: Standings,
    units: BTreeMap<String, UnitTotals>,
    lengths: Vec<f64>,
    /// How many matches a script's fault ended.
    pub faults: u64,
}

impl Totals {
    pub fn add(&mut self, played: &MatchRecord) {
        for seat in played.outcome.seats() {
            self.wins.entry(seat.team()).or_default();
        }
        played.winner.into_iter().for_each(|team| *self.wins.entry(team).or_default() += 1);
        self.factions.add(&played.factions, &played.outcome);
        self.skills.add(&played.skills, &played.outcome);
        for (name, totals) in &played.units {
            self.units.entry(name.clone()).or_default().add(totals);
        }
        self.faults += u64::from(played.outcome.fault().is_some());
        self.lengths.push(played.game_seconds);
    }

    pub fn print(mut self, first_seed: u64, wall_seconds: f64, out: &Output) {
        self.lengths.sort_by(f64::total_cmp);
        let matches = self.lengths.len() as u64;
        let undecided = matches - self.wins.values().sum::<u64>() - self.faults;
        let [shortest, median, longest] =
            [0, 1, 2].map(|half| self.lengths[(self.lengths.len() - 1) * half / 2]);
        let game_seconds: f64 = self.lengths.iter().sum();
        let units = self.units.iter().map(|(name, totals)| {
            let mut record = json!(totals);
            record["name"] = json!(name);
            record
        });
        let summary = json!({
            "matches": matches,
            "first_seed": first_seed,
            "wins_by_team": self.wins.values().collect::<Vec<_>>(),
            "wins_by_faction": self.factions.rows(),
            "wins_by_skill": self.skills.rows(),
            "units": units.collect::<Vec<_>>(),
            "undecided": undecided,
            "faults": self.faults,
            "median_game_seconds": median,
            "total_game_seconds": game_seconds,
            "wall_ms": wall_seconds * 1e3,
        });
        out.emit(&summary, || {
            let teams = self.wins.iter().map(|(team, &wins)| (format!("team {team} wins"), wins));
            let faults = (self.faults > 0).then(|| ("script's fault".into(), self.faults));
            let results = teams.chain([("no winner".into(), undecided)]).chain(faults);
            let share = |count| format!("{:.1}%", 100.0 * count as f64 / matches as f64);
            let rows = results.map(|(result, count)| vec![result, count.to_string(), share(count)]);
            let [shortest, median, longest] = [shortest, median, longest].map(text::clock);
            let results = text::table(&["result", "matches", "share"], &rows.collect::<Vec<_>>());
            let tables = [
                (!self.units.is_empty()).then(|| self.unit_table()),
                Some(results),
                (self.factions.rows().len() > 1).then(|| self.factions.table("faction")),
                (self.skills.rows().len() > 1).then(|| self.skills.table("skill")),
            ];
            format!(
                "\n{}\n\n{} of {shortest} to {longest}, median {median}, played in {wall_seconds:.1} s: {:.0} times real time",
                tables.into_iter().flatten().collect::<Vec<_>>().join("\n\n"),
                text::count(matches, "match"),
                game_seconds / wall_seconds,
            )
        });
    }

    fn unit_table(&self) -> String {
        let mut units = Vec::from_iter(&self.units);
        units.sort_by_key(|(_, it)| (it.faction.is_none(), &it.faction));
        let rows = units.into_iter().map(|(name, it)| {
            let figures =
                [it.price, it.trained, it.dealt, it.lost, it.casts].map(|it| it.to_string());
            [name.clone(), it.faction.clone().unwrap_or("-".into())]
                .into_iter()
                .chain(figures)
                .collect()
        });
        let columns = ["unit", "faction", "price", "trained", "dealt", "lost", "casts"];
        text::table(&columns, &rows.collect::<Vec<_>>())
    }
}
