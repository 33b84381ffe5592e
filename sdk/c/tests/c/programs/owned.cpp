// The header as C++ uses it.
#include <memory>
#include <vector>

#include "tercio.h"

int main() {
    TercioHeader header{};
    header.size = sizeof header, header.game = "go", header.seats = 3;
    TercioMatch *made;
    if (tercio_match_new(&header, &made) != TERCIO_OK) return 1;
    std::unique_ptr<TercioMatch, decltype(&tercio_match_free)> match(made, tercio_match_free);

    size_t count;
    tercio_match_seats(match.get(), nullptr, 0, &count);
    std::vector<TercioSeat> seats(count);
    seats.at(0).size = sizeof(TercioSeat);
    TercioStatus status = tercio_match_seats(match.get(), seats.data(), seats.size(), &count);
    return status == TERCIO_OK && seats.at(2).team == 2 && seats[2].occupant == TERCIO_OCCUPANT_PLAYER ? 0 : 1;
}
