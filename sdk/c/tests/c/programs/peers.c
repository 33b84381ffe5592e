// Two byte-level peers in one process: the lobby, a desync and its repair, and a resumed match.
#include "check.h"
#include "../../../examples/tug.h"

typedef struct {
    TercioPeer *peer;
    Tug tug;
    int turns;
    int seen[32]; // How many events of each kind.
    char texts[32][512];
} Player;

static Player host, guest;

static void run(Player *player) {
    SIZED(TercioEvent, event);
    player->turns += tug_update(&player->tug, player->peer);
    while (must(tercio_peer_poll_event(player->peer, &event))) {
        if (event.kind > TERCIO_EVENT_ENDED) continue;
        player->seen[event.kind]++;
        snprintf(player->texts[event.kind], sizeof player->texts[0], "%s", event.text);
    }
    OK(tercio_peer_wait(player->peer, 2));
}

#define UNTIL(condition) while (!(condition)) run(&host), run(&guest)

static void ask(Player *player, TercioRequest request) {
    request.size = sizeof request;
    OK(tercio_peer_request(player->peer, &request));
}

static void leave(Player *player) {
    OK(tercio_peer_close(player->peer));
    tercio_peer_free(player->peer);
    tercio_dice_free(player->tug.dice);
    *player = (Player){0};
}

// Hosts the match, frees it, and returns how a guest finds the host.
static TercioPeerOptions host_match(TercioMatch *match, const char *replay) {
    OK(tercio_match_set(match, "host_referees", "true"));
    OK(tercio_match_set(match, "speed_permille", "5000"));
    OK(tercio_match_set(match, "away_timeout_ms", "120000")); // Valgrind makes players slow.
    OK(tercio_match_set(match, "drop_timeout_ms", "120000"));
    TercioPeerOptions options = {.size = sizeof options, .address = "127.0.0.1:0", .match_name = "rope",
                                 .match = match, .password = "hemp", .replay_file = replay};
    SIZED(TercioPeerInfo, info);
    OK(tercio_peer_host(&options, &host.peer));
    tercio_match_free(match);
    OK(tercio_peer_info(host.peer, &info));
    return (TercioPeerOptions){.size = sizeof options, .address = info.address, .fingerprint = info.fingerprint,
                               .game = "tug", .match_name = "Rope", .password = "hemp"};
}

static void strangers_are_told_why_not(TercioPeerOptions options) {
    TercioDirectory *directory;
    ARRAY(TercioListing, listings, 1);
    size_t count;
    OK(tercio_directory_fetch(&options, &directory));
    OK(tercio_directory_matches(directory, listings, 1, &count));
    CHECK(count == 1 && strcmp(listings[0].game, "tug") == 0 && listings[0].is_locked && listings[0].seats == 2);
    tercio_directory_free(directory);

    options.password = "silk";
    OK(tercio_peer_join(&options, &guest.peer));
    UNTIL(guest.seen[TERCIO_EVENT_ENDED]);
    SIZED(TercioPeerInfo, info);
    OK(tercio_peer_info(guest.peer, &info));
    CHECK(info.ending == TERCIO_ENDING_FAILED && *info.failure && puts(guest.texts[TERCIO_EVENT_ENDED]) >= 0);
    leave(&guest);
    options.fingerprint = "0000000000000000000000000000000000000000000000000000000000000000";
    FAILS(tercio_directory_fetch(&options, &directory), UNTRUSTED);
}

static int team_in_lobby(TercioSeatId seat) {
    TercioMatch *match;
    ARRAY(TercioSeat, seats, 2);
    size_t count;
    if (!must(tercio_peer_match(host.peer, &match))) return -1;
    OK(tercio_match_seats(match, seats, 2, &count));
    CHECK(seats[0].is_owner && seats[1].is_taken && !seats[1].is_ready && strcmp(seats[1].name, "Guest") == 0);
    tercio_match_free(match);
    return (int)seats[seat].team;
}

