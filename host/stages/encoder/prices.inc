#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(encoding_loop, {32.881, 33.362, 53.356}, {0, 1.461, 0}, {0, 1.056, 0})
POLYCIRC_PRICE_IN_C(encoded_bit, {0, 0, 0}, {0, 0, 0}, {10.423, 10.861, 12.258})
POLYCIRC_PRICE_IN_C(encoded_16, {6.38, 13.548, 19.218}, {1.239, 4.069, 1.367}, {0.183, 6.629, 3.174})
POLYCIRC_PRICE_IN_C(encoded_32, {18.527, 16.991, 19.384}, {0.321, 8.331, 0}, {4.98, 13.281, 9.552})
POLYCIRC_PRICE_IN_C(encoded_sign, {28.645, 24.807, 23.9}, {1.596, 4.388, 0.202}, {5.451, 4.107, 1.082})
POLYCIRC_PRICE_IN_C(encoded_far, {7.175, 12.089, 11.306}, {1.443, 1.875, 2.762}, {0.069, 1.314, 0.127})
POLYCIRC_PRICE_IN_C(encoded_among_kinds, {0, 0, 0.678}, {0, 0.411, 0}, {0, 0.726, 0.099})
POLYCIRC_PRICE_IN_LOGIC(comparison, {0.698, 0.88, 0.963, 0.863}, {0, 0.316, 0.243, 0.366})  // guessed: 1, 0.2
POLYCIRC_PRICE_IN_LOGIC(compared_bit, {0.175, 0.222, 0.233, 0.218}, {0, 0.015, 0.014, 0.015})  // guessed: 0.2, 0.01
POLYCIRC_PRICE_IN_LOGIC(compared_bit_past_6, {0.141, 0.14, 0.139, 0.145}, {0, 0.013, 0.013, 0.013})  // guessed: 0.1, 0.01
POLYCIRC_PRICE_IN_LOGIC(unshared_compared_bit, {0.101, 0.116, 0.139, 0.13}, {0, 0.015, 0.015, 0.016})  // guessed: 0.2, 0.01
POLYCIRC_PRICE_IN_LOGIC(compared_high_bit, {0.24, 0.351, 0.324, 0.33}, {0, 0.012, 0.012, 0.012})  // guessed: 0.25, 0.01
POLYCIRC_PRICE_IN_LOGIC(comparator_byte, {8.112, 9.561, 8.338, 8.333}, {0, 7.931, 4.065, 14.287})  // guessed: 15, 8
POLYCIRC_PRICE_IN_LOGIC(stored_bit, {0.354, 0.169, 0.23, 0.213}, {0, 0.767, 0.009, 0.083})  // guessed: 0.1, 1
POLYCIRC_PRICE_IN_LOGIC(program_bit, {0.053, 0.036, 0.075, 0.069}, {0, 0.006, 0.003, 0.007})  // guessed: 0.08, 0.01
