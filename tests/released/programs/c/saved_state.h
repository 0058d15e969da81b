/* Starts and ends a learner's run, which is `PROGRAM save FILE` or `PROGRAM load FILE`. */

#include <stdio.h>
#include <string.h>

#include "own.h"

/* These fail to compile if a signature changes. */
static void (*const save)(const own_state_t*, uint8_t*) = own_save;
static own_load_result_t (*const load)(own_state_t*, const uint8_t*, uint32_t) = own_load;
static int (*const save_to)(const own_state_t*, own_writer_t*, void*) = own_save_to;
static own_load_result_t (*const load_from)(own_state_t*, own_reader_t*, void*) = own_load_from;

static int get(void* file, uint32_t offset) {
  return fseek(file, (long)offset, SEEK_SET) == 0 ? fgetc(file) : -1;
}

static int put(void* file, uint32_t offset, uint8_t byte) {
  return fseek(file, (long)offset, SEEK_SET) != 0 || fputc(byte, file) == EOF;
}

/* Returns 1 if both ways of loading give one state, and both damage and blank storage are refused.
 */
static int resume(own_state_t* state, const char* path) {
  static uint8_t bytes[OWN_SAVED_BYTES];
  static own_state_t again;
  FILE* file = fopen(path, "rb");
  if (!file) return 0;
  const uint32_t size = (uint32_t)fread(bytes, 1, sizeof bytes, file);
  if (load(state, bytes, size) != OWN_LOAD_OK || load_from(&again, get, file) != OWN_LOAD_OK)
    return 0;
  bytes[size / 2] ^= 1;
  if (load(&again, bytes, size) != OWN_LOAD_DAMAGED) return 0;
  memset(bytes, 0xFF, size);
  return load(&again, bytes, size) == OWN_LOAD_NO_STATE && !memcmp(state, &again, sizeof again);
}

static int start(own_state_t* state, char** argv) {
  own_init(state);
  return strcmp(argv[1], "load") != 0 || resume(state, argv[2]);
}

static int finish(const own_state_t* state, char** argv) {
  static uint8_t bytes[OWN_SAVED_BYTES];
  for (unsigned i = 0; i < sizeof state->counters; ++i) printf("%02x", state->counters[i]);
  printf("\n");
  if (strcmp(argv[1], "save") != 0) return 1;
  FILE* file = fopen(argv[2], "w+b");
  if (!file || save_to(state, put, file) != 0) return 0;
  save(state, bytes);
  for (uint32_t i = 0; i < sizeof bytes; ++i) {
    if (get(file, i) != bytes[i]) return 0;
  }
  return fclose(file) == 0;
}
