#include <fmt/ranges.h>

#include "emit/c_export.hpp"
#include "polycirc/bits/crc32.hpp"
#include "support/text.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/markdown.hpp"

namespace polycirc::test {
namespace {

/// Prints what the model `own` saves, and each expectation that fails on standard error.
constexpr std::string_view saver = R"(
#include <stdio.h>
#include <string.h>
#include "own.h"
#include "rewired.h"
#include "narrow.h"
#include "turned.h"
#include "first_version.h"
#define EXPECT(condition) if (!(condition)) fputs(#condition "\n", stderr)
static uint8_t saved[OWN_SAVED_BYTES + 1], other[OWN_SAVED_BYTES];
static own_state_t first, state, before;
static int calls;

static int refused(const uint8_t *bytes, uint32_t size, own_load_result_t reason) {
  return own_load(&state, bytes, size) == reason && memcmp(&state, &before, sizeof state) == 0;
}
static int fail_at_20(void *context, uint32_t offset, uint8_t byte) {
  ++calls;
  return context == saved && byte == saved[offset] && offset == 20 ? 7 : 0;
}
static int change_when_read_again(void *bytes, uint32_t offset) {
  return ((uint8_t *)bytes)[offset] ^ (offset == 20 && calls++ > 0);
}

int main(void) {
  rewired_state_t rewired;
  narrow_state_t narrow;
  turned_state_t turned;
  own_init(&first);
  own_save(&first, saved);
  fwrite(saved, 1, OWN_SAVED_BYTES, stdout);

  memset(&before, 0x11, sizeof before);
  state = before;
  EXPECT(refused(other, sizeof other, OWN_LOAD_NO_STATE));
  rewired_init(&rewired);
  rewired_save(&rewired, other);
  EXPECT(refused(other, sizeof other, OWN_LOAD_OTHER_MODEL));
  narrow_init(&narrow);
  narrow_save(&narrow, other);
  EXPECT(refused(other, sizeof other, OWN_LOAD_OTHER_MODEL));
  EXPECT(turned_load(&turned, saved, sizeof saved) == TURNED_LOAD_OTHER_MODEL);
  for (uint32_t at = 0; at < OWN_SAVED_BYTES; ++at) {
    EXPECT(refused(saved, at, at < 6 ? OWN_LOAD_NO_STATE : OWN_LOAD_DAMAGED));
    memcpy(other, saved, sizeof other);
    other[at] ^= (uint8_t)(1u << at % 8);
    EXPECT(refused(other, sizeof other,
                   at < 6 ? OWN_LOAD_NO_STATE : at < 12 ? OWN_LOAD_OTHER_MODEL : OWN_LOAD_DAMAGED));
  }
  EXPECT(own_load(&state, saved, sizeof saved) == OWN_LOAD_OK);
  EXPECT(memcmp(&state, &first, sizeof state) == 0);
  state = before;
  EXPECT(own_load(&state, first_version, sizeof first_version) == OWN_LOAD_OK);
  EXPECT(memcmp(&state, &first, sizeof state) == 0);
  EXPECT(rewired_load(&rewired, first_version, sizeof first_version) == REWIRED_LOAD_OTHER_MODEL);

  EXPECT(own_save_to(&first, fail_at_20, saved) == 7 && calls == 21);
  calls = 0;
  own_save(&before, saved);
  EXPECT(own_load_from(&state, change_when_read_again, saved) == OWN_LOAD_UNSTEADY);
  EXPECT(memcmp(&state, &first, sizeof state) == 0);
  return 0;
}
)";

Bytes saved_state(const Model& model, std::uint8_t version, std::uint32_t id) {
  Bytes bytes = {'P', 'C', 'S', 'T', version, 0, 4, 0};
  const auto append = [&bytes](std::uint32_t word) {
    for (int i = 0; i < 4; ++i) bytes.push_back(static_cast<std::uint8_t>(word >> (8 * i)));
  };
  append(id);
  for (const std::uint8_t byte : model.learning_state().value().counters) bytes.push_back(byte);
  append(crc32(bytes));
  return bytes;
}

TEST_CASE("a C learner saves the documented bytes, and loads no others", "[slow]") {
  const StoredModel own = random_model({.fan_in = 3, .names = {"a", "b", "c"}});
  const StoredModel turned = random_model({.fan_in = 3, .names = {"b", "a", "c"}});
  const StoredModel narrow =
      random_model({.fan_in = 3, .counter_bits = 3, .names = {"a", "b", "c"}});
  REQUIRE(narrow->structure_id() == own->structure_id());
  REQUIRE(turned->structure_id() == own->structure_id());
  const Sandbox sandbox;
  sandbox.add(host::export_c(*own, {"own", true}));
  sandbox.add(host::export_c(*turned, {"turned", true}));
  sandbox.add(host::export_c(*narrow, {"narrow", true}));
  sandbox.add(host::export_c(*random_model({.fan_in = 3, .seed = 2}), {"rewired", true}));
  sandbox.add({{"main.c", std::string(saver)},
               {"first_version.h",
                fmt::format("const uint8_t first_version[] = {{{}}};\n",
                            fmt::join(saved_state(*own, 1, own->structure_id()), ","))}});
  sandbox.run(as_c + host::Command{"main.c", "own.c", "narrow.c", "rewired.c", "turned.c"});
  const Outcome outcome = sandbox.run({"./a.out"});
  CHECK_THAT(outcome.errors, Catch::Matchers::Equals(""));

  using namespace std::string_view_literals;
  const std::uint32_t meaning = crc32(host::bytes_of("classify\0a\0b\0c"sv));
  CHECK(to_vector(host::bytes_of(outcome.output)) ==
        saved_state(*own, 2, own->structure_id() ^ meaning));
}

/// Cuts the power at each byte of a save, and then at each byte of the next. The byte in hand is
/// left torn. example.h defines `live`, which starts, learns and saves, and `start`.
constexpr std::string_view power_cutter = R"(
#include <setjmp.h>
#include <stdio.h>
#include <string.h>
#include "gesture.h"
static struct { uint8_t bytes[2 * GESTURE_SAVED_BYTES]; } eeprom, at_first, after_cut;
static long writes_left;
static jmp_buf cut;
static uint8_t row[GESTURE_ROW_BYTES];
static void eeprom_update_byte(uint8_t *at, uint8_t byte) {
  eeprom.bytes[(uintptr_t)at] = writes_left == 0 ? (uint8_t)~byte : byte;
  if (writes_left-- == 0) longjmp(cut, 1);
}
static uint8_t eeprom_read_byte(uint8_t *at) { return eeprom.bytes[(uintptr_t)at]; }
#include "example.h"

static int lost, changes;
static void live_until(long writes) {
  static gesture_state_t before, learnt;
  start();
  before = state;
  writes_left = writes;
  if (!setjmp(cut)) live();
  learnt = state;
  start();
  changes += memcmp(&learnt, &before, sizeof state) != 0;
  if (memcmp(&state, &learnt, sizeof state) != 0)
    lost += writes < 0 || memcmp(&state, &before, sizeof state) != 0;
}
int main(void) {
  const long most = sizeof eeprom;
  live_until(-1);
  at_first = eeprom;
  for (long first = 0; first < most; ++first) {
    eeprom = at_first;
    live_until(first);
    after_cut = eeprom;
    for (long second = -1; second < most; ++second) {
      eeprom = after_cut;
      live_until(second);
    }
  }
  printf("%d lost, %s\n", lost, changes > most * most ? "all learnt" : "little learnt");
}
)";

