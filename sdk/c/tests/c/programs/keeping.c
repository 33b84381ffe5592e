// Replays that replace no file unless told to, and a home that keeps one by default.
#include "check.h"

#define SAME_TEXT(a, b) CHECK(strcmp(a, b) == 0)

static void writer_takes(TercioStatus created, TercioWriter **writer, const char *expected) {
    const char *path;
    OK(created);
    OK(tercio_writer_path(*writer, &path));
    SAME_TEXT(path, expected);
    tercio_writer_free(*writer);
}

static void rts_takes(TercioStatus created, TercioRts **rts, const char *expected) {
    const char *path;
    OK(created);
    OK(tercio_rts_replay_path(*rts, &path));
    SAME_TEXT(path, expected);
    tercio_rts_free(*rts);
}

// Hosts until the replay's path is known, and checks how that starts.
static void host_takes(TercioPeerOptions options, const char *expected) {
    TercioPeer *peer;
    SIZED(TercioPeerInfo, info);
    OK(tercio_peer_host(&options, &peer));
    OK(tercio_peer_info(peer, &info));
    SAME_TEXT(info.home_trouble, "");
    CHECK(strncmp(info.replay_file, expected, strlen(expected)) == 0 && !*info.replay_file == !*expected);
    tercio_peer_free(peer);
}

int main(void) {
    TercioRtsSetup setup = {.size = sizeof setup, .seats = 2, .seed = 7};
    TercioMatch *match;
    TercioWriter *writer;
    TercioRts *rts;
    OK(tercio_rts_match_new(&setup, &match));
    writer_takes(tercio_writer_create("a.tercio", match, &writer), &writer, "a.tercio");
    writer_takes(tercio_writer_create("a.tercio", match, &writer), &writer, "a-2.tercio");
    writer_takes(tercio_writer_create_overwriting("a.tercio", match, &writer), &writer, "a.tercio");
    rts_takes(tercio_rts_skirmish(match, "a.tercio", &rts), &rts, "a-3.tercio");
    rts_takes(tercio_rts_skirmish_overwriting(match, "a.tercio", &rts), &rts, "a.tercio");

    TercioPeerOptions options = {.size = sizeof options, .address = "127.0.0.1:0", .match_name = "m", .match = match};
    host_takes(options, "");
    options.home = "home", options.label = "first profile";
    host_takes(options, "home/replays/");
    options.replay_file = "a.tercio";
    host_takes(options, "a-4.tercio");
    options.overwrite = 1;
    host_takes(options, "a.tercio");
    options.no_replay = 1;
    host_takes(options, "");
    tercio_match_free(match);
    return 0;
}
