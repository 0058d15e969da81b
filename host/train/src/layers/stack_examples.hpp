#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "polycirc/random.hpp"
#include "stages/stored_model.hpp"

namespace polycirc::host {

/// The training examples of layers. Their codes are what the first layer takes, in the order of
/// `Patches`.
class StackExamples {
 public:
  StackExamples() = default;
  StackExamples(const StackExamples&) = delete;
  StackExamples& operator=(const StackExamples&) = delete;
  virtual ~StackExamples() = default;

  virtual void write(std::uint32_t example, std::vector<std::uint8_t>& codes) const = 0;
  /// The same as it might have been. One of the `others` may be mixed in.
  virtual void write_altered(std::uint32_t example, std::span<const std::uint32_t> others,
                             Random& random, std::vector<std::uint8_t>& codes) const = 0;
  /// The row that a model takes for it.
  virtual void write_row(std::uint32_t example, std::span<std::uint8_t> row) const = 0;
  /// Puts the first stage before the layers and the pool, and those before a model of their codes.
  [[nodiscard]] virtual StoredModel model_with(std::vector<ModelSection> stages,
                                               const Model& tables) const = 0;
};

}  // namespace polycirc::host
