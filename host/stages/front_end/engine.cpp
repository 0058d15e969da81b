// The front end on the engine. One loop reads a record for each measure, so the program is no
// longer for more of them. It works out all six pools of a measure's responses, and keeps the one
// it wants.

#include "engine_spectrogram.hpp"
#include "front_end.hpp"

namespace polycirc::host {
namespace {

class MeasureProgram {
 public:
  MeasureProgram(EngineSource& source, const FrontEnd& front_end)
      : source_(source), p_(source.p), front_end_(front_end), measures_(front_end.measures) {}

  void write() {
    const auto count = static_cast<std::uint32_t>(measures_.size());
    source_.codes = {.at = p_.state(std::uint64_t{4} * count), .count = count, .are_words = true};
    record_ = p_.constants(records());
    Register code(p_, source_.codes.at);
    p_.walk(code, 4, count, [&] {
      if (grids_ > 0) make_grid();
      add_up_series();
      measure(code);
    });
  }

 private:
  using Register = engine::Register;

  /// The words of a record. The factors of its filter's running totals follow them.
  // clang-format off
  enum Field : std::uint8_t {
    makes_grid, grid_channel, series_work, first_channel, second_channel, third_or_sign,
    first_total, response_count, step_bytes, width_bytes, dropped_bits, cut_at, pool_bytes, factor_bytes,
    factors
  };
  // clang-format on
  enum SeriesWork : std::uint8_t { same_series, new_sum, new_length, new_band, new_cepstrum };

  [[nodiscard]] engine::Expression field(Field which) const {
    return engine::word(record_, 4 * which);
  }
  /// Of the measures, or of their responses.
  [[nodiscard]] double share(double count) const {
    return count / static_cast<double>(measures_.size());
  }

  engine::Address cosines_for(std::uint32_t coefficient) {
    const std::uint32_t angle = coefficient << (shape_.frame_bits - shape_.band_bits - 2);
    std::vector<std::int32_t> cosines(shape_.bands());
    for (std::uint32_t band = 0; band < shape_.bands(); ++band)
      cosines[band] = shape_.cosine(angle * (2 * band + 1));
    if (!cosines_.contains(coefficient)) cosines_[coefficient] = p_.constants(cosines);
    return cosines_[coefficient];
  }

  /// How a series is made, and its three fields.
  std::pair<SeriesWork, std::array<std::int64_t, 3>> recipe_for(const Series& series) {
    const auto [first, second, third] = series.axes();
    switch (series.kind) {
      case Series::Kind::length: return {new_length, {2L * first, 2L * second, 2L * third}};
      case Series::Kind::band: return {new_band, {2L * series.other}};
      case Series::Kind::cepstrum: return {new_cepstrum, {cosines_for(series.other)}};
      case Series::Kind::channel: return {new_sum, {2L * first}};
      default:
        return {new_sum,
                {2L * first, 2L * series.other, series.kind == Series::Kind::sum ? 1 : -1}};
    }
  }

  std::vector<std::int32_t> records() {
    std::vector<std::int32_t> words;
    const auto add = [&](auto... numbers) { (words.push_back(static_cast<int>(numbers)), ...); };
    std::optional<Series> added_up;
    std::optional<std::uint16_t> in_grid;
    for (const auto& [series, filter, pool, first, count, cut] : measures_) {
      const bool is_new_grid =
          series.is_spectral() && std::exchange(in_grid, series.channel) != series.channel;
      auto [work, fields] = recipe_for(series);
      if (std::exchange(added_up, series) == series) work = same_series;
      grids_ += is_new_grid ? 1 : 0;
      ++series_by_work_[work];
      add(is_new_grid, 2 * series.channel, work, fields[0], fields[1], fields[2]);
      const std::uint32_t terms = filter.tap_count() + 1;
      add(totals_ + (4 * first << filter.step_bits), count, 4 << filter.step_bits, 4 * filter.width,
          filter.shift, cut, 4 * static_cast<int>(pool), 4 * terms);
      for (std::uint32_t k = 0; k < terms; ++k) add(filter.factor(k));
      responses_ += count;
      terms_ += 1.0 * count * terms;
    }
    return words;
  }

  void make_grid() {
    p_.when(Register(p_, field(makes_grid)) != 0, [&] {
      p_.sometimes(share(grids_),
                   [&] { write_engine_spectrogram(source_, shape_, field(grid_channel), grid_); });
    });
  }

  /// `value_of` takes the three fields of the series, and a sample or a frame of the grid.
  void add_up(
      SeriesWork work,
      const std::function<void(Register&, const std::array<Register, 3>&, Register&)>& value_of) {
    if (series_by_work_[work] == 0) return;
    p_.when(Register(p_, field(series_work)) == int{work}, [&] {
      p_.sometimes(share(series_by_work_[work]), [&] {
        const std::array<Register, 3> fields = {Register(p_, field(first_channel)),
                                                Register(p_, field(second_channel)),
                                                Register(p_, field(third_or_sign))};
        const bool is_spectral = work >= new_band;
        Register sample(p_, is_spectral ? engine::Operand(grid_) : source_.samples);
        Register total(p_, 0);
        Register at(p_, totals_);
        p_.walk(at, 4, is_spectral ? shape_.frames : source_.framing.length, [&] {
          Register value(p_);
          value_of(value, fields, sample);
          total += value;
          p_.store(engine::word(at, 4), total);
          sample += is_spectral ? 2 * shape_.bands() : source_.framing.sample_bytes();
        });
      });
    });
  }

