// Plays the game in tug.h at a relay or host. It prints the final hash, and then the one that its
// replay gives.
#include "tug.h"

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: tug_player ADDRESS FINGERPRINT MATCH REPLAY\n", stderr);
        return 2;
    }
    TercioHeader header = {.size = sizeof header, .game = "tug", .seed = 7, .seats = 2, .tick_rate = 10};
    TercioMatch *match; // For the relay to create, if nobody has yet.
    must(tercio_match_new(&header, &match));
    TercioPeerOptions options = {.size = sizeof options, .address = argv[1], .fingerprint = argv[2],
                                 .match_name = argv[3], .replay_file = argv[4], .match = match};
    TercioPeer *peer;
    must(tercio_peer_join(&options, &peer));
    tercio_match_free(match);

    Tug tug = {0};
    for (uint8_t effort = 0; !has_ended(peer);) {
        if (tug_update(&tug, peer) > 0) {
            effort = (uint8_t)(100 + (effort + 7) % 50);
            // Both are turned down once the match is ending, which does no harm.
            tercio_peer_set_input(peer, TERCIO_NO_SEAT, &effort, 1);
            tercio_peer_submit(peer, TERCIO_NO_SEAT, &effort, 1, NULL);
        }
        must(tercio_peer_wait(peer, 16)); // A game draws here instead.
    }
    TercioHash hash = tug_hash(&tug);
    print_hash(&hash);
    must(tercio_peer_close(peer));
    tercio_peer_free(peer);

    TercioFile file = {.size = sizeof file, .path = argv[4]};
    TercioReader *reader;
    must(tercio_reader_open(&file, &reader));
    must(tug_verify(&tug, reader));
    hash = tug_hash(&tug);
    print_hash(&hash);
    tercio_reader_free(reader);
    tercio_dice_free(tug.dice);
    return 0;
}
