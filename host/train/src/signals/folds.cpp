#include "corpus.hpp"

#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// Windows of one recording that follow one another, and go to one side together.
struct WindowRun {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

std::vector<WindowRun> cut_pieces(const Corpus& corpus, unsigned parts, Task task) {
  const Labels& labels = corpus.examples.labels.value();
  std::vector<WindowRun> recordings;
  std::vector<std::size_t> by_class(labels.names.words().size());
  for (std::uint32_t w = 0; w < corpus.windows.size(); ++w) {
    if (w == 0 || corpus.windows[w].recording != corpus.windows[w - 1].recording) {
      recordings.push_back({w, w});
      ++by_class[labels.rows[w]];
    }
    ++recordings.back().end;
  }
  std::vector<WindowRun> pieces;
  std::vector<std::string> cut_classes;
  for (const auto [first, end] : recordings) {
    const bool is_scarce =
        task == Task::classify ? by_class[labels.rows[first]] == 1 : recordings.size() < parts;
    const std::uint32_t count =
        is_scarce && !corpus.examples.groups ? std::min(parts, end - first) : 1;
    if (count > 1) cut_classes.push_back(labels.name_at(first));
    const auto bound = [&, first = first, size = std::uint64_t{end - first}](std::uint32_t i) {
      return first + static_cast<std::uint32_t>(size * i / count);
    };
    for (std::uint32_t i = 0; i < count; ++i) pieces.push_back({bound(i), bound(i + 1)});
  }
  if (!cut_classes.empty() && task != Task::classify) {
    note(fmt::format("With only {}, validation cuts in time, with a gap of a window.",
                     counted(recordings.size(), "recording")));
  } else if (!cut_classes.empty()) {
    note(fmt::format(
        "{}{} only one recording, so validation cuts it in time, with a gap of a window. Another "
        "recording would be a harder test.",
        in_quotes(cut_classes[0]),
        cut_classes.size() == 1 ? " has"
                                : fmt::format(" and {} more each have", cut_classes.size() - 1)));
  }
  return pieces;
}

/// Training loses the windows that come within a window's length of any that are held out.
Split windows_in(const Split& split, std::span<const WindowRun> pieces,
                 std::span<const Window> windows) {
  Split result;
  for (const std::uint32_t p : split.held_out) {
    for (std::uint32_t w = pieces[p].first; w < pieces[p].end; ++w) result.held_out.push_back(w);
  }
  const auto is_near = [&](std::uint32_t early, std::uint32_t late) {
    return windows[early].recording == windows[late].recording &&
           windows[late].first < windows[early].first + 2 * windows[early].length;
  };
  for (const std::uint32_t p : split.training) {
    for (std::uint32_t w = pieces[p].first; w < pieces[p].end; ++w) {
      const auto next = std::ranges::lower_bound(result.held_out, w);
      if ((next == result.held_out.end() || !is_near(w, *next)) &&
          (next == result.held_out.begin() || !is_near(next[-1], w)))
        result.training.push_back(w);
    }
  }
  return result;
}

}  // namespace

std::vector<Split> split_windows(const Corpus& corpus, const TrainOptions& options) {
  const std::vector<WindowRun> pieces =
      cut_pieces(corpus, asked_parts(options).value_or(usual_folds), options.task);
  Dataset units = corpus.examples;
  units.rows = pieces.size();
  for (std::optional<Labels>* const key : {&units.labels, &units.groups}) {
    if (!*key) continue;
    std::vector<std::uint32_t>& rows = (*key)->rows;
    for (std::size_t p = 0; p < pieces.size(); ++p) rows[p] = rows[pieces[p].first];
    rows.resize(pieces.size());
  }
  std::vector<Split> splits = split_as_asked(units, options);
  for (Split& split : splits) split = windows_in(split, pieces, corpus.windows);
  std::erase_if(splits, [](const Split& split) { return split.training.empty(); });
  if (splits.empty()) {
    throw InputError(
        "{} has too few windows to keep any apart for validation. Record more, or shorten "
        "--window.",
        units.source);
  }
  return splits;
}

}  // namespace polycirc::host
