#pragma once

#include <functional>
#include <memory>
#include <string>

#include "data/recordings.hpp"
#include "model/target.hpp"

namespace polycirc::host {

/// Runs a target with the host beside it, and compares every class and every score.
class Lockstep {
 public:
  /// With no `target`, the host runs alone. The model must outlive it.
  Lockstep(const Model& model, bool learner, std::string name = "host",
           std::unique_ptr<Target> target = nullptr);

  /// Takes each batch of the target's answers, and where in `rows` it starts.
  using Consumer = std::function<void(std::size_t first_row, const Answers& answers)>;
  void classify(RowSpan rows, const Consumer& consume);

  /// Takes each of a detector's answers, and the recording's sample at which it comes.
  using Hearer = std::function<void(std::uint64_t sample, const Answer& answer)>;
  /// From a fresh start. After the recording, its last sample is held for `overrun` more.
  void listen(const Recording& recording, std::uint64_t overrun, const Hearer& hear);

  /// Teaches the rows in a new order for each epoch, the same on every target. Returns the target's
  /// counters, which are compared too.
  std::vector<std::int8_t> learn(RowSpan rows, std::span<const std::uint32_t> labels,
                                 std::uint32_t epochs, std::uint64_t seed);
  /// Call it once those are saved.
  void mark_copied() { active().mark_copied(); }

  [[nodiscard]] bool is_host() const { return !target_; }
  [[nodiscard]] std::uint64_t mismatches() const { return mismatches_; }
  [[nodiscard]] RowCost cost() const { return is_host() ? RowCost{} : target_->cost(); }
  /// Fails with the first difference, if there was one.
  void require_agreement() const;

 private:
  [[nodiscard]] Target& active() const { return is_host() ? *host_ : *target_; }
  /// `numbers` are the rows' places in the data.
  Answers run(RowSpan rows, std::span<const std::uint32_t> labels,
              std::span<const std::uint32_t> numbers);
  void record_mismatch(std::string description);
  void with_finish(const std::function<void()>& job);

  const Model& model_;
  std::string name_;
  std::unique_ptr<Target> target_;
  std::unique_ptr<Target> host_;
  std::uint64_t mismatches_ = 0;
  std::string first_mismatch_;
};

}  // namespace polycirc::host
