// The flags, JSON keys and Verilog ports of each release.

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <future>
#include <iterator>
#include <nlohmann/json.hpp>
#include <set>
#include <sstream>

#include "tests/firmware/simulated_board.hpp"
#include "tests/released/files.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using Listing = nlohmann::ordered_json;
using Words = std::vector<std::string>;

Listing released_list(const std::string& name) {
  Listing list = Listing::parse(std::ifstream(project_file("tests/released/interface/" + name)));
  REQUIRE(!list.empty());
  return list;
}

Words words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

void check_has_all(const std::set<std::string>& found, const Words& released) {
  for (const std::string& name : released) {
    CAPTURE(name);
    CHECK(found.contains(name));
  }
}

/// Only those that start a line, since descriptions and examples mention flags too.
std::set<std::string> flags_in(std::string help) {
  std::ranges::replace(help, ',', ' ');
  std::set<std::string> flags;
  std::istringstream lines(help);
  for (std::string line; std::getline(lines, line);) {
    for (const std::string& word : words_of(line)) {
      if (!word.starts_with('-')) break;
      flags.insert(word);
    }
  }
  return flags;
}

/// Each leaf's path and type, such as "per_class[].label:string".
void collect_keys(const Listing& value, const std::string& path, std::set<std::string>& keys) {
  if (!value.is_structured()) {
    keys.insert(path + ":" + value.type_name());
    return;
  }
  for (const auto& item : value.items()) {
    const std::string step = value.is_array() ? "[]" : (path.empty() ? "" : ".") + item.key();
    collect_keys(item.value(), path + step, keys);
  }
}

struct WithReleasedInputs : Sandbox {
  WithReleasedInputs() { copy_released("stored", *this); }

  void check_keys(const Words& arguments, const Words& released) const {
    CAPTURE(arguments);
    std::set<std::string> keys;
    collect_keys(Listing::parse(run(cli(arguments + Words{"--json"})).output), "", keys);
    check_has_all(keys, released);
  }
};

/// Answers on the master's side of a pseudo-terminal until the job is done.
void serve_until(const std::future<void>& job, SimulatedBoard& board, int master) {
  while (job.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    pollfd wanted{.fd = master, .events = POLLIN, .revents = 0};
    std::array<std::uint8_t, 256> in{};
    const ssize_t got = ::poll(&wanted, 1, 10) > 0 ? ::read(master, in.data(), in.size()) : 0;
    if (got <= 0) continue;
    board.send(std::span(in).first(static_cast<std::size_t>(got)), {});
    const Bytes out = board.receive({});
    if (::write(master, out.data(), out.size()) < 0) return;
  }
}

TEST_CASE("every released command still has its flags") {
  const Sandbox sandbox;
  const Listing commands = released_list(GENERATE("flags.json", "flags_2.json"));
  for (const auto& command : commands.items()) {
    CAPTURE(command.key());
    check_has_all(flags_in(sandbox.run(cli(words_of(command.key() + " --help"))).output),
                  command.value());
  }
}

TEST_CASE("every released board is still there") {
  const Listing boards = Listing::parse(Sandbox().run(cli({"boards", "--json"})).output);
  std::set<std::string> names;
  for (const Listing& board : boards.at("boards")) names.insert(board.at("name"));
  check_has_all(names, {"arty-a7", "hifive1", "ice40-hx8k", "icebreaker", "microbit", "mps2-an386",
                        "mps3-an547", "netduinoplus2", "ulx3s"});
  check_has_all(names, {"microbit-v2", "nrf52840-dk", "nucleo-f411re", "pico", "tang-nano-9k"});
}

TEST_CASE_METHOD(WithReleasedInputs, "released command lines print their JSON keys", "[slow]") {
  const Listing commands = released_list(GENERATE("keys.json", "keys_2.json"));
  for (const auto& command : commands.items()) check_keys(words_of(command.key()), command.value());
}

TEST_CASE_METHOD(WithReleasedInputs, "released command lines for a port print their JSON keys") {
  const std::string model = read("bytes.pcirc");
  SimulatedBoard board(Bytes(model.begin(), model.end()));
  const int master = ::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
  REQUIRE((::grantpt(master) == 0 && ::unlockpt(master) == 0));
  const std::string port = ::ptsname(master);
  // Otherwise the line hangs up between commands.
  const int held_open = ::open(port.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC);

  // Catch2 is not thread-safe, so `serve_until` makes no assertions.
  std::future<void> job = std::async(std::launch::async, [&] {
    const Listing commands = released_list("port_keys.json");
    for (const auto& command : commands.items())
      check_keys(words_of(command.key()) + Words{"--port", port}, command.value());
  });
  serve_until(job, board, master);
  ::close(held_open);
  ::close(master);
  job.get();
}

TEST_CASE_METHOD(WithReleasedInputs, "every Verilog top level has its released ports", "[slow]") {
  const Listing commands = released_list(GENERATE("ports.json", "ports_2.json"));
  for (const auto& command : commands.items()) {
    std::filesystem::remove_all(file("rtl"));
    run(cli(words_of(command.key() + " --name own -o rtl")));
    std::string script = "read_verilog -lib";
    for (const auto& top : command.value().items()) script += " rtl/" + top.key() + ".v";
    const Listing design =
        Listing::parse(run({"yosys", "-q", "-p", script + "; write_json"}).output);

    for (const auto& top : command.value().items()) {
      CAPTURE(command.key(), top.key());
      const Listing& found = design.at("modules").at(top.key());
      Words ports;
      for (const auto& port : found.at("ports").items()) {
        ports.push_back(port.value().at("direction").get<std::string>() + " " +
                        std::to_string(port.value().at("bits").size()) + " " + port.key());
      }
      // Equal, since a new input would float in a user's design.
      CHECK(ports == top.value().at("ports").get<Words>());
      for (const std::string& parameter : top.value().at("parameters").get<Words>()) {
        CAPTURE(parameter);
        CHECK(found.at("parameter_default_values").contains(parameter));
      }
    }
  }
}

}  // namespace
}  // namespace polycirc::test
