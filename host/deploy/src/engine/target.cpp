#include "../targets/core_targets.hpp"
#include "deploy/engine.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

using engine::Tag;

class EngineTarget : public Target {
 public:
  EngineTarget(const Model& model, const TargetOptions& options)
      : model_(model),
        shape_(model.takes_lines() ? sim::StreamShape{model.row_bytes()} : stream_shape(model)) {
    const EngineProgram program = hw::program_for(model, options.design);
    const Board* const board = find_board(options.name);
    if (board != nullptr) check_fits_engine(program, *board, hw::Sensor::none);
    limits_ = board != nullptr ? engine_of(*board).limits : hw::limits_for(program.image);
    if (options.port.empty()) {
      Simulator::Recipe recipe = board != nullptr ? board_recipe(*board, hw::Sensor::none)
                                                  : engine_recipe(options.name, limits_);
      recipe.trace = options.trace;
      exchange_ = exchange_over(simulator_.emplace(hw::engine_rtl("classifier"), recipe));
    } else {
      port_ = open_serial_port(options.port, board->baud);
      exchange_ = exchange_over(*port_);
      note(
          "Sending the model to the engine. Its own comes back from its flash at the next "
          "power-up.");
    }
    counts_clocks_ = board == nullptr;
    if (board != nullptr && simulator_) exchange_({{Tag::power}, {Tag::pins}});
    if (board == nullptr) reset_in_mid_work(program.image);
    load_image(exchange_, program.image, /*samples_follow=*/true);
    clocks_since();
  }

  [[nodiscard]] std::size_t batch_rows() const override { return 4; }

  Answers run(RowSpan rows, std::span<const std::uint32_t> /*labels*/) override {
    Answers answers;
    for (std::size_t r = 0; r < rows.size(); ++r) {
      if (!last_row_.empty() && !sim::follows(shape_, last_row_, rows[r])) start_afresh();
      const engine::Words given =
          give(sim::samples_for(shape_, last_row_, rows[r]), shape_.hop == 0);
      for (std::size_t i = 0; i < given.size(); ++i)
        (i == 0 ? answers.classes : answers.scores).push_back(given[i].value);
      if (shape_.hop != 0) last_row_.assign(rows[r].begin(), rows[r].end());
    }
    return answers;
  }

  /// A detector answers only at the end of one of its gate's blocks, so it is sent one at a time.
  Pushed push(Row samples, bool are_first) override {
    const std::size_t block = model_.stage(0).hop;
    if (are_first) start_afresh();
    Pushed pushed;
    while (!samples.empty() && !pushed.answer) {
      const std::size_t count = std::min(samples.size() / shape_.bytes, block - in_block_);
      const engine::Words given = give(samples.first(count * shape_.bytes), /*ends=*/false);
      samples = samples.subspan(count * shape_.bytes);
      in_block_ = (in_block_ + count) % block;
      pushed.samples += count;
      if (given.empty()) continue;
      scores_.clear();
      for (const engine::Word score : std::span(given).subspan(1)) scores_.push_back(score.value);
      pushed.answer = {given[0].value, scores_};
    }
    return pushed;
  }

  std::vector<std::int8_t> counters() override { return {}; }
  void finish() override {
    if (simulator_) simulator_->save_trace();
  }
  [[nodiscard]] RowCost cost() const override { return cost_; }

 private:
  /// Nothing of what it was doing may reach the answers that follow.
  void reset_in_mid_work(const engine::Image& image) {
    load_image(exchange_, image, /*samples_follow=*/true);
    Random random(1);
    engine::Words junk(std::min<std::size_t>(model_.row_bytes() / 2, limits_.queued_values()));
    for (engine::Word& word : junk) word = {Tag::value, static_cast<std::uint16_t>(random.next())};
    junk.insert(junk.end(), {{Tag::reset}, {Tag::status}});
    exchange_(junk);
  }

  /// One more value ends the recording. Any answer that it completes is of no row.
  void start_afresh() {
    feed(exchange_, {{Tag::last_value}}, limits_);
    last_row_.clear();
    in_block_ = 0;
  }

