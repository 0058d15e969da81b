#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(event_step, {300, 300, 300}, {24, 24, 24}, {60, 60, 60})
POLYCIRC_PRICE_IN_C(event_kind, {0, 0, 0}, {0, 0, 0}, {40, 40, 40})
POLYCIRC_PRICE_IN_C(smoothed_score, {0, 0, 0}, {0, 0, 0}, {8, 8, 8})
