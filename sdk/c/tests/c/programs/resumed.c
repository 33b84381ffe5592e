// Saves ten turns of a game for one, and goes on with it on a relay.
#include "check.h"

int main(int argc, char **argv) {
    TercioHeader header = {.size = sizeof header, .game = "idle", .seats = 1};
    TercioFile saved = on_disk("saved.tercio");
    TercioMatch *match;
    TercioWriter *writer;
    CHECK(argc == 3);
    OK(tercio_match_new(&header, &match));
    OK(tercio_writer_create(saved.path, match, &writer));
    for (int turn = 0; turn < 10; turn++) {
        OK(tercio_writer_command(writer, 0, (const uint8_t *)"!", 1));
        OK(tercio_writer_end_turn(writer, NULL));
    }
    tercio_writer_free(writer);
    tercio_match_free(match);

    OK(tercio_match_resume(&saved, 0, &match));
    TercioPeerOptions options = {.size = sizeof options, .address = argv[1], .fingerprint = argv[2],
                                 .match_name = "again", .match = match};
    TercioPeer *peer;
    SIZED(TercioStep, step);
    SIZED(TercioEntry, entry);
    OK(tercio_peer_join(&options, &peer));
    tercio_match_free(match);
    while (step.kind != TERCIO_STEP_TURN && !has_ended(peer)) {
        if (!must(tercio_peer_poll_step(peer, &step))) OK(tercio_peer_wait(peer, 5));
        else if (step.kind == TERCIO_STEP_START) OK(tercio_peer_answer_done(peer));
    }
    OK(tercio_peer_next_entry(peer, &entry));
    CHECK(step.turn == 0 && entry.kind == TERCIO_ENTRY_COMMAND && entry.data[0] == '!');
    tercio_peer_free(peer);
    return 0;
}
