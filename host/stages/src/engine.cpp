#include "stages/engine.hpp"

#include <cmath>

#include "polycirc/stages/runner.hpp"
#include "stages/description.hpp"
#include "stages/engine_source.hpp"
#include "support/memory.hpp"

namespace polycirc::host {
namespace {

std::uint64_t rounded_up(double clocks) {
  return static_cast<std::uint64_t>(std::ceil(clocks));
}

EngineProgram write_program(const Footprint& n, const Model* model) {
  EngineSource source(n, model);
  for (const StagePointer& stage : model != nullptr ? stages_of(*model) : n.stages())
    source.add(*stage);
  return source.finish();
}

/// A microphone gives one channel, about zero, in which 2^23 is full scale.
engine::SensorSettings sensor_settings(const Model& model, const Framing& framing) {
  using Settings = engine::SensorSettings;
  Settings settings{.takes_recordings = !framing.is_windowed()};
  const double rate = std::round(rate_hz(framing).value_or(0));
  if (framing.channels != 1 || model.feature_count() != 1 || rate < Settings::lowest_rate_hz ||
      rate > Settings::highest_rate_hz)
    return settings;
  const Feature channel = model.feature(0);
  // Whole numbers are a converter's own 16 bits.
  const int shift = channel.exponent == 0 ? 8 : 23 - channel.exponent;
  if (channel.offset != 0 || shift < 0 || shift > 15) return settings;
  settings.rate_hz = static_cast<std::uint32_t>(rate);
  settings.shift = static_cast<unsigned>(shift);
  return settings;
}

/// The samples that one answer stands for. A recording is taken to last a second, if it may.
std::uint64_t samples_per_answer(const Framing& framing) {
  if (framing.is_windowed()) return framing.hop;
  return std::min<std::uint64_t>(framing.capacity,
                                 rounded_up(rate_hz(framing).value_or(framing.capacity)));
}

}  // namespace

double EngineProgram::clocks_for(const EngineWork& part, std::uint64_t samples) const {
  const std::uint64_t runs = part.period == 0 ? 1 : parts_of(samples + part.tail, part.period);
  return part.clocks * static_cast<double>(runs);
}

std::vector<std::pair<std::string, std::uint64_t>> EngineProgram::clocks_by_stage() const {
  std::vector<std::pair<std::string, std::uint64_t>> stages;
  for (const EngineWork& part : work) {
    if (stages.empty() || stages.back().first != part.stage) stages.emplace_back(part.stage, 0);
    stages.back().second += rounded_up(clocks_for(part, samples_per_answer(framing)));
  }
  return stages;
}

std::uint64_t EngineProgram::clocks_per_answer() const {
  std::uint64_t total = 0;
  for (const EngineWork& part : work)
    total += rounded_up(clocks_for(part, samples_per_answer(framing)));
  return total;
}

double EngineProgram::clocks_per_sample() const {
  return static_cast<double>(clocks_per_answer()) /
         static_cast<double>(samples_per_answer(framing));
}

std::optional<std::uint64_t> EngineProgram::clocks_per_second(const engine::Limits& limits) const {
  const std::optional<double> rate = rate_hz(framing);
  if (!rate) return std::nullopt;
  const std::uint64_t first_values =
      framing.channels * (work[0].period > 0 ? work[0].period : framing.capacity);
  // The first part takes the samples, and so drains the queue, but for what it moves beforehand.
  double longest_spell = -EngineSource::clocks_to_take * static_cast<double>(first_values);
  for (const EngineWork& part : work) longest_spell += clocks_for(part, 1);
  return rounded_up(*rate * std::max(clocks_per_sample(),
                                     longest_spell * framing.channels / limits.queued_values()));
}

std::optional<std::uint64_t> EngineProgram::clocks_per_second_at_rest() const {
  if (!has_gate) return std::nullopt;
  double clocks = 0;
  for (const EngineWork& part : work) {
    if (part.stage == work[0].stage) clocks += clocks_for(part, rounded_up(*rate_hz(framing)));
  }
  return rounded_up(clocks);
}

std::vector<Cost> EngineProgram::costs(const EngineBudget& room) const {
  std::vector<Cost> all = {{"bytes of memory", image.memory_bytes(), room.limits.memory_bytes()},
                           {"instructions", image.code.size(), room.limits.instructions()}};
  // With no rate, there is taken to be an answer each second.
  const std::optional<std::uint64_t> needed = clocks_per_second(room.limits);
  const double answers =
      needed ? *rate_hz(framing) / static_cast<double>(samples_per_answer(framing)) : 1;
  // A board's engine waits while its serial port sends an answer.
  const double waiting = answers * answer_words * room.clocks_per_word;
  all.push_back({clocks_resource, needed.value_or(clocks_per_answer()),
                 std::min(room.clock_hz - std::min(room.clock_hz, rounded_up(waiting)),
                          room.clocks_per_second.value_or(room.clock_hz))});
  return all;
}

EngineProgram engine_program(const Model& model) {
  EngineProgram program = write_program(Footprint(model, /*learner=*/false), &model);
  program.image.sensor = sensor_settings(model, program.framing);
  return program;
}

EngineProgram engine_program(const Footprint& n) {
  return write_program(n, nullptr);
}

std::optional<EngineProgram> engine_program_if_any(const Model& model) try {
  return engine_program(model);
} catch (const InputError&) {
  return std::nullopt;
}

bool implies_engine(const Model& model) {
  if (!model.section(engine_tag).empty() || model.stage(0).takes_samples) return true;
  if (Footprint(model, /*learner=*/false).obstacle(Language::verilog).empty()) return false;
  const std::optional<EngineProgram> program = engine_program_if_any(model);
  return program && program->image.memory_bytes() <= engine::Limits{}.memory_bytes();
}

engine::Words engine_values(Row samples, bool ends, bool are_pixels) {
  engine::Words values;
  for (std::size_t at = 0; at < samples.size(); at += are_pixels ? 1 : 2) {
    values.push_back(
        {engine::Tag::value,
         static_cast<std::uint16_t>(samples[at] | (are_pixels ? 0 : samples[at + 1] << 8))});
  }
  if (ends && !values.empty()) values.back().tag = engine::Tag::last_value;
  return values;
}

engine::Words host_answers(const Model& model, const engine::Words& values) {
  HeapArena memory(Runner::bytes_needed(model));
  Runner runner = *Runner::create(model, memory);
  std::vector<std::uint32_t> kept(parts_of(model.state_bytes(), 4));
  const Runner::State state(reinterpret_cast<std::uint8_t*>(kept.data()), model.state_bytes());
  engine::Words words;
  const auto add = [&](const Result<Answer>& answer) {
    if (!answer) return;
    const bool is_news = model.task() != Task::detect || answer->class_index < model.class_count();
    words.push_back(engine::given(static_cast<std::uint16_t>(answer->class_index), is_news, false));
    for (const std::uint32_t number : answer->scores)
      words.push_back(engine::given(static_cast<std::uint16_t>(number), false, false));
    words.back().tag = engine::Tag::last_value;
  };
  std::vector<std::uint8_t> sample;
  for (const auto& [tag, value] : values) {
    sample.push_back(static_cast<std::uint8_t>(value));
    if (!model.takes_lines()) sample.push_back(static_cast<std::uint8_t>(value >> 8));
    if (sample.size() == model.step_bytes()) add(runner.step(state, std::exchange(sample, {})));
    if (tag != engine::Tag::last_value) continue;
    add(runner.finish(state));
    sample.clear();
  }
  return words;
}

}  // namespace polycirc::host
