#include "log.hpp"

#include <algorithm>
#include <cmath>

#include "../../src/number_reader.hpp"
#include "clock.hpp"
#include "data/names.hpp"
#include "parts.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// A column that may be a channel or a clock.
struct LogColumn {
  std::size_t index = 0;
  Column values;
  bool holds_dates = false;
  /// By --keep or by the model's names. It is a channel, whatever it looks like.
  bool is_wanted = false;
};

/// Makes recordings of some of a log's rows, which are usually all of them.
class LogReader {
 public:
  /// It keeps its notes to itself unless it `is_first`. With a `start`, it takes that part's
  /// channels and clock, and does not choose.
  LogReader(const DataRows& rows, const LogPlan& plan, const std::string& source,
            const RecordingRequest& request, const Preamble& preamble, bool is_first,
            const RecordingFile* start = nullptr)
      : request_(request),
        preamble_(preamble),
        rows_(rows),
        plan_(plan),
        is_first_(is_first),
        start_(start),
        numbers_(source, request.data.decimal_mark, rows.separator()) {
    log_.source = source;
    log_.is_log = true;
    log_.trusted = plan_.trusted;
    if (plan_.group) log_.layout.group_column = plan_.names[*plan_.group];
    if (request_.channels.empty() && plan_.features.size() > max_channels + 1)
      check_size(log_.source, plan_.features.size(), 0);
    for (const std::size_t c : plan_.features) {
      const std::string& name = plan_.names[c];
      const bool was_channel = start != nullptr && find_name(start->channels, name);
      if (start != nullptr && !was_channel && name != start->time_column) continue;
      columns_.push_back({c, Column(name), plan_.holds_dates(c),
                          was_channel || plan_.trusted.contains(name) ||
                              (plan_.has_header && plan_.is_models(c))});
      const std::string unit = rows_.unit_of(c);
      columns_.back().values.set_unit(unit.empty() ? preamble_.unit_of(c) : unit);
    }
  }

  void add_row(const Record& record) {
    check_size(log_.source, 1, (lines_.size() + 1) * columns_.size());
    lines_.push_back(record.line);
    blanks_.push_back(record.blanks_before);
    after_remark_.push_back(record.follows_remark);
    for (LogColumn& column : columns_) {
      const std::string_view cell = record[column.index];
      if (const auto seconds = column.holds_dates ? parse_date_time(cell) : std::nullopt) {
        column.values.add_number(*seconds);
      } else {
        numbers_.add(cell, column.values, record.line);
      }
    }
    if (has_targets()) {
      numbers_.add(record[*plan_.label], targets_, record.line);
    } else if (plan_.label) {
      labels_.add(record[*plan_.label]);
    }
    if (plan_.group) groups_.add(record[*plan_.group]);
  }

  /// `latest` is that of the part before, if there is one, and it becomes this part's.
  RecordingFile finish(std::optional<TimeAtLine>& latest) && {
    for (LogColumn& column : columns_) numbers_.take_unit_off(column.values, lines_, false);
    if (has_targets()) targets_.set_unit(rows_.unit_of(*plan_.label));
    numbers_.take_unit_off(targets_, lines_, false);
    numbers_.finish();
    if (lines_.empty()) return std::move(log_);
    // Some programs end every line twice.
    const auto spaced = static_cast<std::size_t>(std::ranges::count(blanks_, 1));
    const auto close = static_cast<std::size_t>(std::ranges::count(blanks_, 0));
    usual_blanks_ = spaced > 1 && close <= 1 + spaced / 10 ? 1 : 0;
    choose_channels();
    if (clock_) go_on_from(latest);
    cut();
    find_rates();
    return std::move(log_);
  }

 private:
  void tell(const std::string& message) const {
    if (is_first_) note(message);
  }

  [[nodiscard]] std::string place(std::size_t row) const {
    return fmt::format("{}, line {}", log_.source, lines_[row]);
  }

