// Assertions for the test programs, which run in an empty folder.
#pragma once

#include <string.h>

#include "must.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == TERCIO_OK)
#define NONE(call) CHECK((call) == TERCIO_NONE)
#define FAILS(call, error, words) CHECK((call) == TERCIO_ERROR_##error && strstr(tercio_last_error(), words))
#define SAME_HASH(a, b) CHECK(memcmp((a).bytes, (b).bytes, 32) == 0)
#define SIZED(type, name) type name = {.size = sizeof(type)}
#define ARRAY(type, name, length) type name[length] = {{.size = sizeof(type)}}

static inline void fail(const char *file, int line, const char *condition) {
    fprintf(stderr, "%s:%d: %s\nthe last error: %s\n", file, line, condition, tercio_last_error());
    exit(1);
}

static inline TercioFile on_disk(const char *path) {
    return (TercioFile){.size = sizeof(TercioFile), .path = path};
}

static inline TercioFile in_memory(const char *name, const void *data, size_t length) {
    return (TercioFile){sizeof(TercioFile), name, data, length};
}

static inline size_t slurp(const char *path, uint8_t *out, size_t capacity) {
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t length = fread(out, 1, capacity, file);
    CHECK(length < capacity && fclose(file) == 0);
    return length;
}
