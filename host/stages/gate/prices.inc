#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(gate_push, {200, 200, 200}, {16, 16, 16}, {17, 21, 15})
POLYCIRC_PRICE_IN_C(gate_value, {30, 30, 30}, {8, 8, 8}, {6, 8, 7})
POLYCIRC_PRICE_IN_C(gate_block, {200, 200, 200}, {16, 16, 16}, {70, 80, 80})
POLYCIRC_PRICE_IN_C(gate_channel, {0, 0, 0}, {0, 0, 0}, {8, 8, 8})
POLYCIRC_PRICE_IN_C(gate_look, {0, 0, 0}, {0, 0, 0}, {10, 12, 12})
