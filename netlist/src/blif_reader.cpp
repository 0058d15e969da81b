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
    for (const BlifModel::FlipFlop& one : model_.flip_flops) require_driven(one.next, one.line);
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
      fail_at(
          file_name_, model_.nets[net].line,
          "the net {} depends on itself, through {}. Break the cycle, or put a flip-flop in it.",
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
    if (net.line == 0 || net.name == "$undef" ||
        (net.is_buffer() && marks_[fanins(index)[0]] == Mark::undriven)) {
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

/// What a net is, but for buffers. The covers must have no cycle.
NetIndex source_of(const BlifModel& model, NetIndex net) {
  while (model.nets[net].is_buffer()) net = model.fanins[model.nets[net].first_fanin];
  return net;
}

/// Gives `visit` the source of whatever a gate, an output or a flip-flop reads, and the line.
void for_each_read(const BlifModel& model, const auto& visit) {
  for (const BlifModel::Net& net : model.nets) {
    if (net.cover == nullptr || net.is_buffer()) continue;
    for (std::size_t i = 0; i < net.cover->first.inputs; ++i)
      visit(source_of(model, model.fanins[net.first_fanin + i]), net.line);
  }
  for (const NetIndex net : model.outputs)
    visit(source_of(model, net), model.nets[net].output_line);
  for (const BlifModel::FlipFlop& one : model.flip_flops)
    visit(source_of(model, one.next), one.line);
}

/// Takes the clock out of the inputs, and returns it.
std::optional<NetIndex> take_clock(BlifModel& model, std::string_view file_name) {
  if (model.flip_flops.empty()) return std::nullopt;
  const auto edge_of = [&](const BlifModel::FlipFlop& one) {
    return std::pair(one.clock ? std::optional(source_of(model, *one.clock)) : std::nullopt,
                     one.on_falling_edge);
  };
  const BlifModel::FlipFlop& first = model.flip_flops[0];
  for (const BlifModel::FlipFlop& one : model.flip_flops) {
    if (edge_of(one) != edge_of(first))
      fail_at(file_name, one.line,
              "this flip-flop has another clock or edge than that on line {}. Use one for all.",
              first.line);
  }
  const std::optional<NetIndex> clock = edge_of(first).first;
  if (!clock) return clock;
  const std::string name = in_quotes(model.nets[*clock].name);
  if (std::erase(model.inputs, *clock) == 0)
    fail_at(file_name, first.line,
            "the clock {} is not an input. Use an enable in place of a gated clock.", name);
  for_each_read(model, [&](NetIndex source, std::size_t line) {
    if (source == *clock)
      fail_at(file_name, line, "the clock {} is used as data. Let it drive only flip-flops.", name);
  });
  return clock;
}

/// Yosys names a flip-flop itself when it turns one round. The user's name is then on its inverter.
std::string_view users_name(const BlifModel& model, std::string_view name) {
  if (!name.starts_with('$')) return name;
  const auto inverter = std::ranges::find_if(model.nets, [&](const BlifModel::Net& net) {
    return net.cover != nullptr && net.cover->first.inputs == 1 && !net.name.starts_with('$') &&
           model.nets[model.fanins[net.first_fanin]].name == name;
  });
  return inverter == model.nets.end() ? name : inverter->name;
}

std::vector<AsynchronousReset> resets_of(const BlifModel& model) {
  // How often each net is read, and how often as a reset that acts low and high.
  std::map<NetIndex, std::array<std::size_t, 3>> uses;
  for (const BlifModel::FlipFlop& one : model.flip_flops) {
    if (one.reset) ++uses[source_of(model, *one.reset)].at(one.reset_level ? 2 : 1);
  }
  if (uses.empty()) return {};
  for_each_read(model, [&](NetIndex source, std::size_t /*line*/) {
    if (const auto found = uses.find(source); found != uses.end()) ++found->second[0];
  });

  std::vector<AsynchronousReset> resets;
  for (std::size_t bit = 0; bit < model.flip_flops.size(); ++bit) {
    const BlifModel::FlipFlop& one = model.flip_flops[bit];
    if (!one.reset) continue;
    const NetIndex source = source_of(model, *one.reset);
    // Each became a gate before its flip-flop, and another after it.
    const bool is_only_reset =
        uses.at(source)[0] == 2 * uses.at(source).at(one.reset_level ? 2 : 1);
    resets.push_back({bit, std::string(users_name(model, model.nets[one.stored].name)),
                      std::string(model.nets[source].name), one.reset_level, one.reset_value,
                      is_only_reset});
  }
  return resets;
}

Clocked compile(BlifModel model, std::string_view file_name) {
  std::vector<NetIndex> order = CoverSorter(model, file_name).sort();
  const std::optional<NetIndex> clock = take_clock(model, file_name);
  if (clock) std::erase_if(order, [&](NetIndex net) { return source_of(model, net) == *clock; });
  std::vector<AsynchronousReset> resets = resets_of(model);
  Buses inputs = gather_buses(model, model.inputs);
  Buses outputs = gather_buses(model, model.outputs);
  Bits initial;
  for (const BlifModel::FlipFlop& one : model.flip_flops) {
    model.inputs.push_back(one.stored);
    model.outputs.push_back(one.next);
    initial.push_back(one.initial);
  }
  if (const auto width = static_cast<std::uint32_t>(initial.size()); width > 0) {
    std::set<std::string> taken;
    for (const Bus& bus : joined(inputs, outputs)) taken.insert(bus.name);
    inputs.push_back({claim_name("state_q", taken), width});
    outputs.push_back({claim_name("state_d", taken), width});
  }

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
  return {build_netlist(std::string(name), inputs, outputs, recipe).simplify(), initial,
          std::string(clock ? model.nets[*clock].name : "clk"),
          !initial.empty() && model.flip_flops[0].on_falling_edge, std::move(resets)};
}

}  // namespace

Netlist parse_blif(std::string_view text, std::string_view file_name) {
  BlifModel model = parse_blif_model(text, file_name);
  if (!model.flip_flops.empty()) {
    fail_at(file_name, model.flip_flops[0].line,
            "a flip-flop, but here the circuit must be combinational. `polycirc circuit unroll` "
            "makes such a circuit of its first clocks.");
  }
  return compile(std::move(model), file_name).step();
}

Clocked parse_clocked_blif(std::string_view text, std::string_view file_name) {
  return compile(parse_blif_model(text, file_name), file_name);
}

}  // namespace polycirc::netlist
