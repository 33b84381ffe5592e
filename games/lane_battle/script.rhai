// Two teams of heroes fight along two lanes, beside minions that march by themselves.

const GAME = #{
    title: "Two Lanes",
    goal: "Lead your hero along a lane, break two towers, and raze the enemy's fortress.",
    melee: false,
    teams: 2,
    players: 8,
};

const OPTIONS = #{ heroes: ["chosen", "random"] };

const HEROES = ["captain", "commodore", "harpooner", "sea_witch"];
const TEAM_NAMES = ["West", "East"];
const PICK_SECONDS = 25;
const WAVE_SECONDS = 30;

// The gold for the last blow. Every hero of the team earns a tower's.
const BOUNTIES = #{ pikeman: 18, archer: 22, cannon: 40, knight: 30, tower: 120 };
const HERO_BOUNTY = 150;
const WAGE = 20;
const BUY_BACK = 200;

// What a bot buys, in order.
const SHOPPING = ["boots", "sabre", "cuirass", "sabre", "cuirass", "sabre"];

fn on_start() {
    state.sides = #{};
    state.heroes = #{};
    for team in 0..2 {
        set_up_side(team);
    }
    for player in players() {
        player.gold = 200;
    }
    if option("heroes") == "chosen" {
        let answers = HEROES.map(|kind| `${rules_of(kind).name}: ${rules_of(kind).description}`);
        ask("hero", "Choose your hero", answers);
        countdown("Choose a hero", PICK_SECONDS);
        after(PICK_SECONDS, "deal_heroes");
    } else {
        deal_heroes();
    }
    after(PICK_SECONDS, "send_waves", 1);
    every(10, "pay_wages");
    every(3, "run_fountains");
    every(120, "stock_the_wilds");
    after(45, "stock_the_wilds");
}

// The player who owns a team's minions and buildings. If that one leaves, an ally inherits them.
fn leader(team) {
    let all = players(team);
    if all.is_empty() { creeps() } else { all[0] }
}

fn place_of(kind, team) {
    objects(kind).find(|it| it.team == team)
}

fn set_up_side(team) {
    let fortress = create_unit(leader(team), "presidio", place_of("fortress_site", team));
    add_status(fortress, "fortified");
    for site in objects("tower_site").filter(|it| it.team == team) {
        create_unit(leader(team), "tower", site);
    }
    let fountain = place_of("fountain", team);
    let shop = nearest(units(nobody(), "grog_shop"), fountain);
    state.sides[team] = #{ fortress: fortress, fountain: fountain, shop: shop, towers_lost: 0 };
}

// Which side a building stands on.
fn side_of(building) {
    if building.at.x < map_size().x / 2 { 0 } else { 1 }
}

// Heroes

fn on_choice(player, name, answer, index) {
    give_hero(player, HEROES[index]);
}

fn deal_heroes() {
    hide("hero");
    for player in players().filter(|it| !(it in state.heroes)) {
        give_hero(player, pick(HEROES));
    }
}

fn give_hero(player, kind) {
    state.heroes[player] = #{ kind: kind, kills: 0, deaths: 0, level: 1 };
    say(`${player} plays the ${rules_of(kind).name}.`);
    revive(player);
    show_scores();
}

// A hero comes back with its levels and items.
fn revive(player) {
    hide(player, "buy_back");
    hide(player, "Your hero returns");
    if player.is_playing {
        let hero = create_unit(player, state.heroes[player].kind, state.sides[player.team].fountain);
        state.heroes[player].unit = hero;
    }
}

fn on_hero_death(hero, killer) {
    let player = state.heroes.keys().find(|it| state.heroes[it].unit == hero);
    let seconds = 8 + 3 * hero.level;
    state.heroes[player].deaths += 1;
    state.heroes[player].timer = after(seconds, "revive", player);
    countdown(player, "Your hero returns", seconds);
    button(player, "buy_back", `Return now (${BUY_BACK} gold)`);
    record(player, "deaths", state.heroes[player].deaths);
    if killer != () && killer in state.heroes && killer.team != player.team {
        killer.gold += HERO_BOUNTY;
        state.heroes[killer].kills += 1;
        record(killer, "hero_kills", state.heroes[killer].kills);
        say(`${killer} has slain ${player}.`);
    }
    show_scores();
}

fn on_button(player, name) {
    if pay(player, "gold", BUY_BACK) {
        cancel(state.heroes[player].timer);
        revive(player);
    } else {
        say(player, "You cannot afford that.");
    }
}

