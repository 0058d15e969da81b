#pragma once

#include "frame_examples.hpp"
#include "stack.hpp"

namespace polycirc::host {

/// Teaches layers to tell classes apart, by a softmax of weighted sums of their mean codes. Tables
/// then take its place.
class ClassCourse : public Course {
 public:
  /// The first three must outlive it.
  ClassCourse(const SignalJob& job, const FrameExamples& examples,
              std::span<const std::uint32_t> windows, const CodeLayer::Shape& last);

  [[nodiscard]] std::size_t score_count() const override { return job_.classes.size(); }
  void draw_batch(Random& random) override;
  void write_frames(std::size_t example, Random& random, std::vector<std::uint8_t>& codes) override;
  void reverse(std::size_t example, std::span<const std::int16_t> codes, Random& random,
               const Head& head) override;

 private:
  const SignalJob& job_;
  const FrameExamples& examples_;
  std::span<const std::uint32_t> windows_;
  std::size_t width_;
  std::uint32_t top_code_;
  /// An example is drawn from any one of these, which are the classes if they are to count alike.
  std::vector<std::vector<std::uint32_t>> urns_;
  std::array<std::uint32_t, batch_examples> batch_ = {};
};

}  // namespace polycirc::host
