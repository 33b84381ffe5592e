// Resources, upgrades, shops, spells, garrisons and teams, on the rules of race.toml.
#include "skirmish.h"

static uint32_t oil;

static void start(void) {
    TercioFile rules = on_disk("race.toml");
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 3, .tick_limit = 60 * TERCIO_RTS_TICK_RATE, .rules = &rules};
    ARRAY(TercioSeat, seats, 3);
    TercioMatch *match;
    const char *warnings;
    OK(tercio_rts_match_new(&setup, &match));
    OK(tercio_rts_match_warnings(match, &warnings));
    CHECK(strstr(warnings, "unit.goat.mana_regeneration"));
    OK(tercio_match_seats(match, seats, 3, &count));
    seats[1].team = seats[0].team;
    OK(tercio_match_set_seat(match, 1, &seats[1]));
    OK(tercio_rts_skirmish(match, NULL, &rts));
    tercio_match_free(match);
    TercioType resource = type(TERCIO_SORT_RESOURCE, "oil");
    CHECK(strcmp(resource.title, "Lamp oil") == 0 && strcmp(resource.description, "It burns.") == 0);
    oil = resource.type;
}

static void a_shrine_sells_and_is_upgraded(void) {
    ARRAY(TercioType, offers, 3);
    ARRAY(TercioJob, jobs, 1);
    ARRAY(TercioStock, stocks, TERCIO_RTS_MAX_RESOURCES);
    TercioUnit shrine = find("shrine", 0), monk = find("monk", 0);
    TercioRefusal refusal;
    int32_t charges[ROOM];
    OK(tercio_rts_offers(rts, shrine.type, offers, 3, &count));
    CHECK(offers[1].offer == TERCIO_OFFER_UPGRADE && offers[1].price[oil] == 20 && offers[2].offer == TERCIO_OFFER_HIRE);
    OK(tercio_rts_buy(rts, ME, monk.id, shrine.id, offers[0].type));
    OK(tercio_rts_hire(rts, ME, shrine.id, offers[2].type));
    OK(tercio_rts_upgrade(rts, ME, shrine.id, offers[1].type));
    await(TERCIO_RTS_EVENT_TRAINED);
    OK(tercio_rts_unit_charges(rts, monk.id, charges, ROOM, &count));
    CHECK(charges[0] == 2 && charges[1] == -1);
    OK(tercio_rts_unit_jobs(rts, shrine.id, jobs, 1, &count));
    CHECK(count == 1 && jobs[0].is_upgrade);
    OK(tercio_rts_unit_check_offer(rts, shrine.id, TERCIO_OFFER_HIRE, offers[2].type, TERCIO_NO_UNIT, &refusal));
    uint32_t wait;
    OK(tercio_rts_unit_restock_ticks(rts, shrine.id, offers[2].type, &wait));
    CHECK(refusal == TERCIO_REFUSAL_SOLD_OUT && (wait + 1) / TERCIO_RTS_TICK_RATE >= 59);
    CHECK(await(TERCIO_RTS_EVENT_MORPHED).which == offers[1].type);
    OK(tercio_rts_stocks(rts, 0, stocks, TERCIO_RTS_MAX_RESOURCES, &count));
    CHECK(count == 3 && stocks[oil].amount == 4 && stocks[0].tax == TERCIO_FX_ONE / 4);
}

