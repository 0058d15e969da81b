#pragma once

#include <cstdint>
#include <span>

#include "polycirc/link/frame.hpp"

namespace polycirc::firmware {

/// The last section of a learner's model, which stands in for the names that were stripped. It has
/// a fixed place, since the store needs it before any model is opened.
struct Identity {
  static constexpr const char* tag = "mean";

  /// Zeros if the model has no such section.
  static Identity of(std::span<const std::uint8_t> model) {
    constexpr std::uint32_t tag_as_word = 0x6E61656D;
    constexpr std::size_t from_end = 8 + sizeof(Identity) + link::checksum_bytes;
    if (model.size() < from_end) return {};
    link::FieldReader fields(model.last(from_end));
    if (fields.integer(4) != tag_as_word || fields.integer(4) != sizeof(Identity)) return {};
    return {.meaning_id = fields.integer(4), .bare_checksum = fields.integer(4)};
  }

  std::uint32_t meaning_id = 0;
  /// The model's checksum without this section, under which earlier firmware stored its records.
  std::uint32_t bare_checksum = 0;
};

}  // namespace polycirc::firmware
