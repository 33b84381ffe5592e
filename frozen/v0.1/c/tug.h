// A game of one's own in C: a tug of war for two, with one tick in a turn. A player holds a pull,
// and heaves with a command. This file has the rules, and what a peer asks of them.
#pragma once

#include "check.h"

enum { TUG_BYTES = 14 };

typedef struct {
    uint64_t seed;
    TercioFx rope; // Seat 0 wins at 10, and seat 1 at -10.
    uint8_t pulls[2];
    TercioDice *dice;
    int is_over;  // Whether there was a winner when a tick ended.
    uint32_t end; // Why the log ended, once it has.
} Tug;

static inline int tug_winner(const Tug *tug) {
    return tug->rope >= 10 * TERCIO_FX_ONE ? 0 : tug->rope <= -10 * TERCIO_FX_ONE ? 1 : -1;
}

static inline void tug_set_dice(Tug *tug, uint64_t position) {
    tercio_dice_free(tug->dice);
    must(tercio_dice_new(tug->seed, 0, position, &tug->dice));
}

// Frees the match. Returns whether this game can play it.
static inline int tug_start(Tug *tug, TercioMatch *match) {
    TercioHeader header = {.size = sizeof header};
    must(tercio_match_header(match, &header));
    tercio_match_free(match);
    *tug = (Tug){.seed = header.seed, .dice = tug->dice};
    tug_set_dice(tug, 0);
    return header.seats == 2 && header.ticks_per_turn == 1;
}

// The bytes are another player's, so whatever is malformed does nothing.
static inline void tug_apply(Tug *tug, const TercioEntry *entry) {
    if (entry->kind == TERCIO_ENTRY_END) tug->end = entry->end;
    if (tug->is_over) return;
    if (entry->kind == TERCIO_ENTRY_LEAVE) tug->pulls[entry->seat] = 0;
    if (entry->kind == TERCIO_ENTRY_INPUT && entry->length == 1) tug->pulls[entry->seat] = entry->data[0];
    if (entry->kind == TERCIO_ENTRY_COMMAND && entry->length == 1) {
        int32_t gain;
        must(tercio_dice_between(tug->dice, 0, entry->data[0], &gain));
        tug->rope = tercio_fx_add(tug->rope, tercio_fx_ratio(entry->seat ? -gain : gain, 300));
    }
}

static inline void tug_tick(Tug *tug) {
    if (tug->is_over) return;
    tug->rope = tercio_fx_add(tug->rope, tercio_fx_ratio(tug->pulls[0] - tug->pulls[1], 1000));
    tug->is_over = tug_winner(tug) >= 0;
}

// Byte by byte, so that every machine gives the same encoding.
static inline void tug_save(const Tug *tug, uint8_t out[TUG_BYTES]) {
    uint64_t position;
    must(tercio_dice_position(tug->dice, &position));
    for (int i = 0; i < 4; i++) out[i] = (uint8_t)((uint32_t)tug->rope >> 8 * i);
    for (int i = 0; i < 8; i++) out[4 + i] = (uint8_t)(position >> 8 * i);
    out[12] = tug->pulls[0], out[13] = tug->pulls[1];
}

static inline int tug_load(Tug *tug, const uint8_t *data, size_t length) {
    if (length != TUG_BYTES) return 0;
    uint32_t rope = 0;
    uint64_t position = 0;
    for (int i = 0; i < 4; i++) rope |= (uint32_t)data[i] << 8 * i;
    for (int i = 0; i < 8; i++) position |= (uint64_t)data[4 + i] << 8 * i;
    tug->rope = (TercioFx)rope, tug->pulls[0] = data[12], tug->pulls[1] = data[13];
    tug->is_over = tug_winner(tug) >= 0;
    tug_set_dice(tug, position);
    return 1;
}

static inline TercioHash tug_hash(const Tug *tug) {
    uint8_t bytes[TUG_BYTES];
    TercioHash hash;
    tug_save(tug, bytes);
    must(tercio_hash_bytes(bytes, sizeof bytes, &hash));
    return hash;
}

static inline TercioOutcome *tug_outcome(const Tug *tug) {
    int winner = tug_winner(tug);
    TercioOutcome *outcome;
    must(tercio_outcome_new(winner >= 0 ? (uint32_t)TERCIO_END_VICTORY : tug->end, &outcome));
    for (int seat = 0; seat < 2; seat++) {
        TercioSeatOutcome part = {.size = sizeof part, .team = (uint32_t)seat};
        if (winner >= 0) part.result = winner == seat ? TERCIO_RESULT_WON : TERCIO_RESULT_LOST;
        must(tercio_outcome_add_seat(outcome, &part));
    }
    return outcome;
}

