#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(range_check, {130, 130, 150}, {16, 16, 32}, {20, 20, 20})
POLYCIRC_PRICE_IN_C(watch, {0, 0, 0}, {0, 0, 0}, {20, 24, 20})
POLYCIRC_PRICE_IN_C(watched_byte, {0, 0, 0}, {0, 0, 0}, {5, 7, 6})
POLYCIRC_PRICE_IN_C(mixed_watch, {30, 30, 30}, {0, 0, 0}, {10, 14, 10})
POLYCIRC_PRICE_IN_C(range_lessons, {500, 550, 650}, {60, 60, 80}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(range_verdict, {20, 20, 20, 20}, {0, 10, 10, 10})  // guessed: 15, 10
POLYCIRC_PRICE_IN_LOGIC(fence_bit, {0.7, 1, 1, 1}, {0, 0.1, 0.1, 0.1})  // guessed: 0.7, 0.05
POLYCIRC_PRICE_IN_LOGIC(programmed_fence_bit, {1, 1, 1, 1}, {0, 0.3, 0.3, 0.3})  // guessed: 0.8, 0.3
POLYCIRC_PRICE_IN_LOGIC(range_learner, {800, 1200, 1200, 1200}, {0, 200, 200, 200})  // guessed: 900, 200
POLYCIRC_PRICE_IN_LOGIC(walked_bit, {0.6, 1, 1, 1}, {0, 0.1, 0.1, 0.1})  // guessed: 0.8, 0.05
POLYCIRC_PRICE_IN_LOGIC(gathered_bit, {0.1, 0.1, 0.1, 0.1}, {0, 1, 1, 1})  // guessed: 0.05, 1
