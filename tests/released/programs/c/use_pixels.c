/* Answers and learns image.csv, on standard input, with the C of `emit c --learner --name own`. */

#include "saved_state.h"

int main(int argc, char** argv) {
  static own_state_t state;
  if (argc != 3 || !start(&state, argv)) return 1;
  for (;;) {
    own_floats_t image;
    unsigned label;
    for (unsigned p = 0; p < OWN_FEATURES; ++p) {
      if (scanf("%f,", &image.values[p]) != 1) return !finish(&state, argv);
    }
    if (scanf("%u", &label) != 1) return 1;
    uint8_t row[OWN_ROW_BYTES];
    own_score_t scores[OWN_CLASSES];
    own_row_from_floats(row, &image);
    printf("%u", own_predict(&state, row, scores));
    printf(" %u %u %u\n", (unsigned)scores[0], (unsigned)scores[1],
           own_learn(&state, row, (uint16_t)label));
  }
}
