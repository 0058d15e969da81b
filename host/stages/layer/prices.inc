#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(layer_kernel, {178.345, 228.584, 237.537}, {0, 1.725, 5.31}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(layer_step, {99.417, 102.635, 107.211}, {0.647, 1.698, 0}, {44.2, 11.405, 63.901})
POLYCIRC_PRICE_IN_C(layer_input, {0, 0, 0}, {0, 0, 0}, {20.589, 30.828, 26.437})
POLYCIRC_PRICE_IN_C(layer_slide, {0, 0, 0}, {0, 0, 0}, {5.914, 6.703, 6.643})
POLYCIRC_PRICE_IN_C(weight_word, {0, 0, 0}, {0, 0, 0}, {10.534, 17.514, 18.069})
POLYCIRC_PRICE_IN_C(narrow_word, {0, 0, 0}, {0, 0, 0}, {1.995, 3.082, 2.881})
POLYCIRC_PRICE_IN_C(lane_flush, {0, 0, 0}, {0, 0, 0}, {52.32, 84.911, 77.655})
POLYCIRC_PRICE_IN_C(layer_output, {0, 0, 0}, {0, 0, 0}, {25.75, 40.208, 29.251})