  void add_up_series() {
    const auto get = [](Register& value, const Register& sample, const Register& channel) {
      value = sample + channel;
      value = engine::half(value);
    };
    add_up(new_band, [&](Register& value, const std::array<Register, 3>& fields, Register& frame) {
      get(value, frame, fields[0]);
    });
    add_up(new_cepstrum,
           [&](Register& value, const std::array<Register, 3>& fields, Register& frame) {
             Register band(p_, frame);
             Register cosine(p_, fields[0]);
             value = 0;
             p_.walk(band, 2, shape_.bands(), [&] {
               Register term(p_, engine::half(band));
               term *= Register(p_, engine::word(cosine));
               term >>= 10;
               value += term;
               cosine += 4;
             });
             value >>= shape_.band_bits + 3;
           });
    add_up(new_sum, [&](Register& value, const std::array<Register, 3>& fields, Register& sample) {
      Register other(p_);
      get(value, sample, fields[0]);
      get(other, sample, fields[1]);
      other *= fields[2];
      value += other;
    });
    add_up(new_length, [&](Register& value, const std::array<Register, 3>& axes, Register& sample) {
      Register high(p_, 0);
      Register middle(p_, 0);
      Register low(p_, 1 << 15);
      for (const Register& axis : axes) {
        get(value, sample, axis);
        make_absolute(value);
        high = most(high, value);
        low = least(low, value);
        middle += value;
      }
      middle -= high;
      middle -= low;
      value = high * 16;
      value += Register(p_, middle * 4);
      high *= 12;
      high += Register(p_, middle * 10);
      high += Register(p_, low * 5);
      value = most(value, high);
      value >>= 4;
    });
  }

  void respond(Register& response, const Register& first, const Register& width,
               const Register& end_of_record) {
    Register total(p_, first);
    Register factor(p_, record_ + 4 * factors);
    response = 0;
    p_.loop(terms_ / responses_, [&] {
      Register term(p_, engine::word(total));
      term *= Register(p_, engine::word(factor));
      response += term;
      total += width;
      factor += 4;
      return factor != end_of_record;
    });
  }

  void measure(const Register& code) {
    Register first(p_, field(first_total));
    Register left(p_, field(response_count));
    const Register step(p_, field(step_bytes));
    const Register width(p_, field(width_bytes));
    const Register shift(p_, field(dropped_bits));
    const Register cut(p_, field(cut_at));
    Register end_of_record(p_, field(factor_bytes));
    end_of_record += record_;
    end_of_record += 4 * factors;

    // In the order of `Pool`.
    std::array<Register, 6> pools = {Register(p_, 0),         Register(p_, 0),
                                     Register(p_, INT32_MIN), Register(p_, INT32_MAX),
                                     Register(p_, 0),         Register(p_, 0)};
    // The first response has none before it, and 2 is neither above the cut nor below.
    Register was_above(p_, 2);
    p_.loop(share(responses_), [&] {
      Register response(p_);
      respond(response, first, width, end_of_record);
      response >>= shift;
      const Register is_above(p_, less(cut, response));
      pools[0] += response;
      pools[2] = most(pools[2], response);
      pools[3] = least(pools[3], response);
      make_absolute(response);
      pools[1] += response;
      pools[4] += is_above;
      was_above += is_above;
      p_.when(was_above == 1, [&] { pools[5] += 1; });
      was_above = is_above;
      first += step;
      left -= 1;
      return left != 0;
    });
    const engine::Address pooled = p_.state(4 * pools.size());
    for (engine::Address at = pooled; const Register& pool : pools)
      p_.store(engine::word(std::exchange(at, at + 4)), pool);
    Register chosen(p_, field(pool_bytes));
    chosen = engine::word(chosen, pooled);
    p_.store(engine::word(code), chosen);
    record_ = end_of_record;
  }

  EngineSource& source_;
  engine::Program& p_;
  const FrontEnd& front_end_;
  std::span<const Measure> measures_;
  const Spectrogram& shape_ = front_end_.spectrogram;
  Register record_{p_};
  /// The first is never written, and so stays zero.
  engine::Address totals_ =
      p_.state(std::uint64_t{4} * (std::max(source_.framing.length, shape_.frames) + 1));
  engine::Address grid_ = p_.state(std::uint64_t{2} * shape_.frames * shape_.bands());
  /// By coefficient: each band's cosine.
  std::map<std::uint32_t, engine::Address> cosines_;
  /// Over all the measures, for the count of clocks.
  std::array<double, 5> series_by_work_ = {};
  double grids_ = 0;
  double responses_ = 0;
  double terms_ = 0;
};

}  // namespace

void FrontEndStage::write_engine(EngineSource& source) const {
  MeasureProgram(source, {framing_, spectrogram_, measures_}).write();
}

}  // namespace polycirc::host
