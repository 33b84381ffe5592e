//! `tercio run`: plays a scenario and reports on its groups.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use serde_json::{Map, Value, json};
use tercio::Simulation;
use tercio::rts::{GroupReport, MAX_DOCUMENT_BYTES, Owner, PlayerView, TICK_RATE, UnitView, View};

use crate::failure::{Result, Status};
use crate::game::decimal;
use crate::output::Output;
use crate::script_log::ScriptLog;
use crate::{files, report, scenarios, text};

#[derive(clap::Args)]
pub struct Args {
    /// A TOML file with a map, a length in seconds, and [[spawn]] and [[order]] tables
    scenario: PathBuf,
}

pub fn run(args: Args, out: &Output) -> Result<Status> {
    let mut run =
        scenarios::stage(&args.scenario, &files::read(&args.scenario, MAX_DOCUMENT_BYTES as u64)?)?;
    let warn = |warning: String| {
        out.note(format_args!("{}: warning: {warning}", text::path(&args.scenario)))
    };
    run.warnings().iter().cloned().for_each(warn);
    let warned = run.warnings().len();
    let bar = out.progress(Some(run.length().into()), "ticks");
    let mut log = ScriptLog::default();
    while run.step() {
        log.note(run.scene().rts().view_all().script_log(), out);
        bar.inc(1);
    }
    bar.finish_and_clear();
    run.warnings()[warned..].iter().cloned().for_each(warn);
    let (groups, hash) = (run.groups(), run.hash());
    let view = run.scene().rts().view_all();
    for &(second, seat, reason) in run.refusals() {
        let (second, reason) = (decimal(second), text::line(&view.explain(reason)));
        out.note(format_args!("at {second:.2} s, an order of player {seat} was refused: {reason}"));
    }
    let members: BTreeSet<_> = groups.iter().flat_map(|group| &group.members).collect();
    let is_other = |it: &UnitView<'_>| it.owner() != Owner::Nobody && !members.contains(&it.id());
    let others: Vec<_> = view.units().filter(is_other).collect();
    let by_name = groups.iter().map(|group| (group.name.clone(), record(view, group)));
    let mut summary = json!({
        "final_hash": hash,
        "game_seconds": seconds(view.tick()),
        "groups": by_name.collect::<Map<_, _>>(),
        "others": others.iter().map(|it| unit_record(view, it)).collect::<Vec<_>>(),
        "players": view.players().map(|it| player_record(view, &it)).collect::<Vec<_>>(),
    });
    let (failures, outcome) = (run.failures(), run.scene().rts().outcome());
    let variables: Vec<_> = view.script_variables().collect();
    if view.script().is_some() {
        let values: Map<_, _> =
            variables.iter().map(|(name, it)| (name.to_string(), json!(it))).collect();
        summary["script"] = json!({ "values": values, "winner": outcome.winner(), "outcome": outcome, "failures": failures });
    }
    out.emit(&summary, || {
        let rows: Vec<_> = groups.iter().map(|group| row(view, group)).collect();
        let columns = ["Group", "Alive", "Idle", "Last moved", "Centre", "Health", "Mana", "Types"];
        let others = others.first().map(|_| format!("In no group: {}", types(view, &others)));
        let stocks = view.players().filter_map(|it| stock(view, &it));
        let state =
            variables.iter().map(|(name, value)| text::line(&format!("state.{name} = {value}")));
        let result = outcome.end().map(|_| format!("Result: {}", report::result(&outcome)));
        let table =
            (!rows.is_empty() || view.script().is_none()).then(|| text::table(&columns, &rows));
        let lines = table.into_iter().chain(others).chain(stocks).chain(state).chain(result);
        lines.chain([format!("Final hash {hash}")]).collect::<Vec<_>>().join("\n")
    });
    failures.iter().for_each(|it| out.note(format_args!("error: {}", text::line(it))));
    Ok(Status::of_check(failures.is_empty()))
}

fn seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICK_RATE)
}