  /// False for a column of words or of nothing. A few words among numbers are refused.
  [[nodiscard]] bool holds_numbers(const LogColumn& column) const {
    const Column& values = column.values;
    std::vector<std::size_t> words;
    std::size_t numbers = 0;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (values.is_word(row)) words.push_back(row);
      numbers += std::isnan(values.number(row)) ? 0U : 1U;
    }
    if (numbers <= words.size() && !column.is_wanted) return false;
    if (words.empty()) return true;
    throw InputError(
        "{}: {} in {} is not a number. Correct it, leave the cell empty, or leave the column out "
        "with --ignore {}.",
        place(words[0]), in_quotes(values.text(words[0]).value_or("")), in_quotes(values.name()),
        column.index + 1);
  }

  /// Whether another label or group starts a recording at this row, which is not the first.
  [[nodiscard]] bool is_new(std::size_t row) const {
    const auto changes = [row](const Labels& labels) {
      return !labels.rows.empty() && labels.rows[row] != labels.rows[row - 1];
    };
    return (!request_.for_events && changes(labels_)) || changes(groups_);
  }

  [[nodiscard]] ClockHints clock_hints() const {
    ClockHints hints{.rate_hz = request_.layout.rate_hz, .windowed = request_.windowed};
    if (request_.given_rate_hz) hints.rate_hz = request_.given_rate_hz;
    if (!request_.given_rate_hz) hints.unit = request_.layout.clock_unit;
    for (std::size_t row = 1; row < lines_.size(); ++row) {
      if (is_new(row) || blanks_[row] > usual_blanks_) hints.take_starts.push_back(row);
    }
    return hints;
  }

  void choose_channels() {
    const bool by_name = !request_.channels.empty() && plan_.shares_names();
    const ClockHints hints = clock_hints();
    for (const LogColumn& column : columns_) {
      const Column& values = column.values;
      // The few rows of a live start cannot tell a clock from a channel that happens to rise.
      const bool is_first =
          &column == columns_.data() &&
          (!request_.keeps_stamps || position_in(values.name()) ||
           has_word(values.name(), "index sample count counter seq sequence n i"));
      const std::optional<Clock> clock =
          column.is_wanted ? std::nullopt : Clock::in(values, column.holds_dates, is_first, hints);
      if (clock && (!clock_ || merit(*clock) > merit(*clock_))) clock_ = clock;
      if (clock || column.holds_dates || (by_name && !plan_.is_models(column.index)) ||
          (start_ != nullptr && !column.is_wanted))
        continue;
      if (holds_numbers(column)) {
        channels_.push_back(&values);
        log_.channels.push_back(values.name());
        log_.units.push_back(values.unit());
        if (!column.is_wanted && is_named_for_time(values.name())) {
          tell(fmt::format(
              "{}: {} does not rise as time does, so it is a channel. --ignore leaves it out.",
              log_.source, in_quotes(values.name())));
        }
      } else {
        plan_.refuse_if_label(values);
        tell(fmt::format("{}: {} does not hold numbers, and is left out.", log_.source,
                         in_quotes(values.name())));
      }
    }
    if (const auto lacking = std::ranges::find_if(
            request_.channels, [&](const auto& name) { return !find_name(log_.channels, name); });
        by_name && lacking != request_.channels.end()) {
      throw InputError("{} lacks the model's channel {}. Add that column; the file has {}",
                       log_.source, in_quotes(*lacking), some_names(plan_.names));
    }
    if (!plan_.has_header && !are_unnamed(request_.channels))
      tell(fmt::format("{} has no header, so its channels are taken in the model's order.",
                       log_.source));
    if (channels_.empty()) {
      throw InputError(
          "{} has no column of numbers to be a channel. Check --ignore and --separator, or name "
          "one with --keep.",
          log_.source);
    }
  }

  /// These rows alone do not show how often the clock has wrapped before them.
  void go_on_from(std::optional<TimeAtLine>& latest) {
    const auto shared = std::ranges::find(lines_, latest ? latest->line : 0);
    if (latest && shared != lines_.end())
      clock_->set_time(static_cast<std::size_t>(shared - lines_.begin()), latest->time);
    std::size_t last = lines_.size() - 1;
    while (std::isnan(clock_->time(last))) --last;
    latest = {lines_[last], clock_->time(last)};
  }

  /// Time is better than a count, and a fine clock than a coarse one.
  static std::tuple<bool, std::size_t, bool> merit(const Clock& clock) {
    return {clock.unit() && clock.basis() != RateBasis::counted, clock.ticks(),
            clock.basis() == RateBasis::known};
  }

  /// Recordings share one rate, but for those that clearly differ from most of the log.
  void find_rates() {
    if (clock_) log_.time_column = clock_->name();
    if (!clock_ || !clock_->unit()) {
      if (clock_ && request_.channels.empty()) {
        tell(fmt::format("{}: {} counts the samples, and is no channel.", log_.source,
                         in_quotes(clock_->name())));
      }
      for (Recording& recording : log_.all) recording.rate_hz = preamble_.rate_hz;
      return;
    }
    log_.clock_name = clock_->name();
    log_.layout.clock_unit = clock_->unit();
    log_.basis = clock_->basis();
    const double usual = usual_step(parts_).value_or(clock_->arrivals().mean_step());
    for (std::size_t r = 0; r < parts_.size(); ++r) {
      const double step = stands_out(parts_[r], usual) ? parts_[r].step : usual;
      // Rounded, so that 50 Hz is not 49.99999999.
      log_.all[r].rate_hz = parse_number(fmt::format("{:.5g}", 1 / (step * *clock_->unit())));
    }
  }

  /// The name of a column that has no value in this row, or null.
  [[nodiscard]] const std::string* missing_in(std::size_t row) const {
    for (const Column* channel : channels_) {
      if (!std::isfinite(channel->number(row))) return &channel->name();
    }
    if (clock_ && std::isnan(clock_->time(row))) return &clock_->name();
    if (!request_.needs_labels) return nullptr;
    if (plan_.label && !request_.for_events &&
        (has_targets() ? !std::isfinite(targets_.number(row)) : labels_.name_at(row).empty()))
      return &plan_.names[*plan_.label];
    return plan_.group && is_missing(groups_.name_at(row)) ? &plan_.names[*plan_.group] : nullptr;
  }

  [[nodiscard]] bool has_targets() const { return plan_.label && request_.labels_are_numbers; }

  void cut() {
    std::vector<std::size_t> incomplete;
    std::vector<std::size_t> gaps;
    std::size_t first = 0;
    for (std::size_t row = 0; row < lines_.size(); ++row) {
      if (missing_in(row) != nullptr) {
        incomplete.push_back(row);
        add_recordings(std::exchange(first, row + 1), row);
      } else if (row > first) {
        // Where there is a clock, that shows whether sampling stopped for a remark.
        const bool is_gap = blanks_[row] > usual_blanks_ ||
                            (clock_ ? clock_->arrivals().jumps_at(row) : after_remark_[row]);
        if (is_gap && !is_new(row)) gaps.push_back(row);
        if (is_gap || is_new(row)) add_recordings(std::exchange(first, row), row);
      }
    }
    add_recordings(first, lines_.size());
    if (!gaps.empty()) {
      tell(fmt::format(
          "{} is cut at {}, where a line is blank or time jumps. The first is before line {}.",
          log_.source, counted(gaps.size(), "gap"), lines_[gaps[0]]));
    }
    if (incomplete.empty()) return;
    std::vector<std::string> lost = labels_.names.words();
    std::erase_if(lost, [&](const std::string& label) {
      return label.empty() || request_.for_events ||
             (log_.labels && log_.labels->names.find(label));
    });
    warn(fmt::format(
        "{}: {} has no value. Left out {} with a missing value, each as a gap{}. Fill them in, or "
        "--ignore the column.",
        place(incomplete[0]), in_quotes(*missing_in(incomplete[0])),
        counted(incomplete.size(), "line"),
        lost.empty() ? "" : ", and with them all of " + some_names(lost)));
  }

  void add_recordings(std::size_t first, std::size_t end) {
    if (first == end) return;
    for (const PacedRows& part :
         clock_ ? clock_->arrivals().by_pace(first, end) : std::vector<PacedRows>{{first, end}}) {
      add_recording(part.first, part.end);
      parts_.push_back(part);
    }
  }

  [[nodiscard]] const std::string& label_at(std::size_t row) const {
    const std::string& label = labels_.name_at(row);
    if (label.find_first_of("\r\n") == std::string::npos) return label;
    throw InputError("{}: the label holds a line break. Correct it.", place(row));
  }

  [[nodiscard]] std::vector<Mark> runs_in(std::size_t first, std::size_t end) const {
    std::vector<Mark> runs;
    for (std::size_t row = first; row < end; ++row) {
      if (row == first || labels_.rows[row] != labels_.rows[row - 1])
        runs.push_back({label_at(row), row - first});
      runs.back().end = row - first + 1;
    }
    return runs;
  }

  void add_recording(std::size_t first, std::size_t end) {
    Recording& recording = log_.all.emplace_back(Recording{{}, place(first), log_.source, first});
    std::vector<double>& values = recording.values.as_doubles();
    values.reserve((end - first) * channels_.size());
    for (std::size_t row = first; row < end; ++row) {
      for (const Column* channel : channels_) values.push_back(channel->number(row));
      if (has_targets()) recording.targets.push_back(targets_.number(row));
    }
    if (has_targets()) {
      add_label(log_.labels, plan_.names[*plan_.label], targets_.text(end - 1).value_or("NA"));
      log_.labels->unit = targets_.unit();
    } else if (plan_.label) {
      add_label(log_.labels, plan_.names[*plan_.label], request_.for_events ? "" : label_at(first));
      if (request_.for_events && request_.needs_labels) recording.marks = runs_in(first, end);
    }
    if (plan_.group) add_label(log_.groups, plan_.names[*plan_.group], groups_.name_at(first));
    for (std::size_t row = first; row < end && request_.keeps_stamps && clock_; ++row)
      recording.stamps.push_back(clock_->time(row));
    if (clock_ && clock_->unit()) recording.start_seconds = clock_->time(first) * *clock_->unit();
  }

  const RecordingRequest& request_;
  const Preamble& preamble_;
  const DataRows& rows_;
  const LogPlan& plan_;
  bool is_first_;
  const RecordingFile* start_;
  NumberReader numbers_;
  RecordingFile log_;

  // Each of these has an entry for each row.
  std::vector<std::uint64_t> lines_;
  std::vector<std::uint64_t> blanks_;
  std::vector<bool> after_remark_;
  Labels labels_;
  Labels groups_;
  Column targets_{"the label"};

  std::vector<LogColumn> columns_;
  std::uint64_t usual_blanks_ = 0;
  std::vector<const Column*> channels_;
  std::optional<Clock> clock_;
  /// The rows of each recording.
  std::vector<PacedRows> parts_;
};

