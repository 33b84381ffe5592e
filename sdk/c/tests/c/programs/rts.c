// A skirmish through every command and view, and then its replay. The skirmish brings its own map and
// rules, and its other seat stands still, because the built-in rules, maps and bots may change.
#include "skirmish.h"

static int32_t item_in(TercioUnit hero, size_t slot) {
    int32_t slots[ROOM];
    size_t length;
    OK(tercio_rts_unit_items(rts, hero.id, slots, ROOM, &length));
    CHECK(slot < length);
    return slots[slot];
}

static void bad_files_are_named(void) {
    const char typo[] = "\xef\xbb\xbf# Mine.\r\n[unit.archer]\r\nhelth = 3\r\n";
    TercioFile rules = in_memory("mine.toml", typo, strlen(typo)), map = on_disk("absent.map");
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 2, .rules = &rules};
    TercioMatch *match;
    FAILS(tercio_rts_match_new(&setup, &match), ARGUMENT);
    setup.map = &map;
    FAILS(tercio_rts_match_new(&setup, &match), FILE);
    setup.seats = 100000;
    FAILS(tercio_rts_match_new(&setup, &match), ARGUMENT);
}

static void a_map_gives_its_warnings(void) {
    const char text[] = "<map width='9' height='9' tilewidth='8' tileheight='8'>"
                        "<objectgroup><object name='Strat 1'/></objectgroup></map>";
    TercioFile map = in_memory("slip.tmx", text, strlen(text));
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 2, .map = &map, .sandbox = 1};
    TercioMatch *match;
    const char *warnings;
    OK(tercio_rts_match_new(&setup, &match));
    OK(tercio_rts_match_warnings(match, &warnings));
    CHECK(strstr(warnings, "`Strat 1` at (0, 0); did you mean `start`?\n"));
    tercio_match_free(match);
}

static void start(void) {
    static uint8_t text[4096];
    TercioFile rules = in_memory("rules.toml", text, slurp("rules.toml", text, sizeof text)), map = on_disk("plain.tmx");
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 2, .seed = 4, .tick_limit = 200 * TERCIO_RTS_TICK_RATE,
                            .map = &map, .rules = &rules};
    SIZED(TercioHeader, header);
    TercioMatch *match;
    TercioPeer *peer;
    OK(tercio_rts_match_new(&setup, &match));
    OK(tercio_rts_skirmish(match, "skirmish.tercio", &rts));
    tercio_match_free(match);
    OK(tercio_rts_match(rts, &match));
    OK(tercio_match_header(match, &header));
    CHECK(header.seed == 4 && header.tick_rate == 20 && header.seats <= TERCIO_RTS_MAX_SEATS);
    tercio_match_free(match);
    NONE(tercio_rts_peer(rts, &peer));
    FAILS(tercio_rts_seek(rts, 0), STATE);
}

static void fog_hides_the_other_player(void) {
    static uint8_t fog[96 * 96], terrain[96 * 96];
    static ARRAY(TercioRemembered, known, ROOM);
    ARRAY(TercioPlayer, players, 2);
    SIZED(TercioRtsInfo, info);
    SIZED(TercioUnit, hidden);
    OK(tercio_rts_set_viewer(rts, 1));
    TercioUnit theirs = find("hall", 1);
    FAILS(tercio_rts_set_viewer(rts, 2), ARGUMENT);
    OK(tercio_rts_set_viewer(rts, 0));
    TercioUnit ours = find("hall", 0);
    NONE(tercio_rts_unit(rts, theirs.id, &hidden));
    OK(tercio_rts_info(rts, &info));
    CHECK(info.width == 96 && info.viewer == 0 && strcmp(info.map_name, "plain") == 0);
    OK(tercio_rts_fog(rts, fog, sizeof fog, &count));
    OK(tercio_rts_terrain(rts, terrain, sizeof terrain, &count));
    CHECK(count == sizeof fog && memchr(terrain, TERCIO_TILE_TREE, count));
    OK(tercio_rts_levels(rts, terrain, sizeof terrain, &count));
    CHECK(count == sizeof terrain && terrain[0] == 0 && terrain[count - 1] == 2);
    OK(tercio_rts_terrain(rts, terrain, sizeof terrain, &count));
    CHECK(terrain[95 * 96 + 90] == TERCIO_TILE_LEDGE && terrain[92 * 96 + 95] == TERCIO_TILE_RAMP);
    CHECK(fog[(ours.position.y >> 16) * 96 + (ours.position.x >> 16)] == TERCIO_FOG_VISIBLE);
    CHECK(fog[(theirs.position.y >> 16) * 96 + (theirs.position.x >> 16)] == TERCIO_FOG_UNEXPLORED);
    OK(tercio_rts_players(rts, players, 2, &count));
    CHECK(players[0].gold == 5000 && players[0].supply_limit == 12 && players[1].gold == 0 && players[1].is_playing);
    OK(tercio_rts_remembered(rts, known, ROOM, &count));
    CHECK(count > 0 && known[0].type == type(TERCIO_SORT_UNIT, "mine").type);
}

