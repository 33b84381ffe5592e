// A host meets its guest at a relay, whose invitation is the argument.
#include <stdbool.h>

#include "check.h"

static void await(TercioPeer *peer, TercioEventKind kind, const char *text) {
    SIZED(TercioEvent, event);
    while (tercio_peer_poll_event(peer, &event) != TERCIO_OK || event.kind != kind) {
        CHECK(event.kind != TERCIO_EVENT_ENDED);
        OK(tercio_peer_wait(peer, 20));
    }
    CHECK(strcmp(event.text, text) == 0);
}

// Other tests may announce their matches too, and a slow host may miss a turn.
static bool is_announced(const char *invitation) {
    TercioDirectory *directory;
    ARRAY(TercioListing, listings, 256);
    size_t count;
    bool is_found = false;
    OK(tercio_directory_listen(&directory));
    OK(tercio_directory_matches(directory, listings, 256, &count));
    for (size_t index = 0; index < count; index++) is_found |= strcmp(listings[index].invitation, invitation) == 0;
    tercio_directory_free(directory);
    return is_found;
}

int main(int count, char **arguments) {
    CHECK(count == 2);
    uint64_t microseconds = 0;
    OK(tercio_round_trip(&(TercioPeerOptions){.size = sizeof(TercioPeerOptions), .address = arguments[1]}, &microseconds));
    CHECK(microseconds > 0);

    TercioHeader header = {.size = sizeof header, .game = "tug", .seats = 3, .tick_rate = 10};
    TercioMatch *match;
    TercioPeer *host, *guest;
    SIZED(TercioPeerInfo, info);
    OK(tercio_match_new(&header, &match));
    TercioPeerOptions options = {.size = sizeof options, .address = "[::]:0", .via = arguments[1],
                                 .match_name = "rope", .match = match, .announce = true};
    OK(tercio_peer_host(&options, &host));
    tercio_match_free(match);
    OK(tercio_peer_info(host, &info));
    for (int tries = 0; !is_announced(info.invitation); tries++) CHECK(tries < 20);

    options = (TercioPeerOptions){.size = sizeof options, .address = "tercio123", .hide_address = true, .game = "tug"};
    FAILS(tercio_peer_join(&options, &guest), ARGUMENT);
    CHECK(strstr(tercio_last_error(), "mistyped"));
    options.address = info.invitation, options.game = NULL;
    OK(tercio_peer_join(&options, &guest));
    await(guest, TERCIO_EVENT_ROUTE, "forwarded");
    tercio_peer_free(guest);
    tercio_peer_free(host);
    return 0;
}
