// Stops the program at the first error. A game would show the message instead.
#pragma once

#include <stdio.h>
#include <stdlib.h>

#include "tercio.h"

// Returns whether there was a result, that is, not TERCIO_NONE.
static inline int must(TercioStatus status) {
    if (status < 0) {
        fprintf(stderr, "error %d: %s\n", (int)status, tercio_last_error());
        exit(1);
    }
    return status == TERCIO_OK;
}

static inline void print_hash(const TercioHash *hash) {
    char text[TERCIO_HASH_TEXT_SIZE];
    size_t length;
    must(tercio_hash_format(hash, text, sizeof text, &length));
    puts(text);
}

// Says whether the match is over for this peer, and stops the program if the peer failed.
static inline int has_ended(TercioPeer *peer) {
    TercioPeerInfo info = {.size = sizeof info};
    must(tercio_peer_info(peer, &info));
    if (info.ending == TERCIO_ENDING_FAILED) {
        fprintf(stderr, "%s\n", info.failure);
        exit(1);
    }
    return info.ending != TERCIO_ENDING_NONE;
}
