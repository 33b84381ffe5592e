// A tower defence for one to four players, who share their lives and their bounty.
// Invaders take the shortest way to the keep, so a good maze does half the work.

const GAME = #{
    title: "Hold the Keep",
    goal: "Build a maze of walls and towers, and outlast twelve waves. You may not shut the way.",
    teams: 1,
    players: 4,
};

const OPTIONS = #{ difficulty: ["normal", "easy", "hard"] };

const LIVES = 20;
const START_GOLD = 160;
const FIRST_PAUSE = 45;
const PAUSE = 15;

// `bounty` is paid for each invader, and `toll` is the lives that it costs at the keep.
const WAVES = [
    #{ kind: "wolf", count: 16, bounty: 3 },
    #{ kind: "bandit", count: 18, bounty: 4 },
    #{ kind: "pikeman", count: 18, bounty: 5, hint: "They wear armour. Batteries crack it." },
    #{ kind: "falcon", count: 14, bounty: 7, hint: "They fly straight over your maze." },
    #{ kind: "powder_monkey", count: 24, bounty: 5, hint: "They are fast. Frost towers slow them." },
    #{ kind: "ogre", count: 2, bounty: 80, toll: 5, hint: "Each one costs five lives." },
    #{ kind: "drowned_sailor", count: 36, bounty: 5, hint: "They come in a crowd, and they heal." },
    #{ kind: "war_balloon", count: 14, bounty: 16, hint: "They fly straight over your maze." },
    #{ kind: "reef_crab", count: 18, bounty: 14, hint: "They wear armour." },
    #{ kind: "cutthroat", count: 24, bounty: 12, hint: "They are fast." },
    #{ kind: "knight", count: 20, bounty: 17, hint: "They wear armour." },
    #{ kind: "commodore", count: 1, bounty: 0, toll: 20, hint: "If he gets through, all is lost." },
];

const UPGRADES = #{ tower: "longbow_tower", longbow_tower: "ballista", battery: "heavy_battery" };

fn on_start() {
    state.lives = LIVES;
    state.wave = 0;
    state.purse = 0;
    state.spent = #{};
    state.sites = plan_maze();
    let team = players();
    for player in team {
        create_unit(player, "worker", point(18, 13 + 2 * (player.seat % 4)));
    }
    share(START_GOLD);
    pause(FIRST_PAUSE);
}

// Gold is shared evenly. What does not divide waits in the purse.
fn share(gold) {
    let team = players();
    state.purse += gold;
    let each = state.purse / team.len().max(1);
    state.purse -= each * team.len();
    for player in team {
        player.gold += each;
    }
}

fn show_scores() {
    let rows = players().map(|player| [player, player.kills]);
    scoreboard("The keep", [["Wave", `${state.wave} of ${WAVES.len()}`], ["Lives", state.lives], ["", "Kills"]] + rows);
}

// Waves

fn pause(seconds) {
    let next = WAVES[state.wave];
    state.timer = after(seconds, "start_wave");
    state.due = seconds() + seconds;
    countdown("Next wave", seconds);
    button("call", "Call the wave now", "The team earns a gold piece for each second that it saves.");
    say(`Next: ${next.count} × ${rules_of(next.kind).name}. ${next.hint ?? ""}`);
    show_scores();
}

fn on_button(player, name) {
    share(state.due - seconds());
    cancel(state.timer);
    start_wave();
}

fn start_wave() {
    hide("Next wave");
    hide("call");
    state.current = WAVES[state.wave];
    state.wave += 1;
    state.waiting = state.current.count;
    state.left = state.current.count;
    send_invaders();
    show_scores();
}

// They come two at a time.
fn send_invaders() {
    let pair = create_units(creeps(), state.current.kind, object("gate").at - point(2, 0), state.waiting.min(2));
    order(pair, "move", object("keep"));
    if option("difficulty") != "normal" {
        for invader in pair {
            add_status(invader, option("difficulty"));
        }
    }
    state.waiting -= pair.len();
    if state.waiting > 0 {
        after(1, "send_invaders");
    } else {
        after(5, "hurry_stragglers");
    }
}

