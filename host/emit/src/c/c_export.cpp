#include "emit/c_export.hpp"

#include <fmt/ranges.h>

#include "embedded/emit.hpp"
#include "parts.hpp"
#include "stages/answers.hpp"
#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/layers.hpp"
#include "support/error.hpp"

namespace polycirc::host {
namespace {

void set_features(const Model& model, text::Templates& values) {
  constexpr std::int64_t offset_split = 1 << 24;  // an AVR reads at most 32 bits from flash
  const std::vector<std::uint32_t> positions = text::feature_positions(model);
  const auto column = [&](std::string_view accessor, auto field) {
    return array_of(accessor, positions.size(), [&](auto f) { return field(model.feature(f)); });
  };
  const auto codes_of = [](const Feature& f) {
    return f.category_count > 0 ? f.category_count : f.highest_code() - f.lowest_code();
  };
  values.set("INFINITE_EXPONENT", infinite_exponent);
  values.set("FEATURE_ARRAYS",
             array_of("POSITION", positions.size(), [&](auto f) { return positions[f]; }) +
                 column("SIZE", [](const Feature& f) { return size_bytes(f.type); }) +
                 column("EXPONENT", [](const Feature& f) { return f.exponent; }) +
                 column("OFFSET_HIGH", [](const Feature& f) { return f.offset / offset_split; }) +
                 column("OFFSET_LOW", [](const Feature& f) { return f.offset % offset_split; }) +
                 column("LOWEST", [](const Feature& f) { return f.lowest_code(); }) +
                 column("SPAN", codes_of) + column("MISSING", [](const Feature& f) {
                   return f.missing_code - f.lowest_code();
                 }));
}

text::Templates describe_model(const Model& model, const CExportOptions& options,
                               bool for_arduino) {
  const CodePlan plan = plan_c(model, options);
  std::vector<std::string> literals =
      model.task() == Task::regress ? text::class_names(model) : answer_names(model);
  for (std::string& name : literals) name = c_string(name);
  text::Lines names;
  names.add_list("      ", literals);

  const Footprint footprint(model, options.learner);
  const Processor processor = options.limits.processor;
  const std::optional<Framing> framing = framing_of(model);
  // The sketch for samples takes them from sensors, and not from a line of text.
  const bool reads_text = for_arduino && !framing;
  CSource source{model,
                 options.name,
                 footprint,
                 {processor, plan},
                 values_for(model, options.name, text::encoded_bits(model))
                     .in(embedded::emit, "host/emit/templates/c/")};
  text::Templates& values = source.values;
  values.flag("learner", options.learner)
      .flag("arduino", for_arduino)
      .flag("counts_probabilities", footprint.gives_probabilities)
      .flag("reads_text", reads_text)
      .set("PROCESSOR", describe(processor))
      .set("FLASH_BOUND", with_commas(plan.cost.flash_bytes))
      .set("RAM_BOUND", with_commas(plan.cost.ram_bytes))
      .set("INSTRUCTION_BOUND", with_commas(plan.cost.instructions))
      .set("CLASS_NAMES", names.text())
      .set("SCORE_TYPE", fmt::format("uint{}_t", 8 * footprint.score_bytes()))
      // An AVR's int is too short for a score.
      .set("ANSWER_TYPE", model.task() == Task::regress ? "long" : "int")
      .set("TO_PRINT", options.name + (model.task() == Task::regress ? "_value" : "_class_name"));
  if (framing) {
    values.flag("timed", framing->rate_seconds != 0)
        .set("SECOND_BOUND", with_commas(plan.cost.instructions_per_second))
        .set("REST_BOUND", with_commas(plan.cost.instructions_per_second_at_rest))
        .set("CALL_BOUND", with_commas(plan.cost.instructions_per_call))
        .set("RATE", fmt::format("{:#.9g}", rate_hz(*framing).value_or(0)))
        .set("LONG", std::max(framing->row_bytes(), framing->hop) > 0xFFFF ? "ul" : "u");
  }
  set_features(model, values);
  set_fields(model, options.name, values);
  const std::size_t state_bytes = options.learner ? set_learner(model, values) : 0;
  source.avr_ram_bytes =
      set_avr_ram(model, bill_for_code(footprint, plan, processor).avr_ram, state_bytes,
                  reads_text ? set_words(model, values) : 0, values);
  source.add_stages();
  return std::move(values);
}

FileSet c_files(const Model& model, const text::Templates& values, const std::string& folder,
                const std::string& name) {
  const bool detects = model.task() == Task::detect;
  const char* const page = detects             ? "detector_page.md"
                           : framing_of(model) ? "stream_page.md"
                                               : "page.md";
  FileSet files = {{folder + name + ".h", values.fill(detects ? "detector.h" : "model.h")},
                   {folder + name + ".c", values.fill("model.c")},
                   {folder + name + "_fields.c", values.fill("fields.c")},
                   {name + ".md", values.fill(page)}};
  if (!detects) files[folder + name + "_reals.c"] = values.fill("reals.c");
  if (takes_camera(model)) files[folder + name + "_camera.c"] = values.fill("camera.c");
  if (calibration_of(model) || model.task() == Task::regress)
    files[folder + name + "_head.c"] = values.fill("head.c");
  return files;
}

}  // namespace

CodePlan plan_c(const Model& model, const CExportOptions& options) {
  if (options.plan) return *options.plan;
  const Footprint footprint(model, options.learner);
  if (const std::string_view obstacle = footprint.obstacle(Language::c); !obstacle.empty())
    throw InputError("{}", obstacle);
  const CodePlan plan = plan_code(footprint, options.limits);
  const std::vector<Cost> costs = options.limits.judge(plan.cost);
  if (strain(costs) <= 1) return plan;
  if (!options.only_warns) {
    throw InputError("on {}, this model's C needs {}. Allow that, or train it to your budget{}.",
                     describe(options.limits.processor), needs_text(costs), with_extras(footprint));
  }
  warn_over_budget(footprint, costs);
  return plan;
}

FileSet export_c(const Model& model, const CExportOptions& options) {
  text::Templates values = describe_model(model, options, /*for_arduino=*/false);
  FileSet files = c_files(model, values, "", options.name);
  std::vector<std::string> sources;
  for (const auto& file : files) {
    if (file.first.ends_with(".c")) sources.push_back(file.first);
  }
  values.set("SOURCES", fmt::format("{}", fmt::join(sources, " ")));
  files["CMakeLists.txt"] = values.fill("CMakeLists.txt");
  files["zephyr/module.yml"] = values.fill("module.yml");
  return files;
}

FileSet export_arduino(const Model& model, const CExportOptions& options) {
  const text::Templates values = describe_model(model, options, /*for_arduino=*/true);
  FileSet files = c_files(model, values, "src/", options.name);
  files["library.properties"] = values.fill("library.properties");
  files["library.json"] = values.fill("library.json");
  if (model.task() == Task::detect) {
    files["examples/Detect/Detect.ino"] = values.fill("detector_sketch.ino");
    return files;
  }
  const bool samples = framing_of(model).has_value();
  files["examples/Classify/Classify.ino"] =
      values.fill(samples ? "stream_sketch.ino" : "sketch.ino");
  if (samples) return files;
  for (const char* part : {"decimal.c", "cells.c", "read_row.c"})
    files["src/" + options.name + "_reals.c"] += values.fill(part);
  return files;
}

}  // namespace polycirc::host