TEST_CASE("the examples of saving survive a power cut at any byte, twice over", "[slow]") {
  const Sandbox sandbox;
  sandbox.add(host::export_c(*random_model({.class_sizes = {2, 2},
                                            .fan_in = 2,
                                            .counter_bits = 8,
                                            .margin = 100,
                                            .names = {"wave"}}),
                             {"gesture", true}));
  const auto block_of = [](const std::string& page) {
    for (const std::string& block : fenced_blocks(page, "c")) {
      if (block.find("gesture_save") != std::string::npos) return block;
    }
    throw std::runtime_error("the page has no example of saving");
  };
  const std::string manual = block_of(host::read_file(project_file("docs/c-export.md")));
  const std::size_t calls = manual.find("\n\n");
  const std::string loading = manual.substr(calls, manual.find(";\n", calls) + 1 - calls);
  const std::string from_manual = fmt::format(
      "static gesture_state_t state;\n{}\nvoid start(void) {{{}}}\nvoid live(void) {{{}}}\n",
      manual.substr(0, calls), loading, manual.substr(calls));
  const std::string from_page = block_of(sandbox.read("gesture.md")) + manual.substr(0, calls) + R"(
int write_byte(void *context, uint32_t at, uint8_t byte) { return put(context, at, byte); }
int read_byte(void *context, uint32_t at) { return get(context, at); }
void start(void) { on_start(); }
void live(void) { on_lesson(row, 0); }
)";
  const auto verdict = [&](const std::string& example) {
    sandbox.add({{"main.c", std::string(power_cutter)}, {"example.h", example}});
    sandbox.run({"gcc", "-std=c99", "main.c", "gesture.c"});
    return sandbox.run({"./a.out"}).output;
  };
  CHECK(verdict(from_manual) == "0 lost, all learnt\n");
  CHECK(verdict(from_page) == "0 lost, all learnt\n");

  // Two copies that are always written in one order are lost at the second cut.
  sandbox.add({{"gesture.c", replaced(sandbox.read("gesture.c"),
                                      "first_is_sound = ", "first_is_sound = 0 && ")}});
  CHECK_THAT(verdict(from_manual), !Catch::Matchers::StartsWith("0 lost"));
}

}  // namespace
}  // namespace polycirc::test
