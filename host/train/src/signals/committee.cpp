#include "entrants.hpp"

#include "../choice.hpp"
#include "../loop/batches.hpp"
#include "model/examples.hpp"

namespace polycirc::host {
namespace {

/// Rows of codes as the encoder's bits. The copies are their noise.
class ComparedCodes : public ExampleSource {
 public:
  ComparedCodes(const CodeMatrix& codes, std::span<const std::uint32_t> rows,
                std::span<const EncodedBit> bits)
      : count_(bits.size()), packed_(rows.size() * stride()) {
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const std::span<const std::int32_t> row = codes[rows[i]];
      std::uint8_t* const bytes = &packed_[i * stride()];
      for (std::size_t b = 0; b < count_; ++b)
        bytes[b / 8] |= static_cast<std::uint8_t>(
            (row[bits[b].position / 4] > bits[b].threshold ? 1U : 0U) << (b % 8));
    }
    for (std::size_t byte = 0; byte < spread_.size(); ++byte) {
      for (std::size_t b = 0; b < 8; ++b) spread_.at(byte).at(b) = (byte >> b) & 1U;
    }
  }

  void write(std::size_t row, Random& /*random*/, std::uint8_t* bits,
             std::vector<std::uint8_t>& /*scratch*/) const override {
    for (const std::uint8_t byte : std::span(packed_).subspan(row * stride(), stride()))
      bits = std::ranges::copy(spread_[byte], bits).out;
  }

  void prefetch(std::size_t row) const override {
    prefetch_bytes(&packed_[row * stride()], stride());
  }

 private:
  [[nodiscard]] std::size_t stride() const { return (count_ + 7) / 8; }

  std::size_t count_;
  std::vector<std::uint8_t> packed_;
  std::array<std::array<std::uint8_t, 8>, 256> spread_ = {};
};

/// Each threshold is the median of four rows' codes, so they follow the codes' distribution.
std::vector<EncodedBit> draw_bits(const CodeMatrix& codes, std::span<const std::uint32_t> rows,
                                  std::size_t wanted, Random random) {
  const std::size_t each = (wanted + codes.columns / 2) / codes.columns;
  std::vector<EncodedBit> bits;
  for (std::uint32_t column = 0; column < codes.columns; ++column) {
    for (std::size_t i = 0; i < std::max<std::size_t>(each, 1); ++i) {
      std::array<std::int64_t, 4> drawn = {};
      for (std::int64_t& code : drawn)
        code = codes[rows[random.below(static_cast<std::uint32_t>(rows.size()))]][column];
      std::ranges::sort(drawn);
      // Where many codes tie at the top, none would be above it.
      const std::int64_t tie = drawn[1] == drawn[3] && drawn[0] < drawn[3] ? 1 : 0;
      bits.push_back(
          {4 * column, FeatureType::i32, Comparison::greater, ((drawn[1] + drawn[2]) >> 1) - tie});
    }
  }
  return bits;
}

std::uint32_t committee_tables(const SignalJob& job, unsigned haste) {
  constexpr std::size_t most = 2400;
  return std::max(
      8U, static_cast<std::uint32_t>(std::min(most, 20 * most / job.classes.size())) / haste);
}

/// Its model reads the bank's codes.
Training train_committee(const SignalJob& job, const Measured& measured,
                         std::span<const std::uint32_t> rows, const Effort& effort) {
  Job codes_job = job_for_codes(job, measured.bank, rows.size());
  const auto classes = static_cast<std::uint32_t>(job.classes.size());
  constexpr unsigned fan_in = 4;
  constexpr std::size_t bits_for_a_pin = 3;
  const std::uint32_t tables = committee_tables(job, effort.haste);
  const std::vector<EncodedBit>& bits = codes_job.encoder.bits =
      draw_bits(measured.codes, rows, bits_for_a_pin * tables * fan_in, Random(job.options.seed));

  const unsigned weight_bits = std::min(4U, job.options.counter_bits.value_or(4));
  TrainingPlan plan =
      plan_training(codes_job.shape, bits.size(), {weight_bits, fan_in, tables}, job.options);
  // Every table moves at each lesson, so the margin goes with their number. A wider one keeps more
  // rows teaching, which regularises, so it narrows as a class has more examples.
  const std::uint32_t full_lead = tables << weight_bits;
  const auto thousandths = static_cast<std::uint32_t>(
      25 + std::min<std::size_t>(30, std::size_t{1200} * classes / job.labels.size()));
  plan.training_margin = full_lead * thousandths / 1000;
  plan.temperature_tenths = std::max(1U, 2 * plan.training_margin);
  plan.device_margin = job.options.margin.value_or(std::max(1U, full_lead / 64));
  const std::size_t lessons =
      std::min<std::size_t>(std::max(10 * rows.size(), std::size_t{3000} * classes), 200'000);
  plan.epochs = job.options.epochs.value_or(
      static_cast<std::uint32_t>(lessons / std::min(effort.haste, 2U) / rows.size() + 1));
  plan.batch_size = std::min(plan.batch_size, 4 * classes);
  plan.wiring_percent = 0;
  plan.max_candidates = plan.review_period = 1;
  plan.seeks_promising_bits = plan.meets_strangers = false;
  plan.threads = std::min(plan.threads, effort.threads);
  return train_classifier(codes_job, ComparedCodes(measured.codes, rows, bits),
                          labels_for_codes(job, measured, rows), plan);
}

}  // namespace

Training Committee::train(const Contest& contest, const std::optional<Trial>& trial) {
  note_if_sampled(job_, measured);
  Training training = train_committee(job_, measured, measured.all_rows(), {});
  FittedRanges ranges =
      fit_ranges(job_for_codes(job_, measured.bank, 0).encoder.watches, measured.codes.as_rows(),
                 measured.rows_of(contest.splits()), job_.options);
  training.model = with_front_end(job_, measured.bank, *training.model, ranges);
  training.validation = trial.value().card;
  conclude(training, trial, std::move(ranges), job_.options);
  return training;
}

Trial Committee::try_on(const Split& rows, const Effort& effort) const {
  const StoredModel model = train_committee(job_, measured, rows.training, effort).model;
  Examples held_out{{.bytes = {}, .row_bytes = model->row_bytes()}, {}};
  for (const std::uint32_t row : rows.held_out) {
    const auto* const first = reinterpret_cast<const std::uint8_t*>(measured.codes[row].data());
    held_out.rows.bytes.insert(held_out.rows.bytes.end(), first, first + model->row_bytes());
    held_out.labels.push_back(measured.labels[row]);
  }
  // As a whole committee would have scored them.
  Trial trial = try_model(*model, held_out);
  for (std::uint32_t& score : trial.scores)
    score = score * committee_tables(job_, 1) / committee_tables(job_, effort.haste);
  return trial;
}

}  // namespace polycirc::host
