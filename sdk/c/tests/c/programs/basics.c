// Maths, dice, and what is refused before any match starts.
#include "check.h"

static void maths_rounds_and_saturates(void) {
    const TercioFx one = TERCIO_FX_ONE;
    TercioFx speed;
    char text[TERCIO_FX_TEXT_SIZE];
    size_t length;
    OK(tercio_fx_parse(" 3.75\r\n", &speed));
    OK(tercio_fx_format(tercio_fx_div(speed, tercio_fx_from_int(20)), text, sizeof text, &length));
    CHECK(strcmp(text, "0.1875") == 0 && length == 7);
    OK(tercio_fx_format(INT32_MIN, text, sizeof text, &length));
    FAILS(tercio_fx_format(speed, text, 4, &length), CAPACITY);
    CHECK(tercio_fx_parse("fast", &speed) == TERCIO_ERROR_ARGUMENT);
    CHECK(tercio_fx_mul(speed, -2 * one) == tercio_fx_ratio(-15, 2) && tercio_fx_to_float(speed) == 3.75f);
    CHECK(tercio_fx_add(INT32_MAX, one) == INT32_MAX && tercio_fx_sub(INT32_MIN, one) == -INT32_MAX);
    CHECK(tercio_fx_div(-one, 0) == -INT32_MAX && tercio_fx_sqrt(-one) == 0 && tercio_fx_sqrt(9 * one) == 3 * one);
    CHECK(tercio_fx_mul_div(30000 * one, 3 * one, 6 * one) == 15000 * one);
    CHECK(tercio_fx_floor(-speed) == -4 && tercio_fx_ceil(-speed) == -3 && tercio_fx_round(-one / 2) == -1);

    TercioAngle right = tercio_angle_from_degrees(90);
    TercioVec origin = {0, 0}, way = {3 * one, 4 * one};
    CHECK(tercio_angle_sin(right) == one && tercio_angle_cos(right) == 0);
    CHECK(tercio_vec_angle(tercio_vec_polar(right, one)) == right && tercio_vec_rotated(way, right).x == -4 * one);
    CHECK(tercio_vec_length(way) == 5 * one && tercio_vec_distance(way, origin) == 5 * one);
    CHECK(tercio_vec_dot(way, way) == 25 * one && tercio_vec_with_length(way, 10 * one).y == 8 * one);
    CHECK(tercio_vec_towards(origin, way, 5 * one / 2).y == 2 * one);
}

// These have no way to fail, so a panic in one would end the process.
static void maths_takes_any_value(void) {
    const int32_t edges[] = {INT32_MIN, -INT32_MAX, -1, 0, 1, INT32_MAX};
    for (int i = 0; i < 6 * 6 * 6; i++) {
        int32_t a = edges[i % 6], b = edges[i / 6 % 6], c = edges[i / 36];
        TercioVec u = {a, b}, v = {c, a};
        TercioAngle angle = (TercioAngle)(tercio_angle_from_degrees(c) + tercio_vec_angle(u));
        const int32_t results[] = {
            tercio_fx_from_int(a), tercio_fx_ratio(a, b), tercio_fx_add(a, b), tercio_fx_sub(a, b),
            tercio_fx_mul(a, b), tercio_fx_div(a, b), tercio_fx_mul_div(a, b, c), tercio_fx_sqrt(a),
            tercio_fx_floor(a), tercio_fx_ceil(a), tercio_fx_round(a), tercio_vec_polar(angle, a).x,
            tercio_vec_length(u), tercio_vec_with_length(u, c).x, tercio_vec_rotated(u, angle).y,
            tercio_vec_dot(u, v), tercio_vec_distance(u, v), tercio_vec_towards(u, v, b).x};
        for (size_t j = 0; j < sizeof results / sizeof *results; j++) CHECK(results[j] != INT32_MIN);
    }
}

