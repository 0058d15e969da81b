#include <fmt/ranges.h>

#include <map>

#include "../encoder/encoder.hpp"
#include "wide_tables.hpp"

namespace polycirc::host {
namespace {

/// A pin is set if `codes[at] >= least`.
struct FusedPin {
  std::uint32_t at = 0;
  std::int64_t least = 0;
};

/// No code passes its type's highest, so such a bit reads as 0.
bool is_never_set(const EncodedBit& bit) {
  return bit.comparison == Comparison::greater && bit.threshold == highest(bit.type);
}

std::string joined(std::span<const std::string> items, std::string_view separator) {
  return fmt::to_string(fmt::join(items, separator));
}

class WideWriter {
 public:
  explicit WideWriter(CSource& source)
      : source_(source),
        values_(source.scope()),
        plan_(source.form.plan),
        network_(source.model.network()),
        footprint_(source.footprint),
        layout_(network_.layout()),
        group_(std::min(layout_.capacity(plan_.phases), network_.table_count())),
        bits_(text::encoded_bits(source.model)) {}

  void add() {
    set_sums();
    set_pins_macro();
    source_.values.add("STAGES", values_.fill("wide_tables.c"));
    values_.set("GATHER", gather());
    const std::vector<std::int64_t> entries = entry_words();
    values_.set("ENTRY_TYPE", c_type(entries));
    plan_.straight ? set_lines(entries) : set_loops(entries);
    const std::string form = plan_.straight ? "wide_lines" : "wide_loops";
    source_.values.add("STAGES", values_.fill(form + ".c"));
    source_.values.set("VOTE", values_.fill(form + "_vote.c"));
  }

 private:
  /// A bit that is never set is compared as if it could be, and then has no effect here.
  [[nodiscard]] std::vector<std::int64_t> entry_words() const {
    std::vector<std::int64_t> words(std::size_t{network_.entry_count()} * layout_.words());
    for (std::uint32_t t = 0, entry = 0; t < network_.table_count(); ++t) {
      unsigned live = 0;
      for (unsigned k = 0; k < network_.fan_in(); ++k)
        live |= is_never_set(bits_[network_.pin(t, k)]) ? 0 : 1U << k;
      for (unsigned address = 0; address < 1U << network_.fan_in(); ++address, ++entry) {
        for (std::uint32_t c = 0; c < layout_.classes; ++c) {
          const std::int64_t weight = network_.weight(network_.weight_index(t, address & live, c));
          const std::uint32_t bit = layout_.first_bit(c);
          words[std::size_t{entry} * layout_.words() + bit / 32] |= weight << (bit % 32);
        }
      }
    }
    return words;
  }

  void set_sums() {
    const unsigned width = layout_.weight_bits;
    // With every lane, the mask is more often one that an instruction can hold.
    const std::uint32_t lane_mask = WeightLayout{width, layout_.lanes()}.phase_mask(plan_.phases);
    text::Lines adding;
    text::Lines emptying;
    std::vector<std::string> others;
    std::vector<std::string> sums = {"sums[w][0]"};
    adding.add("  sum[0] += word;");
    for (unsigned p = 1; p < plan_.phases; ++p) {
      adding.add("  sum[{}] += word >> {} & 0x{:X}u;", p, p * width, lane_mask);
      others.push_back(fmt::format("(sum[{}] << {})", p, p * width));
      sums.push_back(fmt::format("sums[w][{}]", p));
    }

    std::uint32_t sum_mask = 0;
    for (unsigned lane = 0; lane < layout_.lanes_of(0); lane += plan_.total_phases)
      sum_mask |= layout_.sum_mask(plan_.phases) << (lane * width);
    std::vector<std::string> totals;
    if (!others.empty()) emptying.add("  sum[0] -= {};", fmt::join(others, " + "));
    for (unsigned q = 0; q < plan_.total_phases; ++q) {
      emptying.add("  total[{}] += sum[{}] >> {} & 0x{:X}u;", q, q % plan_.phases,
                   (q - q % plan_.phases) * width, sum_mask);
      totals.push_back(fmt::format("totals[w][{}]", q));
    }

    const bool unrolled = layout_.words() <= CodePlan::most_unrolled_words;
    for (unsigned p = 0; p < plan_.phases && unrolled; ++p) adding.add("  KEEP(sum[{}]);", p);
    for (unsigned q = 0; q < plan_.total_phases && unrolled && plan_.straight; ++q)
      emptying.add("  KEEP(total[{}]);", q);
    values_.set("WORDS", layout_.words())
        .set("EACH_WORD", layout_.words() == 1 ? "job(0)"
                          : unrolled           ? "job(0); job(1)"
                                     : "\\\n  do { index_t w; for (w = 0; w < WORDS; ++w) { "
                                       "job(w); KEEP(w); } } while (0)")
        .set("LANES", layout_.lanes())
        .set("WEIGHT_BITS", width)
        .set("PHASES", plan_.phases)
        .set("TOTAL_PHASES", plan_.total_phases)
        .set("GROUP", group_)
        .set("ADD_TO_SUMS", adding.text())
        .set("ADD_TO_TOTALS", emptying.text())
        .set("CLEAR_SUMS", joined(sums, " = "))
        .set("CLEAR_TOTALS", joined(totals, " = "))
        .set("SCORE_MASK", fmt::format("0x{:X}u", layout_.sum_mask(plan_.total_phases)));
  }

