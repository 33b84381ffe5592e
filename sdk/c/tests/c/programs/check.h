// Assertions for the test programs, which run in a folder with copies of the files in data/.
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../../examples/must.h"

#define CHECK(condition) ((condition) ? (void)0 : fail(__FILE__, __LINE__, #condition))
#define OK(call) CHECK((call) == TERCIO_OK)
#define NONE(call) CHECK((call) == TERCIO_NONE)
// The message is printed, for the test that runs the program to check.
#define FAILS(call, error) CHECK((call) == TERCIO_ERROR_##error && *tercio_last_error() && puts(tercio_last_error()) >= 0)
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
    return (TercioFile){.size = sizeof(TercioFile), .path = name, .data = data, .length = length};
}

static inline size_t slurp(const char *path, uint8_t *out, size_t capacity) {
    FILE *file = fopen(path, "rb");
    CHECK(file);
    size_t length = fread(out, 1, capacity, file);
    CHECK(length < capacity && fclose(file) == 0);
    return length;
}
