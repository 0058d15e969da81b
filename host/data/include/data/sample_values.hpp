#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace polycirc::host {

/// The numbers of a recording. Those of 16-bit sound are kept in 16 bits, so that hours of it fit.
/// Streamed ones are not kept at all, but made anew for each reading.
class SampleValues {
 public:
  /// Takes the next few whole samples, and returns whether it wants more.
  using Sink = std::function<bool(std::span<const double>)>;
  /// Gives them all, from the first. Several threads may call it at once.
  using Source = std::function<void(const Sink&)>;

  SampleValues() = default;
  SampleValues(std::vector<double> values);  // NOLINT(google-explicit-constructor): it stands in
  SampleValues(std::size_t size, Source source) : streamed_(size), source_(std::move(source)) {}

  [[nodiscard]] std::size_t size() const { return doubles_.size() + pcm_.size() + streamed_; }
  [[nodiscard]] bool is_streamed() const { return source_ != nullptr; }
  /// Not for streamed ones.
  [[nodiscard]] double operator[](std::size_t i) const {
    return pcm_.empty() ? doubles_[i] : pcm_[i] / full_scale;
  }
  /// What they count for toward `max_recorded_values`.
  [[nodiscard]] std::size_t weight() const { return doubles_.size() + pcm_.size() / 8; }

  void read(std::size_t channels, const Sink& sink) const;
  /// Streams a part of them, which is of whole samples.
  [[nodiscard]] SampleValues part(std::size_t channels, std::size_t first, std::size_t count) const;
  /// Streams them through a `change` to each few samples, which leaves `size` in all. Each reading
  /// starts with a fresh copy of that.
  [[nodiscard]] SampleValues changed(std::size_t channels, std::size_t size,
                                     std::function<void(std::vector<double>&)> change) &&;

  [[nodiscard]] std::vector<double> copy(std::size_t first, std::size_t count) const;
  /// To change them. From then on they take a double each.
  std::vector<double>& as_doubles();

 private:
  static constexpr double full_scale = 32'768;

  /// At most one of the three holds them.
  std::vector<double> doubles_;
  std::vector<std::int16_t> pcm_;
  std::size_t streamed_ = 0;
  Source source_;
};

}  // namespace polycirc::host
