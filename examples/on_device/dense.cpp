// Trains a small dense network in fixed point. This one file is built for a Cortex-M0 and for the
// host, and both end with the same parameters, bit for bit.

#include "firmware/print.hpp"
#include "firmware/runtime.hpp"
#include "iris.hpp"
#include "polycirc/algebra/fixed.hpp"
#include "polycirc/bits/crc32.hpp"
#include "polycirc/learn/losses.hpp"
#include "polycirc/learn/optimisers.hpp"
#include "polycirc/models/activations.hpp"
#include "polycirc/models/linear.hpp"

namespace polycirc::firmware {
namespace {

using Q = Fixed<16>;

Vector<Q, features> centred(std::uint32_t flower) {
  constexpr std::array<std::int32_t, features> middle = {60, 30, 40, 12};
  Vector<Q, features> x;
  for (std::uint32_t f = 0; f < features; ++f)
    x[f] = Q::ratio(measurement(flower, f) - middle[f], 10);
  return x;
}

}  // namespace

void run(std::span<std::byte> /*free_memory*/) {
  const auto network = dense<Q, features, 8, Relu>() >> dense<Q, 8, 3>();
  Random random(1);
  auto parameters = random_parameters(network, random);
  Learner learner(descend(Momentum(parameters, Q::ratio(1, 2)), Q::ratio(1, 100)), network,
                  SoftmaxCrossEntropyLoss<Q, 3>());
  for (int step = 0; step < 5000; ++step) {
    const std::uint32_t flower = random.below(flowers);
    if (!is_held_out(flower)) learner.step(centred(flower), one_hot<Q, 3>(species(flower)));
  }

  std::uint32_t right = 0;
  for (std::uint32_t flower = 0; flower < flowers; ++flower) {
    if (is_held_out(flower) && argmax<Q>(learner.predict(centred(flower))) == species(flower))
      ++right;
  }
  print(right);
  print(" of 30 held-out flowers right, with parameters whose CRC is ");
  print(crc32({reinterpret_cast<const std::uint8_t*>(parameters.data()), sizeof parameters}));
  print("\n");
  for (;;) platform::receive();
}

}  // namespace polycirc::firmware