static void a_clone_goes_on_by_itself_and_columns_follow_its_viewer(void) {
    SIZED(TercioUnitColumns, units);
    TercioRts *copy;
    TercioHash ours, theirs;
    TercioUnit hall = find("hall", 0);
    OK(tercio_rts_clone(rts, &copy));
    OK(tercio_rts_hash(rts, &ours));
    OK(tercio_rts_hash(copy, &theirs));
    SAME_HASH(ours, theirs);
    OK(tercio_rts_update(copy, NULL));
    OK(tercio_rts_hash(rts, &theirs));
    SAME_HASH(ours, theirs);

    OK(tercio_rts_columns(copy, &units));
    size_t row = 0;
    while (row < units.count && units.ids[row] != hall.id) row++;
    CHECK(row < units.count && units.appeared_count == units.count && units.vanished_count == 0);
    CHECK(units.types[row] == hall.type && units.owners[row] == 0 && units.health[row] == hall.health);
    CHECK(units.positions[2 * row + 1] == hall.position.y / 65536.0f && units.flags[row] == hall.flags);
    OK(tercio_rts_set_viewer(copy, 1));
    OK(tercio_rts_columns(copy, &units));
    row = 0;
    while (row < units.vanished_count && units.vanished[row] != hall.id) row++;
    CHECK(row < units.vanished_count);
    tercio_rts_free(copy);
}

static void the_rules_make_a_command_card(void) {
    ARRAY(TercioType, types, 32);
    const char *json;
    OK(tercio_rts_offers(rts, find("mill", 0).type, types, 32, &count));
    CHECK(count == 2 && types[0].sort == TERCIO_SORT_RESEARCH && strcmp(types[0].name, "steel") == 0);
    CHECK(types[0].refusal == TERCIO_REFUSAL_NONE && types[1].refusal == TERCIO_REFUSAL_MISSING_PREREQUISITE);
    OK(tercio_rts_types(rts, TERCIO_SORT_ABILITY, types, 32, &count));
    CHECK(types[type(TERCIO_SORT_ABILITY, "Hammer").type].aim == TERCIO_AIM_ENEMY);
    NONE(tercio_rts_find_type(rts, TERCIO_SORT_UNIT, "dragon", types));
    FAILS(tercio_rts_offers(rts, 999, types, 32, &count), ARGUMENT);
    FAILS(tercio_rts_types(rts, 0, types, 32, &count), ARGUMENT);
    OK(tercio_rts_rules_json(rts, &json));
    CHECK(strstr(json, "\"speed\":\"3.75\""));
}

static void buildings_train_and_research(void) {
    TercioUnit hall = find("hall", 0), mine = find("mine", TERCIO_NO_SEAT);
    uint32_t worker = type(TERCIO_SORT_UNIT, "worker").type, steel = type(TERCIO_SORT_RESEARCH, "steel").type;
    ARRAY(TercioJob, jobs, 16);
    OK(tercio_rts_rally(rts, ME, hall.id, TERCIO_TARGET_UNIT, (TercioVec){0, 0}, mine.id));
    OK(tercio_rts_train(rts, ME, hall.id, worker));
    OK(tercio_rts_train(rts, 0, hall.id, worker));
    OK(tercio_rts_cancel(rts, ME, hall.id, 1));
    OK(tercio_rts_update(rts, NULL));
    OK(tercio_rts_unit_jobs(rts, hall.id, jobs, 16, &count));
    CHECK(count == 1 && jobs[0].type == worker && detail(hall).rally_unit == mine.id);
    CHECK(await(TERCIO_RTS_EVENT_TRAINED).which == worker);
    TercioRtsEvent load = await(TERCIO_RTS_EVENT_DELIVERED);
    CHECK(load.value == 10 && load.which == 0 && load.seat == 0);
    OK(tercio_rts_research(rts, ME, find("mill", 0).id, steel));
    CHECK(await(TERCIO_RTS_EVENT_RESEARCHED).which == steel && type(TERCIO_SORT_RESEARCH, "steel").is_researched);
    OK(tercio_rts_train(rts, ME, mine.id, worker));
    CHECK(await(TERCIO_RTS_EVENT_REFUSED).which == TERCIO_REFUSAL_NOT_YOURS);
    CHECK(*tercio_refusal_text(TERCIO_REFUSAL_NOT_YOURS) && puts(tercio_refusal_text(TERCIO_REFUSAL_NOT_YOURS)) >= 0);
    FAILS(tercio_rts_resign(rts, 7), ARGUMENT);
}

