//! How often each faction, or each skill, won.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tercio::Outcome;

use crate::text;

/// The normal distribution's quantile for 95% confidence.
const Z: f64 = 1.96;

#[derive(Default)]
pub struct Standings(BTreeMap<String, Score>);

#[derive(Clone, Copy, Default)]
struct Score {
    wins: u64,
    losses: u64,
}

#[derive(Serialize)]
pub struct Standing<'a> {
    name: &'a str,
    wins: u64,
    losses: u64,
    /// Of the matches that had a winner. There is none until one had.
    share: Option<f64>,
    margin: Option<f64>,
}

impl Standings {
    /// `names` has each seat's. A match counts once for each name, unless every team has that name.
    pub fn add(&mut self, names: &[String], outcome: &Outcome) {
        let mut teams = BTreeMap::<_, BTreeSet<_>>::new();
        for (name, seat) in names.iter().zip(outcome.seats()) {
            teams.entry(name).or_default().insert(seat.team());
        }
        let all: BTreeSet<_> = outcome.seats().iter().map(|seat| seat.team()).collect();
        for (name, teams) in teams {
            let score = self.0.entry(name.clone()).or_default();
            match outcome.winner().filter(|_| teams != all) {
                Some(winner) if teams.contains(&winner) => score.wins += 1,
                Some(_) => score.losses += 1,
                None => {}
            }
        }
    }

    pub fn rows(&self) -> Vec<Standing<'_>> {
        let rows = self.0.iter().map(|(name, &Score { wins, losses })| {
            let trials = Some((wins + losses) as f64).filter(|&it| it > 0.0);
            let share = trials.map(|trials| wins as f64 / trials);
            let margin = share.zip(trials).map(|(share, trials)| margin(share, trials));
            Standing { name, wins, losses, share, margin }
        });
        rows.collect()
    }

    pub fn table(&self, title: &str) -> String {
        let percent = |it: Option<f64>| it.map_or("-".into(), |it| format!("{:.1}%", 100.0 * it));
        let rows = self.rows().into_iter().map(|Standing { name, wins, losses, share, margin }| {
            vec![name.into(), wins.to_string(), losses.to_string(), percent(share), percent(margin)]
        });
        text::table(&[title, "wins", "losses", "share", "margin"], &rows.collect::<Vec<_>>())
    }
}

/// The distance from a share to the further end of its Wilson score interval. Unlike the usual
/// estimate, it is not 0 when one side has won every match.
fn margin(share: f64, trials: f64) -> f64 {
    let weight = Z * Z / trials;
    let centre = (share + weight / 2.0) / (1.0 + weight);
    let half = (weight * (share * (1.0 - share) + weight / 4.0)).sqrt() / (1.0 + weight);
    (centre - share).abs() + half
}

#[test]
fn the_margin_reaches_the_far_end_of_the_wilson_interval() {
    // The intervals are 0.404 to 0.596, and 0.722 to 1.
    assert!((margin(0.5, 100.0) - 0.096).abs() < 0.001);
    assert!((margin(1.0, 10.0) - 0.278).abs() < 0.001);
}