  void set_pins_macro() {
    std::vector<std::string> pins;
    for (unsigned k = network_.fan_in(); k-- > 0;) pins.push_back(fmt::format("a{0}, l{0}", k));
    // Low registers make lines short. In a loop, asking for them only adds moves.
    const unsigned size = footprint_.feature_bytes();
    values_.set("PIN_REGISTERS", plan_.straight ? "l" : "r")
        .set("LOAD", size == 1   ? "ldrb"
                     : size == 2 ? "ldrh"
                                 : "ldr")
        .set("LEAST_OPERAND", plan_.straight && size == 1 ? R"("I")" : R"(REG "I")")
        .set("PIN_PARAMETERS", joined(pins, ", "))
        .set("PINS", "PIN(" + joined(pins, "); PIN(") + ")");
  }

  /// Returns the statements that make `codes`, and notes where each bit is to be found there.
  std::string gather() {
    const bool direct = reads_row_directly(footprint_);
    std::vector<EncodedBit> codes;
    std::map<std::pair<std::uint32_t, FeatureType>, std::uint32_t> features;
    for (const EncodedBit& bit : bits_) {
      const bool greater = bit.comparison == Comparison::greater;
      auto at = static_cast<std::uint32_t>(codes.size());
      if (greater) at = features.try_emplace({bit.position, bit.type}, at).first->second;
      if (at == codes.size()) codes.push_back(bit);
      pins_.push_back({direct ? bit.position : at,
                       greater && !is_never_set(bit) ? bit.threshold - lowest(bit.type) + 1 : 1});
    }
    const std::string type = fmt::format("uint{}_t", 8 * footprint_.feature_bytes());
    values_.set("CODE_TYPE", type);
    if (direct) return "  const uint8_t *const codes = row;";

    source_.values.add(
        "STAGES",
        fmt::format(
            "/* Each feature that is read, above its type's lowest code, and each equality. */\n"
            "#define GATHER(at, code) codes[at] = ({})(code){}\n",
            type, plan_.straight ? "; KEEP(gathered)" : ""));
    text::Lines out;
    out.add("  {} codes[{}];", type, codes.size());
    if (!plan_.straight) {
      const KindLoops kinds = loop_over_kinds(codes, /*gathers=*/true);
      source_.values.add("STAGES", kinds.arrays + '\n');
      return out.text() + "  index_t i;\n" + kinds.loops;
    }
    source_.values.add("STAGES", "\n");
    out.add("  const {} *gathered = codes; /* so that they stay in memory */", type);
    for (std::size_t at = 0; at < codes.size(); ++at) {
      const EncodedBit& bit = codes[at];
      const std::string code = code_expression(bit.type, "row", bit.position);
      out.add("  GATHER({}, {});", at,
              bit.comparison == Comparison::greater
                  ? code
                  : fmt::format("({}) == {}u", code, bit.threshold - lowest(bit.type)));
    }
    return out.text();
  }

  /// They are numbered as the C reads them, from each table's highest.
  [[nodiscard]] const FusedPin& pin(std::uint32_t number) const {
    const unsigned fan_in = network_.fan_in();
    return pins_[network_.pin(number / fan_in, fan_in - 1 - number % fan_in)];
  }
  /// The word, the total and the shift of a class's score.
  [[nodiscard]] std::array<std::uint32_t, 3> place_of(std::uint32_t c) const {
    const std::uint32_t lane = c % layout_.lanes();
    const std::uint32_t total = lane % plan_.total_phases;
    return {c / layout_.lanes(), total, (lane - total) * layout_.weight_bits};
  }

