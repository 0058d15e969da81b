/* Answers and learns the first rows of pump.csv, on standard input, with the C of
 * `emit c --learner --name own`. */

#include "saved_state.h"

static void (*const from_floats)(uint8_t*, const own_floats_t*) = own_row_from_floats;
static void (*const from_ints)(uint8_t*, const own_ints_t*) = own_row_from_ints;

#if defined(OWN_THRESHOLD)
static void show_head(const own_state_t* state, const own_score_t* scores) {
  static own_state_t blank;
  own_forget(&blank);
  printf(" %u; %u %u %u; %u %u", (unsigned)scores[0], OWN_THRESHOLD, own_threshold(state),
         own_threshold(&blank), OWN_ANOMALY, OWN_SETTLED_LESSONS);
}

static uint16_t label_of(float power, const char* name) {
  return strcmp(name, "ok") == 0 ? OWN_NORMAL : OWN_ANOMALY;
}
#elif defined(OWN_VALUE_OFFSET)
static void show_head(const own_state_t* state, const own_score_t* scores) {
  printf(" %.6f; %ld %d", own_value(scores[0]), (long)OWN_VALUE_OFFSET, OWN_VALUE_EXPONENT);
}

static uint16_t label_of(float power, const char* name) {
  return own_target(power);
}
#else
static void show_head(const own_state_t* state, const own_score_t* scores) {
  uint16_t shares[OWN_CLASSES];
  own_probabilities(scores, shares);
  for (unsigned c = 0; c < OWN_CLASSES; ++c) printf(" %u:%u", (unsigned)scores[c], shares[c]);
}

static uint16_t label_of(float power, const char* name) {
  uint16_t label = 0;
  while (label < OWN_CLASSES && strcmp(own_class_name(label), name) != 0) ++label;
  return label;
}
#endif

int main(int argc, char** argv) {
  static own_state_t state;
  if (argc != 3 || !start(&state, argv) || scanf("%*s") != 0) return 1;
  printf("layout %08lx\n", (unsigned long)OWN_LAYOUT_ID);
#ifdef OWN_UNKNOWN
  printf("unknown is %u, and certain %lu\n", OWN_UNKNOWN, (unsigned long)OWN_CERTAIN);
#endif
  for (int line = 0; line < 24; ++line) {
    own_floats_t r;
    float power;
    char name[8];
    if (scanf("%f,%f,%f,%f,%7s", &r.speed, &r.flow, &r.heat, &power, name) != 5) return 1;
    uint8_t row[OWN_ROW_BYTES];
    own_score_t scores[OWN_CLASSES];
    const own_ints_t whole = {.speed = (int)r.speed, .flow = (int)r.flow, .heat = (int)r.heat};
    from_ints(row, &whole);
    printf("%u", own_classify(row));
    from_floats(row, &r);
    printf(" %u", own_predict(&state, row, scores));
    show_head(&state, scores);
    printf(" %u\n", own_learn(&state, row, label_of(power, name)));
  }
  return !finish(&state, argv);
}
