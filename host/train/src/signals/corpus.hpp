#pragma once

#include "alterations.hpp"
#include "train/splits.hpp"
#include "train/train.hpp"

namespace polycirc::host {

/// Copy 0 of a window is as it was recorded, unless --turn is given. Each other is altered in a way
/// of its own.
struct Variant {
  std::uint32_t window = 0;
  std::uint32_t copy = 0;
};

/// A front end's codes, a row for each example.
struct CodeMatrix {
  std::size_t columns = 0;
  std::vector<std::int32_t> cells = {};

  [[nodiscard]] std::size_t rows() const { return cells.size() / columns; }
  [[nodiscard]] RowSpan as_rows() const {
    return {{reinterpret_cast<const std::uint8_t*>(cells.data()), 4 * cells.size()}, 4 * columns};
  }
  [[nodiscard]] std::span<const std::int32_t> operator[](std::size_t row) const {
    return std::span(cells).subspan(row * columns, columns);
  }
};

/// The training recordings as codes, and the examples that are cut from them. No window is stored.
class Corpus {
 public:
  Corpus(const Recordings& recordings, const SignalOptions& signal, const TrainOptions& options);

  /// Fills a row of `framing`.
  void write(Variant variant, Alterations most, std::span<std::uint8_t> row) const;
  [[nodiscard]] CodeMatrix measure(const FrontEnd& front_end, std::span<const Variant> variants,
                                   const Alterations& most) const;

  Framing framing;
  RecordingLayout layout;
  std::vector<NamedFeature> channels;
  std::vector<Window> windows;
  /// A row for each window, with its label and its group.
  Dataset examples;
  Sensor sensor;
  bool has_equal_lengths = true;

 private:
  std::vector<std::vector<std::int16_t>> codes_;
  std::uint64_t seed_;
  unsigned threads_;
};

inline constexpr double lowest_audio_hz = 4000;

void set_rate(double rate_hz, Framing& framing);
/// Whether its rate is that of sound.
bool may_be_speech(const Corpus& corpus);

/// Splits of the windows that keep each group, or else each recording, on one side. A class that
/// has only one recording is cut in time instead, with a note.
std::vector<Split> split_windows(const Corpus& corpus, const TrainOptions& options);

}  // namespace polycirc::host
