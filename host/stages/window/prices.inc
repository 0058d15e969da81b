#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(second_channel, {35.978, 33.211, 43.404}, {17.635, 14.586, 0}, {2.946, 7.348, 5.167})
POLYCIRC_PRICE_IN_C(pushed_channel, {30.358, 39.538, 24.447}, {7.974, 10.456, 0}, {6.746, 7.894, 8.525})
POLYCIRC_PRICE_IN_C(moved_byte, {19.054, 29.094, 34.033}, {2.218, 5.958, 0}, {4.23, 7.581, 6.396})
POLYCIRC_PRICE_IN_C(window_push, {69.022, 85.693, 108.295}, {17.229, 21.592, 27.626}, {44.564, 50.52, 43.418})
POLYCIRC_PRICE_IN_C(recording_push, {126.601, 180.507, 196.094}, {34.067, 38.76, 41.423}, {24.087, 24.71, 23.262})
POLYCIRC_PRICE_IN_C(skipping_push, {0, 0, 0}, {0, 0, 0}, {36.621, 36.302, 40.672})
POLYCIRC_PRICE_IN_C(lone_window_push, {0, 0, 0}, {0, 0, 0}, {30.009, 39.154, 34.402})
POLYCIRC_PRICE_IN_C(lone_recording_push, {0, 0, 0}, {0, 0, 0}, {14.392, 21.94, 16.801})