static void a_worker_builds_where_there_is_room(void) {
    TercioVec site = find("hall", 0).position;
    uint32_t farm = type(TERCIO_SORT_UNIT, "farm").type;
    TercioRefusal refusal;
    SIZED(TercioUnit, picked);
    OK(tercio_rts_check_site(rts, farm, site, &refusal));
    CHECK(refusal == TERCIO_REFUSAL_BLOCKED);
    for (TercioVec middle = {48 << 16, 48 << 16}; refusal != TERCIO_REFUSAL_NONE;) {
        site = tercio_vec_towards(site, middle, 3 * TERCIO_FX_ONE);
        OK(tercio_rts_check_site(rts, farm, site, &refusal));
    }
    order(find("worker", 0), (TercioOrder){.kind = TERCIO_ORDER_BUILD, .which = farm, .point = site});
    TercioRtsEvent placed = await(TERCIO_RTS_EVENT_PLACED);
    OK(tercio_rts_pick(rts, placed.at, 0, &picked));
    CHECK(picked.id == placed.unit && picked.built < TERCIO_FX_ONE && (picked.flags & TERCIO_UNIT_BUILDING));
    OK(tercio_rts_cancel_construction(rts, ME, picked.id));
    OK(tercio_rts_update(rts, NULL));
    NONE(tercio_rts_unit(rts, picked.id, &picked));
}

static void a_hero_learns_buys_and_drops(void) {
    TercioUnit hero = find("captain", 0), altar = find("altar", 0);
    uint32_t wind = type(TERCIO_SORT_ABILITY, "second_wind").type, ring = type(TERCIO_SORT_ITEM, "ring").type, buffs[8];
    ARRAY(TercioAbility, abilities, 4);
    ARRAY(TercioItem, items, 4);
    CHECK((hero.flags & TERCIO_UNIT_HERO) && detail(hero).skill_points == 1);
    OK(tercio_rts_learn(rts, ME, hero.id, wind));
    order(hero, (TercioOrder){.kind = TERCIO_ORDER_CAST, .which = wind});
    CHECK(await(TERCIO_RTS_EVENT_CAST).unit == hero.id);
    OK(tercio_rts_unit_abilities(rts, hero.id, abilities, 4, &count));
    OK(tercio_rts_unit_buffs(rts, hero.id, buffs, 8, &count));
    CHECK(abilities[1].rank == 1 && abilities[1].cooldown_ticks > 0 && count == 1 && buffs[0] == wind);

    order(hero, (TercioOrder){.kind = TERCIO_ORDER_MOVE, .point = altar.position});
    for (int turn = 0; turn < 50; turn++) OK(tercio_rts_update(rts, NULL));
    OK(tercio_rts_buy(rts, ME, hero.id, altar.id, ring));
    CHECK(await(TERCIO_RTS_EVENT_TOOK_ITEM).which == ring && item_in(hero, 0) == (int32_t)ring);
    order(hero, (TercioOrder){.kind = TERCIO_ORDER_DROP, .point = find("captain", 0).position});
    for (count = 0; count == 0; OK(tercio_rts_items(rts, items, 4, &count))) OK(tercio_rts_update(rts, NULL));
    order(hero, (TercioOrder){.kind = TERCIO_ORDER_PICK_UP, .which = items[0].id});
    CHECK(await(TERCIO_RTS_EVENT_TOOK_ITEM).which == items[0].type && item_in(hero, 1) == -1);
}

