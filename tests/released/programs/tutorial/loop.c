// loop.c
#include "sensor.h"

int main(void) {
  static watch_stream_t stream;
  watch_floats_t readings;
  int16_t sample[WATCH_CHANNELS];
  while (read_sensor(&readings)) {
    if (after_gap) watch_begin(&stream);
    watch_sample_from_floats(sample, &readings);
    const int answer = watch_push(&stream, sample);
    if (answer == WATCH_WAITING) continue;
    printf("%s: %s\n", activity, answer == WATCH_UNKNOWN ? "unknown" : watch_class_name(answer));
  }
}
