#pragma once

#include "../job.hpp"
#include "model/picture_change.hpp"
#include "model/rows.hpp"
#include "polycirc/stages/layer.hpp"
#include "stack_examples.hpp"

namespace polycirc::host {

/// Every training picture. The job must outlive it.
class PictureExamples : public StackExamples {
 public:
  /// If it `hides_parts`, most altered pictures also lose a rectangle.
  PictureExamples(const Job& job, const Dataset& data, const PictureLines& lines, bool hides_parts)
      : job_(job),
        rows_(quantise(data, job.encoder.features)),
        lines_(lines),
        hides_parts_(hides_parts) {}

  void write(std::uint32_t example, std::vector<std::uint8_t>& codes) const override;
  /// It is moved and mirrored as the options allow, and its brightness and contrast change.
  void write_altered(std::uint32_t example, std::span<const std::uint32_t> others, Random& random,
                     std::vector<std::uint8_t>& codes) const override;
  void write_row(std::uint32_t example, std::span<std::uint8_t> row) const override;
  [[nodiscard]] StoredModel model_with(std::vector<ModelSection> stages,
                                       const Model& tables) const override;

 private:
  void write(std::uint32_t example, const PictureChange& change,
             std::vector<std::uint8_t>& codes) const;
  void hide_part(Random& random, std::span<std::uint8_t> codes) const;

  const Job& job_;
  Rows rows_;
  PictureLines lines_;
  bool hides_parts_;
};

}  // namespace polycirc::host
