#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(plain_class, {0, 0, 0}, {0, 0, 0}, {25.389, 24.77, 23.399})
POLYCIRC_PRICE_IN_C(class_loop, {16.189, 15.158, 54.871}, {11.881, 19.973, 19.904}, {16.233, 23.468, 29.116})
POLYCIRC_PRICE_IN_C(stored_score, {0, 0.172, 0.222}, {0, 0.076, 0.205}, {1.947, 3.571, 3.447})
POLYCIRC_PRICE_IN_C(class_lessons, {209.859, 227.122, 276.727}, {26.61, 17.754, 39.457}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(lesson_pin, {14.007, 10.972, 23.436}, {4.258, 2.288, 1.776}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(nibble_lessons, {51.278, 50.714, 52.219}, {11.513, 14.962, 12.508}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(balanced_lessons, {0, 0, 0}, {0, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(vote, {1.415, 1.349, 1.487, 1.574}, {0, 0.314, 0.341, 0.45})  // guessed: 0.7, 0.1
POLYCIRC_PRICE_IN_LOGIC(vote_past_2_pins, {0.499, 0.75, 0.682, 0.555}, {0, 0.011, 0.012, 0.012})  // guessed: 0.4, 0.02
POLYCIRC_PRICE_IN_LOGIC(vote_past_4_pins, {0.182, 0.65, 0.492, 0.568}, {0, 0.035, 0.028, 0.037})  // guessed: 0.7, 0.02
POLYCIRC_PRICE_IN_LOGIC(vote_past_5_pins, {0.135, 1.438, 2.122, 1.93}, {0, 0.031, 0.027, 0.032})  // guessed: 1, 0.02
POLYCIRC_PRICE_IN_LOGIC(turn, {0.003, 0.055, 0.073, 0.049}, {0, 0.004, 0.001, 0.005})  // guessed: 0.05, 0.001
POLYCIRC_PRICE_IN_LOGIC(added_weight, {0.928, 1.65, 2.136, 2.228}, {0, 0.717, 1.016, 1.334})  // guessed: 1, 0.3
POLYCIRC_PRICE_IN_LOGIC(added_weight_bit, {0.495, 0.551, 0.531, 0.678}, {0, 0.161, 0.431, 0.266})  // guessed: 1.2, 0.1
POLYCIRC_PRICE_IN_LOGIC(counted_vote, {0.852, 1.05, 1.256, 1.19}, {0, 0.75, 0.081, 0.65})  // guessed: 1.2, 0.2
POLYCIRC_PRICE_IN_LOGIC(ranked_bit, {0.948, 1.513, 1.374, 1.665}, {0, 0.715, 0.244, 0.576})  // guessed: 2, 0.5
POLYCIRC_PRICE_IN_LOGIC(carried_score_bit, {0.076, 0.08, 0.074, 0.074}, {0, 0.678, 0.007, 0.488})  // guessed: 0.05, 0.4
POLYCIRC_PRICE_IN_LOGIC(learner, {53.647, 93.286, 82.261, 77.897}, {0, 69.267, 31.381, 95.4})  // guessed: 130, 40
POLYCIRC_PRICE_IN_LOGIC(learner_score_bit, {9.478, 19.669, 19.771, 18.737}, {0, 4.432, 3.603, 4.021})  // guessed: 10, 3
POLYCIRC_PRICE_IN_LOGIC(lane, {9.581, 10.175, 10.775, 10.149}, {0, 3.143, 2.386, 2.694})  // guessed: 10, 4
POLYCIRC_PRICE_IN_LOGIC(lane_counter_bit, {3.497, 5.337, 3.819, 4.351}, {0, 0.346, 0.298, 0.309})  // guessed: 3, 0.5
POLYCIRC_PRICE_IN_LOGIC(wired_pin, {0.632, 0.923, 1.043, 1.059}, {0, 0.014, 0.012, 0.012})  // guessed: 0.7, 0.02
POLYCIRC_PRICE_IN_LOGIC(class_table_bit, {0.861, 0.999, 0.998, 1.024}, {0, 0.085, 0.079, 0.079})  // guessed: 0.7, 0.1
POLYCIRC_PRICE_IN_LOGIC(learnt_score_bit, {0.834, 0.937, 0.934, 0.936}, {0, 0.467, 0.393, 0.395})  // guessed: 0.7, 0.7
POLYCIRC_PRICE_IN_C(wary_lessons, {200, 210, 250}, {16, 16, 16}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(class_rule, {120, 170, 170, 170}, {0, 30, 30, 30})  // guessed: 130, 20
