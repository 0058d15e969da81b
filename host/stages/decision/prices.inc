#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(decided_lessons, {21.612, 16.889, 33.912}, {2.066, 0, 0}, {0, 0, 0})
