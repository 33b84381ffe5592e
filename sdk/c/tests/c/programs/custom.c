// A custom game: its widgets, a player's answers, and the fault that ends it.
#include "check.h"

static void run_turn(TercioRts *rts) {
    OK(tercio_rts_update(rts, NULL));
}

int main(void) {
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 2, .seed = 7};
    TercioMatch *match;
    TercioRts *rts;
    FAILS(tercio_rts_custom_match_new(&setup, "absent", &match), ARGUMENT);
    OK(tercio_rts_custom_match_new(&setup, ".", &match));
    OK(tercio_rts_skirmish(match, NULL, &rts));
    run_turn(rts);

    ARRAY(TercioWidget, widgets, 4);
    size_t count;
    OK(tercio_rts_widgets(rts, widgets, 4, &count));
    CHECK(count == 2 && widgets[0].kind == TERCIO_WIDGET_SCOREBOARD && widgets[1].kind == TERCIO_WIDGET_CHOICE);
    CHECK(strcmp(widgets[0].detail, "Who\tGold\nPlayer 1\t0") == 0 && strcmp(widgets[1].detail, "left\nright") == 0);
    OK(tercio_rts_press(rts, TERCIO_NO_SEAT, widgets[1].name, 1));
    run_turn(rts);
    OK(tercio_rts_widgets(rts, widgets, 4, &count));
    CHECK(count == 2 && widgets[1].kind == TERCIO_WIDGET_MESSAGE && strcmp(widgets[1].text, "You go right") == 0);

    FAILS(tercio_rts_say(rts, TERCIO_NO_SEAT, "hello"), ARGUMENT);
    OK(tercio_rts_say(rts, TERCIO_NO_SEAT, "-fail"));
    run_turn(rts);
    TercioOutcome *outcome;
    const char *fault;
    OK(tercio_rts_outcome(rts, &outcome));
    OK(tercio_outcome_fault(outcome, &fault));
    puts(fault);
    tercio_outcome_free(outcome);
    tercio_rts_free(rts);
    tercio_match_free(match);
    return 0;
}
