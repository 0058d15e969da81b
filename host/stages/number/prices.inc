#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(number_lessons, {62.527, 86.505, 107.559}, {5.011, 21.179, 4.429}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(number_rule, {37.776, 52.792, 35.806, 37.505}, {0, 12.864, 14.055, 14.764})  // guessed: 60, 10
