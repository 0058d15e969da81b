#include "blif_model.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <unordered_map>

#include "flip_flop_cell.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)

/// Yosys's annotations, and SIS's timing constraints. They do not affect the function.
constexpr std::array ignored_commands = {".attr"sv,
                                         ".param"sv,
                                         ".cname"sv,
                                         ".area"sv,
                                         ".delay"sv,
                                         ".wire_load_slope"sv,
                                         ".input_arrival"sv,
                                         ".default_input_arrival"sv,
                                         ".input_drive"sv,
                                         ".default_input_drive"sv,
                                         ".output_load"sv,
                                         ".default_output_load"sv,
                                         ".output_required"sv,
                                         ".default_output_required"sv};

class BlifParser {
 public:
  BlifParser(std::string_view text, std::string_view file_name)
      : lines_(text), file_name_(file_name) {}

  BlifModel parse() {
    while (next_statement()) {
      if (ended_) {
        fail(
            "there is more after .end. Give one flat model: in Yosys, run `synth -flatten -top "
            "NAME` before `write_blif`.");
      }
      if (words_[0].starts_with('.')) {
        finish_cover();
        run_command(words_[0], std::span(words_).subspan(1));
      } else {
        add_row();
      }
    }
    if (model_.nets.empty()) throw Error(fmt::format("{} has no circuit in it.", file_name_));
    if (!ended_) fail("the file ends without .end, so it may have been cut short.");
    if (model_.outputs.empty()) fail("the model has no outputs. Name them after .outputs.");
    return std::move(model_);
  }

