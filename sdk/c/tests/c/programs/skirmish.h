// Short ways to read and command the match in `rts`.
#pragma once

#include "check.h"

enum { ME = TERCIO_NO_SEAT, ROOM = 512 };

static TercioRts *rts;
static size_t count;

static inline TercioType type(uint32_t sort, const char *name) {
    SIZED(TercioType, found);
    OK(tercio_rts_find_type(rts, sort, name, &found));
    return found;
}

static inline TercioUnit find(const char *name, TercioSeatId owner) {
    static ARRAY(TercioUnit, units, ROOM);
    uint32_t wanted = type(TERCIO_SORT_UNIT, name).type;
    OK(tercio_rts_units(rts, units, ROOM, &count));
    size_t i = 0;
    while (i < count && !(units[i].type == wanted && units[i].owner == owner)) i++;
    CHECK(i < count);
    return units[i];
}

// Steps until the viewer notices such an event.
static inline TercioRtsEvent await(TercioRtsEventKind kind) {
    static ARRAY(TercioRtsEvent, events, ROOM);
    for (;;) {
        OK(tercio_rts_update(rts, NULL));
        OK(tercio_rts_events(rts, events, ROOM, &count));
        for (size_t i = 0; i < count; i++)
            if (events[i].kind == kind) return events[i];
    }
}

static inline void order(TercioUnit unit, TercioOrder given) {
    given.size = sizeof given;
    OK(tercio_rts_select(rts, ME, 0, &unit.id, 1));
    OK(tercio_rts_order(rts, ME, 0, &given, 0));
}

static inline TercioUnitDetail detail(TercioUnit unit) {
    SIZED(TercioUnitDetail, found);
    OK(tercio_rts_unit_detail(rts, unit.id, &found));
    return found;
}
