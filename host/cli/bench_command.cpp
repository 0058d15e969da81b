#include <algorithm>
#include <functional>

#include "host/cli/commands.hpp"
#include "host/cli/output.hpp"
#include "host/model/examples.hpp"
#include "host/model/packed_rows.hpp"
#include "host/model/stored_model.hpp"
#include "host/support/interrupt.hpp"
#include "host/support/memory.hpp"
#include "host/support/progress.hpp"
#include "host/support/text.hpp"
#include "polycirc/models/batch_classifier.hpp"

namespace polycirc::host::cli {
namespace {

Kernel choose_kernel(const std::string& name) {
  if (name.empty()) return Kernel::best();
  if (const std::optional<Kernel> kernel = Kernel::named(name)) return *kernel;
  std::string names;
  for (std::size_t i = 0; const auto kernel = Kernel::available(i); ++i) {
    names += fmt::format("{}{}", i == 0 ? "" : ", ", kernel->name());
  }
  throw InputError("this processor has no kernel {}. Use one of: {}.", in_quotes(name), names);
}

/// The median over several timings, each long enough for the clock. A first pass warms the caches.
double rows_per_second(std::size_t rows, const std::function<void()>& pass) {
  constexpr std::size_t timings = 7;
  constexpr double seconds_each = 0.05;
  pass();
  std::vector<double> rates;
  while (rates.size() < timings) {
    throw_if_interrupted();
    const Stopwatch stopwatch;
    std::size_t done = 0;
    for (; stopwatch.seconds() < seconds_each; done += rows) pass();
    rates.push_back(static_cast<double>(done) / stopwatch.seconds());
  }
  std::sort(rates.begin(), rates.end());
  return rates[timings / 2];
}

}  // namespace

void bench_command(const Arguments& arguments) {
  const Kernel kernel = choose_kernel(arguments.kernel);
  const StoredModel model = StoredModel::load(arguments.model);
  const Examples examples = load_examples(*model, arguments.data, LabelUse::none);
  const RowSpan rows = examples.rows.view();
  const TableNetwork& network = model->network();
  const PackedRows packed(rows, model->encoder());
  HeapArena arena(BatchClassifier::bytes_needed(network));
  BatchClassifier classifier = expect(BatchClassifier::create(network, kernel, arena));

  std::vector<std::uint32_t> by_scalar(rows.size());
  std::vector<std::uint8_t> bits(network.input_bits());
  std::vector<std::uint32_t> scores(network.class_count());
  const double scalar_rate = rows_per_second(rows.size(), [&] {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      expect(unpack(packed.view()[row], bits));
      by_scalar[row] = expect(network.classify(bits, scores));
    }
  });

  std::vector<std::uint32_t> by_packed(rows.size());
  const double packed_rate =
      rows_per_second(rows.size(), [&] { expect(classifier.classify(packed.view(), by_packed)); });

  std::vector<std::uint32_t> by_raw(rows.size());
  const double raw_rate = rows_per_second(rows.size(), [&] {
    expect(classifier.classify(PackedRows(rows, model->encoder()).view(), by_raw));
  });
  if (by_packed != by_scalar || by_raw != by_scalar) {
    throw Failure("the {} kernel disagrees with the scalar reference.", kernel.name());
  }

  if (arguments.json) {
    return print_json({{"rows", rows.size()},
                       {"kernel", kernel.name()},
                       {"packed_per_second", packed_rate},
                       {"raw_per_second", raw_rate},
                       {"scalar_per_second", scalar_rate}});
  }
  const auto line = [&](std::string path, double rate) {
    return std::vector{std::move(path), with_commas(static_cast<std::uint64_t>(rate)),
                       fmt::format("{:.1f}", rate / scalar_rate)};
  };
  print_table({{fmt::format("{} on one core", counted(rows.size(), "row")), "rows/s", "ratio"},
               line("scalar, from packed bits", scalar_rate),
               line(fmt::format("{}, from packed bits", kernel.name()), packed_rate),
               line(fmt::format("{}, from features", kernel.name()), raw_rate)},
              1);
}

}  // namespace polycirc::host::cli
