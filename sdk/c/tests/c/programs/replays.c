// Recording, reading and resuming a game of one's own.
#include "check.h"
#include "../../../examples/tug.h"

static void play_turn(Tug *tug, TercioWriter *writer, uint8_t effort) {
    OK(tercio_writer_command(writer, 0, &effort, 1));
    OK(tercio_writer_input(writer, 1, 0, &effort, 1));
    tug_apply(tug, &(TercioEntry){.kind = TERCIO_ENTRY_COMMAND, .seat = 0, .data = &effort, .length = 1});
    tug_apply(tug, &(TercioEntry){.kind = TERCIO_ENTRY_INPUT, .seat = 1, .data = &effort, .length = 1});
    tug_tick(tug);
}

// Returns the final hash. The hash of `wrong_turn` is recorded wrongly.
static TercioHash record(const char *path, int wrong_turn) {
    TercioHeader header = {.size = sizeof header, .game = "tug", .seed = 3, .seats = 2, .tick_rate = 10};
    TercioMatch *match;
    TercioWriter *writer;
    Tug tug = {0};
    OK(tercio_match_new(&header, &match));
    FAILS(tercio_writer_create("absent/a.tercio", match, &writer), FILE);
    OK(tercio_writer_create(path, match, &writer));
    CHECK(tug_start(&tug, match));
    FAILS(tercio_writer_command(writer, 2, NULL, 0), ARGUMENT);
    FAILS(tercio_writer_input(writer, 0, 1, NULL, 0), ARGUMENT);

    for (int turn = 0; play_turn(&tug, writer, (uint8_t)(200 + turn % 9)), tug_winner(&tug) < 0; turn++) {
        TercioHash hash = tug_hash(&tug);
        hash.bytes[0] ^= turn == wrong_turn;
        OK(tercio_writer_end_turn(writer, &hash));
    }
    TercioHash hash = tug_hash(&tug);
    TercioOutcome *outcome = tug_outcome(&tug);
    OK(tercio_outcome_set_statistic(outcome, 1, "blisters", -3));
    FAILS(tercio_outcome_set_statistic(outcome, 2, "blisters", 1), ARGUMENT);
    OK(tercio_writer_finish(writer, &hash, outcome));
    FAILS(tercio_writer_end_turn(writer, NULL), STATE);
    tercio_outcome_free(outcome);
    tercio_writer_free(writer);
    tercio_dice_free(tug.dice);
    return hash;
}

static TercioStatus verify(TercioFile file) {
    TercioReader *reader;
    Tug tug = {0};
    TercioStatus status = tercio_reader_open(&file, &reader);
    if (status == TERCIO_OK) status = tug_verify(&tug, reader);
    tercio_reader_free(reader);
    tercio_dice_free(tug.dice);
    return status;
}

static void a_replay_gives_its_hash_and_outcome_back(void) {
    TercioHash recorded = record("good.tercio", -1);
    TercioFile file = on_disk("good.tercio");
    TercioReader *reader;
    TercioOutcome *outcome;
    SIZED(TercioOutcomeInfo, info);
    ARRAY(TercioSeatOutcome, seats, 2);
    ARRAY(TercioStatistic, figures, 1);
    size_t count;
    Tug tug = {0};
    OK(tercio_reader_open(&file, &reader));
    NONE(tercio_reader_outcome(reader, &outcome));
    OK(tug_verify(&tug, reader));
    SAME_HASH(tug_hash(&tug), recorded);
    recorded.bytes[31] ^= 1;
    FAILS(tercio_reader_check(reader, &recorded), MISMATCH);
    OK(tercio_reader_outcome(reader, &outcome));
    tercio_reader_free(reader);

    OK(tercio_outcome_info(outcome, &info));
    OK(tercio_outcome_seats(outcome, seats, 2, &count));
    OK(tercio_outcome_statistics(outcome, 1, figures, 1, &count));
    CHECK(info.end == TERCIO_END_VICTORY && info.winning_team == 0 && seats[1].result == TERCIO_RESULT_LOST);
    CHECK(count == 1 && strcmp(figures[0].name, "blisters") == 0 && figures[0].value == -3);
    tercio_outcome_free(outcome);
    tercio_dice_free(tug.dice);
}

static void each_fault_has_its_own_code(void) {
    static uint8_t bytes[1 << 16];
    size_t length = slurp("good.tercio", bytes, sizeof bytes);
    OK(verify(in_memory(NULL, bytes, length)));
    FAILS(verify(in_memory(NULL, bytes, length - 9)), CUT);
    bytes[length / 2] ^= 4;
    CHECK(verify(in_memory(NULL, bytes, length)) == TERCIO_ERROR_DAMAGED);
    record("wrong.tercio", 5);
    FAILS(verify(on_disk("wrong.tercio")), MISMATCH);
    FAILS(verify(on_disk("absent.tercio")), FILE);
    FAILS(verify(on_disk(".")), FILE);
    FAILS(verify(on_disk(NULL)), ARGUMENT);

    TercioFile file = on_disk("good.tercio");
    SIZED(TercioVerification, verdict);
    FAILS(tercio_rts_verify(&file, NULL, 0, &verdict, NULL), UNSUPPORTED);
}

int main(void) {
    a_replay_gives_its_hash_and_outcome_back();
    each_fault_has_its_own_code();
    return 0;
}
