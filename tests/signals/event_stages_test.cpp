// The gate and the event head, on every target, and the matching of reports with events.

#include "deploy/device_client.hpp"
#include "deploy/firmware.hpp"
#include "deploy/verilog.hpp"
#include "emit/c_export.hpp"
#include "firmware/workspace.hpp"
#include "model/event_card.hpp"
#include "model/lockstep.hpp"
#include "support/memory.hpp"
#include "tests/firmware/simulated_board.hpp"
#include "tests/host/c_tools.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/markdown.hpp"
#include "tests/support/recordings.hpp"
#include "train/detector.hpp"

namespace polycirc::test {
namespace {

/// Bursts of every strength, up to full scale, with rests that close the gate.
std::vector<std::int16_t> bursts_for(const DetectorRecipe& recipe) {
  Random random(2);
  std::vector<std::int16_t> codes;
  for (unsigned burst = 0; burst < 60; ++burst) {
    const std::uint32_t reach = burst % 3 == 0 ? 3 : 1U << (6 + random.below(11));
    for (std::uint32_t left = (3 + random.below(25)) * recipe.gate.block_values(); left > 0; --left)
      codes.push_back(static_cast<std::int16_t>(random.below(reach) - reach / 2));
  }
  return codes;
}

host::Recording recording_of(std::span<const std::int16_t> codes) {
  std::vector<double> values(codes.begin(), codes.end());
  for (double& value : values) value /= 8;
  return {std::move(values), "bursts"};
}

/// A line for each event: its sample, its kind and its score.
std::string events_on_host(const Model& model, std::span<const std::int16_t> codes) {
  std::string lines;
  host::Lockstep(model, false)
      .listen(recording_of(codes), 0, [&](std::uint64_t sample, const Answer& answer) {
        if (answer.class_index < 3)
          lines += fmt::format("{} {} {}\n", sample, answer.class_index,
                               answer.scores[answer.class_index]);
      });
  return lines;
}

/// The one at which the most events are reported.
std::uint32_t lively_threshold(const Model& model, std::span<const std::int16_t> codes) {
  const host::Recordings all{
      .source = "", .channels = {}, .all = {recording_of(codes)}, .layout = {1}};
  const auto at = host::judge_events(model, all, host::EventLists(1), 1, 1).tally.at;
  return static_cast<std::uint32_t>(
      std::ranges::max_element(at, {}, &host::EventTally::Point::false_alarms) - at.begin());
}

TEST_CASE("an event is reported once, after its peak, and again only after a pause") {
  const std::array<std::uint32_t, 2> pauses = {2, 2};
  const EventHead head{{.threshold = 100}, pauses};
  const auto reports = [&](const std::vector<std::array<std::uint32_t, 2>>& steps) {
    std::vector<std::uint32_t> watch(head.watch_words());
    std::string text;
    for (const auto& scores : steps) {
      const std::optional<Event> event = head.decide(scores, watch);
      text += event ? fmt::format("[{} {}]", event->kind, event->score) : ".";
    }
    return text;
  };
  CHECK(reports({{99}, {100}, {140}, {120}, {150}, {0}, {0}}) == "...[0 140]...");
  CHECK(reports({{110}, {0}, {0}, {120}, {0}, {0}, {130}, {0}}) == ".[0 110].....[0 130]");
  CHECK(reports({{110, 105}, {120, 130}, {0, 0}}) == "..[1 130]");
  CHECK(reports({{110, 0}, {105, 0}, {0, 120}, {0, 0}}) == ".[0 110].[1 120]");
}

TEST_CASE("a gate rests in steady faint noise, and opens for what stands out or is loud") {
  const ActivityGate gate{.block = 1, .usual_bits = 4, .least = 10, .most = 1000, .hangover = 5};
  ActivityGate::Meter meter;
  const auto open_blocks = [&](std::uint32_t activity, unsigned blocks) {
    unsigned count = 0;
    for (; blocks > 0; --blocks) count += gate.opens(meter, activity) ? 1U : 0U;
    return count;
  };
  CHECK(open_blocks(10, 100) == 4);
  CHECK(open_blocks(100, 200) < 20);
  CHECK(open_blocks(190, 1) == 0);
  CHECK(open_blocks(230, 1) + open_blocks(100, 50) == 5);
  // The most that a block can hold, for longer than it takes any count to settle.
  CHECK(open_blocks(65'535U * ActivityGate::max_values, 5000) == 5000);
  CHECK(meter.usual >> gate.usual_bits == 1001);
}

TEST_CASE("a gate passes on the blocks from before it opens, and nothing while it rests") {
  const DetectorRecipe recipe = detectors_to_test().front();
  const auto scores_of = [&](std::size_t rest, std::uint32_t hangover) {
    DetectorRecipe own = recipe;
    own.gate.hangover = hangover;
    std::vector<std::int16_t> codes(rest * own.gate.block);
    // It starts too faintly to open the gate.
    for (int i = 0; i < 300; ++i)
      codes.push_back(static_cast<std::int16_t>(i * i % 7 * (i < 40 ? 1 : 900)));
    std::vector<std::uint32_t> scores;
    const StoredModel model = random_detector(own);
    host::Lockstep(*model, false)
        .listen(recording_of(codes), 0,
                [&](std::uint64_t, const Answer& answer) { scores.push_back(answer.scores[0]); });
    return scores;
  };
  const std::vector<std::uint32_t> gated = scores_of(1000, 31);
  const std::vector<std::uint32_t> ungated = scores_of(1000, 10'000);
  CHECK(gated.size() < 30);
  CHECK(ungated.size() > 500);
  CHECK(std::equal(gated.end() - 8, gated.end(), ungated.end() - 8));
}

TEST_CASE("a detector's stages that do not fit together are refused") {
  DetectorRecipe recipe = detectors_to_test().front();
  SECTION("a block that is not the frames' hop") {
    recipe.gate.block = 10;
  }
  SECTION("a window that is not whole blocks") {
    recipe.frames.window = 41;
  }
  SECTION("levels out of order") {
    recipe.gate.least = 4000;
  }
  SECTION("no rate") {
    recipe.frames.rate_samples = recipe.frames.rate_seconds = 0;
  }
  SECTION("too much smoothing") {
    recipe.smoothing = 17;
  }
  CHECK_THROWS(random_detector(recipe));
}

TEST_CASE("a model's own core refuses a detector, and says why") {
  CHECK_THROWS_WITH(host::generate_verilog(*random_detector(detectors_to_test().back()), {}),
                    Contains("are for the engine"));
}

TEST_CASE("each point of the curve is what a model with that threshold reports") {
  const DetectorRecipe recipe = GENERATE(from_range(detectors_to_test()));
  const StoredModel model = random_detector(recipe);
  const std::vector<std::int16_t> codes = bursts_for(recipe);
  const host::Recordings all{
      .source = "", .channels = {}, .all = {recording_of(codes)}, .layout = {1}};
  const host::EventTally tally = host::judge_events(*model, all, host::EventLists(1), 1, 1).tally;
  const std::uint32_t lively = lively_threshold(*model, codes);
  CHECK(tally.at.at(lively).false_alarms > 10);
  for (const std::uint32_t threshold : {1U, lively, lively + 3, 255U}) {
    const std::string lines = events_on_host(*host::with_event_threshold(*model, threshold), codes);
    CHECK(tally.at.at(threshold).false_alarms ==
          static_cast<std::size_t>(std::ranges::count(lines, '\n')));
  }
}

TEST_CASE("a report counts from an event's start until a while after its end, and only once") {
  const StoredModel model =
      host::with_event_threshold(*random_detector(detectors_to_test().back()), 100);
  const host::Recording recording{std::vector<double>(std::size_t{3} * 9000), "", "a.csv"};
  const std::vector<host::LabelledEvent> events = {
      {0, {100, 150}}, {0, {300, 300}}, {0, {500, 550}}, {1, {700, 750}}, {0, {900, 950}}};
  host::EventJudge judge(*model, recording, events, 1);
  // Each peak is reported at the next sample, and a second is 50 of them.
  const std::map<std::uint64_t, std::uint32_t> peaks = {
      {98, 200}, {120, 150}, {140, 160}, {349, 170}, {600, 180}, {720, 190}, {910, 90}};
  for (std::uint64_t sample = 0; sample < 1100; ++sample)
    judge.take(sample, std::array{peaks.contains(sample) ? peaks.at(sample) : 0U, 0U, 0U});
  const host::EventCard card = std::move(judge).finish();
  CHECK(card.found() == 2);
  CHECK(card.false_alarms() == 4);
  CHECK(card.tally.false_alarms_per_hour(100) == Approx(80));
  CHECK(card.tally.at[90].found == 3);
  CHECK(card.tally.at[151] == host::EventTally::Point{2, 3});
  CHECK(card.median_latency_seconds() == 1.0);
  CHECK(host::error_cells(*model, card).back() ==
        std::vector<std::string>{"miss", "c0", "a.csv", "18.00", "90"});
}

TEST_CASE_METHOD(WithRecordings,
                 "a threshold keeps under its rate, and errs high with too little background") {
  host::EventTally tally{.events = 200, .hours = 10};
  for (std::uint32_t t = 1; t <= EventHead::top_score; ++t)
    tally.at.at(t) = {t <= 220 ? 200U : 0U, t < 160 ? 160 - t : 0};
  CHECK(host::choose_threshold(tally, 1) == 154);
  CHECK(warnings.empty());
  CHECK(host::choose_threshold(tally, 0.1) == 190);
  CHECK_THAT(warnings, Contains("needs 30 hours") && Contains("only for 0.3/h"));
  CHECK(host::choose_threshold(tally, 0.0001) == 220);
}

TEST_CASE("the firmware stops at each of a detector's answers, with the host's scores") {
  const DetectorRecipe recipe = GENERATE(from_range(detectors_to_test()));
  const std::vector<std::int16_t> codes = bursts_for(recipe);
  const StoredModel silent = random_detector(recipe);
  const StoredModel model = host::with_event_threshold(*silent, lively_threshold(*silent, codes));
  const firmware::Workspace room(*model, true);
  SimulatedBoard board(host::device_model(*model, false)->bytes(), room.scratch_bytes,
                       room.lasting_bytes);
  host::DeviceClient device(board, {});
  CHECK(device.greeting().can(link::Greeting::detects));
  std::string lines;
  const std::size_t channels = recipe.gate.channels;
  for (std::uint32_t position = 0; position * channels < codes.size();) {
    const std::size_t count = std::min(std::size_t{10}, codes.size() / channels - position);
    const auto answer = device.listen(
        {reinterpret_cast<const std::uint8_t*>(&codes[position * channels]), 2 * count * channels},
        position);
    position += answer ? answer->taken : static_cast<std::uint32_t>(count);
    if (answer && answer->class_index < 3)
      lines += fmt::format("{} {} {}\n", position - 1, answer->class_index,
                           answer->scores[answer->class_index]);
  }
  CHECK(lines == events_on_host(*model, codes));
  // Zero would start the stream afresh.
  CHECK(link::next_position(link::ends_recording - 1) == 1);
}

/// Prints the events by each sample, and then by blocks of every size, at another threshold.
constexpr std::string_view event_printer = R"(
#include <stdio.h>
#include <stdlib.h>
#include "classifier.h"
void act_on(const char *label) { (void)label; }
static int16_t codes[1 << 16];
int main(int count, char **arguments) {
  const int16_t *const end = codes + fread(codes, 2, 1 << 16, fopen("codes", "rb")), *at;
  classifier_stream_t stream;
  long size = 0;
  int event;
  classifier_begin(&stream);
  if (count > 1) classifier_set_threshold(&stream, (unsigned)atoi(arguments[1]));
  for (at = codes; at != end;) {
    size = (size + CLASSIFIER_CHANNELS) % (100 * CLASSIFIER_CHANNELS);
    if (count > 1) event = classifier_push_block(&stream, &at, end - at < size ? end : at + size);
    else event = classifier_push(&stream, at), at += CLASSIFIER_CHANNELS;
    if (event != CLASSIFIER_WAITING)
      printf("%ld %d %u\n", (long)(at - codes) / CLASSIFIER_CHANNELS - 1, event, classifier_event_score(&stream));
  }
  return 0;
}
)";

TEST_CASE("a detector's C reports the host's events at the same samples", "[slow]") {
  const DetectorRecipe recipe = GENERATE(from_range(detectors_to_test()));
  const std::vector<std::int16_t> codes = bursts_for(recipe);
  const StoredModel silent = random_detector(recipe);
  const std::uint32_t threshold = lively_threshold(*silent, codes);
  const StoredModel model = host::with_event_threshold(*silent, threshold);
  const Sandbox folder;
  folder.add(host::export_c(*model, {}));
  folder.add({{"main.c", std::string(event_printer)},
              {"page.c", fenced_blocks(folder.read("classifier.md"), "c").at(0)},
              {"codes", {reinterpret_cast<const char*>(codes.data()), 2 * codes.size()}}});
  folder.run(as_c + strict +
             host::Command{"main.c", "page.c", "classifier.c", "classifier_fields.c"});
  CHECK(folder.run({"./a.out"}).output == events_on_host(*model, codes));
  const std::string stricter =
      events_on_host(*host::with_event_threshold(*model, threshold + 3), codes);
  CHECK(stricter != events_on_host(*model, codes));
  CHECK(folder.run({"./a.out", std::to_string(threshold + 3)}).output == stricter);
  folder.run(for_avr + strict + host::Command{"-c", "classifier.c"});
  check_as_old_avr_cpp(folder);

  folder.add(host::export_arduino(*model, {}));
  folder.run({"avr-g++", "-mmcu=atmega328p", "-DF_CPU=16000000L", "-DDECIMAL_DIG=9", "-std=gnu++11",
              "-Isrc", "-I" + arduino_folder + "cores/arduino",
              "-I" + arduino_folder + "variants/standard", "-includeArduino.h", "-fsyntax-only",
              "-xc++", "examples/Detect/Detect.ino"});
}

}  // namespace
}  // namespace polycirc::test
