#include "model/front_end_cost.hpp"

#include <bit>
#include <map>

#include "polycirc/signal/running_totals.hpp"
#include "price_list.hpp"

namespace polycirc::host {
namespace {

/// Storing the channels of so many samples, and moving the overlap of two windows.
void add_storing(const Framing& framing, std::uint64_t samples, bool moves, Bill& code) {
  // A compiler unrolls a loop over two.
  if (framing.channels == 2) code.add("second_channel", 1, samples);
  if (framing.channels > 2) code.add("pushed_channel", 1, samples * framing.channels);
  if (moves && framing.is_windowed() && framing.hop < framing.capacity)
    code.add("moved_byte", 1,
             std::uint64_t{framing.capacity - framing.hop} * framing.sample_bytes());
}

/// Counts the pieces of the C and the Verilog, as the measures come in their order.
class Counter {
 public:
  explicit Counter(const FrontEnd& front_end) : front_end_(front_end), framing_(front_end.framing) {
    cost.framing = framing_;
  }

  /// `measures` have one filter. `shared` is what they have in common with those before.
  void add(std::span<const Measure> measures, Sharing shared) {
    const Measure& head = measures[0];
    cost.file_bytes += measures.size_bytes();
    cost.is_spectral |= head.series.is_spectral();
    if (shared < Sharing::spectrogram && head.series.is_spectral()) add_spectrogram();
    if (shared < Sharing::series) add_series(head.series);
    std::uint32_t first = head.first;
    std::uint32_t end = 0;
    for (const Measure& measure : measures) {
      first = std::min<std::uint32_t>(first, measure.first);
      end = std::max<std::uint32_t>(end, measure.first + measure.count);
    }
    if (shared < Sharing::filter) {
      add_filter_code(head.filter, first, end - first);
      add_filter_logic(head);
    }
    for (const Measure& measure : measures) {
      add_pool_code(measure, measure.first - first);
      add_pool_logic(measure);
    }
  }

  /// The functions that the calls share, each once.
  void add_functions() {
    for (const Piece function : functions_) cost.code.add(function, 1, 0);
    cost.code.add("pool_function", static_cast<unsigned>(std::popcount(pools_)), 0);
  }

  FrontEndCost cost;

 private:
  /// A function that goes through so many values.
  void call(Piece function, std::uint64_t values) {
    cost.code.add(function, 0, values);
    if (std::ranges::find(functions_, function.index, &Piece::index) == functions_.end())
      functions_.push_back(function);
  }

  void add_spectrogram() {
    const Spectrogram& shape = front_end_.spectrogram;
    const std::uint64_t frames = shape.frames;
    cost.code.add("spectrogram");
    call("frame_sample", frames * shape.frame_size());
    cost.code.add("frame_skip", 0, framing_.capacity);
    // The butterflies that multiply come in pairs, and the first two stages have none.
    cost.code.add("butterflies", 0, frames * (shape.frame_size() * (shape.frame_bits - 3) / 4 + 1));
    cost.code.add("band", 0, frames * shape.bands());
    for (std::uint32_t band = 0; band < shape.bands(); ++band)
      cost.code.add("band_bin", 0, frames * beyond(shape.edges[band + 2], shape.edges[band] + 1U));
  }

  void add_series(const Series& series) {
    const std::uint64_t length = front_end_.length_of(series);
    const bool is_pair = series.kind != Series::Kind::channel;
    cost.code.add("series");
    if (series.kind == Series::Kind::band) {
      call("band_series", length);
    } else if (series.kind == Series::Kind::cepstrum) {
      call("cepstrum_series", length);
      cost.code.add("cepstrum_term", 0, length * front_end_.spectrogram.bands());
    } else if (framing_.is_windowed()) {
      call(is_pair ? Piece("pair_series") : "channel_series", length);
    } else {
      const bool repeats = framing_.fitting == Fitting::repeat;
      call(repeats ? Piece("repeated_series") : "stretched_series", length);
      // With one channel, the compiler sees that there is no second.
      if (framing_.channels > 1) call("fitted_pair", length);
      if (!repeats) cost.code.add("stretch_skip", 0, framing_.capacity);
    }
    if (is_pair) cost.code.add("series_argument", 1, 0);
    total_bits_ = 0;
    line_bits_.clear();
  }

