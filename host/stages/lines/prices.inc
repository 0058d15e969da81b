#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(lines, {300, 360, 400}, {60, 80, 90}, {100, 120, 120})
POLYCIRC_PRICE_IN_C(line, {0, 0, 0}, {0, 0, 0}, {30, 40, 40})
POLYCIRC_PRICE_IN_C(line_byte, {0, 0, 0}, {0, 0, 0}, {8, 13, 12})
POLYCIRC_PRICE_IN_C(state_byte, {0, 0, 0}, {0, 0, 0}, {8, 10, 8})
POLYCIRC_PRICE_IN_C(picture_kernel, {500, 600, 700}, {90, 110, 120}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(picture_step, {60, 64, 70}, {0, 0, 0}, {90, 120, 120})
POLYCIRC_PRICE_IN_C(picture_column, {0, 0, 0}, {0, 0, 0}, {24, 34, 28})
POLYCIRC_PRICE_IN_C(picture_patch, {0, 0, 0}, {0, 0, 0}, {30, 40, 40})
