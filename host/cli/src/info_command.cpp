#include "commands.hpp"
#include "stages/description.hpp"
#include "stages/stored_model.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host::cli {
namespace {

struct InfoArguments : CommonOptions {
  std::string model;
};

constexpr std::uint32_t most_listed = 40;

/// How many of the encoder's bits each feature has. A measure's count for its first channel.
std::vector<std::uint32_t> bits_by_feature(const Model& model) {
  const std::vector<Code> codes = codes_of(model);
  std::vector<std::uint32_t> counts(model.feature_count());
  for (const EncodedBit& bit : text::encoded_bits(model))
    ++counts[codes[code_read_by(bit, codes)].features.at(0)];
  return counts;
}

Json features_json(const Model& model) {
  const std::vector<std::uint32_t> positions = text::feature_positions(model);
  const std::vector<std::uint32_t> bits = bits_by_feature(model);
  const std::vector<std::string> units = text::units(model);
  Json list = Json::array();
  for (const NamedFeature& feature : features_of(model)) {
    const std::size_t f = list.size();
    list.push_back({{"name", feature.name},
                    {"position", positions[f]},
                    {"type", text::type_name(feature.coding.type)},
                    {"exponent", feature.coding.exponent},
                    {"offset", feature.coding.offset},
                    {"categories", feature.categories},
                    {"missing_code", feature.coding.missing_code},
                    {"reserves_missing_code", feature.coding.reserves_missing_code},
                    {"bits", bits[f]}});
    if (!units[f].empty()) list.back()["unit"] = units[f];
  }
  return list;
}

Json info_json(const Model& model) {
  Json json = model_json(model);
  json.update({{"input_bits", model.encoder().bit_count()},
               {"row_bytes", model.row_bytes()},
               {"structure_id", fmt::format("{:08X}", model.structure_id())}});
  if (const auto& state = model.learning_state()) {
    json["counter_bits"] = state->format.bits();
    json["margin"] = state->margin;
    json["head_starts"] = std::vector(state->head_starts.begin(), state->head_starts.end());
    json["has_counters"] = !state->counters.empty();
  }
  if (const ImageShape shape = model.image_shape(); shape != ImageShape{})
    json["shape"] = {shape.width, shape.height, shape.channels};
  add_keys(describe(model).details, json);
  for (const Code& code : makes_features(model) ? codes_of(model) : std::vector<Code>())
    json["measure_names"].push_back(code.name);
  json["feature_codings"] = features_json(model);
  return json;
}

void print_features(const Model& model) {
  const std::vector<std::uint32_t> positions = text::feature_positions(model);
  const std::vector<std::uint32_t> bits = bits_by_feature(model);
  const std::uint32_t shown = std::min(
      model.feature_count(), model.image_shape() == ImageShape{} ? most_listed : std::uint32_t{3});
  std::vector<std::vector<std::string>> lines = {
      {"byte", "feature", "type", "bits", "missing", "code"}};
  const std::vector<std::string> units = text::units(model);
  for (std::uint32_t f = 0; f < shown; ++f) {
    const std::string unit = units[f].empty() ? "" : ", in " + printable(units[f]);
    lines.push_back({std::to_string(positions[f]), printable(model.feature_name(f)) + unit,
                     std::string(text::type_name(model.feature(f).type)), std::to_string(bits[f]),
                     std::to_string(model.feature(f).missing_code),
                     text::coding_text(model, f, in_quotes)});
  }
  print_line("");
  print_columns(lines, lines[0].size());
  if (shown < model.feature_count()) {
    print_line("... and {} more, which --json lists.", with_commas(model.feature_count() - shown));
  }
}

void info_command(const InfoArguments& arguments) {
  const StoredModel model = StoredModel::load(arguments.model);
  if (arguments.json) return print_json(info_json(*model));

  const Description description = describe(*model);
  const std::vector<std::string> names = text::class_names(*model);
  std::string classes;
  for (std::size_t c = 0; c < std::min<std::size_t>(names.size(), most_listed); ++c) {
    classes += (c == 0 ? "" : ", ") + printable(names[c]);
  }
  const ImageShape shape = model->image_shape();
  std::vector<std::vector<std::string>> lines = {
      {"classes", fmt::format("{} in {}: {}{}", names.size(), in_quotes(model->label_name()),
                              classes, names.size() > most_listed ? ", ..." : "")},
      {"features",
       fmt::format("{}, in a row of {}{}", with_commas(model->feature_count()),
                   counted(model->row_bytes(), "byte"),
                   shape == ImageShape{} ? "" : fmt::format(" (a {} image)", shape_text(shape)))},
      {"size", fmt::format("{}; {} on a device that only classifies",
                           counted(model->bytes().size(), "byte"),
                           with_commas(StoredModel(*model, {.strip = true})->bytes().size()))},
      {"structure id", fmt::format("{:08X}", model->structure_id())}};
  if (framing_of(*model)) lines[1] = {"takes", input_text(*model)};
  lines.insert(lines.begin() + 2, description.lines.begin(), description.lines.end());
  const bool classifies = model->task() == Task::classify;
  if (!classifies) lines[0] = {"task", std::string(text::task_name(model->task()))};
  if (model->task() == Task::detect) lines[0][1] += ": " + classes;
  if (!description.answer.empty()) lines.push_back({"answer", description.answer});
  if (const auto& state = model->learning_state()) {
    lines.push_back(
        {"learning",
         fmt::format("{}-bit counters ({}){}{}", state->format.bits(),
                     state->counters.empty() ? "not stored" : "stored",
                     classifies ? ", with a margin of " + counted(state->margin, "vote") : "",
                     state->head_starts.empty() ? "" : "; balanced")});
  }
  print_columns(lines, 2);
  print_features(*model);
}

}  // namespace

void add_info(CLI::App& app) {
  auto [flags, arguments] =
      add_command(app, "info", info_command, "Describe a model and its rows", "model.pcirc");
  flags.model(arguments.model);
}

}  // namespace polycirc::host::cli
