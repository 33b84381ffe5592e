// A caller that forgets a struct's size, or was built with another release's header.
#include "check.h"

int main(void) {
    TercioHeader header = {.game = "go", .seats = 2};
    TercioMatch *match;
    FAILS(tercio_match_new(&header, &match), ARGUMENT);
    header.size = sizeof header - 8;
    FAILS(tercio_match_new(&header, &match), ARGUMENT);
    header.size = sizeof header + 8;
    FAILS(tercio_match_new(&header, &match), ARGUMENT);
    CHECK(match == NULL);
    header.size = sizeof header;
    OK(tercio_match_new(&header, &match));

    // A struct of the wrong size is not written to.
    header.size = sizeof header - 8;
    FAILS(tercio_match_header(match, &header), ARGUMENT);
    CHECK(header.ticks_per_turn == 0);
    header.size = sizeof header;
    OK(tercio_match_header(match, &header));
    CHECK(header.size == sizeof header && header.ticks_per_turn == 2);

    TercioSeat seats[2] = {{.size = sizeof seats[0] + 8}};
    size_t count;
    OK(tercio_match_seats(match, NULL, 0, &count));
    FAILS(tercio_match_seats(match, seats, 2, &count), ARGUMENT);
    CHECK(count == 0 && seats[0].name == NULL);
    seats[0].size = sizeof seats[0];
    FAILS(tercio_match_seats(match, seats, 1, &count), CAPACITY);
    CHECK(count == 2 && seats[0].name != NULL && seats[1].name == NULL);
    OK(tercio_match_seats(match, seats, 2, &count));
    CHECK(strcmp(seats[1].name, "Player 1") == 0 && seats[1].size == sizeof seats[1]);
    FAILS(tercio_match_seats(match, seats, SIZE_MAX, &count), ARGUMENT);
    tercio_match_free(match);
    return 0;
}
