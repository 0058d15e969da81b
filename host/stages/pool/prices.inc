#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(pool_step, {190.653, 243.363, 262.044}, {0.123, 0.798, 1.974}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(pooled_code, {0, 0, 0}, {0, 0, 0}, {0, 0.584, 0})
POLYCIRC_PRICE_IN_C(pool_answer, {0, 0, 0}, {0, 0, 0}, {7.771, 13.298, 25.102})
POLYCIRC_PRICE_IN_C(cleared_byte, {0, 0, 0}, {0, 0, 0}, {0.582, 1.502, 0})
POLYCIRC_PRICE_IN_C(kept_word, {113.391, 126.487, 154.354}, {0, 3.14, 5.371}, {20.092, 18.566, 26.498})