  void add_filter_code(const Filter& filter, std::uint32_t first, std::uint64_t responses) {
    Bill& code = cost.code;
    code.add("filter");
    if (responses > 1) code.add("filter_loop", 1, responses);
    if (responses >= 32) code.add("long_filter_loop", 1, 0);
    if (first > 0) code.add("filter_start", 1, 0);
    if (filter.shift > 0) code.add("filter_shift", 1, responses);
    if (filter.step_bits >= 6) code.add("filter_long_step", 1, 0);
    for (std::uint32_t k = 0; k <= filter.tap_count(); ++k) {
      const auto size = static_cast<unsigned>(std::abs(filter.factor(k)));
      if (size == 0) continue;
      code.add("filter_term", 1, responses);
      // Instructions hold only small offsets, and a compiler may fold the start into them.
      const std::uint32_t words = k * filter.width;
      if (words >= 32) code.add("term_past_32", 1, responses);
      if (words >= 512) code.add("term_past_512", 1, 0);
      if (words + (first << filter.step_bits) >= 32) code.add("late_term", 1, 0);
      if (size > 1) code.add("filter_factor", 1, responses);
      if (std::popcount(size) > 1) code.add("uneven_factor", 1, responses);
    }
  }

  void add_pool_code(const Measure& measure, std::uint32_t start) {
    constexpr std::array<Piece, 6> functions = {"pool_sum",     "pool_absolute_sum",
                                                "pool_extreme", "pool_extreme",
                                                "pool_above",   "pool_crossings"};
    cost.code.add(functions.at(static_cast<std::size_t>(measure.pool)), 0, measure.count);
    pools_ |= 1U << static_cast<unsigned>(measure.pool);
    cost.code.add("pool_call");
    if (measure.pool >= Pool::above) cost.code.add("pool_cut");
    if (start > 0) cost.code.add("pool_start", 1, 0);
    if (start + measure.count >= 64) cost.code.add("pool_past_64", 1, 0);
    if (start + measure.count >= 512) cost.code.add("pool_past_512", 1, 0);
    if (++measures_ > 64) cost.code.add("measure_past_64", 1, 0);
  }

  void add_filter_logic(const Measure& measure) {
    const Filter& filter = measure.filter;
    const unsigned bits = sum_bits(measure);
    // A series has one total and, for each spacing, one line of earlier ones, as large as any
    // needs.
    const std::uint64_t wider =
        beyond(bits, std::exchange(total_bits_, std::max(total_bits_, bits)));
    cost.logic.add("total_bit", wider);
    if (measure.series.kind != Series::Kind::channel) cost.logic.add("pair_bit", wider);
    const std::uint32_t spacing = spacing_of_totals(filter, framing_);
    auto& [line_bits, depth] = line_bits_[spacing];
    const std::uint64_t before = line_bits * depth;
    line_bits = std::max<std::uint64_t>(line_bits, bits);
    depth = std::max<std::uint64_t>(depth, filter.span() / spacing);
    cost.logic.add("delayed_bit", line_bits * depth - before);

    std::uint64_t terms = 0;
    for (std::uint32_t k = 0; k <= filter.tap_count(); ++k)
      terms +=
          static_cast<unsigned>(std::popcount(static_cast<unsigned>(std::abs(filter.factor(k)))));
    cost.logic.add("filter_bit", bits);
    cost.logic.add("filter_term_bit", beyond(terms, 2) * bits);
  }

