// A small custom game to start from. `tercio check` finds mistakes in it.

const GAME = #{
    title: "My game",
    goal: "Soldiers arrive every ten seconds. Be the first to reach the number of kills.",
    melee: false, // No bases and no workers.
    players: 2,   // The map has two starts.
};

// What the lobby offers. The first value of each is the default.
const OPTIONS = #{ kills: [20, 10, 50] };

fn on_start() {
    state.kills = #{}; // What must last from one call to the next goes into `state`.
    reinforce();
    every(10, "reinforce");
    for player in players() {
        player.gold = 100;
    }
    button("archers", "Hire archers (50 gold)");
    show_scores();
}

fn reinforce() {
    for player in players() {
        create_units(player, "pikeman", player.start, 3);
    }
    countdown("Reinforcements", 10);
}

fn on_button(player, name) {
    if pay(player, "gold", 50) {
        create_units(player, "archer", player.start, 2);
    } else {
        say(player, "You need 50 gold. Each kill earns 10.");
    }
}

// `player` gets the credit for the kill. It is () if nobody does.
fn on_death(unit, killer, player) {
    if player?.is_playing == true && are_enemies(player, unit.owner) {
        player.gold += 10;
        state.kills[player] = (state.kills[player] ?? 0) + 1;
        show_scores();
        if state.kills[player] >= option("kills") {
            win(player.team);
        }
    }
}

fn show_scores() {
    let rows = players().map(|player| [player, state.kills[player] ?? 0]);
    scoreboard(`First to ${option("kills")}`, [["Player", "Kills"]] + rows);
}

// Called once a second for each seat that a bot plays.
fn on_bot(player) {
    if player.gold >= 50 {
        on_button(player, "archers");
    }
    order(units(player).filter(|unit| unit.is_idle), "attack", map_size() / 2);
}