static void a_monk_casts_and_goes_inside(void) {
    ARRAY(TercioAbility, abilities, 3);
    ARRAY(TercioCorpse, corpses, 1);
    TercioUnit monk = find("monk", 0), goat = find("goat", 0), temple = find("temple", 0);
    uint32_t veil = type(TERCIO_SORT_ABILITY, "veil").type, offer = type(TERCIO_SORT_ABILITY, "offer").type, listed;
    order(monk, (TercioOrder){.kind = TERCIO_ORDER_CAST, .which = offer, .target = TERCIO_TARGET_UNIT, .unit = goat.id});
    for (int turn = 0; turn < 3; turn++) OK(tercio_rts_update(rts, NULL));
    CHECK(detail(monk).casting == (int32_t)offer && !detail(monk).is_channelling && detail(monk).detection == 4);
    await(TERCIO_RTS_EVENT_DIED);
    OK(tercio_rts_corpses(rts, corpses, 1, &count));
    CHECK(count == 1 && corpses[0].id == goat.id);

    order(monk, (TercioOrder){.kind = TERCIO_ORDER_CAST, .which = veil});
    OK(tercio_rts_autocast(rts, ME, 0, veil, 1));
    await(TERCIO_RTS_EVENT_CAST);
    OK(tercio_rts_unit_abilities(rts, monk.id, abilities, 3, &count));
    CHECK(abilities[0].autocast && !abilities[1].has_autocast && abilities[2].refusal != TERCIO_REFUSAL_NONE);
    OK(tercio_rts_unit_statuses(rts, monk.id, &listed, 1, &count));
    CHECK(count == 1 && listed == type(TERCIO_SORT_STATUS, "veiled").type && find("monk", 0).flags & TERCIO_UNIT_INVISIBLE);

    order(monk, (TercioOrder){.kind = TERCIO_ORDER_BOARD, .unit = temple.id});
    CHECK(await(TERCIO_RTS_EVENT_LOADED).other == temple.id && detail(monk).carrier == temple.id);
    OK(tercio_rts_unit_passengers(rts, temple.id, &listed, 1, &count));
    CHECK(count == 1 && listed == monk.id);
    order(temple, (TercioOrder){.kind = TERCIO_ORDER_UNLOAD, .point = monk.position});
    CHECK(await(TERCIO_RTS_EVENT_UNLOADED).unit == monk.id);
}

static void a_novice_channels_and_digs(void) {
    TercioUnit novice = find("novice", 0);
    order(novice, (TercioOrder){.kind = TERCIO_ORDER_CAST, .which = type(TERCIO_SORT_ABILITY, "pray").type});
    while (!detail(novice).is_channelling) OK(tercio_rts_update(rts, NULL));
    order(novice, (TercioOrder){.kind = TERCIO_ORDER_MINE, .unit = find("well", 0).id});
    while (!detail(novice).other_load) OK(tercio_rts_update(rts, NULL));
    CHECK(detail(novice).other_load == 3 && detail(novice).other_resource == oil);
}

static TercioRefusal check_well(TercioUnit builder) {
    TercioRefusal refusal;
    OK(tercio_rts_unit_check_offer(rts, builder.id, TERCIO_OFFER_BUILD, type(TERCIO_SORT_UNIT, "well").type, TERCIO_NO_UNIT, &refusal));
    return refusal;
}

static void allies_help_each_other_until_night(void) {
    ARRAY(TercioPlayer, players, 3);
    SIZED(TercioRtsInfo, info);
    OK(tercio_rts_ping(rts, ME, find("monk", 0).position));
    CHECK(await(TERCIO_RTS_EVENT_PINGED).seat == 0);
    OK(tercio_rts_give(rts, ME, 1, oil, 5));
    CHECK(await(TERCIO_RTS_EVENT_REFUSED).value == oil);
    OK(tercio_rts_give(rts, ME, 1, oil, 4));
    CHECK(await(TERCIO_RTS_EVENT_GAVE).ally == 1);
    CHECK(check_well(find("novice", 1)) == TERCIO_REFUSAL_NOT_YOURS);
    OK(tercio_rts_share_control(rts, 1, 0, 1));
    await(TERCIO_RTS_EVENT_SHARED_CONTROL);
    // Only the ally has the oil for a well, and it pays for what its novice builds.
    CHECK(check_well(find("novice", 0)) == TERCIO_REFUSAL_NOT_ENOUGH_RESOURCE && check_well(find("novice", 1)) == TERCIO_REFUSAL_NONE);
    CHECK(check_well(find("monk", 1)) == TERCIO_REFUSAL_UNABLE);
    OK(tercio_rts_players(rts, players, 3, &count));
    CHECK(players[1].is_commanded && !players[1].is_trusted && !players[2].is_commanded);
    CHECK(strcmp(players[2].faction, "sect") == 0 && await(TERCIO_RTS_EVENT_TIME_CHANGED).which == 1);
    OK(tercio_rts_info(rts, &info));
    CHECK(info.is_night);
}

int main(void) {
    start();
    a_shrine_sells_and_is_upgraded();
    a_monk_casts_and_goes_inside();
    a_novice_channels_and_digs();
    allies_help_each_other_until_night();
    tercio_rts_free(rts);
}
