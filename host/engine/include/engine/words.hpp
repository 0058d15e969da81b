#pragma once

#include <cstdint>
#include <optional>
#include <vector>

// What passes between the host and an engine, on a serial line or through a bench. The benches
// include this file too, so it needs no other.

namespace polycirc::engine {

enum class Tag : std::uint8_t {
  /// A request, and the reply, which comes once the engine has done all that it can.
  status,
  /// It forgets its model. With a value of 1, its samples then come by this line.
  reset,
  /// A byte of an image.
  image,
  last_image,
  /// A channel of a sample, or a number of an answer.
  value,
  last_value,
  /// The first number of an answer, unless that is a detector's "nothing".
  answer,

  // The rest are between the host and a bench, and never on a board's line.

  /// Asks for the clocks since it last said, in two halves. Of the engine alone, they are those
  /// in which it worked.
  clocks = 16,
  /// The next byte in the flash, from the image's address on.
  flash,
  /// Powers the board up afresh. The flash is then emptied, for the next time.
  power,
  /// One more sample's time passes, in which the microphone hears this.
  sound,
  button,
  /// The answer's pins at a strobe, and the LED in bit 8.
  strobe,
  /// Asks for the other pins, and takes no time. The reply is as for `status`, with the LED in
  /// place of `loaded`.
  pins,
};

/// The bits of a status.
inline constexpr std::uint16_t loaded = 1;
inline constexpr std::uint16_t refused = 2;
inline constexpr std::uint16_t overrun = 4;

/// From the engine's three pins.
constexpr std::uint16_t status_of(bool is_loaded, bool is_refused, bool has_overrun) {
  return static_cast<std::uint16_t>((is_loaded ? loaded : 0) | (is_refused ? refused : 0) |
                                    (has_overrun ? overrun : 0));
}

struct Word {
  Tag tag = Tag::status;
  std::uint16_t value = 0;

  /// Its reply has the same tag.
  [[nodiscard]] bool is_request() const {
    return tag == Tag::status || tag == Tag::clocks || tag == Tag::pins;
  }
  /// Only the first of its three bytes has the top bit set.
  void append_to(std::vector<std::uint8_t>& bytes) const {
    const unsigned bits = static_cast<unsigned>(tag) << 16 | value;
    for (const unsigned byte : {bits >> 14 | 0x80, bits >> 7 & 0x7F, bits & 0x7F})
      bytes.push_back(static_cast<std::uint8_t>(byte));
  }
  friend bool operator==(const Word&, const Word&) = default;
};

using Words = std::vector<Word>;

/// One of an answer's numbers, by the engine's `m_axis_tuser` and `m_axis_tlast`.
constexpr Word given(std::uint16_t number, bool is_answer, bool is_last) {
  return {is_last ? Tag::last_value : is_answer ? Tag::answer : Tag::value, number};
}

inline Words image_words(const std::vector<std::uint8_t>& image) {
  Words words;
  words.reserve(image.size());
  for (const std::uint8_t byte : image) words.push_back({Tag::image, byte});
  words.back().tag = Tag::last_image;
  return words;
}

/// Finds the words among bytes, wherever those start.
class WordReader {
 public:
  std::optional<Word> take(std::uint8_t byte) {
    bits_ = bits_ << 7 | (byte & 0x7FU);
    awaited_ = byte >= 0x80 ? 4 : awaited_ / 2;
    if (awaited_ != 1) return std::nullopt;
    return Word{static_cast<Tag>(bits_ >> 16 & 31), static_cast<std::uint16_t>(bits_)};
  }

 private:
  unsigned bits_ = 0;
  unsigned awaited_ = 0;
};

}  // namespace polycirc::engine
