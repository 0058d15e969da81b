#include <map>

#include "comparison.hpp"
#include "generator.hpp"
#include "polycirc/signal/running_totals.hpp"
#include "text/measures.hpp"

namespace polycirc::hw {
namespace {

/// The measures' logic, a series at a time.
class MeasureLogic {
 public:
  explicit MeasureLogic(const Generation& g)
      : namer_(g.model), measures_(namer_.front_end().measures), name_(g.options.name) {}

  std::string write() {
    for (std::size_t first = 0, end = 0; first < measures_.size(); first = end) {
      while (end < measures_.size() && measures_[end].series == measures_[first].series) ++end;
      add_totals(first, measures_.subspan(first, end - first));
      for (std::size_t m = first, filter = first; m < end; ++m) {
        if (m == first || measures_[m].filter != measures_[filter].filter)
          add_filter(first, filter = m);
        add_pool(filter, m);
      }
    }
    // Icarus is many times slower over a bus whose parts have drivers of their own.
    out_.add("\n  assign m_axis_tdata = {{");
    for (std::size_t m = measures_.size(); m-- > 0;)
      out_.add("      code_{}{}", m, m > 0 ? "," : "");
    out_.add("  }};");
    return out_.text();
  }

 private:
  [[nodiscard]] std::uint32_t spacing(const Filter& filter) const {
    return spacing_of_totals(filter, namer_.front_end().framing);
  }

  void add_totals(std::size_t id, std::span<const Measure> measures) {
    lines_.clear();
    unsigned bits = 0;
    for (const Measure& measure : measures) {
      Line& line = lines_[spacing(measure.filter)];
      line.bits = std::max(line.bits, sum_bits(measure));
      line.depth = std::max(line.depth, measure.filter.span() / spacing(measure.filter));
      bits = std::max(bits, line.bits);
    }
    const Series& series = measures[0].series;
    const auto channel = [bits](unsigned c) {
      return fmt::format("{{{{{}{{sample[{}]}}}}, sample[{}+:16]}}", bits - 16, 16 * c + 15,
                         16 * c);
    };
    std::string value = channel(series.channel);
    if (series.kind != Series::Kind::channel)
      value += (series.kind == Series::Kind::sum ? " + " : " - ") + channel(series.other);
    out_.add("\n  // {}\n  reg [{}:0] total_{}_q;", text::comment_text(namer_.name(series)),
             bits - 1, id);
    out_.add(
        "  always @(posedge aclk)\n    if (!aresetn) total_{0}_q <= {1}'d0;\n    else if (add) "
        "total_{0}_q <= total_{0}_q + {2};",
        id, bits, value);
    for (const auto& [apart, line] : lines_) {
      const std::string earlier = fmt::format("earlier_{}_every_{}", id, apart);
      out_.add("  wire [{}*{}-1:0] {};", line.depth, line.bits, earlier);
      out_.add("  {}_delay #(.BITS({}), .DEPTH({})) line_{}_every_{} (", name_, line.bits,
               line.depth, id, apart);
      out_.add(
          "      .aclk(aclk), .aresetn(aresetn), .shift_i(add{}), .value_i(total_{}_q[{}:0]), "
          ".values_o({})\n  );",
          apart == 1 ? "" : fmt::format(" && add_phase[{}:0] == 0", std::countr_zero(apart) - 1),
          id, line.bits - 1, earlier);
      out_.add("  wire unused_{0} = &{{1'b0, {0}}};", earlier);
    }
  }

  void add_filter(std::size_t series_id, std::size_t id) {
    const Measure& measure = measures_[id];
    const Filter& filter = measure.filter;
    const unsigned bits = sum_bits(measure);
    const std::uint32_t apart = spacing(filter);
    std::string sum;
    for (std::uint32_t k = filter.tap_count() + 1; k-- > 0;) {
      const std::uint32_t back = (filter.tap_count() - k) * filter.width / apart;
      const std::string total = back == 0
                                    ? fmt::format("total_{}_q[{}:0]", series_id, bits - 1)
                                    : fmt::format("earlier_{}_every_{}[{}*{}+:{}]", series_id,
                                                  apart, back - 1, lines_.at(apart).bits, bits);
      // As shifts, so that no tool reaches for a multiplier.
      const int factor = filter.factor(k);
      for (int bit = 0; std::abs(factor) >> bit != 0; ++bit) {
        if ((std::abs(factor) >> bit & 1) == 0) continue;
        sum += fmt::format("\n      {} {}", factor < 0 ? '-' : '+',
                           bit == 0 ? total : fmt::format("({} << {})", total, bit));
      }
    }
    out_.add("\n  // {}\n  wire [{}:0] sum_{} = {}'d0{};",
             text::MeasureNamer::name(measure.series, filter), bits - 1, id, bits, sum);
    out_.add(
        "  reg [{0}:0] response_{1}_q;\n  always @(posedge aclk) if (respond) response_{1}_q <= "
        "sum_{1}[{2}:{3}];",
        response_bits(measure) - 1, id, bits - 1, filter.shift);
    if (filter.shift > 0)
      out_.add("  wire unused_sum_{0} = &{{1'b0, sum_{0}[{1}:0]}};", id, filter.shift - 1);
  }

