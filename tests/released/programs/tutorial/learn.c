// learn.c
#include <string.h>
#include "sensor.h"

int main(void) {
  static watch_stream_t stream;
  static watch_state_t state;
  watch_floats_t readings;
  int16_t sample[WATCH_CHANNELS];
  int lessons = 0, right = 0;
  watch_init(&state);  // or watch_load, to go on from what watch_save kept
  while (read_sensor(&readings)) {
    if (after_gap) watch_begin(&stream);
    watch_sample_from_floats(sample, &readings);
    if (!watch_gather(&stream, sample) || strcmp(activity, "badminton") != 0) continue;
    // This returns the answer from before the lesson, so the count is a fair one.
    right += watch_learn(&state, stream.row, WATCH_CLASS_BADMINTON) == WATCH_CLASS_BADMINTON;
    if (++lessons % 10 == 0) printf("lessons to %d: %d of 10 right\n", lessons, right), right = 0;
  }
}