static void dice_go_on_from_a_saved_position(void) {
    TercioDice *dice, *restored;
    uint32_t word, again;
    uint64_t position;
    TercioBool sure;
    OK(tercio_dice_new(42, 1, 0, &dice));
    OK(tercio_dice_below(dice, 6, &word));
    OK(tercio_dice_chance(dice, TERCIO_FX_ONE, &sure));
    CHECK(tercio_dice_next(dice, NULL) == TERCIO_ERROR_ARGUMENT); // It draws nothing.
    OK(tercio_dice_position(dice, &position));
    CHECK(word < 6 && sure == 1 && position == 2);
    OK(tercio_dice_new(42, 1, position, &restored));
    OK(tercio_dice_next(dice, &word));
    OK(tercio_dice_next(restored, &again));
    CHECK(word == again && word == 1612016457u);
    int32_t roll;
    OK(tercio_dice_between(dice, -1000, 1000, &roll));
    CHECK(roll == -596);

    tercio_match_free((TercioMatch *)dice);
    FAILS(tercio_peer_quit((TercioPeer *)dice), ARGUMENT);
    tercio_dice_free(dice);
    tercio_dice_free(restored);
}

static void a_hash_is_blake3(void) {
    TercioHash hash;
    char text[TERCIO_HASH_TEXT_SIZE];
    size_t length;
    OK(tercio_hash_bytes(NULL, 0, &hash));
    OK(tercio_hash_format(&hash, text, sizeof text, &length));
    CHECK(length == sizeof text && strcmp(text, "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262") == 0);
}

static void a_match_keeps_what_it_is_told(void) {
    TercioHeader header = {.size = sizeof header, .game = "go", .seats = 2, .setup = (const uint8_t *)"19", .setup_length = 3};
    TercioSeat seat = {.size = sizeof seat, .name = "Zo\xc3\xab", .team = 5, .occupant = TERCIO_OCCUPANT_BOT};
    ARRAY(TercioSeat, seats, 2);
    TercioMatch *match;
    const char *value;
    size_t count;
    OK(tercio_match_new(&header, &match));
    OK(tercio_match_header(match, &header));
    OK(tercio_match_set_seat(match, 1, &seat));
    OK(tercio_match_set_option(match, 1, "stones", "white"));
    OK(tercio_match_seats(match, seats, 2, &count));
    OK(tercio_match_option(match, 1, "stones", &value));
    CHECK(strcmp(seats[1].name, seat.name) == 0 && seats[1].team == 5 && seats[1].occupant == TERCIO_OCCUPANT_BOT);
    CHECK(strcmp(value, "white") == 0 && strcmp((const char *)header.setup, "19") == 0);
    NONE(tercio_match_option(match, 0, "stones", &value));

    OK(tercio_match_set(match, " Topology", "Mesh\n"));
    OK(tercio_match_get(match, "topology", &value));
    CHECK(strcmp(value, "mesh") == 0);
    FAILS(tercio_match_set(match, "paws", "1"), ARGUMENT);
    FAILS(tercio_match_set(match, "pauses", "-1"), ARGUMENT);
    FAILS(tercio_match_set_seat(match, 2, &seat), ARGUMENT);
    FAILS(tercio_match_set_option(match, -1, "a", "b"), ARGUMENT);
    FAILS(tercio_match_set_option(match, 0, "\xff", "b"), ARGUMENT);
    seat.occupant = 9999;
    FAILS(tercio_match_set_seat(match, 0, &seat), ARGUMENT);

    TercioPeerOptions options = {.size = sizeof options, .address = "127.0.0.1:0", .match_name = "m", .match = match};
    TercioPeer *peer;
    TercioRts *rts;
    FAILS(tercio_peer_join(&options, &peer), ARGUMENT);
    FAILS(tercio_rts_host(&options, &rts), UNSUPPORTED);
    OK(tercio_match_set(match, "hash_interval", "0"));
    FAILS(tercio_peer_host(&options, &peer), ARGUMENT);
    FAILS(tercio_peer_join(&options, &peer), ARGUMENT);
    tercio_match_free(match);

    header = (TercioHeader){.size = sizeof header, .game = "go"};
    FAILS(tercio_match_new(&header, &match), ARGUMENT);
    header.seats = 1, header.setup_length = 1;
    FAILS(tercio_match_new(&header, &match), ARGUMENT);
}

int main(void) {
    unsigned major, minor;
    CHECK(strcmp(tercio_last_error(), "") == 0 && sscanf(tercio_version(), "%u.%u", &major, &minor) == 2);
    CHECK(major * 1000 + minor >= TERCIO_VERSION_MAJOR * 1000 + TERCIO_VERSION_MINOR);
    maths_rounds_and_saturates();
    maths_takes_any_value();
    dice_go_on_from_a_saved_position();
    a_hash_is_blake3();
    a_match_keeps_what_it_is_told();
    return 0;
}
