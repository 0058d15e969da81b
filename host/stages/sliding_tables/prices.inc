#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(columns_of_2, {42.375, 58.103, 46.742}, {40.616, 44.104, 43.055}, {15.305, 22.141, 20.557})
POLYCIRC_PRICE_IN_C(columns_of_3, {65.007, 83.445, 103.335}, {44.427, 49.365, 52.922}, {25.207, 46.358, 43.08})
POLYCIRC_PRICE_IN_C(columns_of_4, {110.873, 152.678, 201.14}, {40.363, 42.97, 42.195}, {39.435, 76.926, 71.55})
POLYCIRC_PRICE_IN_C(columns_of_5, {207.843, 248.417, 354.76}, {50.423, 56.447, 47.859}, {70.48, 128.217, 118.564})
POLYCIRC_PRICE_IN_C(columns_of_6, {439.364, 440.679, 690.637}, {65.554, 69.712, 64.63}, {128.202, 203.154, 207.891})
POLYCIRC_PRICE_IN_C(sliding_call, {134.936, 166.129, 219.866}, {45.632, 48.903, 45.011}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(sliding_table, {0, 0, 0}, {0, 0, 0}, {49.898, 87.638, 79.723})
POLYCIRC_PRICE_IN_C(column_loop, {36.803, 49.986, 76.807}, {25.647, 27.731, 31.242}, {26.065, 47.289, 47.352})
POLYCIRC_PRICE_IN_C(far_sliding_pin, {0, 1.195, 0.408}, {1.29, 1.867, 2.51}, {0.056, 0, 0.166})
POLYCIRC_PRICE_IN_C(sliding_lessons, {352.943, 612.357, 469.705}, {20.539, 15.997, 24.85}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(window_bit, {0.025, 0.029, 0.02, 0.031}, {0, 0.169, 0.001, 0.063})  // guessed: 0.02, 0.2
POLYCIRC_PRICE_IN_LOGIC(read_window_bit, {0.067, 0.037, 0.028, 0.908}, {0, 0.586, 0, 0.119})  // guessed: 0.1, 0.6
POLYCIRC_PRICE_IN_LOGIC(tile, {0.274, 0.508, 0.512, 0.516}, {0, 0.174, 0.12, 0.145})  // guessed: 1, 0.1
POLYCIRC_PRICE_IN_LOGIC(tile_edge, {0.82, 1.1, 0.995, 1.018}, {0, 0.142, 0.135, 0.143})  // guessed: 2, 0.1
POLYCIRC_PRICE_IN_LOGIC(sliding_vote, {1.14, 1.507, 1.637, 1.89}, {0, 0.092, 0.065, 0.081})  // guessed: 0.7, 0.1
POLYCIRC_PRICE_IN_LOGIC(sliding_vote_past_2_pins, {0.602, 0.65, 0.661, 0.707}, {0, 0.024, 0.022, 0.023})  // guessed: 0.3, 0.02
POLYCIRC_PRICE_IN_LOGIC(sliding_vote_past_4_pins, {0.064, 0.392, 0.395, 0.366}, {0, 0.023, 0.022, 0.023})  // guessed: 0.7, 0.02
POLYCIRC_PRICE_IN_LOGIC(sliding_vote_past_5_pins, {0.088, 1.991, 3.509, 2.911}, {0, 0.025, 0.024, 0.025})  // guessed: 1, 0.02
POLYCIRC_PRICE_IN_LOGIC(sliding_turn, {0, 0.04, 0.069, 0.038}, {0, 0.001, 0.001, 0.001})  // guessed: 0.05, 0.001
POLYCIRC_PRICE_IN_LOGIC(sliding_table_logic, {0.501, 0.377, 0.56, 0.629}, {0, 0.073, 0.047, 0.062})  // guessed: 0.3, 0.05
POLYCIRC_PRICE_IN_LOGIC(sliding_adder_input, {0.861, 1.097, 0.937, 0.915}, {0, 0.481, 0.302, 0.484})  // guessed: 1.2, 0.2
POLYCIRC_PRICE_IN_LOGIC(class_total_bit, {0.577, 1.958, 2.205, 2.054}, {0, 0.335, 0.291, 0.468})  // guessed: 1.5, 0.3
