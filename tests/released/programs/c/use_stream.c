/* Streams shake.csv, on standard input, through the C of `emit c --learner --name own`, and learns
 * each example. For a model of whole recordings, every 16 samples are one. */

#include "saved_state.h"

static void (*const begin)(own_stream_t*) = own_begin;
static void (*const from_floats)(int16_t*, const own_floats_t*) = own_sample_from_floats;
static void (*const from_ints)(int16_t*, const own_ints_t*) = own_sample_from_ints;
static uint16_t (*const smooth)(own_smoother_t*, uint16_t, unsigned) = own_smooth;

static own_stream_t stream;

#ifdef OWN_HOP
static int take(const int16_t* sample, int line) {
  static own_stream_t gathered;
  if (line % 64 == 0) begin(&stream), begin(&gathered);
  const int answer = own_push(&stream, sample);
  if (own_gather(&gathered, sample))
    printf("hop %u: %u ", (unsigned)OWN_HOP, own_classify(gathered.row));
  return answer;
}
#else
static int take(const int16_t* sample, int line) {
  if (line == 0) begin(&stream), printf("no samples: %d\n", (int)own_finish(&stream));
  own_push(&stream, sample);
  return line % 16 == 15 ? own_finish(&stream) : OWN_WAITING;
}
#endif

static uint16_t label_of(const char* name) {
#ifdef OWN_THRESHOLD
  return strcmp(name, "rattle") == 0 ? OWN_ANOMALY : OWN_NORMAL;
#else
  return name[0] == 'c' ? OWN_CLASS_CALM : name[0] == 's' ? OWN_CLASS_SWAY : OWN_CLASS_RATTLE;
#endif
}

int main(int argc, char** argv) {
  static own_state_t state;
  static own_smoother_t smoother;
  if (argc != 3 || !start(&state, argv) || scanf("%*s") != 0) return 1;
  int16_t sample[OWN_CHANNELS];
  const own_ints_t whole = {1, -1};
  from_ints(sample, &whole);
  printf("%u channels, %u samples, %g Hz, %u smoothed; codes %d %d\n", OWN_CHANNELS,
         (unsigned)OWN_SAMPLES, (double)OWN_RATE_HZ, OWN_MOST_SMOOTHED, sample[0], sample[1]);
  float x, y;
  char name[8];
  for (int line = 0; scanf("%*f,%*c,%f,%f,%7s", &x, &y, name) == 3; ++line) {
    const own_floats_t readings = {x, y};
    from_floats(sample, &readings);
    const int answer = take(sample, line);
    if (answer == OWN_WAITING) continue;
    own_score_t scores[OWN_CLASSES];
    printf("%d %u", answer, smooth(&smoother, (uint16_t)answer, 3));
    printf(" %u", own_predict(&state, stream.row, scores));
    for (unsigned c = 0; c < OWN_CLASSES; ++c) printf(" %u", (unsigned)scores[c]);
    printf(" %u\n", own_learn(&state, stream.row, label_of(name)));
  }
  return !finish(&state, argv);
}
