#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(gate_push, {330.783, 242.742, 295.551}, {0, 0, 0}, {16.439, 24.06, 16.183})
POLYCIRC_PRICE_IN_C(gate_value, {181.96, 116.047, 139.394}, {0, 0, 0}, {5.389, 6.522, 6.237})
POLYCIRC_PRICE_IN_C(gate_block, {330.783, 242.742, 295.551}, {0, 0, 0}, {49.61, 55.529, 70.903})
POLYCIRC_PRICE_IN_C(gate_channel, {0, 0, 0}, {0, 0, 0}, {2.64, 9.31, 10.696})
POLYCIRC_PRICE_IN_C(gate_look, {0, 0, 0}, {0, 0, 0}, {11.774, 15.034, 12.51})
POLYCIRC_PRICE_IN_C(uneven_push, {0, 0, 0}, {0, 0, 0}, {4.368, 3.677, 2.776})
