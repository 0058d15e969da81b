#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(decided_lessons, {21.612, 16.889, 33.912}, {2.066, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(limit_lessons, {120, 200, 160}, {8, 8, 16}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(moving_limit, {90, 130, 130, 130}, {0, 20, 20, 20})  // guessed: 100, 20