  void add_pool(std::size_t filter_id, std::size_t m) {
    const Measure& measure = measures_[m];
    out_.add("  // {}\n  wire [31:0] code_{};\n  {}_pool #(",
             text::comment_text(namer_.name(measure)), m, name_);
    out_.add("      .KIND({}), .RESPONSE_BITS({}), .BITS({}), .FIRST({}), .LAST({}), .STEP({}),",
             static_cast<unsigned>(measure.pool), response_bits(measure), code_bits(measure),
             first_pooled(measure), last_pooled(measure), 1U << measure.filter.step_bits);
    out_.add("      .WINDOW(WINDOW), .HOP(HOP), .PHASE_BITS(PHASE_BITS)\n  ) measure_{} (", m);
    const std::string response = fmt::format("response_{}_q", filter_id);
    out_.add(
        "      .aclk(aclk), .aresetn(aresetn), .pool_i(pool), .phase_i(pool_phase), "
        ".response_i({}),",
        response);
    out_.add("      .above_i({}),",
             measure.pool < Pool::above
                 ? "1'b0"
                 : exceeds(response, 0, response_bits(measure), /*is_signed=*/true, measure.cut));
    out_.add("      .valid_i(m_axis_tvalid), .code_o(code_{})\n  );", m);
  }

  struct Line {
    unsigned bits = 0;
    std::uint32_t depth = 0;
  };

  /// Those of the present series, by their spacing.
  std::map<std::uint32_t, Line> lines_;
  text::MeasureNamer namer_;
  std::span<const Measure> measures_;
  std::string name_;
  text::Lines out_;
};

}  // namespace

std::string_view obstacle_to_verilog(const Model& model) {
  const std::optional<FrontEnd> front_end = FrontEnd::of(model);
  if (const auto image = model.encoder().planes();
      image && (front_end || image->type != FeatureType::u8)) {
    return "in Verilog, tables slide only over pixels whose channels are bytes. Give the pixels as "
           "whole numbers from 0 to 255, or train with --slide 0";
  }
  if (!front_end) return {};
  if (std::ranges::any_of(front_end->measures, &Series::is_spectral, &Measure::series)) {
    return "this model's front end has an FFT, and the Verilog has only adders. Train with "
           "--features filters, or with --fit and an FPGA board";
  }
  constexpr std::size_t most_measures = 1024;
  if (front_end->measures.size() > most_measures) {
    return "this model has over 1,024 measures, and each would take logic of its own. Train a "
           "compact one, with --luts, --fit or --tables";
  }
  if (front_end->framing.open_windows() > max_open_windows) {
    return "the Verilog has registers for each window that is open, and allows 64 of them. Train "
           "with a longer --hop";
  }
  return {};
}

void add_front_end_to_verilog(Generation& generation) {
  const Framing framing = FrontEnd::of(generation.model).value().framing;
  const std::uint32_t period = period_of(framing);
  const unsigned count_bits = bits_for(framing.capacity);
  text::Templates& values = generation.values;
  values.set("SAMPLE_BITS", 8 * framing.sample_bytes())
      .set("SAMPLE_COUNT_BITS", count_bits)
      .set("PERIOD", period)
      .set("PHASE_BITS", bits_for(period - 1))
      .set("BYTE_CLOCKS", framing.row_bytes() + framing.capacity);
  generation.add_source(
      "_front_end", values.with("MEASURING", MeasureLogic(generation).write()).fill("front_end.v"));
  for (const char* part : {"_windows", "_delay", "_pool", "_byte_samples"})
    generation.add_library_module(part);
  if (!framing.is_windowed()) generation.add_library_module("_replay");
  generation.count_apart("front end", "_front_end");
  // At worst a recording's replay is a clock for each sample that it has, and for each that it
  // gives.
  const std::uint32_t replay = framing.is_windowed() ? 0 : framing.capacity + framing.length;
  generation.front_end_latency = replay + 3;
  generation.front_end_period = framing.is_windowed() ? framing.hop : framing.capacity + replay;

  TopLevel& samples = generation.row_top;
  samples.body += generation.taking(samples)
                      .set("IN_LAST", "s_axis_tlast")
                      .set("LIMIT", fmt::format("{}'d{}", count_bits, framing.capacity))
                      .fill("front_end_instance.v");
  TopLevel& bytes = generation.byte_top;
  bytes.stream = {"sample", "sample_valid", "sample_ready"};
  bytes.lesson = "lesson_q";
  bytes.body += generation.taking(bytes)
                    .flag("from_bytes")
                    .set("IN_LAST", "sample_last")
                    .set("LIMIT", "limit")
                    .fill("front_end_instance.v");
  for (TopLevel* const top : {&samples, &bytes}) {
    top->stream = {"codes", "codes_valid", "codes_ready"};
    top->lesson = "codes_lesson";
    top->is_in_bytes = false;
  }
}

}  // namespace polycirc::hw
