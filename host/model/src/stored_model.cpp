#include "model/stored_model.hpp"

#include <cstring>

#include "model/heads.hpp"
#include "polycirc/stages/runner.hpp"
#include "support/error.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

std::string_view remedy(Status status) {
  if (status == Status::not_a_model) return "Name a file that `polycirc train` wrote.";
  if (status == Status::newer_format || status == Status::past_limit) return "Upgrade polycirc.";
  return "Copy it again, or train it again.";
}

}  // namespace

StoredModel::StoredModel(const ModelContents& contents)
    : bytes_(expect(model_bytes(contents))), model_(expect(write_model(contents, bytes_))) {}

StoredModel::StoredModel(const Model& original, const ModelEdit& edit)
    : bytes_(expect(model_bytes(original, edit))),
      model_(expect(write_model(original, edit, bytes_))) {}

StoredModel StoredModel::load(const Path& path) {
  // The header says how much to read, so a wrong file of any size is refused at once.
  constexpr std::size_t first_read = 64;
  const Descriptor file = open_for_reading(path);
  std::string text = read_up_to(file, first_read, path);
  if (const Result<std::size_t> size = Model::stored_size(bytes_of(text))) {
    text += read_up_to(file, *size, path);
  }
  return parse(text, path.string());
}

StoredModel StoredModel::parse(std::string_view contents, const std::string& source) {
  std::vector<std::uint8_t> bytes(contents.begin(), contents.end());
  const Result<Model> model = Model::open(bytes);
  if (!model) {
    throw InputError("cannot use the model {}: {}. {}", source, describe(model.status()),
                     remedy(model.status()));
  }
  if (model->feature_count() == 0) {
    throw InputError("{} was stripped for a device and does not describe its features. {}", source,
                     remedy(Status::not_a_model));
  }
  return {std::move(bytes), *model};
}

void StoredModel::save(const Path& path) const {
  write_file(path, text_of(bytes_));
}

const LearningState& require_learning_state(const Model& model) {
  if (!model.learning_state()) {
    throw InputError("the model has no learning state. Use one that `polycirc train` wrote.");
  }
  return *model.learning_state();
}

void require_only_tables(const Model& model, std::string_view job) {
  if (model.other_stage().empty()) return;
  throw InputError("{} covers only an encoder and tables, and this model has the stage {} too.",
                   job, in_quotes(model.other_stage()));
}

StoredModel with_counters(const Model& model, std::span<const std::int8_t> counters) {
  LearningState state = model.learning_state().value();
  HeapArena arena(Runner::bytes_needed(model) + LearningRunner::bytes_needed(model));
  LearningRunner learner =
      expect(LearningRunner::create(expect(Runner::create(model, arena)), arena));
  for (std::size_t i = 0; i < counters.size(); ++i) learner.set_counter(i, counters[i]);
  const auto [alarm_state, weights] = learner.learnt();
  state.counters = weights;
  StoredModel learnt(model,
                     {.entries = learner.network().parts().entries, .learning_state = state});
  std::optional<AlarmHead> alarm = head_of<AlarmHead>(model);
  if (!alarm) return learnt;
  std::memcpy(&alarm->state, alarm_state.data(), alarm_state.size());
  return with_head(*learnt, *alarm);
}

}  // namespace polycirc::host
