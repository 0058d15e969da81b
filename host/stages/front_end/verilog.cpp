#include <map>

#include "front_end.hpp"
#include "polycirc/signal/running_totals.hpp"
#include "text/comparison.hpp"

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
    out_.add("\n  // {}", text::comment_text(namer_.name(series)));
    std::string value = channel(series.channel);
    if (series.kind == Series::Kind::length) {
      const auto [x, y, z] = series.axes();
      out_.add("  wire [15:0] length_{0};\n  {1}_length vector_{0} (", id, name_);
      out_.add(
          "      .aclk(aclk), .load_i(load), .length_o(length_{}),\n      "
          ".x_i(early_sample[{}+:16]), "
          ".y_i(early_sample[{}+:16]), .z_i(early_sample[{}+:16])\n  );",
          id, 16 * x, 16 * y, 16 * z);
      value = fmt::format("{{{}'d0, length_{}}}", bits - 16, id);
    } else if (series.kind != Series::Kind::channel) {
      value += (series.kind == Series::Kind::sum ? " + " : " - ") + channel(series.other);
    }
    out_.add("  reg [{}:0] total_{}_q;", bits - 1, id);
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
             host::MeasureNamer::name(measure.series, filter), bits - 1, id, bits, sum);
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
  host::MeasureNamer namer_;
  std::span<const Measure> measures_;
  std::string name_;
  text::Lines out_;
};

}  // namespace
}  // namespace polycirc::hw

namespace polycirc::host {

std::string_view FrontEndStage::obstacle(const Footprint& /*n*/, Language language) const {
  if (language != Language::verilog) return {};
  if (is_spectral_) {
    return "this model's front end has an FFT, and a model's own core has only adders. Train with "
           "--features filters, or for the engine with --fit and an FPGA board.";
  }
  if (measures_.size() <= 1024) return {};
  return "this model has over 1,024 measures, and each would take logic of its own. Train a "
         "compact one, with --luts, --fit or --tables.";
}

void FrontEndStage::write_verilog(hw::Generation& g) const {
  const std::uint32_t period = period_of(framing_);
  const unsigned count_bits = hw::bits_for(framing_.capacity);
  const bool lengths = has_lengths(FrontEnd::of(g.model).value());
  g.add_source("_front_end", g.scope()
                                 .flag("lengths", lengths)
                                 .set("EARLY", lengths ? "early_" : "")
                                 .set("SAMPLE_BITS", 8 * framing_.sample_bytes())
                                 .set("SAMPLE_COUNT_BITS", count_bits)
                                 .set("PERIOD", period)
                                 .set("PHASE_BITS", hw::bits_for(period - 1))
                                 .set("MEASURING", hw::MeasureLogic(g).write())
                                 .fill("front_end.v"));
  for (const char* part : {"_windows", "_delay", "_pool"}) g.add_library_module(part);
  g.take_samples();
  g.count_apart("front end", "_front_end");
  g.intake_latency += 3;
  if (lengths) {
    for (const char* part : {"_flow", "_length"}) g.add_library_module(part);
    g.intake_latency += length_clocks;
  }
  if (!framing_.is_windowed()) {
    g.add_library_module("_replay");
    // At worst that is a clock for each sample that a recording has, and for each that it gives.
    const std::uint32_t replay = framing_.capacity + framing_.length;
    g.intake_latency += replay;
    g.intake_period = framing_.capacity + replay;
  }
  for (hw::TopLevel* const top : {&g.row_top, &g.byte_top}) {
    top->body +=
        g.taking(*top)
            .set("LIMIT", top == &g.byte_top ? "limit"
                                             : fmt::format("{}'d{}", count_bits, framing_.capacity))
            .fill("front_end_instance.v");
    top->stream = {"codes", "codes_valid", "codes_ready"};
    top->lesson = "codes_lesson";
  }
}

}  // namespace polycirc::host