// A crowd in a narrow maze may give up its walk.
fn hurry_stragglers() {
    if state.left > 0 && state.waiting == 0 {
        order(units(creeps()), "move", object("keep"));
        after(10, "hurry_stragglers");
    }
}

fn on_enter(unit, region) {
    if region.kind == "keep" && unit.owner == creeps() {
        state.lives = (state.lives - (state.current.toll ?? 1)).max(0);
        kill(unit);
        show_scores();
        if state.lives == 0 {
            finish(false);
        }
    }
}

fn on_death(unit, killer, player) {
    if unit.owner != creeps() {
        state.spent.remove(unit);
        return;
    }
    if player != () {
        share(state.current.bounty);
    }
    state.left -= 1;
    if state.left > 0 {
        return;
    }
    if state.wave == WAVES.len() {
        finish(true);
    } else {
        share(10 + 4 * state.wave);
        pause(PAUSE);
    }
}

fn finish(has_won) {
    for player in players() {
        record(player, "waves", if has_won { state.wave } else { state.wave - 1 });
        record(player, "lives", state.lives);
    }
    if has_won { win(0) } else { lose() }
}

// Building and selling

fn allow_command(player, command) {
    if command.verb == "build" && (is_in(command.at, "gate") || is_in(command.at, "keep")) {
        "You cannot build at the gate or the keep."
    }
}

fn on_placed(building) {
    let price = rules_of(building.kind).gold;
    state.spent[building] = price;
    if is_way_shut(building) {
        say(building.owner, "That would shut the way.");
        building.owner.gold += price;
        kill(building);
    }
}

// No invader may be walled in either.
fn is_way_shut(building) {
    let keep = object("keep").at - point(3, 0);
    !can_walk(object("gate"), keep) || enemies_near(building.owner, building, 99).some(|it| !has_tag(it, "air") && !can_walk(it, keep))
}

fn on_morph(building) {
    state.spent[building] += rules_of(building.kind).gold;
}

fn on_cast(building, ability) {
    if building.health > 0 {
        building.owner.gold += state.spent[building] * 3 / 4;
        kill(building);
    }
}

// Bots build a maze of columns, with a gap at the top and the bottom in turn. Towers stand where the
// flyers pass, and walls elsewhere.

fn plan_maze() {
    let sites = [];
    for column in 0..9 {
        let x = 15 + 4 * column;
        let gap = if column % 2 == 0 { 27 } else { 5 };
        for y in [15, 17, 13, 19, 11, 21, 9, 23, 7, 25, 5, 27] {
            if y != gap {
                sites.push(point(x, y));
            }
        }
    }
    sites.reverse();
    sites
}

fn on_bot(player) {
    if player.gold < (state.wanted ?? 0) {
        return;
    }
    let is_upgrading = state.sites.is_empty() || state.wave >= 4 && chance(0.1);
    if is_upgrading { upgrade_a_tower(player) } else { extend_maze(player) }
}

fn upgrade_a_tower(player) {
    let kind = pick(UPGRADES.keys());
    let tower = pick(units(player, kind));
    state.wanted = if tower == () || upgrade(tower, UPGRADES[kind]) { 0 } else { rules_of(UPGRADES[kind]).gold };
}

fn extend_maze(player) {
    let engineer = units(player, "worker")[0];
    if !engineer.is_idle {
        return;
    }
    let site = state.sites[-1];
    let kind = switch site.y.round() {
        15 | 17 => "tower",
        13 => "battery",
        19 if site.x % 12 == 7 => "frost_tower",
        _ => "wall",
    };
    state.wanted = rules_of(kind).gold;
    if player.gold >= state.wanted {
        build(engineer, kind, state.sites.pop());
        state.wanted = 0;
    }
}