fn units<'a>(view: View<'a>, group: &GroupReport) -> Vec<UnitView<'a>> {
    group.members.iter().filter_map(|&id| view.unit(id)).collect()
}

fn unit_record(view: View<'_>, unit: &UnitView<'_>) -> Value {
    let (rules, stats, hero) = (view.rules(), unit.stats(), unit.hero());
    let named = unit.statuses().filter_map(|it| rules.status_name(it));
    let statuses: Vec<_> =
        named.chain(unit.buffs().filter_map(|it| rules.ability_name(it))).collect();
    let items = hero.iter().flat_map(|it| it.items()).flatten().map(|&it| rules.item_name(it));
    json!({
        "unit": rules.unit_name(unit.kind()),
        "player": if let Owner::Seat(seat) = unit.owner() { Some(seat.0) } else { None },
        "health": unit.health(),
        "full_health": stats.health,
        "mana": unit.mana(),
        "armour": decimal(stats.armour),
        "damage": stats.damage,
        "statuses": statuses,
        "aboard": unit.carrier().is_some(),
        "level": hero.map(|it| it.level),
        "items": items.collect::<Vec<_>>(),
    })
}

fn player_record(view: View<'_>, player: &PlayerView<'_>) -> Value {
    let rules = view.rules();
    let amount = |it| Some((rules.resource_name(it)?.to_owned(), json!(player.amount(it))));
    let research: Vec<_> = player.researched().iter().map(|&it| rules.research_name(it)).collect();
    json!({ "stock": rules.resources().filter_map(amount).collect::<Map<_, _>>(), "research": research })
}

/// What a player holds and has researched, if anything.
fn stock(view: View<'_>, player: &PlayerView<'_>) -> Option<String> {
    let rules = view.rules();
    let held = rules.resources().filter(|&it| player.amount(it) > 0);
    let held =
        held.filter_map(|it| Some(format!("{} {}", player.amount(it), rules.resource_name(it)?)));
    let research = player.researched().iter().filter_map(|&it| rules.research_name(it));
    let all: Vec<_> = held.chain(research.map(str::to_owned)).collect();
    all.first().map(|_| format!("Player {} has {}", player.seat(), all.join(", ")))
}

/// How many there are of each type.
fn types(view: View<'_>, units: &[UnitView<'_>]) -> String {
    let mut counts = BTreeMap::<_, u32>::new();
    for name in units.iter().filter_map(|it| view.rules().unit_name(it.kind())) {
        *counts.entry(name).or_default() += 1;
    }
    counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", ")
}

fn record(view: View<'_>, group: &GroupReport) -> Value {
    json!({
        "spawned": group.spawned,
        "alive": group.positions.len(),
        "idle": group.idle,
        "last_moved_s": seconds(group.last_moved_tick),
        "positions": group.positions.iter().map(|at| [decimal(at.x), decimal(at.y)]).collect::<Vec<_>>(),
        "units": units(view, group).iter().map(|it| unit_record(view, it)).collect::<Vec<_>>(),
    })
}

fn row(view: View<'_>, group: &GroupReport) -> Vec<String> {
    let (alive, units) = (group.positions.len(), units(view, group));
    let total =
        |of: fn(&UnitView<'_>) -> i32| units.iter().map(|it| i64::from(of(it))).sum::<i64>();
    let (x, y) = group
        .positions
        .iter()
        .fold((0.0, 0.0), |(x, y), at| (x + decimal(at.x), y + decimal(at.y)));
    vec![
        text::line(&group.name),
        format!("{alive} of {}", group.spawned),
        group.idle.to_string(),
        if group.last_moved_tick == 0 {
            "never".to_owned()
        } else {
            format!("{:.2} s", seconds(group.last_moved_tick))
        },
        if alive == 0 {
            "-".to_owned()
        } else {
            format!("{:.1}, {:.1}", x / alive as f64, y / alive as f64)
        },
        format!("{} of {}", total(|it| it.health()), total(|it| it.stats().health)),
        total(|it| it.mana()).to_string(),
        types(view, &units),
    ]
}