RecordingRequest below_settings(RecordingRequest request, const Preamble& preamble,
                                const std::string& source) {
  if (preamble.lines > 0 && !request.data.has_header) {
    request.data.skip_lines = preamble.lines;
    note(fmt::format("{}: the first {} taken as settings.", source,
                     preamble.lines == 1 ? "line is" : counted(preamble.lines, "line") + " are"));
  }
  return request;
}

}  // namespace

OpenLog::OpenLog(InputStream& in, std::span<const Record> first, RecordingRequest request,
                 bool is_labelled_by_path)
    : source_(in.name()),
      preamble_(Preamble::in(first)),
      request_(below_settings(std::move(request), preamble_, source_)),
      rows_(in, request_.data, /*is_log=*/true),
      plan_(rows_, source_, request_, preamble_, is_labelled_by_path) {}

RecordingFile OpenLog::read(std::span<const Record> rows, bool is_first,
                            const RecordingFile* start) {
  LogReader reader(rows_, plan_, source_, request_, preamble_, is_first, start);
  for (const Record& record : rows) reader.add_row(record);
  return std::move(reader).finish(latest_);
}

RecordingFile OpenLog::read_all() {
  LogReader reader(rows_, plan_, source_, request_, preamble_, /*is_first=*/true);
  for (const Record& record : first_rows()) reader.add_row(record);
  for (Record record; rows_.next(record);) reader.add_row(record);
  return std::move(reader).finish(latest_);
}

RecordingFile read_log(InputStream& in, const RecordingRequest& request, bool is_labelled_by_path) {
  const std::vector<Record> records = first_records(in, request.data);
  if (has_recording_on_each_line(records, in.name(), request))
    return {read_line_recordings(in, request.data)};
  OpenLog log(in, records, request, is_labelled_by_path);
  return request.for_events ? read_in_parts(log) : log.read_all();
}

}  // namespace polycirc::host
