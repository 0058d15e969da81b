#include "model/examples.hpp"

#include <algorithm>

#include "model/classes.hpp"
#include "model/lockstep.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {

std::vector<std::uint32_t> code_labels(const Model& model, const Labels& labels, LabelUse use,
                                       const std::function<std::string(std::size_t)>& place_of) {
  const std::vector<std::string> classes = text::class_names(model);
  std::vector<std::uint32_t> indices = class_indices(labels, classes);
  const auto unknown = static_cast<std::size_t>(std::ranges::count(indices, unknown_class));
  if (unknown == 0) return indices;

  const auto row =
      static_cast<std::size_t>(std::ranges::find(indices, unknown_class) - indices.begin());
  const std::string problem =
      fmt::format("{}: the label {} is not one of the model's classes, such as {}", place_of(row),
                  in_quotes(labels.names.words()[labels.rows[row]]), in_quotes(classes[0]));
  if (use == LabelUse::teach || unknown == indices.size()) {
    throw InputError("{}. Check --label, or train a model that has this class.", problem);
  }
  warn(fmt::format("{}. Such rows count as wrong ({}).", problem, counted(unknown, "row")));
  return indices;
}

Examples code_examples(const Model& model, const Dataset& data, LabelUse use) {
  Examples examples{quantise(data, features_of(model)), {}};
  if (data.labels) {
    examples.labels =
        code_labels(model, *data.labels, use, [&](std::size_t row) { return data.place(row); });
  }
  return examples;
}

Examples load_examples(const Model& model, const DataRequest& request, LabelUse use) {
  return code_examples(
      model, load_dataset(request, {.model = &model, .needs_labels = use != LabelUse::none}), use);
}

Confusion score_on_host(const Model& model, const Examples& examples) {
  Confusion confusion(model.class_count());
  Lockstep(model, false)
      .classify(examples.rows.view(), [&](std::size_t first, const Answers& answers) {
        confusion.add(std::span(examples.labels).subspan(first), answers.classes);
      });
  return confusion;
}

}  // namespace polycirc::host
