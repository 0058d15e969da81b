#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "firmware/device.hpp"
#include "host/support/channel.hpp"

namespace polycirc::test {

/// The firmware's own `Device`, running in this process at the far end of a line. One may exist at
/// a time, since it stands behind the `platform` functions.
class SimulatedBoard : public host::Channel {
 public:
  /// Changes a transmission on its way.
  using Fault = std::function<void(std::vector<std::uint8_t>& bytes)>;

  explicit SimulatedBoard(std::span<const std::uint8_t> built_in_model,
                          std::size_t ram_bytes = 1 << 16);
  ~SimulatedBoard() override;

  void restart();

  void send(std::span<const std::uint8_t> bytes, host::Duration patience) override;
  std::vector<std::uint8_t> receive(host::Duration patience) override;
  [[nodiscard]] std::string name() const override { return "the simulated board"; }

  Fault to_board = [](auto&) {};
  Fault to_host = [](auto&) {};
  /// What the firmware has sent and the host has yet to receive.
  std::vector<std::uint8_t> sent;

 private:
  std::vector<std::uint8_t> built_in_model_;
  std::vector<std::byte> ram_;
  std::optional<firmware::Device> device_;
};

}  // namespace polycirc::test
