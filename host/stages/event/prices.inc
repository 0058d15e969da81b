#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(event_step, {330.783, 242.742, 295.551}, {0, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(event_kind, {0, 0, 0}, {0, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(smoothed_score, {0, 0, 0}, {0, 0, 0}, {0, 0, 0})