static void a_control_group_follows_queued_orders(void) {
    TercioUnit archer = find("archer", 0), victim = find("mill", 0);
    TercioVec corner = {0, 0}, far = {96 << 16, 96 << 16}, middle = {48 << 16, 48 << 16}, path[64];
    TercioOrder march = {.size = sizeof march, .kind = TERCIO_ORDER_MOVE, .point = middle};
    TercioUnitId boxed[16], grouped[16];
    ARRAY(TercioOrder, orders, 4);
    ARRAY(TercioProjectile, shots, 4);
    size_t expected;
    OK(tercio_rts_pick_box(rts, corner, far, boxed, 16, &expected));
    OK(tercio_rts_select_box(rts, ME, 1, corner, far));
    OK(tercio_rts_copy_selection(rts, ME, 1, 9, 0));
    order(archer, (TercioOrder){.kind = TERCIO_ORDER_ATTACK, .unit = victim.id});
    OK(tercio_rts_order(rts, ME, 0, &march, 1));
    OK(tercio_rts_copy_selection(rts, ME, 1, TERCIO_RTS_MAX_SELECTIONS - 1, 1));
    FAILS(tercio_rts_order(rts, ME, UINT32_MAX, &march, 1), ARGUMENT);
    CHECK(await(TERCIO_RTS_EVENT_ATTACKED).other == victim.id);
    OK(tercio_rts_projectiles(rts, shots, 4, &count));
    CHECK(count == 1 && shots[0].type == archer.type && await(TERCIO_RTS_EVENT_HIT).value > 0);
    OK(tercio_rts_selection(rts, 9, grouped, 16, &count));
    CHECK(count == 5 && expected == 5 && memcmp(boxed, grouped, count * sizeof *boxed) == 0);
    OK(tercio_rts_unit_orders(rts, archer.id, orders, 4, &count));
    CHECK(count == 2 && orders[0].unit == victim.id && orders[1].point.x == middle.x);
    OK(tercio_rts_path_preview(rts, archer.type, archer.position, middle, path, 64, &count));
    CHECK(count > 0 && tercio_vec_distance(path[count - 1], middle) < 4 * TERCIO_FX_ONE);
}

static void the_replay_ends_as_the_match_did(void) {
    TercioHash played, replayed;
    TercioFile file = on_disk("skirmish.tercio");
    TercioOutcome *outcome;
    SIZED(TercioVerification, verdict);
    SIZED(TercioOutcomeInfo, result);
    SIZED(TercioRtsInfo, info);
    OK(tercio_rts_resign(rts, ME));
    CHECK(await(TERCIO_RTS_EVENT_DEFEATED).seat == 0);
    while (must(tercio_rts_update(rts, NULL))) {}
    FAILS(tercio_rts_resign(rts, ME), STATE);
    OK(tercio_rts_hash(rts, &played));
    OK(tercio_rts_outcome(rts, &outcome));
    OK(tercio_outcome_info(outcome, &result));
    tercio_outcome_free(outcome);
    CHECK(result.end == TERCIO_END_VICTORY && result.winning_team == 1);
    tercio_rts_free(rts);

    OK(tercio_rts_verify(&file, NULL, 0, &verdict, &outcome));
    OK(tercio_outcome_info(outcome, &result));
    tercio_outcome_free(outcome);
    SAME_HASH(verdict.final_hash, played);
    CHECK(result.winning_team == 1 && verdict.checked_turns == verdict.turns && verdict.first_bad_turn == -1);

    OK(tercio_rts_playback(&file, &rts));
    FAILS(tercio_rts_resign(rts, 0), STATE);
    OK(tercio_rts_seek(rts, verdict.turns - 1));
    OK(tercio_rts_update(rts, NULL));
    NONE(tercio_rts_update(rts, NULL));
    OK(tercio_rts_info(rts, &info));
    OK(tercio_rts_hash(rts, &replayed));
    SAME_HASH(replayed, played);
    CHECK(info.turns == info.replay_turns && info.viewer == TERCIO_NO_SEAT);
    CHECK(find("mine", TERCIO_NO_SEAT).gold > 0 && (find("worker", 1).flags & TERCIO_UNIT_IDLE));
    tercio_rts_free(rts);
}