  engine::Words give(Row samples, bool ends) {
    engine::Words given =
        feed(exchange_, engine_values(samples, ends, model_.takes_lines()), limits_);
    if (counts_clocks_ && !given.empty()) cost_.add(clocks_since());
    return given;
  }

  std::uint32_t clocks_since() {
    if (!counts_clocks_) return 0;
    const engine::Words halves = exchange_({{Tag::clocks}});
    return std::uint32_t{halves.at(0).value} << 16 | halves.at(1).value;
  }

  const Model& model_;
  sim::StreamShape shape_;
  engine::Limits limits_;
  std::optional<Simulator> simulator_;
  std::unique_ptr<Channel> port_;
  Exchange exchange_;
  bool counts_clocks_ = false;
  RowCost cost_{.unit = "clocks"};
  std::vector<std::uint8_t> last_row_;
  std::size_t in_block_ = 0;
  std::vector<std::uint32_t> scores_;
};

}  // namespace

const BoardEngine& engine_of(const Board& board) {
  const Fpga* const fpga = std::get_if<Fpga>(&board.chip);
  if (fpga != nullptr && fpga->engine) return *fpga->engine;
  std::vector<std::string> others;
  for (const Board& other : all_boards()) {
    const Fpga* const chip = std::get_if<Fpga>(&other.chip);
    if (chip != nullptr && chip->engine) others.push_back(other.name);
  }
  throw InputError(
      "{} has no engine, which needs an FPGA with multipliers and 32 KiB of RAM. Use {}.",
      board.name, fmt::join(others, ", "));
}

void check_fits_engine(const EngineProgram& program, const Board& board, hw::Sensor sensor) {
  const BoardEngine& own = engine_of(board);
  const bool listens = sensor != hw::Sensor::none && program.image.sensor.rate_hz > 0;
  for (const Cost& cost : program.costs(own.budget(board.baud))) {
    if (cost.fits()) continue;
    const std::string problem =
        fmt::format("this model needs {} {}, and the engine on {} has {}. Train with --fit {}.",
                    with_commas(cost.needed), cost.resource, board.name,
                    with_commas(cost.available), board.name);
    // The serial line waits for the engine.
    if (listens || cost.resource != EngineProgram::clocks_resource) throw InputError("{}", problem);
    warn("a live sensor would overrun: " + problem);
  }
  if (listens && program.image.sensor.rate_hz > own.highest_sensor_rate_hz()) {
    throw InputError(
        "the engine's clock on {} can drive a microphone at up to {} Hz. Train with a lower "
        "--rate.",
        board.name, with_commas(own.highest_sensor_rate_hz()));
  }
}

void load_image(const Exchange& exchange, const engine::Image& image, bool samples_follow) {
  engine::Words words = engine::image_words(image.bytes());
  words.insert(words.begin(), {Tag::reset, samples_follow});
  words.push_back({Tag::status});
  if (exchange(words).back().value != engine::loaded)
    throw Failure(
        "the engine refused the model's image. It may be another board's engine, or the line may "
        "be faulty.");
}

engine::Words feed(const Exchange& exchange, const engine::Words& values,
                   const engine::Limits& limits) {
  engine::Words given;
  for (std::span rest(values); !rest.empty();) {
    const std::span some = rest.first(std::min<std::size_t>(rest.size(), limits.queued_values()));
    rest = rest.subspan(some.size());
    engine::Words words(some.begin(), some.end());
    words.push_back({Tag::status});
    const engine::Words replies = exchange(words);
    if (replies.back().value != engine::loaded)
      throw Failure("the engine lost a sample, or its model.");
    std::copy_if(replies.begin(), replies.end() - 1, std::back_inserter(given),
                 [](engine::Word word) { return word.tag != Tag::strobe; });
  }
  return given;
}

std::unique_ptr<Target> open_engine(const Model& model, const TargetOptions& options) {
  return std::make_unique<EngineTarget>(model, options);
}

}  // namespace polycirc::host