// Names the rope if two snapshots differ in it.
static inline void tug_compare(TercioPeer *peer, const TercioStep *step) {
    Tug actual = {0}, expected = {0};
    if (tug_load(&actual, step->data, step->length) && tug_load(&expected, step->expected, step->expected_length) &&
        actual.rope != expected.rope) {
        char was[TERCIO_FX_TEXT_SIZE], should[TERCIO_FX_TEXT_SIZE];
        size_t length;
        must(tercio_fx_format(actual.rope, was, sizeof was, &length));
        must(tercio_fx_format(expected.rope, should, sizeof should, &length));
        must(tercio_peer_add_difference(peer, "rope", was, should));
    }
    tercio_dice_free(actual.dice);
    tercio_dice_free(expected.dice);
}

static inline TercioStatus tug_do(Tug *tug, TercioPeer *peer, const TercioStep *step) {
    switch (step->kind) {
    case TERCIO_STEP_START: {
        TercioMatch *match;
        must(tercio_peer_match(peer, &match));
        if (tug_start(tug, match)) return tercio_peer_answer_done(peer);
        return tercio_peer_answer_failed(peer, "a tug of war has two seats, and one tick in a turn");
    }
    case TERCIO_STEP_TURN: {
        TercioEntry entry = {.size = sizeof entry};
        while (must(tercio_peer_next_entry(peer, &entry))) tug_apply(tug, &entry);
        tug_tick(tug);
        return tug->is_over ? tercio_peer_report_over(peer) : TERCIO_OK;
    }
    case TERCIO_STEP_HASH: {
        TercioHash hash = tug_hash(tug);
        return tercio_peer_answer_hash(peer, &hash);
    }
    case TERCIO_STEP_SAVE: {
        uint8_t bytes[TUG_BYTES];
        tug_save(tug, bytes);
        return tercio_peer_answer_snapshot(peer, bytes, sizeof bytes);
    }
    case TERCIO_STEP_LOAD:
        if (tug_load(tug, step->data, step->length)) return tercio_peer_answer_done(peer);
        return tercio_peer_answer_failed(peer, "the snapshot has the wrong length");
    case TERCIO_STEP_COMPARE:
        tug_compare(peer, step);
        return tercio_peer_answer_done(peer);
    case TERCIO_STEP_FINISH: {
        TercioOutcome *outcome = tug_outcome(tug);
        TercioStatus status = tercio_peer_answer_outcome(peer, outcome);
        tercio_outcome_free(outcome);
        return status;
    }
    default:
        return TERCIO_OK;
    }
}

// Does all that is due. Returns how many turns ran.
static inline int tug_update(Tug *tug, TercioPeer *peer) {
    TercioStep step = {.size = sizeof step};
    int turns = 0;
    while (must(tercio_peer_poll_step(peer, &step))) {
        must(tug_do(tug, peer, &step));
        turns += step.kind == TERCIO_STEP_TURN;
    }
    return turns;
}

// Under rollback, where the rope is by now: a copy of the game runs the turns that are not sealed.
static inline TercioFx tug_predict(const Tug *tug, TercioPeer *peer) {
    TercioForecast forecast = {.size = sizeof forecast};
    TercioEntry entry = {.size = sizeof entry};
    must(tercio_peer_forecast(peer, &forecast));
    if (forecast.turns == 0) return tug->rope;
    uint8_t bytes[TUG_BYTES];
    Tug copy = {.seed = tug->seed};
    tug_save(tug, bytes);
    tug_load(&copy, bytes, sizeof bytes);
    for (uint64_t turn = forecast.first_turn; must(tercio_peer_open_forecast(peer, turn)); turn++) {
        while (must(tercio_peer_next_entry(peer, &entry))) tug_apply(&copy, &entry);
        tug_tick(&copy);
    }
    tercio_dice_free(copy.dice);
    return copy.rope;
}

// Runs a replay from its start, and checks every hash in it.
static inline TercioStatus tug_verify(Tug *tug, TercioReader *reader) {
    TercioTurn turn = {.size = sizeof turn};
    TercioEntry entry = {.size = sizeof entry};
    TercioMatch *match;
    must(tercio_reader_match(reader, &match));
    if (!tug_start(tug, match)) return TERCIO_ERROR_UNSUPPORTED;
    for (;;) {
        TercioStatus read = tercio_reader_next_turn(reader, &turn);
        if (read < 0) return read;
        while (must(tercio_reader_next_entry(reader, &entry))) tug_apply(tug, &entry);
        if (read == TERCIO_OK) tug_tick(tug);
        TercioHash hash = tug_hash(tug);
        TercioStatus checked = tercio_reader_check(reader, &hash);
        if (checked < 0 || read == TERCIO_NONE) return checked;
    }
}
