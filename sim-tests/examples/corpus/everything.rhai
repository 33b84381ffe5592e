// Calls every function and hears every hook. Each result goes into the state, and so into the hash.

const GAME = #{ title: "Everything", goal: "None", teams: 2, players: 3, melee: true };
const OPTIONS = #{ ending: ["win", "lose", "draw"] };

fn note(value) {
    state.notes.push(value);
}

fn hear(hook, arguments) {
    state.heard[hook] = arguments;
}

fn on_start() {
    state.notes = [];
    state.heard = #{};
    let me = player(0);
    let zone = object("zone");
    me.gold += 5000;
    me.lumber = 5000;
    state.hero = create_unit(me, "captain", zone);
    state.guards = create_units(me, "pikeman", zone, 4);
    state.foes = create_units(player(1), "cutthroat", zone.at + point(8, 0), 5);
    state.balloon = create_unit(me, "war_balloon", zone);
    state.shop = create_unit(nobody(), "grog_shop", zone.at - point(0, 4));
    state.mill = create_unit(me, "chandlery", zone.at - point(0, 9));
    state.den = create_unit(me, "smugglers_den", zone.at + point(0, 9));
    state.worker = create_unit(me, "deckhand", zone.at - point(5, 0));
    create_unit(me, "muster_deck", zone.at + point(-6, 9));
    cancel(after(1, "finish"));
    after(0.5, "give_orders");
    after(2, "apply_effects");
    after(58, "finish");
    every(5, "measure", zone);
    button("again", "Again", "A hint");
    ask("side", "Which?", ["left", "right"]);
    countdown(me, "Left", 58);
}

fn give_orders() {
    grant_experience(state.hero, 600);
    note([learn(state.hero, "hammer"), cast(state.hero, "hammer"), buy(state.hero, state.shop, "boots")]);
    state.hero.health = 300;
    note([give_item(state.hero, "potion"), use_item(state.hero, "potion"), place_item("ring", state.hero)]);
    note([order(state.guards, "attack", state.foes[0]), queue(state.guards, "patrol", map_size() / 3)]);
    note([build(state.worker, "shanty", state.worker.at - point(3, 0)), research(state.mill, "keen_edges")]);
    note([train(state.den, "deckhand"), upgrade(state.den, "free_port"), pay(player(0), "gold", 7)]);
    grant_research(creeps(), "deep_magic");
}

fn apply_effects() {
    let foes = state.foes;
    damage(foes[0], 30, player(0));
    heal(foes[0], 5);
    stun(foes[0], 1.5);
    add_status(foes[1], "lurking", 9, foes[0]);
    note([can_see(player(0), foes[1]), foes[1].statuses]);
    dispel(foes[1], player(0));
    remove_status(foes[1], "lurking");
    limit_life(foes[1], 3);
    note([teleport(foes[2], state.den), morph(foes[2], "hexed_gull", 4), load(state.guards[0], state.balloon)]);
    convert(foes[3], player(0), 5);
    unload(state.balloon);
    apply(state.hero, "forked_lightning", foes[4], 2);
    kill(foes[4]);
    state.hero.mana -= 10;
}

fn measure(zone) {
    let me = player(0);
    let hero = state.hero;
    note([tick(), seconds(), is_night(), roll(1, 6), chance(0.5), pick([1, 2, 3]), shuffled([1, 2, 3])]);
    note([players(), players(1), are_enemies(me, creeps()), has_research(me, "keen_edges"), me.start, me.supply]);
    note([units(me).len(), count(me), count(me, "pikeman"), units_near(zone, 6), enemies_near(me, zone, 20)]);
    note([nearest(units(), zone), units_in(zone), is_in(me.start, "zone"), has_tag(hero, "hero"), objects("zone")]);
    note([distance(zone, me.start), toward(zone, me.start, 2.5), can_walk(zone, me.start), walk_distance(zone, me.start)]);
    note([can_build("farm", zone), rules_of("ogre"), hero.level, hero.items, hero.order, hero.speed, hero.armour]);
    note([1.0 / 3, sqrt(2), sin(30), cos(tick()), (-2.5).round(), `${0.1 * 3} ${me}`, " A b ".to_lower().split()]);
    note([3, 1, 2].sorted_by(|it| -it).map(|it| it * 1.5).filter(|it| it > 2).sum());
    scoreboard("Score", [["Who", "Gold"], [me, me.gold]]);
    say(me, "Hello");
    hide(player(1), "Score");
    ping(me, zone);
    print(state.heard.keys());
    record(me, "hooks", state.heard.len());
}

fn finish() {
    defeat(player(2));
    after(0, "end");
}

fn end() {
    switch option("ending") {
        "win" => win(0),
        "lose" => lose(),
        _ => draw(),
    }
}

fn on_tick() { hear("tick", tick()); }
fn on_bot(player) { hear("bot", [player, tick()]); }
fn on_chat(player, text) { hear("chat", [player, text]); }
fn on_button(player, name) { hear("button", [player, name]); }
fn on_choice(player, name, answer, index) { hear("choice", [player, name, answer, index]); }
fn allow_command(player, command) { hear("command", [player, command]); command.verb != "rally" }
fn modify_damage(unit, attacker, damage) { hear("damage", [unit, attacker]); damage * 1.25 }
fn on_death(unit, killer, player) { hear("death", [unit, killer, player]); }
fn on_enter(unit, region) { hear("enter", [unit, region]); }
fn on_leave(unit, region) { hear("leave", [unit, region]); }
fn on_time_of_day(time) { hear("time", time); }
fn on_attack(unit, target) { hear("attack", [unit, target]); }
fn on_hit(unit, attacker, damage) { hear("hit", [unit, attacker, damage]); }
fn on_heal(unit, amount) { hear("heal", [unit, amount]); }
fn on_cast(unit, ability, at) { hear("cast", [unit, ability, at]); }
fn on_placed(building) { hear("placed", building); }
fn on_built(building) { hear("built", building); }
fn on_trained(unit) { hear("trained", unit); }
fn on_researched(player, research) { hear("researched", [player, research]); }
fn on_delivered(worker, resource, amount) { hear("delivered", [worker, resource, amount]); }
fn on_level(hero, level) { hear("level", [hero, level]); }
fn on_item(hero, item) { hear("item", [hero, item]); }
fn on_morph(unit) { hear("morph", unit); }
fn on_owner_change(unit, former) { hear("owner", [unit, former]); }
fn on_load(unit, carrier) { hear("load", [unit, carrier]); }
fn on_unload(unit, carrier) { hear("unload", [unit, carrier]); }
fn on_defeat(player) { hear("defeat", player); record(player, "hooks", state.heard.len()); }
