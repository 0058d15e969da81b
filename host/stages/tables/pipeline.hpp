#pragma once

#include <string>
#include <vector>

#include "text/source_text.hpp"

namespace polycirc::hw {

struct Signal {
  /// A name, a part of one, or a constant.
  std::string text;
  unsigned width = 1;
  bool is_constant = false;

  /// With zeros above it.
  [[nodiscard]] std::string widened(unsigned to) const;
};

/// Writes the body of a module that computes in layers, any of which may end in registers.
class Pipeline {
 public:
  /// For each layer, whether it ends in registers.
  explicit Pipeline(std::vector<bool> registered) : registered_(std::move(registered)) {}

  [[nodiscard]] text::Lines& body() { return body_; }
  [[nodiscard]] unsigned layer() const { return layer_; }
  [[nodiscard]] bool ends_in_registers() const { return registered_.at(layer_); }
  /// The ports `aclk` and `load_i`, or nothing if no layer has registers.
  [[nodiscard]] std::string clock_ports() const;

  /// Declares a wire of this layer.
  Signal wire(const std::string& name, unsigned width, const std::string& value);
  /// Returns the signal as the next layer sees it. Everything that goes on must pass through here.
  Signal carry(const std::string& name, const Signal& signal);
  void end_layer();

 private:
  std::vector<bool> registered_;
  unsigned layer_ = 0;
  unsigned stage_ = 0;
  text::Lines body_;
  text::Lines loads_;
};

}  // namespace polycirc::hw
