// Each stronghold pours out soldiers by itself. Kills and the shrine earn the gold for better ones.

const GAME = #{
    title: "Frenzy",
    goal: "Your soldiers come by themselves. Hold the shrine in the middle for gold, and raze every other stronghold.",
    melee: false,
    players: 4,
};

const OPTIONS = #{ pace: ["normal", "mad"] };

const LINES = [
    #{ title: "Steel: tough, and good against strongholds", tiers: ["militia", "pikeman", "knight"] },
    #{ title: "Bows: frail, but they strike first", tiers: ["bandit", "archer", "harpooner"] },
    #{ title: "Raiders: fast, and quick to get away", tiers: ["powder_monkey", "cutthroat", "buccaneer"] },
];

const ARMY_LIMIT = 50;
const TIER_PRICES = [250, 600];
const DRILLS = ["drill", "drill_2", "drill_3", "drill_4", "drill_5"];
const DRILL_PRICE = 150;
const OGRE_PRICE = 300;
const SHRINE_GOLD = 15;

// After this many seconds all strongholds but the shrine holder's crumble, so that every match ends.
const SIEGE_SECONDS = 600;

fn on_start() {
    state.camps = #{};
    for player in players() {
        let stronghold = create_unit(player, "barracks", player.start);
        let gate = toward(player.start, object("shrine"), 5);
        state.camps[player] = #{ stronghold: stronghold, gate: gate, line: 0, tier: 0, drills: 0, is_marching: false };
        player.gold = 100;
        show_buttons(player);
    }
    ask("line", "Which soldiers will you raise?", LINES.map(|line| line.title));
    after(10, "begin");
    countdown("The frenzy begins", 10);
    show_scores();
}

fn on_choice(player, name, answer, index) {
    state.camps[player].line = index;
    show_buttons(player);
}

fn begin() {
    raise_soldiers();
    every(if option("pace") == "mad" { 2 } else { 5 }, "raise_soldiers");
    every(5, "pay_the_shrine");
    countdown("Only the shrine will save you", SIEGE_SECONDS);
    after(SIEGE_SECONDS, "crumble");
}

fn raise_soldiers() {
    for player in players() {
        let camp = state.camps[player];
        if count(player) <= ARMY_LIMIT {
            muster(camp, create_units(player, LINES[camp.line].tiers[camp.tier], camp.gate, 2));
        }
    }
}

fn muster(camp, soldiers) {
    if camp.is_marching {
        order(soldiers, "attack", object("shrine"));
    }
}

// The owner of the soldier who stands nearest to the shrine's middle holds it.
fn pay_the_shrine() {
    let holder = nearest(units_in("shrine"), object("shrine"))?.owner;
    if holder != () {
        holder.gold += SHRINE_GOLD;
    }
    if holder != state.holder {
        state.holder = holder;
        show_scores();
    }
}

fn crumble() {
    for player in players().filter(|it| it != state.holder) {
        damage(state.camps[player].stronghold, 60);
    }
    after(3, "crumble");
}

// What gold buys

fn drill_price(camp) {
    DRILL_PRICE * (camp.drills + 1)
}

fn show_buttons(player) {
    let camp = state.camps[player];
    let marching = if camp.is_marching { "New soldiers: march" } else { "New soldiers: wait" };
    button(player, "march", marching, "Whether new soldiers wait at home, or march to the shrine.");
    button(player, "ogre", `Ogre (${OGRE_PRICE} gold)`, "A giant who strikes several at once.");
    if camp.tier < TIER_PRICES.len() {
        let next = rules_of(LINES[camp.line].tiers[camp.tier + 1]).name;
        button(player, "tier", `${next} (${TIER_PRICES[camp.tier]} gold)`, "Your stronghold sends out better soldiers.");
    } else {
        hide(player, "tier");
    }
    if camp.drills < DRILLS.len() {
        button(player, "drill", `Drill (${drill_price(camp)} gold)`, "All your soldiers gain a tenth in damage and health.");
    } else {
        hide(player, "drill");
    }
}

fn price_of(camp, name) {
    switch name {
        "tier" => TIER_PRICES[camp.tier],
        "drill" => drill_price(camp),
        "ogre" => OGRE_PRICE,
        _ => 0,
    }
}

fn on_button(player, name) {
    let camp = state.camps[player];
    if !pay(player, "gold", price_of(camp, name)) {
        say(player, "You need more gold. Kills and the shrine earn it.");
        return;
    }
    switch name {
        "march" => camp.is_marching = !camp.is_marching,
        "ogre" => muster(camp, create_units(player, "ogre", camp.gate, 1)),
        "tier" => {
            camp.tier += 1;
            say(`${player} now raises tier ${camp.tier + 1}.`);
        }
        "drill" => {
            grant_research(player, DRILLS[camp.drills]);
            camp.drills += 1;
        }
    }
    state.camps[player] = camp;
    show_buttons(player);
    show_scores();
}

// Winning and losing. The last team with a player left wins by the engine's own rule.

fn on_death(unit) {
    if unit.is_building {
        let player = state.camps.keys().find(|it| state.camps[it].stronghold == unit);
        defeat(player);
    }
}

// A fallen player's army goes too, whoever has inherited it.
fn on_defeat(player) {
    say(`${player} has fallen.`);
    kill(state.camps[player].stronghold);
    for unit in units(player) {
        kill(unit);
    }
    for name in ["march", "ogre", "tier", "drill", "line"] {
        hide(player, name);
    }
    show_scores();
}

fn show_scores() {
    let rows = [["Player", "Tier", "Drills", "Shrine"]];
    for player in players() {
        let camp = state.camps[player];
        record(player, "tier", camp.tier + 1);
        rows.push([player, camp.tier + 1, camp.drills, if player == state.holder { "holds it" } else { "" }]);
    }
    scoreboard("Strongholds", rows);
}

// Bots gather at home, fight for the shrine, and storm the weakest enemy once their army is large.

fn on_bot(player) {
    if (seconds() + player.seat) % 4 != 0 {
        return;
    }
    let camp = state.camps[player];
    let wanted = if camp.tier < 2 && camp.drills > camp.tier { "tier" } else if camp.drills < 5 { "drill" } else { "ogre" };
    if player.gold >= price_of(camp, wanted) {
        on_button(player, wanted);
    }
    let size = count(player);
    let intruder = nearest(enemies_near(player, camp.gate, 12), camp.gate);
    if intruder != () {
        order(units(player), "attack", intruder.at);
    } else if size > 24 {
        let enemies = players().filter(|it| are_enemies(it, player)).sorted_by(|it| count(it));
        order(units(player), "attack", (enemies.shift() ?? player).start);
    } else if size > 10 {
        order(units(player), "attack", object("shrine"));
    }
}