fn on_level(hero, level) {
    if hero.owner in state.heroes {
        state.heroes[hero.owner].level = level;
        show_scores();
    }
}

fn pay_wages() {
    for player in players() {
        player.gold += WAGE;
    }
}

fn run_fountains() {
    for hero in units_in("fountain") {
        if hero.is_hero && side_of(hero) == hero.owner.team {
            heal(hero, hero.max_health / 4);
            hero.mana += hero.max_mana / 4;
        }
    }
}

fn show_scores() {
    let rows = [["Player", "Team", "Level", "Kills", "Deaths"]];
    for player in state.heroes.keys().sorted_by(|it| it.team) {
        let hero = state.heroes[player];
        rows.push([player, TEAM_NAMES[player.team], hero.level, hero.kills, hero.deaths]);
    }
    scoreboard("Heroes", rows);
}

// Minions

// Every third wave has a cannon, and a knight joins for each enemy tower that is down.
fn send_waves(number) {
    for team in 0..2 {
        let owner = leader(team);
        let knights = state.sides[1 - team].towers_lost;
        for lane in objects("lane") {
            let way = lane.points;
            if team == 1 {
                way.reverse();
            }
            let gate = way.shift();
            let wave = create_units(owner, "pikeman", gate, 4) + create_units(owner, "archer", gate, 2 + number / 20);
            wave += create_units(owner, "knight", gate, knights);
            if number % 3 == 0 {
                wave += create_units(owner, "cannon", gate, 1);
            }
            for turn in way + [state.sides[1 - team].fortress.at] {
                queue(wave, "attack", turn);
            }
        }
    }
    after(WAVE_SECONDS, "send_waves", number + 1);
}

// Wolves return to their lairs, and an ogre to the shrine. Whoever kills him is blessed.
fn stock_the_wilds() {
    for lair in objects("lair").filter(|it| units_near(it, 6).is_empty()) {
        create_units(creeps(), "wolf", lair, 3);
    }
    if count(creeps(), "ogre") == 0 {
        create_unit(creeps(), "ogre", object("shrine"));
        say("An ogre guards the shrine in the river.");
    }
}

fn on_death(unit, killer, player) {
    let kind = unit.kind;
    if killer?.is_hero == true && kind != "tower" && are_enemies(player, unit.owner) {
        player.gold += BOUNTIES[kind] ?? 0;
    }
    switch kind {
        "tower" => on_tower_fall(side_of(unit)),
        "presidio" => win(1 - side_of(unit)),
        "ogre" => add_status(killer, "blessed", 60),
        _ => if unit.is_hero { on_hero_death(unit, player) },
    }
}

fn on_tower_fall(team) {
    state.sides[team].towers_lost += 1;
    for player in players(1 - team) {
        player.gold += BOUNTIES.tower;
    }
    say(`The ${TEAM_NAMES[team]} has lost a tower.`);
    if state.sides[team].towers_lost == 2 {
        remove_status(state.sides[team].fortress, "fortified");
        say(`The ${TEAM_NAMES[team]}'s fortress lies open.`);
    }
}

// A leaver's hero goes too. Otherwise an ally would inherit it.
fn on_defeat(player) {
    kill(state.heroes[player]?.unit);
}

// Bots follow their minions, cast at whatever is near, and go home to heal and to shop.

fn on_bot(player) {
    if chance(0.3) {
        lead_hero(player);
    }
}

fn lead_hero(player) {
    let hero = state.heroes[player]?.unit;
    if hero?.alive != true {
        return;
    }
    let side = state.sides[player.team];
    let share = 100 * hero.health / hero.max_health;
    if share < 85 && is_in(hero, side.fountain) {
        shop(hero, side);
    } else if share < 40 || hero.order == "move" {
        order(hero, "move", side.fountain.at - point(0, 3));
    } else if hero.foe != () {
        cast(hero, pick(hero.abilities));
    } else {
        advance(hero, player);
    }
}

fn shop(hero, side) {
    let count = hero.items.len();
    if count < SHOPPING.len() {
        buy(hero, side.shop, SHOPPING[count]);
    }
}

fn advance(hero, player) {
    if hero.skill_points > 0 {
        learn(hero, pick(hero.abilities));
    }
    let lane = objects("lane")[player.seat / 2 % 2].points;
    let far_end = if player.team == 0 { lane[-2] } else { lane[1] };
    let front = nearest(units(leader(player.team), "pikeman"), far_end);
    if front != () {
        order(hero, "attack", front.at);
    }
}