 private:
  using Names = std::span<const std::string_view>;

  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> format, Args&&... args) const {
    fail_at(file_name_, line_, format, std::forward<Args>(args)...);
  }

  /// A line that ends in a backslash goes on in the next.
  bool next_statement() {
    words_.clear();
    while (!lines_.done()) {
      const std::size_t before = words_.size();
      split(lines_.next(), " \t\f\v", words_);
      if (before == 0 && !words_.empty()) line_ = lines_.number();
      if (words_.size() > before && words_.back().ends_with('\\')) {
        words_.back().remove_suffix(1);
        if (words_.back().empty()) words_.pop_back();
      } else if (!words_.empty()) {
        break;
      }
    }
    return !words_.empty();
  }

  void run_command(std::string_view command, Names names) {
    if (command == ".names") {
      if (names.empty()) fail(".names needs the name of the net that it drives.");
      start_cover(names);
    } else if (command == ".conn") {
      if (names.size() != 2) fail(".conn takes two nets: from, and to.");
      start_cover(names);
      cover_ = {.inputs = 1, .rows = 1, .patterns = "1"};
      finish_cover();
    } else if (command == ".inputs") {
      for (const std::string_view name : names) model_.inputs.push_back(drive(name));
    } else if (command == ".outputs") {
      for (const std::string_view name : names) add_output(name);
    } else if (command == ".model") {
      if (!model_.nets.empty()) fail(".model must come first, and only once.");
      if (!names.empty()) model_.name = names[0];
    } else if (command == ".latch") {
      add_latch(names);
    } else if (const auto cell = FlipFlopCell::named(names.empty() ? "" : names[0]);
               cell && (command == ".subckt" || command == ".gate")) {
      add_flip_flop(*cell, names.subspan(1));
    } else if (command == ".end") {
      ended_ = true;
    } else if (std::ranges::find(ignored_commands, command) == ignored_commands.end()) {
      refuse_command(command, names);
    }
  }

  [[noreturn]] void refuse_command(std::string_view command, Names names) const {
    const std::string_view cell = names.empty() ? "" : names[0];
    const auto output = std::ranges::find_if(names, [](auto pin) { return pin.starts_with("Q="); });
    const bool is_cell = command == ".subckt" || command == ".gate";
    const bool cell_has_state =
        cell.starts_with('$') &&
        std::ranges::any_of(std::array{"DFF"sv, "dff"sv, "LATCH"sv, "latch"sv},
                            [cell](std::string_view part) { return cell.find(part) != cell.npos; });
    if (command == ".mlatch" || (is_cell && cell_has_state)) {
      fail(
          "{} is a latch, or a flip-flop with more than an enable and one reset. Use plain "
          "flip-flops, and in Yosys run `synth -flatten -top NAME` before `write_blif`.",
          in_quotes(is_cell ? cell : command) +
              (output == names.end()
                   ? ""
                   : fmt::format(", which drives {},", in_quotes(output->substr(2)))));
    }
    if (is_cell) {
      fail(
          "the cell {} is not plain logic. In Yosys, run `synth -flatten -top NAME` before "
          "`write_blif`.",
          in_quotes(cell));
    }
    fail(
        "{} is not a command of flat BLIF. Only .model, .inputs, .outputs, .names, .latch and "
        ".end are needed.",
        in_quotes(command));
  }

  /// .latch INPUT OUTPUT [TYPE CLOCK] [INITIAL], where an initial 2 or 3 is unknown.
  void add_latch(Names names) {
    const std::string_view initial = names.size() % 2 == 1 ? names.back() : "0";
    if (names.size() < 2 || names.size() > 5 || initial.size() != 1 || initial < "0" ||
        initial > "3")
      fail(
          ".latch takes its input, its output, perhaps re and a clock, and a first value from 0 to "
          "3.");
    BlifModel::FlipFlop flip_flop{drive(names[1]), net(names[0]),
                                  initial == "1" ? Z2::one() : Z2::zero()};
    if (names.size() >= 4) {
      if (names[2] != "re" && names[2] != "fe")
        fail(
            "a latch that follows a level, and not an edge. Use a flip-flop, whose type is re or "
            "fe.");
      if (names[3] != "NIL") flip_flop.clock = net(names[3]);
      flip_flop.on_falling_edge = names[2] == "fe";
    }
    flip_flop.line = line_;
    model_.flip_flops.push_back(flip_flop);
  }

  void add_flip_flop(const FlipFlopCell& cell, Names pins) {
    const auto name_at = [&](std::string_view prefix) {
      const auto pin =
          std::ranges::find_if(pins, [&](auto text) { return text.starts_with(prefix); });
      if (pin == pins.end()) fail("this flip-flop lacks its pin {}.", prefix[0]);
      return pin->substr(prefix.size());
    };
    const auto beside = [&](BlifModel::NetIndex named) {
      model_.nets.push_back({.name = model_.nets[named].name, .line = line_});
      return static_cast<BlifModel::NetIndex>(model_.nets.size() - 1);
    };
    const BlifModel::NetIndex q = drive(name_at("Q="));
    std::vector fanins = {net(name_at("D=")), q};
    if (cell.has_enable) fanins.push_back(net(name_at("E=")));
    if (cell.has_reset) fanins.push_back(net(name_at("R=")));
    const BlifModel::FlipFlop flip_flop{
        cell.resets_at_once ? beside(q) : q,
        beside(q),
        0,
        net(name_at("C=")),
        cell.on_falling_edge,
        line_,
        cell.resets_at_once ? std::optional(fanins.back()) : std::nullopt,
        cell.reset_level,
        cell.reset_value};
    add_cover(flip_flop.next, fanins, cell.next_state());
    if (cell.resets_at_once)
      add_cover(q, std::array{flip_flop.stored, fanins.back()}, cell.output());
    model_.flip_flops.push_back(flip_flop);
  }

  void add_cover(BlifModel::NetIndex driven, std::span<const BlifModel::NetIndex> fanins,
                 Cover cover) {
    covered_ = driven;
    model_.nets[driven].first_fanin = model_.fanins.size();
    model_.fanins.insert(model_.fanins.end(), fanins.begin(), fanins.end());
    cover_ = std::move(cover);
    finish_cover();
  }

  BlifModel::NetIndex net(std::string_view name) {
    const auto [found, is_new] =
        index_.try_emplace(name, static_cast<BlifModel::NetIndex>(model_.nets.size()));
    if (is_new) {
      if (model_.nets.size() >= limits::wires)
        fail("more than {} nets is too many.", limits::wires);
      model_.nets.push_back({.name = name});
    }
    return found->second;
  }

  BlifModel::NetIndex drive(std::string_view name) {
    const BlifModel::NetIndex index = net(name);
    if (const std::size_t earlier = std::exchange(model_.nets[index].line, line_); earlier != 0) {
      fail("the net {} already has a driver, on line {}. Remove one.", in_quotes(name), earlier);
    }
    return index;
  }

  void add_output(std::string_view name) {
    const BlifModel::NetIndex index = net(name);
    if (std::exchange(model_.nets[index].output_line, line_) != 0) {
      fail("the output {} is named twice. Remove one.", in_quotes(name));
    }
    model_.outputs.push_back(index);
  }

  void start_cover(Names names) {
    covered_ = drive(names.back());
    model_.nets[*covered_].first_fanin = model_.fanins.size();
    for (const std::string_view name : names.first(names.size() - 1)) {
      model_.fanins.push_back(net(name));
    }
    cover_ = {.inputs = names.size() - 1, .patterns = {}};
  }

  void add_row() {
    if (!covered_) {
      fail("{} is not BLIF. If the file is Verilog, end its name in .v, or have yosys write_blif.",
           in_quotes(words_[0]));
    }
    const std::string_view pattern = words_.size() == 2 ? words_[0] : "";
    const std::string_view value = words_.back();
    if (words_.size() > 2 || pattern.size() != cover_.inputs ||
        pattern.find_first_not_of("01-") != std::string_view::npos ||
        (value != "0" && value != "1")) {
      fail("a row of this cover needs {} of 0, 1 or -, then a space and 0 or 1.", cover_.inputs);
    }
    if (cover_.rows > 0 && cover_.value != (value == "1")) {
      fail("the rows of a cover must all end in 1, or all in 0.");
    }
    cover_.value = value == "1";
    cover_.patterns += pattern;
    ++cover_.rows;
  }

  void finish_cover() {
    if (!covered_) return;
    auto found = model_.covers.find(cover_);
    if (found == model_.covers.end()) {
      found = model_.covers.emplace(cover_, compile_cover(cover_)).first;
    }
    model_.nets[*covered_].cover = &*found;
    covered_.reset();
  }

  LineReader lines_;
  std::string_view file_name_;
  std::vector<std::string_view> words_;
  std::size_t line_ = 0;  // where the statement in words_ starts
  bool ended_ = false;

  BlifModel model_;
  std::unordered_map<std::string_view, BlifModel::NetIndex> index_;
  std::optional<BlifModel::NetIndex> covered_;  // the net whose rows are being read
  Cover cover_;
};

}  // namespace

BlifModel parse_blif_model(std::string_view text, std::string_view file_name) {
  return BlifParser(text, file_name).parse();
}

}  // namespace polycirc::netlist