  void add_pool_logic(const Measure& measure) {
    Bill& logic = cost.logic;
    const std::uint32_t period = period_of(framing_);
    const std::uint64_t bits = code_bits(measure);
    // A window has a register from the hop in which it starts to pool until its end.
    const std::uint64_t youngest = first_pooled(measure) / period;
    const std::uint64_t registers = (framing_.length - 1) / period - youngest + 1;
    const std::uint64_t pooling =
        measure.count == 1 ? 0 : last_pooled(measure) / period - youngest + 1;
    logic.add("pool_phase_bit",
              std::uint64_t{measure.count > 1 ? 2U : 1U} * std::bit_width(period - 1));
    logic.add(measure.count > 1 ? Piece("code_bit") : "lone_code_bit", bits);
    logic.add(period > 1 ? Piece("handed_on_bit") : "delayed_bit", (registers - 1) * bits);
    if (measure.pool >= Pool::above) {
      logic.add("cut_bit", response_bits(measure));
      logic.add("count_bit", pooling * bits);
    } else if (measure.pool >= Pool::maximum) {
      logic.add("extreme_bit", pooling * bits);
    } else {
      logic.add("sum_bit", pooling * bits);
      if (measure.pool == Pool::absolute_sum) logic.add("negated_bit", response_bits(measure));
    }
  }

  const FrontEnd& front_end_;
  const Framing& framing_;
  std::vector<Piece> functions_;
  /// A bit for each `Pool` that is used.
  unsigned pools_ = 0;
  std::size_t measures_ = 0;
  /// Of the present series: the width of its total, and the width and depth of its lines.
  unsigned total_bits_ = 0;
  std::map<std::uint32_t, std::pair<std::uint64_t, std::uint64_t>> line_bits_;
};

}  // namespace

Sharing sharing_between(const Measure& a, const Measure& b) {
  if (a.series == b.series) return a.filter == b.filter ? Sharing::filter : Sharing::series;
  return a.series.is_spectral() && b.series.is_spectral() && a.series.channel == b.series.channel
             ? Sharing::spectrogram
             : Sharing::nothing;
}

FrontEndCost cost_of(const FrontEnd& front_end, const Measure& measure, Sharing sharing) {
  Counter counter(front_end);
  counter.add({&measure, 1}, sharing);
  return std::move(counter.cost);
}

FrontEndCost cost_of(const FrontEnd& front_end) {
  const Framing& framing = front_end.framing;
  const std::span<const Measure> measures = front_end.measures;
  Counter counter(front_end);
  for (std::size_t first = 0, end = 0; first < measures.size(); first = end) {
    while (end < measures.size() &&
           sharing_between(measures[first], measures[end]) == Sharing::filter)
      ++end;
    counter.add(
        measures.subspan(first, end - first),
        first == 0 ? Sharing::nothing : sharing_between(measures[first - 1], measures[first]));
  }
  counter.add_functions();

  FrontEndCost total = std::move(counter.cost);
  const Spectrogram& shape = front_end.spectrogram;
  if (total.is_spectral)
    total.code.constant_bytes = shape.edges.size_bytes() + shape.sines.size_bytes();
  total.file_bytes += 64 + total.code.constant_bytes;
  total.work_bytes = 4 * (front_end.work_words() + measures.size());
  // The C has arrays of totals, responses, bands and codes. The stream has a count beside its row,
  // and for a recording another, of what was left out.
  std::uint64_t totals = 0;
  for (const Measure& measure : measures)
    totals = std::max<std::uint64_t>(totals, front_end.length_of(measure.series) + 1);
  const std::uint64_t frame = total.is_spectral ? shape.frame_size() : 0;
  total.code.variable_bytes = 4 * (totals + std::max(totals, frame) + measures.size()) +
                              (total.is_spectral ? 2 * shape.frames * shape.bands() : 0) +
                              framing.row_bytes() + (framing.is_windowed() ? 4 : 8);
  total.code.add("measuring");
  const std::uint32_t stored =
      framing.is_windowed() ? std::min(framing.hop, framing.capacity) : framing.capacity;
  total.code.add(framing.is_windowed() ? Piece("window_push") : "recording_push", 1, stored);
  add_storing(framing, stored, /*moves=*/true, total.code);
  total.code.add("skipping_push", 0, beyond(framing.hop, framing.capacity));
  total.logic.add("phase_bit", 1 + std::bit_width(period_of(framing) - 1));
  if (!framing.is_windowed()) total.logic.add("replay_bit", std::bit_width(framing.capacity));
  return total;
}

Bill bill_for_push(const Framing& framing, bool moves) {
  Bill code;
  code.add("export");
  code.add(framing.is_windowed() ? Piece("lone_window_push") : "lone_recording_push");
  add_storing(framing, 1, moves, code);
  return code;
}

}  // namespace polycirc::host
