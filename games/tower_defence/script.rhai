// A tower defence for one to four players, who share their lives and their bounty.
// Invaders take the shortest way to the keep, so a good maze does half the work.

const GAME = #{
    title: "Hold the Keep",
    goal: "Build a maze of towers, and outlast twelve waves. Do not shut the way.",
    teams: 1,
    players: 4,
};

const OPTIONS = #{ difficulty: ["normal", "easy", "hard"] };

const LIVES = 20;
const START_GOLD = 200;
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

// What a bot may do with its gold: the building that it takes, and what it makes of that.
const IMPROVEMENTS = [
    ["wall", "tower"], ["wall", "tower"], ["wall", "tower"], ["wall", "battery"],
    ["tower", "longbow_tower"], ["tower", "longbow_tower"], ["wall", "frost_tower"],
    ["longbow_tower", "ballista"], ["longbow_tower", "ballista"], ["battery", "heavy_battery"],
];

fn on_start() {
    state.lives = LIVES;
    state.wave = 0;
    state.purse = START_GOLD;
    state.spent = #{};
    state.walls = 0;
    state.walls_wanted = 33;
    state.plans = #{};
    state.diligence = 0.5 / players().len(); // A bot with a smaller share looks at it less often.
    let team = players();
    for player in team {
        create_unit(player, "worker", point(18, 13 + 2 * (player.seat % 4)));
    }
    share_the_purse();
    every(10, "share_the_purse");
    every(15, "hurry_stragglers");
    pause(FIRST_PAUSE);
}

// All gold goes into a purse, and is shared evenly. What does not divide stays there.
fn share_the_purse() {
    let team = players();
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
    state.purse += state.due - seconds();
    share_the_purse();
    cancel(state.timer);
    start_wave();
}

fn start_wave() {
    hide("Next wave");
    hide("call");
    state.current = WAVES[state.wave];
    state.wave += 1;
    state.walls_wanted = (state.walls_wanted + 11).min(99);
    state.waiting = state.current.count;
    state.left = state.current.count;
    send_invaders();
    show_scores();
}

// They come four at a time.
fn send_invaders() {
    let squad = create_units(creeps(), state.current.kind, object("gate"), state.waiting.min(4));
    order(squad, "move", object("keep"));
    if option("difficulty") != "normal" {
        for invader in squad {
            add_status(invader, option("difficulty"));
        }
    }
    state.waiting -= squad.len();
    if state.waiting > 0 {
        after(2, "send_invaders");
    }
}

// A crowd in a narrow maze may give up its walk.
fn hurry_stragglers() {
    order(units(creeps()), "move", object("keep"));
}

// The keep is the map's only region.
fn on_enter(unit) {
    if unit.owner == creeps() {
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
        state.purse += state.current.bounty;
    }
    state.left -= 1;
    if state.left > 0 {
        return;
    }
    if state.wave == WAVES.len() {
        finish(true);
    } else {
        state.purse += 10 + 4 * state.wave;
        share_the_purse();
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
    if command.verb == "build" && (command.at.x < 9 || is_in(command.at, "keep")) {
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

// Bots build columns of walls, with a gap at the top and the bottom in turn. They make towers of
// the walls in the middle, which flyers pass too.

fn on_bot(player) {
    if state.walls < state.walls_wanted {
        extend_maze(player);
    } else if chance(state.diligence) {
        improve(player);
    }
}

fn extend_maze(player) {
    if player.gold < 2 {
        return;
    }
    let count = state.walls;
    let site = point(15 + count / 11 * 4, 5 + 2 * (count % 11 + count / 11 % 2));
    let engineer = units(player, "worker")[0];
    if engineer.is_idle {
        build(engineer, "wall", site);
        state.walls = count + 1;
    }
}

// It saves up for its plan. Later waves open the dearer ones.
fn improve(player) {
    let plan = state.plans[player] ?? IMPROVEMENTS[roll(0, (2 + state.wave).min(9))];
    if player.gold < rules_of(plan[1]).gold {
        state.plans[player] = plan;
    } else {
        upgrade(nearest(units(player, plan[0]), point(roll(17, 29), 16)), plan[1]);
        state.plans.remove(player);
    }
}
