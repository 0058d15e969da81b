#include "firmware/print.hpp"
#include "firmware/runtime.hpp"

extern "C" {
int predict(const std::uint8_t* row);
/// Each row is its features, a byte each, and then its class.
extern const std::uint8_t rows[];  // NOLINT(modernize-avoid-c-arrays)
extern const std::uint32_t row_count, feature_count;
}

/// Prints the rows that were right, and the timer's ticks for them all.
void polycirc::firmware::run(std::span<std::byte> /*free_memory*/) {
  std::uint32_t right = 0;
  std::uint32_t ticks = 0;
  const std::uint8_t* row = rows;
  for (std::uint32_t left = row_count; left > 0; --left, row += feature_count + 1) {
    platform::start_timer();
    const int answer = predict(row);
    ticks += platform::read_timer();
    if (answer == row[feature_count]) ++right;
  }
  print(right);
  print(" ");
  print(ticks);
  print("\n");
  for (;;) platform::receive();
}
