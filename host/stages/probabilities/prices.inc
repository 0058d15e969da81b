#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(probabilities, {253.351, 559.01, 330.16}, {1.382, 0.672, 4.838}, {0, 24.254, 4.203})
POLYCIRC_PRICE_IN_C(probability, {0, 0, 0}, {0, 0, 0}, {50.714, 164.993, 68.512})
POLYCIRC_PRICE_IN_LOGIC(softmax, {302.676, 474.552, 500.852, 477.543}, {0, 44.803, 25.817, 182.388})  // guessed: 400, 80
POLYCIRC_PRICE_IN_LOGIC(softmax_class, {4.831, 10.582, 10.095, 10.782}, {0, 12.071, 1.488, 11.094})  // guessed: 20, 25
