#include "measured.hpp"

#include "model/signals.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"
#include "text/description.hpp"

namespace polycirc::host {

Measured::Measured(const SignalJob& job, Bank drawn, std::size_t most_rows)
    : bank(std::move(drawn)) {
  // A regression's number may change from one sample to the next.
  const std::size_t most_copies = job.options.task == Task::regress ? 1 : 24;
  const std::size_t windows = job.labels.size();
  // In a sample, a rare class keeps its few.
  std::vector<std::uint32_t> order = numbers_below(windows);
  if (most_rows < windows) {
    Random(job.options.seed).shuffle(std::span(order));
    constexpr std::size_t fewest = 10;
    std::vector<std::size_t> seen(job.classes.size());
    std::vector<bool> is_early(windows);
    for (const std::uint32_t w : order) is_early[w] = seen[job.labels[w]]++ < fewest;
    std::ranges::stable_partition(order, [&](std::uint32_t w) { return is_early[w]; });
    order.resize(most_rows);
    std::ranges::sort(order);
  }
  const std::size_t copies = std::clamp<std::size_t>(most_rows / windows, 1, most_copies);
  for (std::uint32_t copy = 0; copy < copies; ++copy) {
    for (const std::uint32_t window : order) {
      variants.push_back({window, copy});
      labels.push_back(job.labels[window]);
    }
  }
  codes = job.corpus.measure(bank.view(), variants);
}

Split Measured::rows_of(const Split& windows, bool holds_copies) const {
  Split rows;
  for (std::uint32_t row = 0; row < variants.size(); ++row) {
    const auto [window, copy] = variants[row];
    if (std::ranges::binary_search(windows.training, window)) rows.training.push_back(row);
    if ((copy == 0 || holds_copies) && std::ranges::binary_search(windows.held_out, window))
      rows.held_out.push_back(row);
  }
  return rows;
}

void note_if_sampled(const SignalJob& job, const Measured& measured) {
  if (measured.variants.size() >= job.labels.size()) return;
  note(fmt::format("Learning from a random {} of the examples, to bound memory and time.",
                   with_commas(measured.variants.size())));
}

Job job_for_codes(const SignalJob& job, const Bank& bank, std::size_t rows) {
  const std::size_t count = bank.measures.size();
  return {job.options,
          job.kernel,
          {.rows = rows,
           .features = count,
           .classes = job.classes.size(),
           .image = bank.grid,
           .task = job.options.task,
           .is_spectrogram = bank.is_grid()},
          job.classes,
          {.features = std::vector(count, NamedFeature{{}, {.type = FeatureType::i32}, {}}),
           .before = intake_of(bank.view()),
           .looks_outward = job.options.task == Task::anomaly}};
}

Labels labels_for_codes(const SignalJob& job, const Measured& measured,
                        std::span<const std::uint32_t> rows) {
  std::vector<std::uint32_t> windows(rows.size());
  std::ranges::transform(rows, windows.begin(),
                         [&](std::uint32_t row) { return measured.variants[row].window; });
  return job.corpus.examples.labels.value().select(windows);
}

StoredModel with_front_end(const SignalJob& job, const Bank& bank, const Model& tables) {
  // They are all of one kind, so they are in order of position.
  std::vector<EncodedBit> bits =
      bank.is_grid() ? std::vector<EncodedBit>() : text::encoded_bits(tables);
  std::vector<std::uint32_t> read;
  for (EncodedBit& bit : bits) {
    if (read.empty() || read.back() != bit.position / 4) read.push_back(bit.position / 4);
    bit.position = 4 * static_cast<std::uint32_t>(read.size() - 1);
  }
  const Bank kept = bank.is_grid() ? bank : bank.select(read);

  std::vector<Feature> codings;
  std::vector<std::string_view> names;
  for (const NamedFeature& channel : job.corpus.channels) {
    codings.push_back(channel.coding);
    names.emplace_back(channel.name);
  }
  const std::vector<std::string_view> classes(job.classes.begin(), job.classes.end());
  const std::vector<std::uint8_t> layout = recording_layout_section(job.corpus.layout);
  std::vector<ModelSection> others = sections_beside_tables(tables);
  others.push_back({recording_layout_tag, layout});
  ModelContents contents = tables_of(tables, bits, others);
  contents.row_bytes = 4 * static_cast<std::uint32_t>(kept.measures.size());
  contents.front_end = kept.view();
  contents.features = codings;
  contents.column_names = names;
  contents.label_name = tables.label_name();
  contents.class_names = classes;
  return StoredModel(contents);
}

}  // namespace polycirc::host
