#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(alarm_lessons, {378.697, 414.272, 463.206}, {17.457, 29.525, 11.878}, {0, 0, 0})
POLYCIRC_PRICE_IN_LOGIC(alarm_rule, {443.258, 764.445, 804.956, 834.599}, {0, 107.005, 97.668, 173.205})  // guessed: 400, 80
