#include "image_tools.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "support/error.hpp"

namespace polycirc::host {
namespace {

/// libgcc's helpers have no graph. A 64-bit division is by far the deepest.
std::uint64_t helper_bytes(std::string_view name) {
  return name.ends_with("ldivmod") || name.ends_with("di3") ? 72 : 32;
}

std::string quoted_after(const std::string& line, std::string_view key) {
  const std::size_t start = line.find('"', line.find(key)) + 1;
  return line.substr(start, line.find('"', start) - start);
}

class CallGraph {
 public:
  /// Lines look like this, and a function defined elsewhere has no size:
  ///   node: { title: "f" label: "f()\nfile:1:2\n16 bytes (static)" }
  ///   edge: { sourcename: "f" targetname: "g" label: "file:3:4" }
  void read(const std::string& text) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("edge:")) {
        functions_[symbol(line, "sourcename:")].callees.insert(symbol(line, "targetname:"));
      } else if (const std::size_t unit = line.rfind(" bytes ("); unit != std::string::npos) {
        Function& function = functions_[symbol(line, "title:")];
        const std::uint64_t bytes = std::stoull(line.substr(line.rfind("\\n", unit) + 2));
        function.frame = std::max(function.frame.value_or(0), bytes);
        function.unbounded = function.unbounded || line.find("(dynamic)") != std::string::npos;
      }
    }
  }

  /// On Arm, a function that has an argument partly in registers first makes room to store those,
  /// and GCC 12 leaves that room out of its frame. It shows as a `sub sp` that comes before any
  /// `push`.
  void add_spills(const std::string& disassembly) {
    std::istringstream lines(disassembly);
    std::string name;
    for (std::string line; std::getline(lines, line);) {
      if (line.ends_with(">:")) {
        name = body_of(line.substr(line.find('<') + 1, line.size() - line.find('<') - 3));
      } else if (const std::size_t at = line.find("sub\tsp, #");
                 at != std::string::npos && !name.empty()) {
        constexpr std::uint64_t argument_registers = 16;
        spills_[std::exchange(name, {})] =
            std::min<std::uint64_t>(std::stoull(line.substr(at + 9)), argument_registers);
      } else if (line.find("\tpush") != std::string::npos ||
                 line.find("sp!") != std::string::npos) {
        name.clear();
      }
    }
  }

  void leave_out(std::string_view part) {
    for (auto& [name, function] : functions_) {
      if (name.find(part) != std::string::npos) function.depth = 0;
    }
  }

  std::uint64_t depth(const std::string& name) {
    Function& function = linked(name);
    if (function.depth) return *function.depth;
    if (!function.frame && name.starts_with("__") && name != "__indirect_call")
      return helper_bytes(name);
    if (!function.frame || function.unbounded || function.entered) {
      throw Failure("cannot bound the firmware's stack at {}.", name);
    }
    function.entered = true;
    std::uint64_t deepest = 0;
    for (const std::string& callee : function.callees) deepest = std::max(deepest, depth(callee));
    return *(function.depth =
                 *function.frame + spills_[name.substr(name.rfind(':') + 1)] + deepest);
  }

 private:
  struct Function {
    std::optional<std::uint64_t> frame;
    std::set<std::string> callees;
    bool unbounded = false;
    bool entered = false;
    std::optional<std::uint64_t> depth;
  };

  /// A weak function's name is "file:symbol", and the linker prefers a strong one of that symbol.
  /// C's static functions are named so too, but their symbols are not mangled.
  Function& linked(const std::string& name) {
    if (const std::size_t colon = name.rfind(":_Z"); colon != std::string::npos) {
      const auto strong = functions_.find(name.substr(colon + 1));
      if (strong != functions_.end() && strong->second.frame) return strong->second;
    }
    return functions_[name];
  }

  static std::string symbol(const std::string& line, std::string_view key) {
    return body_of(quoted_after(line, key));
  }

  /// A call names the complete-object constructor, C1, which is an alias of the body, C2.
  static std::string body_of(std::string name) {
    for (const char* const constructor : {"C1E", "C1I"}) {
      if (const std::size_t at = name.find(constructor); at != std::string::npos)
        name[at + 1] = '2';
    }
    return name;
  }

  std::map<std::string, Function> functions_;
  std::map<std::string, std::uint64_t> spills_;
};

}  // namespace

std::uint64_t stack_bound(std::span<const std::string> call_graphs, const std::string& root,
                          std::span<const std::string> left_out, const std::string& disassembly) {
  CallGraph graph;
  graph.add_spills(disassembly);
  for (const std::string& text : call_graphs) graph.read(text);
  for (const std::string& part : left_out) graph.leave_out(part);
  return graph.depth(root);
}

}  // namespace polycirc::host
