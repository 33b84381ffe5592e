// Plays the RTS at a relay or host, and prints the final hash. Its workers mine, its hall trains
// more of them, and its soldiers march on the middle of the map.
#include "must.h"

enum { MAX_UNITS = 4096, SELECTION = 0 };

static void give(TercioRts *rts, TercioUnitId unit, TercioOrder order) {
    order.size = sizeof order;
    // Commands are turned down once the match is ending, which does no harm.
    tercio_rts_select(rts, TERCIO_NO_SEAT, SELECTION, &unit, 1);
    tercio_rts_order(rts, TERCIO_NO_SEAT, SELECTION, &order, 0);
}

static void think(TercioRts *rts, const TercioRtsInfo *info) {
    static TercioUnit units[MAX_UNITS] = {{.size = sizeof(TercioUnit)}};
    TercioType worker = {.size = sizeof worker}, mine = worker, hall = worker;
    size_t count;
    must(tercio_rts_units(rts, units, MAX_UNITS, &count));
    must(tercio_rts_find_type(rts, TERCIO_SORT_UNIT, "worker", &worker));
    must(tercio_rts_find_type(rts, TERCIO_SORT_UNIT, "mine", &mine));
    must(tercio_rts_find_type(rts, TERCIO_SORT_UNIT, "hall", &hall));

    TercioUnitId gold = TERCIO_NO_UNIT;
    for (size_t i = count; i-- > 0;)
        if (units[i].type == mine.type) gold = units[i].id;
    TercioVec middle = {tercio_fx_ratio((int32_t)info->width, 2), tercio_fx_ratio((int32_t)info->height, 2)};

    for (const TercioUnit *unit = units; unit < units + count; unit++) {
        if (unit->owner != info->viewer) continue;
        if (unit->type == hall.type && worker.refusal == TERCIO_REFUSAL_NONE)
            tercio_rts_train(rts, TERCIO_NO_SEAT, unit->id, worker.type);
        if ((unit->flags & TERCIO_UNIT_BUILDING) || !(unit->flags & TERCIO_UNIT_IDLE)) continue;
        if (unit->type == worker.type)
            give(rts, unit->id, (TercioOrder){.kind = TERCIO_ORDER_MINE, .unit = gold});
        else
            give(rts, unit->id, (TercioOrder){.kind = TERCIO_ORDER_ATTACK_MOVE, .point = middle});
    }
}

int main(int argc, char **argv) {
    if (argc != 5) {
        fputs("usage: rts_player ADDRESS FINGERPRINT MATCH REPLAY\n", stderr);
        return 2;
    }
    TercioPeerOptions options = {.size = sizeof options, .address = argv[1], .fingerprint = argv[2],
                                 .match_name = argv[3], .replay_file = argv[4], .player_name = "C"};
    TercioRts *rts;
    TercioPeer *peer;
    must(tercio_rts_join(&options, &rts));
    must(tercio_rts_peer(rts, &peer));

    for (uint32_t next_thought = 1; !has_ended(peer);) {
        TercioRtsInfo info = {.size = sizeof info};
        must(tercio_rts_update(rts, NULL));
        if (must(tercio_rts_info(rts, &info)) && info.ticks >= next_thought) {
            think(rts, &info);
            next_thought = info.ticks + 40;
        }
        must(tercio_peer_wait(peer, 16)); // A game draws here instead.
    }

    TercioHash hash;
    if (must(tercio_rts_hash(rts, &hash))) print_hash(&hash);
    must(tercio_peer_close(peer));
    tercio_peer_free(peer);
    tercio_rts_free(rts);
    return 0;
}
