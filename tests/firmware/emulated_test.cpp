#include "host/flows/firmware.hpp"
#include "host/flows/stack_bound.hpp"
#include "host/targets/connection.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"
#include "tests/support/targets.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("the emulated Cortex-M0 agrees with the host, on unaligned features of every type",
          "[slow]") {
  check_agrees_with_host(*random_model(), {.name = "microbit"}, 100);
}

TEST_CASE("the emulated Cortex-M0 speaks the serial protocol", "[slow]") {
  const StoredModel model = random_model({.fan_in = 4});
  const host::Board& board = *host::find_board("microbit");
  const auto connection = host::Connection::emulated(
      board, host::build_firmware(*model, board, true).files.at("firmware.elf"));
  check_speaks_protocol(*model, connection->channel(), connection->patience());
}

TEST_CASE("a model that a microcontroller cannot hold is refused with the numbers") {
  const host::Board& board = *host::find_board("microbit");
  CHECK_THROWS_WITH(
      host::build_firmware(*random_model({.class_sizes = {10'000, 10'000}}), board, false),
      Contains("of flash") && Contains("microbit has 262,144") && Contains("--tables"));
  CHECK_THROWS_WITH(host::build_firmware(*random_model({.class_sizes = {300, 300}}), board, true),
                    Contains("of RAM") && Contains("microbit has 16,384"));
}

TEST_CASE("the stack's bound is the deepest chain of calls, and is refused when it has none") {
  const auto node = [](const std::string& name, const std::string& size) {
    return "node: { title: \"" + name + R"(" label: "f()\nf.cpp:1:1\n)" + size + "\" }\n";
  };
  const auto edge = [](const std::string& from, const std::string& to) {
    return "edge: { sourcename: \"" + from + "\" targetname: \"" + to + "\" }\n";
  };
  const std::string graph = node("a", "8 bytes (static)") + node("b", "100 bytes (static)") +
                            node("c", "16 bytes (static)") + edge("a", "c") + edge("a", "b") +
                            edge("b", "c");
  const auto bound_with = [&](const std::string& more) {
    return host::stack_bound(std::vector{graph, more}, "a");
  };
  CHECK(bound_with("") == 124);
  CHECK_THROWS(bound_with(edge("c", "a")));
  CHECK_THROWS(bound_with(edge("c", "__indirect_call")));
  CHECK_THROWS(bound_with(edge("c", "d") + node("d", "8 bytes (dynamic)")));
}

}  // namespace
}  // namespace polycirc::test
