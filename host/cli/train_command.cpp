#include "host/boards/board.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/output.hpp"
#include "host/model/confusion.hpp"
#include "host/model/examples.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "host/targets/lockstep.hpp"
#include "host/train/train.hpp"
#include "hw/description.hpp"

namespace polycirc::host::cli {
namespace {

Confusion test(const Model& model, const Arguments& arguments) {
  DataRequest request = arguments.data;
  request.path = arguments.test_path;
  request.labels_path = arguments.test_labels_path;
  request.max_rows.reset();
  const Examples examples = load_examples(model, request, LabelUse::score);
  Confusion confusion(model.network().class_count());
  Lockstep(model, {}).classify(
      examples.rows.view(), [&](std::size_t first, const Answers& answers) {
        confusion.add(std::span(examples.labels).subspan(first), answers.classes);
      });
  return confusion;
}

}  // namespace

void train_command(const Arguments& arguments) {
  check_can_write_file(arguments.output);
  if (!arguments.training.fit_board.empty()) board_named(arguments.training.fit_board);
  for (const std::string& input :
       {arguments.data.path, arguments.data.labels_path, arguments.test_path}) {
    refuse_overwriting(input, arguments.output);
  }
  if (!arguments.test_path.empty() && arguments.test_path != "-")
    open_for_reading(arguments.test_path);

  Dataset data = load_dataset(arguments.data);
  const std::size_t rows = data.rows;
  note(fmt::format("Read {} of {} from {}. The label is {}.", counted(rows, "row"),
                   counted(data.features.size(), "feature"), data.source,
                   in_quotes(data.labels->column_name)));
  const Stopwatch stopwatch;
  const StoredModel model = train(std::move(data), arguments.training);
  const double seconds = stopwatch.seconds();
  // Saved first, so that a fault in the test file does not cost the training.
  model.save(arguments.output);
  const TableNetwork& network = model->network();
  if (!arguments.json) {
    print_line("Trained {} for {} in {:.1f} s and wrote {} ({}).",
               counted(network.table_count(), "table"), counted(network.class_count(), "class"),
               seconds, arguments.output, counted(model->bytes().size(), "byte"));
  }

  Json json = {{"rows", rows},
               {"features", model->feature_count()},
               {"classes", network.class_count()},
               {"tables", network.table_count()},
               {"train_seconds", seconds},
               {"label", model->label_name()},
               {"class_names", hw::class_names(*model)},
               {"model_bytes", model->bytes().size()}};
  if (!arguments.test_path.empty()) {
    const Confusion confusion = test(*model, arguments);
    json["test_rows"] = confusion.rows();
    json["test_accuracy"] = confusion.accuracy();
    json["test_balanced_accuracy"] = confusion.balanced_accuracy();
    if (!arguments.json) {
      print_line("Test accuracy {}.", accuracy_text(confusion));
    }
  }
  if (arguments.json) print_json(json);
}

}  // namespace polycirc::host::cli
