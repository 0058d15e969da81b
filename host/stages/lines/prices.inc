#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(lines, {309.953, 423.35, 430.194}, {70.049, 78.41, 54.913}, {213.511, 957.318, 923.682})
POLYCIRC_PRICE_IN_C(line, {0, 0, 0}, {0, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(line_byte, {0, 0, 0}, {0, 0, 0}, {1.964, 0, 0})
POLYCIRC_PRICE_IN_C(state_byte, {0, 0, 0}, {0, 0, 0}, {7.665, 12.418, 7.815})
POLYCIRC_PRICE_IN_C(picture_kernel, {309.953, 423.35, 430.194}, {70.049, 78.41, 54.913}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(picture_step, {93.915, 97.183, 101.052}, {8.751, 8.688, 3.785}, {0, 0, 1.694})
POLYCIRC_PRICE_IN_C(picture_column, {0, 0, 0}, {0, 0, 0}, {19.134, 9.256, 9.288})
POLYCIRC_PRICE_IN_C(picture_patch, {0, 0, 0}, {0, 0, 0}, {0, 0, 0})
