#include "one_score.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>

#include "support/progress.hpp"

namespace polycirc::host {
namespace {

constexpr double usual_false_alarm_rate = 0.01;
constexpr std::uint32_t usual_memory_rows = 4096;

/// One of the highest, or of the lowest, in some feature.
std::uint32_t outlying_row(const CodeColumns& normal, Random& random) {
  constexpr int rivals = 50;
  const std::vector<std::uint32_t>& codes =
      std::next(normal.begin(), random.below(static_cast<std::uint32_t>(normal.size())))->second;
  const bool is_high = random.below(2) == 0;
  const auto rows = static_cast<std::uint32_t>(codes.size());
  std::uint32_t best = random.below(rows);
  for (int i = 0; i < rivals; ++i) {
    const std::uint32_t row = random.below(rows);
    if (is_high ? codes[row] > codes[best] : codes[row] < codes[best]) best = row;
  }
  return best;
}

/// Rows that should score high. Of each eight, three have some features of other rows, two have
/// some at an end of their type, and three are real rows from a feature's tail.
CodeColumns strangers_among(const CodeColumns& normal, std::size_t count, Random& random) {
  const auto rows = static_cast<std::uint32_t>(normal.begin()->second.size());
  CodeColumns strangers;
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_extreme = i % 8 < 2;
    const bool is_real = i % 8 >= 5;
    const std::uint32_t own = is_real ? outlying_row(normal, random) : random.below(rows);
    const std::uint32_t changes_in_256 = is_real ? 0 : random.below(is_extreme ? 128 : 256);
    for (const auto& [position, codes] : normal) {
      strangers[position].push_back(random.below(256) >= changes_in_256 ? codes[own]
                                    : is_extreme                        ? 0 - random.below(2)
                                                 : codes[random.below(rows)]);
    }
  }
  return strangers;
}

class NoveltyTrainer {
 public:
  NoveltyTrainer(const Job& job, const Dataset& data, const TrainingPlan& plan,
                 std::span<const Split> splits)
      : plan_(plan),
        bits_(job.encoder.bits),
        format_(plan.counter_bits),
        rate_(job.options.false_alarm_rate.value_or(usual_false_alarm_rate)),
        memory_(std::bit_ceil(job.options.memory_rows.value_or(usual_memory_rows))),
        random_(job.options.seed) {
    // In a random order, so that the first are a fair sample. More would change little.
    std::vector<std::uint32_t> chosen = numbers_below(data.rows);
    random_.shuffle(std::span(chosen));
    rows_ = std::min(data.rows, std::max(4 * memory_, static_cast<std::size_t>(100 / rate_)));
    chosen.resize(rows_);
    normal_ = columns_of(quantise(data, job.encoder.features).view(), chosen, bits_);
    strangers_ = strangers_among(normal_, stranger_scores_.size(), random_);

    for (const Split& split : splits) {
      Split& own = splits_.emplace_back();
      for (std::uint32_t i = 0; i < rows_; ++i) {
        if (std::ranges::binary_search(split.training, chosen[i])) own.training.push_back(i);
        if (std::ranges::binary_search(split.held_out, chosen[i])) own.held_out.push_back(i);
      }
      fresh_scores_.resize(fresh_scores_.size() + own.held_out.size());
    }
    list_bits();
  }

  /// Returns the table's counters.
  Entries add_table(std::vector<std::uint32_t>& pins) {
    const std::vector<std::uint32_t> own = choose_pins();
    pins.insert(pins.end(), own.begin(), own.end());
    const Addresses addresses = addresses_of(normal_, rows_, own, bits_);
    auto score = fresh_scores_.begin();
    for (const Split& split : splits_) {
      Addresses seen(split.training.size());
      std::ranges::transform(split.training, seen.begin(), [&](auto i) { return addresses[i]; });
      const Entries weights = weights_after(seen);
      for (const std::uint32_t i : split.held_out) *score++ += weights[addresses[i]];
    }
    return counters_after(addresses);
  }

  [[nodiscard]] AlarmHead alarm() const {
    // The mean of the blocks' peaks is passed less often than one of them is.
    const double block_rows = std::clamp(0.6 / rate_, 1.0, double{AlarmHead::max_block_rows});
    AlarmHead head{
        .block_rows = static_cast<std::uint32_t>(block_rows),
        .forgetting_bits = static_cast<std::uint32_t>(std::countr_zero(memory_)) - plan_.fan_in};
    std::vector<int> scores = fresh_scores_;
    std::ranges::sort(scores, std::greater());
    // A fresh row is as likely to fall in any of the gaps between these.
    const auto gaps = static_cast<std::size_t>(rate_ * static_cast<double>(scores.size() + 1));
    if (gaps == 0 && plan_.epochs > 0) {
      warn(fmt::format(
          "{} cannot show a false alarm rate of {:g}. Expect about 1 in {}, or give more rows.",
          counted(scores.size(), "held-out row"), rate_, with_commas(scores.size() + 1)));
    }
    if (scores.empty()) return head;
    head.state.level = static_cast<std::uint32_t>(scores[std::max<std::size_t>(gaps, 1) - 1])
                       << AlarmHead::fraction_bits;
    head.state.lessons = AlarmHead::settling_blocks * head.block_rows;
    return head;
  }

