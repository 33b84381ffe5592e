const GAME = #{ melee: false };

fn on_start() {
    scoreboard("Score", [["Who", "Gold"], [player(1), player(1).gold]]);
    ask("side", "Which way?", ["left", "right"]);
}

fn on_choice(player, name, answer) { say(player, `You go ${answer}`); }
fn on_chat(player, text) { throw text; }