static void the_lobby_waits_for_a_guest_who_is_not_ready(TercioPeerOptions options) {
    options.not_ready = 1, options.player_name = "Guest";
    OK(tercio_peer_join(&options, &guest.peer));
    FAILS(tercio_peer_submit(guest.peer, TERCIO_NO_SEAT, NULL, 0, NULL), STATE);
    FAILS(tercio_peer_answer_done(guest.peer), STATE);
    UNTIL(guest.seen[TERCIO_EVENT_JOINED]);
    ask(&guest, (TercioRequest){.kind = TERCIO_REQUEST_TEAM, .seat = 1, .value = 4});
    ask(&guest, (TercioRequest){.kind = TERCIO_REQUEST_KICK, .seat = 0});
    ask(&guest, (TercioRequest){.kind = TERCIO_REQUEST_CHAT, .text = "100% \"ready\""});
    TercioRequest unknown = {.size = sizeof unknown, .kind = 9999};
    FAILS(tercio_peer_request(guest.peer, &unknown), ARGUMENT);
    UNTIL(host.seen[TERCIO_EVENT_CHAT] && guest.seen[TERCIO_EVENT_DENIED] && team_in_lobby(1) == 4);
    CHECK(strcmp(host.texts[TERCIO_EVENT_CHAT], "100% \"ready\"") == 0);
    ask(&guest, (TercioRequest){.kind = TERCIO_REQUEST_READY, .value = 1});
}

static void a_step_takes_only_its_own_answer(void) {
    SIZED(TercioStep, step);
    while (!must(tercio_peer_poll_step(guest.peer, &step))) run(&host);
    CHECK(step.kind == TERCIO_STEP_START);
    FAILS(tercio_peer_answer_snapshot(guest.peer, NULL, 0), STATE);
    FAILS(tercio_peer_poll_step(guest.peer, &step), STATE);
    OK(tug_do(&guest.tug, guest.peer, &step));
}

static void a_desync_is_named_and_repaired(void) {
    UNTIL(guest.turns >= 10);
    guest.tug.rope += TERCIO_FX_ONE / 2;
    UNTIL(guest.seen[TERCIO_EVENT_REPAIRED] && host.seen[TERCIO_EVENT_DESYNC]);
    const char *report = host.texts[TERCIO_EVENT_DESYNC];
    CHECK(strstr(report, "rope") && strstr(report, "0.5") && puts(report) >= 0);
}

static void the_guest_wins_on_both_screens(void) {
    const uint8_t pull = 255;
    SIZED(TercioPeerInfo, info);
    SIZED(TercioReport, report);
    SIZED(TercioOutcomeInfo, result);
    TercioOutcome *outcome;
    UNTIL(guest.seen[TERCIO_EVENT_STARTED]);
    NONE(tercio_peer_outcome(guest.peer, &outcome));
    OK(tercio_peer_set_input(guest.peer, TERCIO_NO_SEAT, &pull, 1));
    OK(tercio_peer_submit(guest.peer, 1, &pull, 1, NULL));
    CHECK(tercio_peer_submit(guest.peer, 0, &pull, 1, NULL) == TERCIO_ERROR_STATE);
    UNTIL(host.seen[TERCIO_EVENT_ENDED] && guest.seen[TERCIO_EVENT_ENDED]);
    OK(tercio_peer_info(guest.peer, &info));
    OK(tercio_peer_report(guest.peer, &report));
    OK(tercio_peer_outcome(guest.peer, &outcome));
    OK(tercio_outcome_info(outcome, &result));
    CHECK(info.seat == 1 && info.host == 0 && result.winning_team == 1 && report.commands_executed == 1);
    SAME_HASH(info.final_hash, tug_hash(&host.tug));
    SAME_HASH(report.hash, tug_hash(&guest.tug));
    SAME_HASH(report.hash, info.final_hash);
    tercio_outcome_free(outcome);
    leave(&guest);
    leave(&host);
}