 private:
  /// A feature is drawn by its bits, but no more often for having over eight.
  void list_bits() {
    for (std::uint32_t bit = 0; bit < bits_.size(); ++bit)
      bits_at_[bits_[bit].position].push_back(bit);
    for (std::uint32_t bit = 0; bit < bits_.size(); ++bit) {
      const Addresses values = addresses_of(normal_, rows_, {&bit, 1}, bits_);
      const auto ones = static_cast<std::size_t>(std::ranges::count(values, 1));
      const std::size_t fewer = std::min(ones, rows_ - ones);
      if (fewer == 0) fences_.push_back(bit);
      if (200 * fewer >= rows_ && 20 * fewer <= rows_) tails_.push_back(bit);
    }
    for (const auto& [position, bits] : bits_at_)
      tickets_.insert(tickets_.end(), std::min<std::size_t>(bits.size(), 8), position);
  }

  template <class T>
  T one_of(const std::vector<T>& items) {
    return items[random_.below(static_cast<std::uint32_t>(items.size()))];
  }

  /// Of a few random tables, the one that best catches the strangers that have so far got away.
  std::vector<std::uint32_t> choose_pins() {
    constexpr unsigned tries = 8;
    const bool reads_tail = !tails_.empty() && random_.below(4) < 3;
    const std::size_t sample = std::min(rows_, std::max<std::size_t>(memory_, 1024));
    const auto full = static_cast<double>(weight_of(format_.highest()));
    std::vector<std::uint32_t> best;
    std::vector<int> best_weights;
    double most = -1;
    for (unsigned i = 0; i < tries; ++i) {
      std::vector<std::uint32_t> pins(plan_.fan_in);
      for (std::uint32_t& pin : pins) pin = one_of(bits_at_.at(one_of(tickets_)));
      if (!fences_.empty() && random_.below(8) < 5) pins[0] = one_of(fences_);
      if (reads_tail) pins[1] = one_of(tails_);
      const Entries weights = weights_after(addresses_of(normal_, sample, pins, bits_));
      std::vector<int> given;
      double worth = 0;
      for (const std::uint8_t address :
           addresses_of(strangers_, stranger_scores_.size(), pins, bits_)) {
        const int so_far = stranger_scores_[given.size()];
        if (given.emplace_back(weights[address]) > 0) worth += given.back() / (so_far + full);
      }
      if (worth <= most) continue;
      most = worth;
      best = std::move(pins);
      best_weights = std::move(given);
    }
    std::ranges::transform(stranger_scores_, best_weights, stranger_scores_.begin(), std::plus());
    return best;
  }

  /// Each row lowers a counter from its highest. A device forgets, so they count as `memory_` rows
  /// at most.
  [[nodiscard]] Entries counters_after(const Addresses& addresses) const {
    Entries counters = {};
    for (const std::uint8_t address : addresses) ++counters[address];
    for (int& counter : counters) {
      const std::size_t remembered =
          static_cast<std::size_t>(counter) * memory_ / std::max(memory_, addresses.size());
      counter = std::max(format_.lowest(), format_.highest() - static_cast<int>(remembered));
    }
    return counters;
  }

  [[nodiscard]] Entries weights_after(const Addresses& addresses) const {
    Entries weights = counters_after(addresses);
    for (int& weight : weights) weight = weight_of(weight);
    return weights;
  }

  [[nodiscard]] int weight_of(int counter) const {
    return static_cast<int>(format_.weight_of(counter, std::max(1U, plan_.weight_bits)));
  }

  const TrainingPlan& plan_;
  std::span<const EncodedBit> bits_;
  CounterFormat format_;
  double rate_;
  std::size_t memory_;
  Random random_;
  std::size_t rows_ = 0;
  CodeColumns normal_;
  CodeColumns strangers_;
  std::map<std::uint32_t, std::vector<std::uint32_t>> bits_at_;
  std::vector<std::uint32_t> tickets_;
  /// The bits that no normal row flips. A table with one fires for any value beyond it.
  std::vector<std::uint32_t> fences_;
  /// Those that few flip. A table's other pins split those few until they are rare.
  std::vector<std::uint32_t> tails_;
  std::vector<Split> splits_;
  /// By the tables so far. A held-out row's is by counts that it had no part in.
  std::vector<int> stranger_scores_ = std::vector<int>(1500);
  std::vector<int> fresh_scores_;
};

}  // namespace

Training train_on_normal_rows(const Job& job, const Dataset& data, const TrainingPlan& plan,
                              std::span<const Split> splits) {
  NoveltyTrainer trainer(job, data, plan, splits);
  OneScoreTables tables;
  Progress progress("training", plan.tables_per_class);
  for (std::uint32_t table = 0; table < plan.tables_per_class; ++table) {
    progress.update(table);
    tables.counters.push_back(trainer.add_table(tables.pins));
  }
  const AlarmHead alarm = trainer.alarm();
  StoredModel model = assemble_model(tables, job, data, plan, {AlarmHead::tag, head_bytes(alarm)});
  return {plan.epochs == 0 ? blank_copy(*model) : std::move(model), {}};
}

}  // namespace polycirc::host
