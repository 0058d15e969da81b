// sensor.h
#include <stdio.h>
#include "watch.h"

static char activity[16];  // what the wearer says that they are doing
static int after_gap;      // whether samples were missed before this one

static int read_sensor(watch_floats_t *r) {
  static float before = -1;
  float now;
  scanf("%*[^\n]");  // the header, or the end of the last line
  if (scanf("%f,%f,%f,%f,%f,%f,%f,%15s", &now, &r->ax, &r->ay, &r->az, &r->gx, &r->gy, &r->gz,
            activity) != 8) return 0;
  after_gap = now - before > 0.5f;
  before = now;
  return 1;
}