// The guest's loop stands still, so no turn is sealed and the host can only predict.
static void under_rollback_a_pull_shows_before_it_is_sealed(TercioHeader header) {
    const uint8_t pull = 50;
    TercioMatch *match;
    TercioBool is_known;
    SIZED(TercioReport, report);
    OK(tercio_match_new(&header, &match));
    OK(tercio_match_set(match, "sync", "rollback"));
    OK(tercio_match_set(match, "late", "wait"));
    TercioPeerOptions options = host_match(match, NULL);
    OK(tercio_peer_join(&options, &guest.peer));
    UNTIL(host.seen[TERCIO_EVENT_STARTED]);
    OK(tercio_peer_set_input(host.peer, TERCIO_NO_SEAT, &pull, 1));
    while (tug_predict(&host.tug, host.peer) <= host.tug.rope) run(&host);
    OK(tercio_peer_is_known(host.peer, 1, (uint64_t)host.turns + 100, &is_known));
    OK(tercio_peer_report_rollback(host.peer, 3));
    OK(tercio_peer_report(host.peer, &report));
    CHECK(!is_known && report.predicted_ticks > 0 && report.rollback_ticks == 3);
    // The match waits for both loops, so they must run until each player has left.
    OK(tercio_peer_quit(guest.peer));
    OK(tercio_peer_quit(host.peer));
    UNTIL(host.seen[TERCIO_EVENT_ENDED] && guest.seen[TERCIO_EVENT_ENDED]);
    leave(&guest);
    leave(&host);
}

static void a_host_runs_the_bots_is_defeated_and_quits(TercioHeader header) {
    TercioSeat bot = {.size = sizeof bot, .team = 1, .occupant = TERCIO_OCCUPANT_BOT};
    TercioSeatId bots[2];
    TercioMatch *match;
    size_t count;
    SIZED(TercioPeerInfo, info);
    OK(tercio_match_new(&header, &match));
    OK(tercio_match_set_seat(match, 1, &bot));
    host_match(match, NULL);
    while (!host.seen[TERCIO_EVENT_STARTED]) run(&host);
    OK(tercio_peer_bots(host.peer, bots, 2, &count));
    CHECK(count == 1 && bots[0] == 1);
    OK(tercio_peer_report_defeated(host.peer));
    OK(tercio_peer_quit(host.peer));
    while (!host.seen[TERCIO_EVENT_ENDED]) run(&host);
    OK(tercio_peer_info(host.peer, &info));
    CHECK(info.ending != TERCIO_ENDING_NONE && info.ending != TERCIO_ENDING_FAILED);
    leave(&host);
}

static void a_game_that_cannot_start_says_why(TercioHeader header) {
    TercioMatch *match;
    header.seats = 1;
    OK(tercio_match_new(&header, &match));
    host_match(match, NULL);
    while (!host.seen[TERCIO_EVENT_ENDED]) run(&host);
    CHECK(strstr(host.texts[TERCIO_EVENT_ENDED], "a tug of war has two seats"));
    leave(&host);
}

int main(void) {
    TercioHeader header = {.size = sizeof header, .game = "tug", .seats = 2, .tick_rate = 10};
    TercioMatch *match;
    OK(tercio_match_new(&header, &match));
    TercioPeerOptions options = host_match(match, "first.tercio");
    strangers_are_told_why_not(options);
    the_lobby_waits_for_a_guest_who_is_not_ready(options);
    a_step_takes_only_its_own_answer();
    a_desync_is_named_and_repaired();
    the_guest_wins_on_both_screens();

    TercioFile saved = on_disk("first.tercio");
    OK(tercio_match_resume(&saved, 8, &match));
    FAILS(tercio_match_set_option(match, 0, "a", "b"), STATE);
    options = host_match(match, NULL);
    OK(tercio_peer_join(&options, &guest.peer));
    the_guest_wins_on_both_screens();

    under_rollback_a_pull_shows_before_it_is_sealed(header);
    a_host_runs_the_bots_is_defeated_and_quits(header);
    a_game_that_cannot_start_says_why(header);
    return 0;
}