  void set_lines(std::span<const std::int64_t> entries) {
    text::Lines tables;
    for (std::uint32_t t = 0, number = 0; t < network_.table_count(); ++t) {
      std::string pins;
      for (unsigned k = 0; k < network_.fan_in(); ++k, ++number)
        pins += fmt::format(", {},{}u", pin(number).at, pin(number).least);
      tables.add("  TABLE({}{});", t, pins);
      if ((t + 1) % group_ == 0 || t + 1 == network_.table_count()) tables.add("  END_GROUP();");
    }
    text::Lines ranks;
    text::Lines stores;
    // Or a compiler would hold on to every score from its ranking.
    for (std::uint32_t total = 0; total < layout_.words() * plan_.total_phases; ++total)
      stores.add("  KEEP(totals[{}][{}]);", total / plan_.total_phases, total % plan_.total_phases);
    for (std::uint32_t c = 0; c < layout_.classes; ++c) {
      const std::string score = fmt::format("SCORE({})", fmt::join(place_of(c), ", "));
      ranks.add("  RANK({}, {});", c, score);
      stores.add("  scores[{}] = ({}_score_t){};", c, source_.name, score);
    }
    values_.set("ENTRY_ARRAY", c_array("ENTRY", entries, /*in_hex=*/true))
        .set("TABLE_LINES", tables.text())
        .set("RANKS", ranks.text())
        .set("STORES", stores.text());
  }

  void set_loops(std::span<const std::int64_t> entries) {
    const std::uint32_t tables = network_.table_count();
    const std::size_t fan_in = network_.fan_in();
    const std::size_t words = entries.size() / tables;
    const auto at = tabulate(tables * fan_in, [&](auto i) { return pin(i).at; });
    const auto least = tabulate(tables * fan_in, [&](auto i) { return pin(i).least; });
    text::Lines items;
    for (std::size_t t = 0; t < tables; ++t) {
      const auto list = [&](std::span<const std::int64_t> all) {
        return joined(c_items(all.subspan(t * fan_in, fan_in)), ", ");
      };
      items.add("    {{{{{}}}, {{{}}}, {{", list(at), list(least));
      items.add_list("      ", c_items(entries.subspan(t * words, words), /*in_hex=*/true));
      items.add("    }}}},");
    }
    std::vector<std::string> pins(fan_in);
    for (std::size_t k = 0; k < fan_in; ++k)
      pins[k] = fmt::format("READ_AT(table->at[{0}]), READ_LEAST(table->least[{0}])", k);
    const auto places = [&](std::string_view name, std::size_t part) {
      return array_of(name, layout_.classes, [&](auto c) { return place_of(c).at(part); });
    };
    const std::size_t table_bytes =
        fan_in * (c_bytes(at) + c_bytes(least)) + words * c_bytes(entries);
    values_.set("TABLE_ARRAY", c_constant("table_t", "tables", tables, table_bytes, items.text()))
        .set("READ_MACROS", c_reader("AT", "tables", at) + c_reader("LEAST", "tables", least) +
                                c_reader("ENTRY", "tables", entries))
        .set("AT_TYPE", c_type(at))
        .set("LEAST_TYPE", c_type(least))
        .set("LOOP_PINS", joined(pins, ",\n         "))
        .set("PLACE_ARRAYS", places("WORD", 0) + places("TOTAL", 1) + places("SHIFT", 2))
        .set("BEFORE_LAST_GROUP", (tables - 1) / group_ * group_);
  }

  CSource& source_;
  text::Templates values_;
  const CodePlan& plan_;
  const TableNetwork& network_;
  const Footprint& footprint_;
  WeightLayout layout_;
  /// The tables that are added between emptyings of the sums.
  std::uint32_t group_;
  std::vector<EncodedBit> bits_;
  /// For each of those.
  std::vector<FusedPin> pins_;
};

}  // namespace

void WideTables::write_c(CSource& source) const {
  const Footprint& n = source.footprint;
  if (n.learns()) {
    add_pins(source);
    source.values.add(
        "TEACHING",
        source.scope().set("WEIGHT_SHIFT", n.counter_bits - n.weight_bits).fill("wide_learner.c"));
  }
  source.values.set("EACH_TABLE", "adds the weights there to every class's score.");
  WideWriter(source).add();
}

std::string_view WideTables::obstacle(const Footprint& n, Language language) const {
  if (language != Language::verilog || !n.learns() || n.classes == 1) return {};
  return "the FPGA core that learns visits one class at a time, and a wide table feeds them all. "
         "Train plain tables, without --wide or a budget for C, or leave out --learner.";
}

POLYCIRC_HOST_STAGE(wide_tables, WideTables)

}  // namespace polycirc::host
