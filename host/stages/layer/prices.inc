#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(layer_kernel, {190.653, 243.363, 262.044}, {0.123, 0.798, 1.974}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(layer_step, {111.236, 113.878, 112.06}, {0.099, 1.764, 0.025}, {60.887, 10.938, 96.45})
POLYCIRC_PRICE_IN_C(layer_input, {0, 0, 0}, {0, 0, 0}, {23.675, 30.912, 24.368})
POLYCIRC_PRICE_IN_C(layer_slide, {0, 0, 0}, {0, 0, 0}, {7.82, 9.299, 6.635})
POLYCIRC_PRICE_IN_C(weight_word, {0, 0, 0}, {0, 0, 0}, {10.603, 27.556, 18.202})
POLYCIRC_PRICE_IN_C(narrow_word, {0, 0, 0}, {0, 0, 0}, {2.019, 0.978, 2.641})
POLYCIRC_PRICE_IN_C(lane_flush, {0, 0, 0}, {0, 0, 0}, {56.808, 90.47, 72.055})
POLYCIRC_PRICE_IN_C(layer_output, {0, 0, 0}, {0, 0, 0}, {26.97, 46.755, 30.504})
