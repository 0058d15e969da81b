#include "embedded/stages.hpp"
#include "stages/host_stage.hpp"
#include "stages/list.hpp"
#include "support/error.hpp"

namespace polycirc::host {

#define DECLARE(kind, tag, place) StagePointer make_##kind(const HostStage::Origin& origin);
POLYCIRC_STAGES(DECLARE)

namespace {

#define MAKER(kind, tag, place) std::pair{std::string_view(#kind), &make_##kind},
constexpr std::array makers = {POLYCIRC_STAGES(MAKER)};

}  // namespace

text::Templates HostStage::scope(const text::Templates& values) const {
  return values.in(embedded::stages, fmt::format("host/stages/{}/", origin.stage.name()))
      .set("PREFIX", origin.prefix);
}

void HostStage::write_engine(EngineSource& /*source*/) const {
  throw InputError(
      "the engine has no program for this model's stage '{}'. Use C, or leave out --engine.",
      origin.stage.name());
}

StageList stages_of(const Model& model) {
  StageList stages;
  std::array<unsigned, makers.size()> counts = {};
  for (std::uint32_t i = 0; i < model.stage_count(); ++i) {
    const Stage stage = model.stage(i);
    const auto& [name, make] = makers.at(stage.kind);
    const unsigned number = ++counts.at(stage.kind);
    stages.push_back(
        make({stage, &model, std::string(name) + (number > 1 ? std::to_string(number) : "")}));
  }
  return stages;
}

StagePointer stage_named(std::string_view kind) {
  std::uint8_t number = 0;
  while (makers.at(number).first != kind) ++number;
  return makers.at(number).second({{.section = {}, .kind = number}});
}

}  // namespace polycirc::host
