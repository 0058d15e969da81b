#pragma once
#include "stages/bill.hpp"
POLYCIRC_PRICE_IN_C(pool_function, {46.33, 37.349, 45.354}, {9.575, 12.059, 11.307}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(spectrogram, {19.688, 8.741, 2.945}, {0.951, 0, 1.165}, {738.871, 249.446, 1366.41})
POLYCIRC_PRICE_IN_C(frame_sample, {760.16, 1003.36, 956.658}, {139.416, 193.616, 165.608}, {66.833, 115.77, 65.984})
POLYCIRC_PRICE_IN_C(frame_skip, {0, 0, 0}, {0, 0, 0}, {14.071, 19.382, 14.119})
POLYCIRC_PRICE_IN_C(butterflies, {0, 0, 0}, {0, 0, 0}, {47.875, 260.836, 53.891})
POLYCIRC_PRICE_IN_C(band, {0, 0, 0}, {0, 0, 0}, {117.174, 117.816, 125.255})
POLYCIRC_PRICE_IN_C(band_bin, {0, 0, 0}, {0, 0, 0}, {71.54, 198.84, 73.096})
POLYCIRC_PRICE_IN_C(series, {31.09, 26.361, 33.823}, {0, 0, 0}, {26.499, 37.915, 36.865})
POLYCIRC_PRICE_IN_C(band_series, {53.453, 42.74, 94.173}, {25.833, 14.339, 27.068}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(cepstrum_series, {79.851, 87.906, 142.135}, {23.444, 11.373, 21.672}, {44.898, 33.942, 29.35})
POLYCIRC_PRICE_IN_C(cepstrum_term, {0, 0, 0}, {0, 0, 0}, {23.149, 28.132, 25.168})
POLYCIRC_PRICE_IN_C(pair_series, {12.668, 21.2, 23.667}, {0.266, 0, 0}, {8.203, 23.115, 22.196})
POLYCIRC_PRICE_IN_C(channel_series, {13.101, 9.228, 25.117}, {39.266, 51.211, 80.956}, {5.676, 11.562, 12.438})
POLYCIRC_PRICE_IN_C(repeated_series, {39.895, 34.955, 43.848}, {32.536, 40.721, 65.84}, {14.712, 25.617, 20.78})
POLYCIRC_PRICE_IN_C(stretched_series, {15.719, 4.937, 9.527}, {25.342, 36.118, 90.989}, {7.619, 20.103, 19.267})
POLYCIRC_PRICE_IN_C(fitted_pair, {19.081, 7.281, 37.562}, {0, 1.497, 0}, {5.78, 5.594, 7.022})
POLYCIRC_PRICE_IN_C(stretch_skip, {0, 0, 0}, {0, 0, 0}, {11.055, 16.082, 7.125})
POLYCIRC_PRICE_IN_C(series_argument, {6.163, 9.954, 9.728}, {0, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(filter, {1.383, 4.244, 1.407}, {0, 0, 0}, {14.399, 8.874, 22.254})
POLYCIRC_PRICE_IN_C(filter_loop, {23.37, 18.302, 34.877}, {0, 0, 0}, {5.052, 4.366, 4.809})
POLYCIRC_PRICE_IN_C(long_filter_loop, {3.788, 0.616, 4.419}, {0, 0, 0.01}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(filter_start, {5.249, 3.07, 7.673}, {0.125, 0, 0.099}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(filter_shift, {9.32, 9.172, 14.668}, {0, 0.093, 0}, {0, 2.351, 1.168})
POLYCIRC_PRICE_IN_C(filter_long_step, {0.202, 2.126, 2.817}, {0, 0, 1.007}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(filter_term, {1.28, 2.087, 0.275}, {0, 0, 0}, {1.446, 1.545, 1.739})
POLYCIRC_PRICE_IN_C(term_past_32, {1.684, 3.009, 3.717}, {0, 0, 0}, {0.044, 2.297, 0.843})
POLYCIRC_PRICE_IN_C(term_past_512, {7.671, 0, 3.231}, {0, 0.188, 3.493}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(late_term, {1.387, 6.917, 5.452}, {0, 0, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(filter_factor, {8.632, 9.255, 6.279}, {0, 0, 0}, {1.127, 2.247, 1.777})
POLYCIRC_PRICE_IN_C(uneven_factor, {2.819, 1.595, 5.917}, {0, 0, 0}, {0.403, 0.531, 0.88})
POLYCIRC_PRICE_IN_C(pool_sum, {0, 0, 0}, {0, 0, 0}, {5.045, 6.283, 8.447})
POLYCIRC_PRICE_IN_C(pool_absolute_sum, {0, 0, 0}, {0, 0, 0}, {7.916, 8.797, 7.643})
POLYCIRC_PRICE_IN_C(pool_extreme, {0, 0, 0}, {0, 0, 0}, {7.456, 7.381, 5.714})
POLYCIRC_PRICE_IN_C(pool_above, {0, 0, 0}, {0, 0, 0}, {5.973, 6.341, 4.557})
POLYCIRC_PRICE_IN_C(pool_crossings, {0, 0, 0}, {0, 0, 0}, {10.002, 13.172, 7.699})
POLYCIRC_PRICE_IN_C(pool_call, {13.45, 13.847, 11.177}, {0, 0, 0}, {15.173, 15.873, 14.76})
POLYCIRC_PRICE_IN_C(pool_cut, {3.221, 5.305, 3.354}, {0.86, 0.829, 1.396}, {9.227, 13.458, 6.521})
POLYCIRC_PRICE_IN_C(pool_start, {5.262, 3.395, 7.206}, {0.033, 0, 0.216}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(pool_past_64, {0.389, 6.277, 0.137}, {1.273, 1.717, 0.671}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(pool_past_512, {4.254, 5.409, 5.934}, {0, 0, 0.244}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(measure_past_64, {1.399, 4.232, 5.553}, {0, 0.025, 0}, {0, 0, 0})
POLYCIRC_PRICE_IN_C(measuring, {86.342, 114.53, 134.89}, {21.213, 27.674, 32.82}, {6.466, 5.014, 6.553})
POLYCIRC_PRICE_IN_LOGIC(total_bit, {1.37, 2.233, 1.648, 2.914}, {0, 0.227, 0.197, 0.251})  // guessed: 1, 0.3
POLYCIRC_PRICE_IN_LOGIC(pair_bit, {1.903, 1.902, 1.76, 1.669}, {0, 0.238, 0.233, 0.235})  // guessed: 1.5, 0.2
POLYCIRC_PRICE_IN_LOGIC(delayed_bit, {0.118, 0.19, 0.136, 0.468}, {0, 0.882, 0.005, 0.602})  // guessed: 0.05, 1
POLYCIRC_PRICE_IN_LOGIC(filter_bit, {0.871, 2.275, 0.382, 3.532}, {0, 0.715, 0.233, 1.566})  // guessed: 1, 0.3
POLYCIRC_PRICE_IN_LOGIC(filter_term_bit, {0.927, 1.062, 2.047, 2.774}, {0, 0.158, 0.136, 0.176})  // guessed: 2, 0.1
POLYCIRC_PRICE_IN_LOGIC(pool_phase_bit, {0.085, 0.575, 0.91, 1.374}, {0, 0.077, 0.07, 0.084})  // guessed: 0.4, 0.05
POLYCIRC_PRICE_IN_LOGIC(code_bit, {0.357, 0.404, 0.44, 0.601}, {0, 0.809, 0.323, 1.439})  // guessed: 1, 0.5
POLYCIRC_PRICE_IN_LOGIC(lone_code_bit, {2.249, 2.054, 2.261, 3.216}, {0, 0.554, 0.239, 0.927})  // guessed: 1.5, 0.5
POLYCIRC_PRICE_IN_LOGIC(handed_on_bit, {0.471, 0.568, 0.603, 0.741}, {0, 0.193, 0.125, 0.196})  // guessed: 1, 0.1
POLYCIRC_PRICE_IN_LOGIC(cut_bit, {0.281, 0.162, 0.239, 0.27}, {0, 0.033, 0.033, 0.035})  // guessed: 0.3, 0.02
POLYCIRC_PRICE_IN_LOGIC(count_bit, {2.424, 2.121, 3.058, 3.125}, {0, 0.41, 0.467, 1.081})  // guessed: 1.7, 0.2
POLYCIRC_PRICE_IN_LOGIC(extreme_bit, {1.193, 1.793, 1.449, 2.199}, {0, 0.566, 0.518, 0.534})  // guessed: 2.5, 0.5
POLYCIRC_PRICE_IN_LOGIC(sum_bit, {1.778, 1.796, 2.328, 2.912}, {0, 0.422, 0.349, 0.403})  // guessed: 2, 0.3
POLYCIRC_PRICE_IN_LOGIC(negated_bit, {1.01, 0.992, 0.895, 1.693}, {0, 0.064, 0.062, 0.063})  // guessed: 1, 0.05
POLYCIRC_PRICE_IN_LOGIC(phase_bit, {1.312, 2.298, 3.316, 2.589}, {0, 1.878, 0.736, 4.759})  // guessed: 3, 2
POLYCIRC_PRICE_IN_LOGIC(replay_bit, {10.605, 16.829, 17.639, 18.072}, {0, 8.424, 5.922, 11.962})  // guessed: 13, 3
POLYCIRC_PRICE_IN_C(length_series, {160, 170, 200}, {24, 24, 32}, {50, 65, 50})
POLYCIRC_PRICE_IN_LOGIC(vector_length, {350, 480, 480, 480}, {0, 90, 90, 90})  // guessed: 380, 80
POLYCIRC_PRICE_IN_C(guarded_channel, {20, 24, 24}, {0, 0, 0}, {60, 80, 60})
POLYCIRC_PRICE_IN_C(guarded_value, {140, 140, 180}, {40, 48, 40}, {16, 26, 20})
POLYCIRC_PRICE_IN_C(guarded_fitting, {50, 50, 60}, {8, 8, 8}, {7, 10, 7})
