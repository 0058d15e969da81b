#include "parts.hpp"
#include "polycirc/signal/front_end.hpp"
#include "text/description.hpp"

namespace polycirc::host {
namespace {

struct Statements {
  /// `feature` and `position` are C, and `field` names a member.
  void add(const Feature& coding, const std::string& feature, const std::string& position,
           const std::string& field, std::string_view indent) {
    const std::int64_t highest_code =
        coding.category_count > 0 ? coding.category_count : coding.highest_code();
    // The quick ways work in 32 bits, which a float fills only up to 2^23.
    constexpr std::int64_t roomy = std::int64_t{1} << 28;
    const std::string quick = fmt::format(
        "{}, {}, {}, {}, {}, {}", position, size_bytes(coding.type), coding.exponent, coding.offset,
        c_literal(coding.lowest_code()), std::min(highest_code, highest(FeatureType::i32)));
    if (std::abs(coding.offset) < roomy && std::abs(coding.exponent) <= 100) {
      floats.add("{}put_float(row, {}, &readings->{}, {});", indent, feature, field, quick);
    } else {
      floats.add("{}put_any_float(row, {}, &readings->{});", indent, feature, field);
    }
    const bool as_it_is =
        coding.type == FeatureType::i32 && coding.exponent == 0 && coding.offset == 0;
    if (!pcm_bits.empty()) {
      const std::string exponent = fmt::format("{} - {}", coding.exponent + 1, pcm_bits);
      if (std::abs(coding.offset) < roomy && coding.exponent >= 2 && coding.exponent <= 36) {
        ints.add("{}put_int(row, readings->{}, {}, 2, {}, {}, {}, {});", indent, field, position,
                 exponent, coding.offset, c_literal(coding.lowest_code()), highest_code);
      } else {
        ints.add("{}put_any_int(row, {}, readings->{}, 1 - {});", indent, feature, field, pcm_bits);
      }
    } else if (as_it_is || (size_bytes(coding.type) < 4 && std::abs(coding.offset) < roomy &&
                            std::abs(coding.exponent) <= 29)) {
      ints.add("{}put_int(row, readings->{}, {});", indent, field, quick);
    } else {
      ints.add("{}put_any_int(row, {}, readings->{}, 0);", indent, feature, field);
    }
  }

  text::Lines floats;
  text::Lines ints;
  /// For sound, the macro that gives the bits of its integers. Otherwise it is empty.
  std::string pcm_bits;
};

bool same_scale(Feature a, const Feature& b) {
  a.missing_code = b.missing_code;
  return a == b;
}

std::string_view int_type(const Feature& coding) {
  return coding.type == FeatureType::u32 && coding.offset >= 0 ? "uint32_t" : "int32_t";
}

}  // namespace

void set_fields(const Model& model, const std::string& name, text::Templates& values) {
  const std::vector<std::string> names = text::feature_names(model);
  const std::vector<std::uint32_t> positions = text::feature_positions(model);
  const std::vector<std::string> units = text::units(model);
  const std::uint32_t count = model.feature_count();
  text::Lines floats;
  text::Lines ints;
  Statements statements;

  // A sample is made as a row of its channels is, and then unpacked.
  const bool is_sample = framing_of(model).has_value();
  const std::string before = is_sample ? fmt::format("  uint8_t row[{}];\n", 2 * count) : "";
  const std::string after = is_sample ? "  unpack(sample, row);" : "";
  text::Lines sensors;
  const bool is_sound = is_sample && units[0] == text::full_scale_unit;
  if (is_sound) statements.pcm_bits = text::upper_case(name) + "_PCM_BITS";

  constexpr std::uint32_t most_fields = 1024;
  if (model.image_shape() == ImageShape{} && count <= most_fields) {
    const std::vector<std::string> fields = text::distinct_members(names, "feature");
    for (std::uint32_t f = 0; f < count; ++f) {
      floats.add("  float {}; /* {} */", fields[f],
                 text::comment_text(units[f].empty() ? names[f] : names[f] + ", in " + units[f]));
      sensors.add("  readings->{} = {};", fields[f],
                  is_sound ? "analogRead(A0) / 512.0f - 1" : "analogRead(A0)");
      ints.add("  {} {};", int_type(model.feature(f)), fields[f]);
      statements.add(model.feature(f), std::to_string(f), std::to_string(positions[f]), fields[f],
                     "  ");
    }
  } else {
    floats.add("  float values[{}];", count);
    ints.add("  int32_t values[{}];", count);
    sensors.add("  for (float &value : readings->values) value = analogRead(A0);");
    const Feature first = model.feature(0);
    bool uniform = true;
    for (std::uint32_t f = 1; f < count && uniform; ++f)
      uniform = same_scale(model.feature(f), first);
    for (text::Lines* const out : {&statements.floats, &statements.ints})
      out->add("  uint32_t f;\n  for (f = 0; f < {}u; ++f) {{", count);
    if (uniform) {
      statements.add(first, "f", fmt::format("{}u * f", size_bytes(first.type)), "values[f]",
                     "    ");
    } else {
      statements.floats.add("    put_any_float(row, f, &readings->values[f]);");
      statements.ints.add("    put_any_int(row, f, readings->values[f], {});",
                          is_sound ? "1 - " + statements.pcm_bits : "0");
    }
    for (text::Lines* const out : {&statements.floats, &statements.ints}) out->add("  }}");
  }
  values.flag("sound", is_sound)
      .set("FLOAT_FIELDS", floats.text())
      .set("INT_FIELDS", ints.text())
      .set("ONE", is_sample ? "sample" : "row")
      .set("ONE_TYPE", is_sample ? "int16_t" : "uint8_t")
      .set("READ_SENSORS", sensors.text())
      .set("PUT_FLOATS", before + statements.floats.text() + after)
      .set("PUT_INTS", before + statements.ints.text() + after);
}

}  // namespace polycirc::host
