#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(c_export, {40.766, 33.715, 33.816}, {37.27, 41.025, 30.549}, {18.478, 14.494, 20.83})
POLYCIRC_PRICE_IN_C(decision, {21.584, 21.157, 27.115}, {5.308, 6.477, 10.388}, {2.437, 12.554, 5.93})
POLYCIRC_PRICE_IN_C(one_score, {0, 0, 0}, {18.382, 10.605, 39.254}, {0.795, 0.422, 0})
POLYCIRC_PRICE_IN_C(stack_past_256, {4.712, 11.529, 27.072}, {3.661, 3.148, 4.504}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(stack_past_2048, {13.604, 25.69, 119.047}, {0.502, 0.356, 12.858}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(flip_flop_ram_bit, {0.445, 0.501, 0.445, 0.445}, {0, 1.259, 1.471, 1.471})  // guessed: 0.7, 1
POLYCIRC_PRICE_IN_LOGIC(ram_lut, {0.725, 0.988, 0.937, 0.796}, {0, 0.109, 0.049, 0.131})  // guessed: 1, 0.02
POLYCIRC_PRICE_IN_LOGIC(ram_choice_bit, {2.049, 4.451, 2.164, 2.71}, {0, 0.449, 0.129, 0.447})  // guessed: 0.7, 0.05
POLYCIRC_PRICE_IN_LOGIC(uart, {269.067, 431.196, 463.199, 547.143}, {0, 55.146, 17.73, 158.586})  // guessed: 400, 90
POLYCIRC_PRICE_IN_LOGIC(row_address_bit, {6.024, 7.234, 7.059, 11.875}, {0, 0.724, 0.613, 1.224})  // guessed: 6, 1
POLYCIRC_PRICE_IN_LOGIC(sent_bit, {0.62, 0.567, 0.524, 0.548}, {0, 0.181, 0.075, 0.173})  // guessed: 0.8, 0.3
POLYCIRC_PRICE_IN_LOGIC(uart_learner, {132.29, 230.371, 238.414, 295.691}, {0, 106.583, 6.359, 200.162})  // guessed: 220, 60
POLYCIRC_PRICE_IN_LOGIC(sample_bit, {0.46, 0.252, 0.525, 1.518}, {0, 0.254, 0.049, 0.554})  // guessed: 0.3, 1
POLYCIRC_PRICE_IN_LOGIC(core, {17.939, 16.916, 18.594, 20.597}, {0, 7.019, 6.711, 7.562})  // guessed: 10, 5
POLYCIRC_PRICE_IN_LOGIC(head_bit, {0.424, 0.239, 0.455, 0.475}, {0, 0.306, 0.259, 0.384})  // guessed: 1, 0.1