static void a_guest_joins_a_host_who_plays_the_bots_seats(void) {
    TercioFile map = on_disk("plain.tmx");
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 3, .tick_limit = 200, .map = &map};
    TercioSeat bot = {.size = sizeof bot, .team = 2, .occupant = TERCIO_OCCUPANT_BOT};
    TercioMatch *match;
    TercioPeer *peer, *guest_peer;
    TercioRts *guest;
    TercioHash hosted, joined;
    SIZED(TercioPeerInfo, info);
    SIZED(TercioStep, step);
    SIZED(TercioReport, report);
    OK(tercio_rts_match_new(&setup, &match));
    OK(tercio_match_set_seat(match, 2, &bot));
    OK(tercio_match_set(match, "late", "wait"));
    OK(tercio_match_set(match, "away_timeout_ms", "120000")); // Even for a player under valgrind.
    OK(tercio_match_set(match, "drop_timeout_ms", "120000"));
    OK(tercio_match_set(match, "delay_ticks", "4"));
    OK(tercio_match_set(match, "speed_permille", "20000"));
    TercioPeerOptions options = {.size = sizeof options, .address = "127.0.0.1:0", .match_name = "m", .match = match};
    OK(tercio_rts_host(&options, &rts));
    tercio_match_free(match);
    OK(tercio_rts_peer(rts, &peer));
    NONE(tercio_rts_units(rts, NULL, 0, &count));
    FAILS(tercio_peer_poll_step(peer, &step), STATE);
    OK(tercio_peer_info(peer, &info));
    options = (TercioPeerOptions){.size = sizeof options, .address = info.address, .fingerprint = info.fingerprint,
                                  .match_name = "m"};
    OK(tercio_rts_join(&options, &guest));
    OK(tercio_rts_peer(guest, &guest_peer));
    while (!has_ended(peer) || !has_ended(guest_peer))
        OK(tercio_rts_update(rts, NULL)), OK(tercio_rts_update(guest, NULL)), OK(tercio_peer_wait(peer, 5));
    OK(tercio_rts_hash(rts, &hosted));
    OK(tercio_rts_hash(guest, &joined));
    SAME_HASH(hosted, joined);
    tercio_peer_free(guest_peer);
    tercio_rts_free(guest);
    tercio_rts_free(rts);
    OK(tercio_peer_report(peer, &report));
    CHECK(report.turns == 100);
    CHECK(report.commands_executed > 0);
    tercio_peer_free(peer);
}

static void under_state_sync_only_the_referee_has_the_state(void) {
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 2, .tick_limit = 100};
    TercioSeat bot = {.size = sizeof bot, .team = 1, .occupant = TERCIO_OCCUPANT_BOT};
    TercioMatch *match;
    TercioPeer *peer;
    TercioHash hash;
    SIZED(TercioVerification, verdict);
    static ARRAY(TercioUnit, seen, 256);
    OK(tercio_rts_match_new(&setup, &match));
    OK(tercio_match_set_seat(match, 1, &bot));
    OK(tercio_match_set(match, "sync", "state"));
    OK(tercio_match_set(match, "speed_permille", "4000"));
    TercioPeerOptions options = {.size = sizeof options, .address = "127.0.0.1:0", .match_name = "m",
                                 .match = match, .replay_file = "thin.tercio"};
    OK(tercio_rts_host(&options, &rts));
    tercio_match_free(match);
    OK(tercio_rts_peer(rts, &peer));
    OK(tercio_rts_set_viewer(rts, TERCIO_NO_SEAT));
    NONE(tercio_rts_hash(rts, &hash));
    int own = 0;
    while (!has_ended(peer)) {
        OK(tercio_rts_update(rts, NULL)), OK(tercio_peer_wait(peer, 5));
        if (!must(tercio_rts_units(rts, seen, 256, &count))) continue;
        for (size_t i = 0; i < count; i++) CHECK(seen[i].owner != 1), own += seen[i].owner == 0;
    }
    CHECK(own > 0);
    OK(tercio_rts_hash(rts, &hash));
    OK(tercio_peer_close(peer));
    tercio_peer_free(peer);
    tercio_rts_free(rts);
    TercioFile file = on_disk("thin.tercio");
    OK(tercio_rts_verify(&file, NULL, 0, &verdict, NULL));
    SAME_HASH(verdict.final_hash, hash);
}

int main(void) {
    bad_files_are_named();
    a_map_gives_its_warnings();
    start();
    fog_hides_the_other_player();
    a_clone_goes_on_by_itself_and_columns_follow_its_viewer();
    the_rules_make_a_command_card();
    buildings_train_and_research();
    a_worker_builds_where_there_is_room();
    a_hero_learns_buys_and_drops();
    a_control_group_follows_queued_orders();
    the_replay_ends_as_the_match_did();
    a_guest_joins_a_host_who_plays_the_bots_seats();
    under_state_sync_only_the_referee_has_the_state();
    return 0;
}
