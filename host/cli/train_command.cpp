#include "host/boards/board.hpp"
#include "host/cli/commands.hpp"
#include "host/cli/output.hpp"
#include "host/model/confusion.hpp"
#include "host/model/examples.hpp"
#include "host/report/report.hpp"
#include "host/support/error.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "host/targets/lockstep.hpp"
#include "host/train/train.hpp"
#include "hw/description.hpp"

namespace polycirc::host::cli {
namespace {

void check_before_training(const Arguments& arguments) {
  check_can_write_file(arguments.output);
  if (!arguments.report_path.empty()) check_can_write_file(arguments.report_path);
  if (!arguments.report_path.empty() && weakly_canonical(absolute(Path(arguments.report_path))) ==
                                            weakly_canonical(absolute(Path(arguments.output)))) {
    throw InputError("--report and -o both name {}. Give one another name.", arguments.output);
  }
  if (!arguments.training.fit_board.empty()) board_named(arguments.training.fit_board);
  for (const std::string& input : {arguments.data.path, arguments.data.labels_path,
                                   arguments.test_path, arguments.test_labels_path}) {
    refuse_overwriting(input, arguments.output);
    refuse_overwriting(input, arguments.report_path, "--report");
  }
  if (!arguments.test_path.empty() && arguments.test_path != "-")
    open_for_reading(arguments.test_path);
}

Examples load_test(const Model& model, const Arguments& arguments) {
  DataRequest request = arguments.data;
  request.path = arguments.test_path;
  request.labels_path = arguments.test_labels_path;
  request.max_rows.reset();
  request.keep.clear();
  return load_examples(model, request, LabelUse::score);
}

Confusion score(const Model& model, const Examples& examples) {
  Confusion confusion(model.network().class_count());
  Lockstep(model, {}).classify(
      examples.rows.view(), [&](std::size_t first, const Answers& answers) {
        confusion.add(std::span(examples.labels).subspan(first), answers.classes);
      });
  return confusion;
}

}  // namespace

void train_command(const Arguments& arguments) {
  check_before_training(arguments);
  Dataset data = load_dataset(arguments.data);
  const std::size_t rows = data.rows;
  note(fmt::format("Read {} of {} from {}. The label is {}.", counted(rows, "row"),
                   counted(data.features.size(), "feature"), data.source,
                   in_quotes(data.labels->column_name)));
  const std::string source = data.source;
  const bool tests = !arguments.test_path.empty();
  const bool reports = !arguments.report_path.empty();
  // Training uses up its data, and standard input cannot be read twice.
  Dataset spare = reports && !tests ? data : Dataset{};
  const Stopwatch stopwatch;
  const auto [model, curve] = train(std::move(data), arguments.training);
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
  std::optional<Confusion> confusion;
  if (tests) {
    confusion = score(*model, load_test(*model, arguments));
    json["test_rows"] = confusion->rows();
    json["test_accuracy"] = confusion->accuracy();
    json["test_balanced_accuracy"] = confusion->balanced_accuracy();
    if (!arguments.json) print_line("Test accuracy {}.", accuracy_text(*confusion));
  }
  if (reports) {
    if (!tests) {
      keep_feature_columns(*model, spare);
      confusion = score(*model, code_examples(*model, spare, LabelUse::score));
    }
    write_file(arguments.report_path, report_page({.model = *model,
                                                   .source = source,
                                                   .rows = rows,
                                                   .curve = curve,
                                                   .confusion = *confusion,
                                                   .held_out = tests}));
    json["report"] = arguments.report_path;
    if (!arguments.json) print_line("Wrote the report {}.", arguments.report_path);
  }
  if (arguments.json) print_json(json);
}

}  // namespace polycirc::host::cli
