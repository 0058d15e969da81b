#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(pool_step, {178.345, 228.584, 237.537}, {0, 1.725, 5.31}, {102.169, 79.156, 120.217})
POLYCIRC_PRICE_IN_C(pooled_code, {0, 0, 0}, {0, 0, 0}, {4.878, 7.583, 7.594})
POLYCIRC_PRICE_IN_C(pool_answer, {0, 0, 0}, {0, 0, 0}, {0.482, 11.132, 15.638})
POLYCIRC_PRICE_IN_C(cleared_byte, {0, 0, 0}, {0, 0, 0}, {0.199, 1.931, 0})
POLYCIRC_PRICE_IN_C(kept_word, {98.425, 104.587, 136.986}, {0, 1.16, 5.804}, {5.487, 7.135, 2.36})
