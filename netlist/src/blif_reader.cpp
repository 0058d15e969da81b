// From a parsed BLIF model to a circuit: its buses, an order for its covers, and their gates.

#include <algorithm>
#include <charconv>
#include <optional>

#include "blif_model.hpp"
#include "polycirc/netlist/blif.hpp"
#include "support.hpp"

namespace polycirc::netlist {
namespace {

using NetIndex = BlifModel::NetIndex;

struct PortName {
  std::string_view stem;
  std::optional<std::uint32_t> index;
};

PortName parse_port_name(std::string_view name) {
  const std::size_t open = name.rfind('[');
  if (open == 0 || open == std::string_view::npos || !name.ends_with(']')) return {name, {}};
  const std::string_view digits = name.substr(open + 1, name.size() - open - 2);
  std::uint32_t index = 0;
  std::from_chars(digits.begin(), digits.end(), index);
  if (digits != std::to_string(index) || index >= limits::wires) return {name, {}};
  return {name.substr(0, open), index};
}

/// Groups ports whose indices leave no gap, where the first of them stands, and puts `ports` in
/// the order of the buses' wires.
Buses gather_buses(const BlifModel& model, std::vector<NetIndex>& ports) {
  std::map<std::string_view, std::map<std::uint32_t, NetIndex>> vectors;
  for (const NetIndex port : ports) {
    const PortName name = parse_port_name(model.nets[port].name);
    if (name.index) vectors[name.stem][*name.index] = port;
  }
  std::erase_if(vectors, [](const auto& entry) {
    const auto& bits = entry.second;
    return bits.rbegin()->first - bits.begin()->first + 1 != bits.size();
  });

  Buses buses;
  for (const NetIndex port : std::exchange(ports, {})) {
    const PortName name = parse_port_name(model.nets[port].name);
    const auto found = name.index ? vectors.find(name.stem) : vectors.end();
    if (found == vectors.end()) {
      buses.push_back({std::string(model.nets[port].name)});
      ports.push_back(port);
    } else if (const auto bits = std::exchange(found->second, {}); !bits.empty()) {
      buses.push_back({std::string(name.stem), static_cast<std::uint32_t>(bits.size()),
                       bits.begin()->first, bits.size() == 1});
      for (const auto& bit : bits) ports.push_back(bit.second);
    }
  }
  return buses;
}

/// Orders the covers so that each comes after those that it reads, by a depth-first search.
class CoverSorter {
 public:
  CoverSorter(const BlifModel& model, std::string_view file_name)
      : model_(model), file_name_(file_name), marks_(model.nets.size()) {}

  std::vector<NetIndex> sort() {
    for (NetIndex net = 0; net < marks_.size(); ++net) {
      for (enter(net); !path_.empty();) {
        Step& step = path_.back();
        const std::span<const NetIndex> inputs = fanins(step.net);
        if (step.next_fanin < inputs.size()) {
          enter(inputs[step.next_fanin++]);
        } else {
          leave(step.net);
        }
      }
    }
    for (const NetIndex net : model_.outputs) require_driven(net, model_.nets[net].output_line);
    return std::move(order_);
  }

 private:
  enum class Mark : std::uint8_t { unseen, on_path, driven, undriven };

  struct Step {
    NetIndex net = 0;
    std::size_t next_fanin = 0;
  };

  [[nodiscard]] std::span<const NetIndex> fanins(NetIndex index) const {
    const BlifModel::Net& net = model_.nets[index];
    return {model_.fanins.data() + net.first_fanin,
            net.cover != nullptr ? net.cover->first.inputs : 0};
  }

  void enter(NetIndex net) {
    if (marks_[net] == Mark::on_path) {
      fail_at(file_name_, model_.nets[net].line,
              "the net {} depends on itself, through {}. Break the cycle: the circuit must be "
              "combinational.",
              in_quotes(model_.nets[net].name), in_quotes(model_.nets[path_.back().net].name));
    }
    if (marks_[net] != Mark::unseen) return;
    marks_[net] = Mark::on_path;
    path_.push_back({net});
  }

  /// Yosys keeps the old names of wires that it has removed, as buffers of nothing. So a buffer
  /// of an undriven net is just one more undriven net, and only its use is an error.
  void leave(NetIndex index) {
    path_.pop_back();
    const BlifModel::Net& net = model_.nets[index];
    const bool is_buffer = net.cover != nullptr && net.cover->first.is_buffer();
    if (net.line == 0 || net.name == "$undef" ||
        (is_buffer && marks_[fanins(index)[0]] == Mark::undriven)) {
      marks_[index] = Mark::undriven;
      return;
    }
    for (const NetIndex input : fanins(index)) require_driven(input, net.line);
    marks_[index] = Mark::driven;
    if (net.cover != nullptr) order_.push_back(index);
  }

  void require_driven(NetIndex net, std::size_t line) const {
    if (marks_[net] == Mark::driven) return;
    for (; !fanins(net).empty() && model_.nets[fanins(net)[0]].name != "$undef";
         net = fanins(net)[0]) {
      line = model_.nets[net].line;
    }
    if (model_.nets[net].line != 0) {
      fail_at(file_name_, fanins(net).empty() ? line : model_.nets[net].line,
              "the net {} is undriven, or x. Drive it in the design, or run `setundef -undriven "
              "-zero` in Yosys.",
              in_quotes(model_.nets[net].name));
    }
    fail_at(file_name_, line, "the net {} is undriven. Add it to .inputs, or drive it with .names.",
            in_quotes(model_.nets[net].name));
  }

  const BlifModel& model_;
  std::string_view file_name_;
  std::vector<Mark> marks_;
  std::vector<Step> path_;
  std::vector<NetIndex> order_;
};

}  // namespace

Netlist parse_blif(std::string_view text, std::string_view file_name) {
  BlifModel model = parse_blif_model(text, file_name);
  const std::vector<NetIndex> order = CoverSorter(model, file_name).sort();
  const Buses inputs = gather_buses(model, model.inputs);
  const Buses outputs = gather_buses(model, model.outputs);

  std::vector<Wire> wires(model.nets.size());
  const auto recipe = [&](CircuitBuilder<Z2>& builder) {
    for (std::size_t i = 0; i < model.inputs.size(); ++i) wires[model.inputs[i]] = builder.input(i);
    for (const NetIndex index : order) {
      const BlifModel::Net& net = model.nets[index];
      const Circuit<Z2>& part = net.cover->second.circuit();
      const auto moved = builder.append(
          part, [&](std::size_t i) { return wires[model.fanins[net.first_fanin + i]]; });
      wires[index] = moved(part.outputs()[0]);
    }
    for (const NetIndex index : model.outputs) builder.output(wires[index]);
  };
  const std::string_view name = model.name.empty() ? "circuit" : model.name;
  return build_netlist(std::string(name), inputs, outputs, recipe).simplify();
}

}  // namespace polycirc::netlist
