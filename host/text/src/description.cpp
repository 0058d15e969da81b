#include "text/description.hpp"

#include <algorithm>

#include <array>
#include <bit>
#include <cstdlib>
#include <numeric>
#include <set>
#include <sstream>

#include "polycirc/bits/crc32.hpp"
#include "polycirc/stages/heads.hpp"
#include "text/measures.hpp"
#include "text/source_text.hpp"

namespace polycirc::text {
namespace {

/// True if the rows are images whose pixels all have one coding, so that one line describes them.
bool has_uniform_pixels(const Model& model) {
  if (model.image_shape() == ImageShape{}) return false;
  const Feature first = model.feature(0);
  for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
    Feature feature = model.feature(f);
    feature.missing_code = first.missing_code;
    if (feature != first) return false;
  }
  return true;
}

std::string constants(std::string_view prefix, std::span<const std::string> names,
                      std::span<const std::uint32_t> values) {
  const std::vector<std::string> suffixes = distinct_suffixes(names);
  Lines out;
  for (std::size_t i = 0; i < names.size(); ++i) {
    out.add("#define {}_{} {}u /* {} */", prefix, suffixes[i], values[i], comment_text(names[i]));
  }
  return out.text();
}

}  // namespace

std::string_view type_name(FeatureType type) {
  constexpr std::array<std::string_view, 6> names = {"u8", "i8", "u16", "i16", "u32", "i32"};
  return names.at(static_cast<std::size_t>(type));
}

std::vector<std::uint32_t> feature_positions(const Model& model) {
  std::vector<std::uint32_t> positions(model.feature_count());
  for (std::uint32_t f = 1; f < positions.size(); ++f) {
    positions[f] = positions[f - 1] + size_bytes(model.feature(f - 1).type);
  }
  return positions;
}

std::uint32_t feature_of(const EncodedBit& bit, std::span<const std::uint32_t> positions) {
  return static_cast<std::uint32_t>(std::ranges::lower_bound(positions, bit.position) -
                                    positions.begin());
}

std::vector<std::string> feature_names(const Model& model) {
  std::vector<std::string> names(model.feature_count());
  for (std::uint32_t f = 0; f < names.size(); ++f) names[f] = model.feature_name(f);
  return names;
}

std::vector<std::string> listed_names(const Model& model, std::string_view tag, std::size_t count) {
  const auto section = model.section(tag);
  std::istringstream stored(std::string(section.begin(), section.end()));
  std::vector<std::string> names(count);
  for (std::string& name : names) std::getline(stored, name, '\0');
  return names;
}

std::vector<std::string> units(const Model& model) {
  return listed_names(model, units_tag, model.feature_count() + 1);
}

std::vector<std::string> dropped_names(const Model& model) {
  const IndexSpan places = model.dropped_columns();
  std::vector<std::string> names = listed_names(model, dropped_names_tag, places.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (names[i].empty()) names[i] = fmt::format("input {}", places[i] + 1);
  }
  return names;
}

std::vector<std::string> class_names(const Model& model) {
  std::vector<std::string> names(model.class_count());
  for (std::uint32_t c = 0; c < names.size(); ++c) {
    names[c] = model.class_name(c).empty() ? std::to_string(c) : std::string(model.class_name(c));
  }
  return names;
}

std::string declined_word(const Model& model) {
  std::set<std::string> taken;
  for (std::string name : class_names(model)) {
    std::erase_if(name, [](char c) { return c == ' ' || c == '\t'; });
    taken.insert(upper_case(name));
  }
  std::string word = taken.contains("UNKNOWN") ? "(declined)" : "unknown";
  while (taken.contains(upper_case(word))) word = fmt::format("({})", word);
  return word;
}

std::vector<std::string> answer_names(const Model& model) {
  if (model.task() == Task::regress) return {};
  if (model.task() == Task::anomaly) return {"normal", "anomaly"};
  std::vector<std::string> names = class_names(model);
  if (head_of<DecisionHead>(model).value_or(DecisionHead{}).least_score > 0)
    names.push_back(declined_word(model));
  return names;
}

std::uint32_t meaning_id(const Model& model) {
  std::string facts(task_name(model.task()));
  if (const auto number = head_of<NumberHead>(model))
    facts += fmt::format(" {} {} {}", number->offset, number->exponent, model.label_name());
  if (model.task() == Task::classify) {
    for (const std::string& name : class_names(model)) facts += '\0' + name;
  }
  return std::max(1U, crc32(std::vector<std::uint8_t>(facts.begin(), facts.end())));
}

std::string_view task_name(Task task) {
  constexpr std::array<std::string_view, 3> names = {"classify", "anomaly", "regress"};
  return names.at(static_cast<std::size_t>(task));
}

