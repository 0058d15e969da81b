#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(level_plane, {13.231, 18.667, 13.927}, {0.781, 0.293, 3.368}, {15.781, 17.529, 0})
POLYCIRC_PRICE_IN_C(level_column, {0, 0, 0}, {0, 0, 0}, {6.753, 8.638, 9.407})
POLYCIRC_PRICE_IN_C(level_pixel, {134.936, 166.129, 219.866}, {45.632, 48.903, 45.011}, {10.216, 10.318, 9.181})
POLYCIRC_PRICE_IN_C(contrast_plane, {17.597, 23.636, 20.663}, {0.267, 0.256, 0}, {10.219, 9.349, 26.381})
POLYCIRC_PRICE_IN_C(contrast_column, {0, 0, 0}, {0, 0, 0}, {10.851, 13.217, 4.733})
POLYCIRC_PRICE_IN_C(contrast_pixel, {76.11, 71.244, 83.711}, {5.504, 3.551, 1.234}, {20.362, 24.105, 19.137})
POLYCIRC_PRICE_IN_C(colour_code, {5.384, 5.736, 8.761}, {1.634, 2.034, 0.901}, {0.001, 1.033, 1.268})
POLYCIRC_PRICE_IN_C(long_pixel_byte, {6.643, 0, 11.629}, {0, 0, 0}, {3.474, 3.977, 2.931})
POLYCIRC_PRICE_IN_C(odd_stride_code, {7.259, 14.174, 18.098}, {2.233, 5.772, 2.859}, {1.109, 1.549, 0.013})
POLYCIRC_PRICE_IN_C(pixel_past_256, {10.573, 15.95, 12.392}, {3.857, 0.567, 6.345}, {0.251, 0.22, 0.357})
POLYCIRC_PRICE_IN_LOGIC(scan_bit, {1.626, 3.241, 2.938, 4.042}, {0, 1.834, 1.46, 2.151})  // guessed: 4, 1
POLYCIRC_PRICE_IN_LOGIC(plane, {2.847, 2.352, 2.158, 2.162}, {0, 0.643, 0.534, 0.635})  // guessed: 2.5, 0.5
POLYCIRC_PRICE_IN_LOGIC(contrast_channel, {13.121, 12.472, 10.167, 10.719}, {0, 32.096, 18.991, 34.018})  // guessed: 22, 10
