// A caller whose header is newer than the library.
#include "check.h"

int main(void) {
    struct { TercioHeader header; uint64_t added; } newer = {{.game = "go", .seats = 2}, 1};
    TercioMatch *match;
    FAILS(tercio_match_new(&newer.header, &match), ARGUMENT);
    newer.header.size = sizeof newer;
    FAILS(tercio_match_new(&newer.header, &match), UNSUPPORTED);
    CHECK(match == NULL);
    newer.added = 0;
    OK(tercio_match_new(&newer.header, &match));
    newer.added = 1;
    OK(tercio_match_header(match, &newer.header));
    CHECK(newer.added == 0 && newer.header.size == sizeof newer && newer.header.ticks_per_turn == 2);

    struct { TercioSeat seat; uint64_t added; } seats[2] = {{{.size = sizeof seats[0]}, 1}, {{0}, 1}};
    size_t count;
    OK(tercio_match_seats(match, NULL, 0, &count));
    FAILS(tercio_match_seats(match, &seats[0].seat, 1, &count), CAPACITY);
    CHECK(count == 2 && seats[0].added == 0 && seats[1].added == 1);
    OK(tercio_match_seats(match, &seats[0].seat, 2, &count));
    CHECK(strcmp(seats[1].seat.name, "Player 1") == 0 && seats[1].added == 0);
    FAILS(tercio_match_seats(match, &seats[0].seat, SIZE_MAX, &count), ARGUMENT);
    tercio_match_free(match);
    return 0;
}