std::string coding_text(const Model& model, std::uint32_t feature,
                        std::string (*escape)(std::string_view)) {
  const Feature coding = model.feature(feature);
  std::string text;
  for (std::uint32_t code = 0; code < coding.category_count; ++code) {
    text += fmt::format("{} = {}, ", escape(model.category_name(feature, code)), code);
  }
  if (coding.category_count > 0) return text + fmt::format("any other = {}", coding.category_count);

  text = "value";
  if (coding.exponent != 0) {
    const int size = std::abs(coding.exponent);
    text += coding.exponent > 0 ? " * " : " / ";
    text += size <= 20 ? std::to_string(1 << size) : fmt::format("2^{}", size);
  }
  if (coding.offset > 0) text += fmt::format(" - {}", coding.offset);
  if (coding.offset < 0)
    text += fmt::format(" + {}", 0 - static_cast<std::uint64_t>(coding.offset));
  return text;
}

namespace {

std::string row_layout(const Model& model, std::span<const EncodedBit> bits) {
  Lines out;
  if (has_uniform_pixels(model)) {
    const ImageShape shape = model.image_shape();
    out.add("A row is a {}x{} image, line by line. {} is a {}, and its code is: {}.", shape.width,
            shape.height,
            shape.channels == 1 ? "Each pixel"
                                : fmt::format("A pixel has {} channels. Each", shape.channels),
            type_name(model.feature(0).type), coding_text(model, 0, markdown_text));
    return out.text();
  }
  std::set<std::uint32_t> read;
  const std::optional<FrontEnd> front_end = FrontEnd::of(model);
  if (front_end) {
    out.add("A sample has these channels. A row is {} samples, one after another{}.\n",
            front_end->framing.capacity,
            front_end->framing.is_windowed() ? ""
                                             : ", and then a u32 that says how many of them count");
    for (const Measure& measure : front_end->measures) {
      const Series& series = measure.series;
      read.insert(2U * series.channel);
      if (series.kind == Series::Kind::sum || series.kind == Series::Kind::difference)
        read.insert(2U * series.other);
    }
  } else {
    for (const EncodedBit& bit : bits) read.insert(bit.position);
  }
  const std::vector<std::uint32_t> positions = feature_positions(model);
  const std::vector<std::string> stated = units(model);
  out.add("| Byte | Feature | Type | Code | Range | If missing |");
  out.add("|---|---|---|---|---|---|");
  for (std::uint32_t f = 0; f < positions.size(); ++f) {
    const Feature coding = model.feature(f);
    out.add("| {} | {}{}{} | {} | {} | {} to {} | {} |", positions[f],
            markdown_text(model.feature_name(f)),
            stated[f].empty() ? "" : ", in " + markdown_text(stated[f]),
            read.contains(positions[f]) || (model.encoder().planes() && !front_end) ? ""
                                                                                    : " (not read)",
            type_name(coding.type), coding_text(model, f, markdown_text), coding.lowest_code(),
            coding.highest_code(), coding.missing_code);
  }
  const std::vector<std::string> dropped = dropped_names(model);
  if (!dropped.empty())
    out.add("\nTraining left out these columns, so a row has no place for them:\n");
  for (const std::string& name : dropped) out.add("- {}", markdown_text(name));
  return out.text();
}

/// Of all that a program must know to fill a row. Users compile it in, so its recipe never changes.
std::uint32_t layout_id(const Model& model) {
  std::string facts = fmt::format("{} {}\n", model.row_bytes(), model.image_shape().width);
  for (std::uint32_t f = 0; f < model.feature_count(); ++f) {
    const Feature coding = model.feature(f);
    facts +=
        fmt::format("{} {} {} {} {} {}\n", model.feature_name(f), type_name(coding.type),
                    coding.exponent, coding.offset, coding.highest_code(), coding.missing_code);
    for (std::uint32_t code = 0; code < coding.category_count; ++code)
      facts += fmt::format("{}\n", model.category_name(f, code));
  }
  return crc32(std::vector<std::uint8_t>(facts.begin(), facts.end()));
}

std::string class_list(const Model& model) {
  const std::vector<std::string> names = class_names(model);
  Lines out;
  out.add("| Class | Label | Highest score |");
  out.add("|---|---|---|");
  for (std::uint32_t c = 0; c < names.size(); ++c) {
    out.add("| {} | {} | {} |", c, markdown_text(names[c]),
            model.network().class_size(c) * model.network().layout().highest_weight() *
                model.network().slide().positions());
  }
  return out.text();
}

std::string feature_constants(const Model& model, std::string_view prefix) {
  if (has_uniform_pixels(model)) {
    const ImageShape shape = model.image_shape();
    return fmt::format(
        "#define {0}_IMAGE_WIDTH {1}u\n#define {0}_IMAGE_HEIGHT {2}u\n"
        "#define {0}_IMAGE_CHANNELS {3}u\n",
        prefix, shape.width, shape.height, shape.channels);
  }
  return constants(fmt::format("{}_AT", prefix), feature_names(model), feature_positions(model));
}

std::string class_constants(const Model& model, std::string_view prefix) {
  const bool classifies = model.task() == Task::classify;
  const std::vector<std::string> names = classifies ? class_names(model) : answer_names(model);
  std::vector<std::uint32_t> indices(names.size());
  std::iota(indices.begin(), indices.end(), 0U);
  return constants(fmt::format("{}{}", prefix, classifies ? "_CLASS" : ""), names, indices);
}

void describe_heads(const Model& model, Templates& values) {
  constexpr std::array<std::string_view, 3> kinds = {"classifier", "anomaly detector", "regressor"};
  const std::string_view kind = kinds.at(static_cast<std::size_t>(model.task()));
  values.flag(std::string(task_name(model.task())))
      .set("KIND", kind)
      .set("A_KIND", fmt::format("{} {}", model.task() == Task::anomaly ? "An" : "A", kind))
      .set("HIGHEST_SCORE", model.highest_score());
  if (const auto decision = head_of<DecisionHead>(model)) {
    values.flag("declines", decision->least_score > 0)
        .flag("thresholded", decision->least_lead != 1)
        .set("DECLINED", declined_word(model))
        .flag("class_unknown", declined_word(model) != "unknown")
        .set("LEAST_SCORE", decision->least_score)
        .set("LEAST_LEAD", decision->least_lead);
  }
  if (const auto alarm = head_of<AlarmHead>(model)) {
    values.set("THRESHOLD", alarm->state.threshold())
        .set("LEVEL_BITS", AlarmHead::fraction_bits)
        .set("BLOCK_ROWS", alarm->block_rows)
        .set("SETTLED_LESSONS", AlarmHead::settling_blocks * alarm->block_rows)
        .set("FORGETTING_BITS", alarm->forgetting_bits);
  }
  if (const auto number = head_of<NumberHead>(model)) {
    values.set("LABEL", markdown_text(model.label_name()))
        .set("VALUE_OFFSET", number->offset)
        .set("VALUE_EXPONENT", number->exponent)
        .set("SLOWNESS", number->slowness)
        .set("TABLE_MASK", std::bit_ceil(model.network().table_count()) - 1);
  }
}

}  // namespace

std::vector<EncodedBit> encoded_bits(const Model& model) {
  std::vector<EncodedBit> bits(model.encoder().bit_count());
  for (std::uint32_t i = 0; i < bits.size(); ++i) bits[i] = model.encoder().bit(i);
  return bits;
}

void describe(const Model& model, const std::string& name, std::span<const EncodedBit> bits,
              Templates& values) {
  const std::string upper = upper_case(name);
  values.set("NAME", name)
      .set("UPPER", upper)
      .set("STRUCTURE_ID", fmt::format("{:08X}", model.structure_id()))
      .set("MEANING_ID", fmt::format("{:08X}", meaning_id(model)))
      .set("LAYOUT_ID", fmt::format("{:08X}", layout_id(model)))
      .set("FEATURES", model.feature_count())
      .set("ROW_BYTES", model.row_bytes())
      .set("CLASSES", model.class_count())
      .set("FEATURE_CONSTANTS", feature_constants(model, upper))
      .set("CLASS_CONSTANTS", class_constants(model, upper))
      .flag("drops_columns", model.dropped_columns().size() > 0)
      .set("ROW_LAYOUT", row_layout(model, bits))
      .set("CLASS_LIST", class_list(model));
  describe_heads(model, values);
  if (const auto image = model.encoder().planes()) {
    values.flag("sliding")
        .set("WIDTH", image->width)
        .set("HEIGHT", image->height)
        .set("PIXEL_BYTES", image->pixel_bytes())
        .set("PLANES", image->planes.size())
        .set("SLIDE_COLUMNS", unsigned{model.network().slide().columns})
        .set("SLIDE_ROWS", unsigned{model.network().slide().rows});
  }
  const std::optional<FrontEnd> front_end = FrontEnd::of(model);
  if (!front_end) return;
  const Framing& framing = front_end->framing;
  values.flag("signal")
      .flag("windowed", framing.is_windowed())
      .flag("repeats", framing.fitting == Fitting::repeat)
      .set("FEATURES", framing.capacity * framing.channels + (framing.is_windowed() ? 0 : 1))
      .set("FRAMING", framing_text(framing))
      .set("MEASURES", front_end->measures.size())
      .set("CHANNELS", framing.channels)
      .set("CAPACITY", framing.capacity)
      .set("LENGTH", framing.length)
      .set("HOP", framing.hop);
}

}  // namespace polycirc::text
