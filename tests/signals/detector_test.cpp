// Reading recordings for events, and training and using a detector as a user would.

#include <cmath>
#include <nlohmann/json.hpp>

#include "host/train/src/events/event_job.hpp"
#include "polycirc/random.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct WithMarks : WithRecordings {
  WithMarks() { request.for_events = request.windowed = true; }

  static std::string marks_of(const Recordings& recordings) {
    std::string text;
    for (const host::Recording& recording : recordings.all) {
      for (const host::Mark& mark : recording.marks)
        text +=
            fmt::format("{}{} {}-{} ", mark.label, mark.is_clip ? " in" : "", mark.first, mark.end);
      text += '|';
    }
    return text;
  }
};

TEST_CASE_METHOD(WithMarks, "for events, labels mark a recording and do not cut it") {
  CHECK(marks_of(load_log("x,label\n1,background\n5,hit\n2,hit\n4,\n\n3,hit\n9,no\n1,no\n")) ==
        "background 0-1 hit 1-3  3-4 |hit 0-1 no 1-3 |");
  const std::string sound = wav_file(std::string(16'000, 'a'));
  CHECK(marks_of(load({{"a.wav", sound},
                       {"a.txt", "0.25\t0.5\tbang\n0.75\t0.75\t\n"},
                       {"b.wav", sound},
                       {"b.txt", ""}},
                      "")) == "bang 2000-4000 event 6000-6000 ||");
  CHECK(marks_of(load({{"background/x/a.wav", sound}, {"yes/b.wav", sound}}, "")) ==
        "background in 0-8000 |yes in 0-8000 |");
}

TEST_CASE_METHOD(WithMarks,
                 "a long log is streamed, with the values, the marks and the gaps of a short one") {
  // One event and one gap lie where it is read in parts.
  const auto is_hit = [](int i) { return i % 16'384 < 5 || i % 16'384 > 16'380; };
  const std::string text =
      "time,x,y,label\n" + lines_from(40'000, [&](int i) {
        return fmt::format("{:.2f},{},{},{}", (i + (i < 32'768 ? 0 : 500)) / 100.0, i * i % 101,
                           i * 3 % 11, is_hit(i) ? "hit" : "background");
      });
  const Recordings log = load_log(text);
  CHECK(marks_of(log) ==
        "hit 0-5 background 5-16381 hit 16381-16389 background 16389-32765 hit 32765-32768 |hit "
        "0-5 background 5-7232 |");
  REQUIRE(log.all.size() == 2);
  CHECK(log.all[0].values.is_streamed());
  CHECK(log.layout.rate_hz == 100);
  CHECK(log.all[1].first_sample == 32'768);
  std::vector<double> expected;
  for (int i = 0; i < 32'768; ++i)
    expected.insert(expected.end(), {1.0 * (i * i % 101), 1.0 * (i * 3 % 11)});
  CHECK((values_of(log.all[0]) == expected));
}

TEST_CASE_METHOD(WithMarks, "a long log's time goes on after its clock has wrapped") {
  const Recordings log = load_log(
      "time_ms,x,label\n" + lines_from(40'000, [](int i) {
        return fmt::format("{},{},hit", 10 * (i + (i < 36'000 ? 0 : 500)) % 65'536, i * i % 101);
      }));
  REQUIRE(log.all.size() == 2);
  CHECK(log.all[1].start_seconds == 365);
}

TEST_CASE_METHOD(WithMarks, "streamed sound has the values of sound that is read whole") {
  std::string samples;
  for (int i = 0; i < 18'000; ++i)
    samples += packed_as(
        {static_cast<std::int16_t>(9000 * std::sin(i / 40.0) * std::sin(i * 3.14159 / 18'000))});
  std::string wav = wav_file(samples, 16, 2);
  if (GENERATE(false, true)) wav.replace(40, 4, full_word(0));
  if (GENERATE(false, true)) give_rate(3000);
  request.data.ignore = {"1"};
  const host::TemporaryFolder folder;
  folder.add({{"a.wav", wav}});
  request.data.path = folder.path() / "a.wav";
  const Recordings streamed = host::load_recordings(request);
  request.for_events = false;
  CHECK(streamed.all[0].values.is_streamed());
  CHECK_THAT(
      values_of(streamed.all[0]),
      Catch::Matchers::Approx(values_of(host::load_recordings(request).all[0])).margin(1e-4));
  folder.add({{"a.wav", wav_file(samples.substr(0, 400), 16, 2)}});
  CHECK_THROWS_WITH(values_of(streamed.all[0]), Contains("has changed, after 100 samples"));
}

TEST_CASE_METHOD(WithMarks, "a column that copies the events' label is no channel") {
  const Recordings log =
      load_log("x,y,label\n" + lines_from(900, [](int i) {
                 return fmt::format("{},{}", i * i % 17, i % 100 < 10 ? "1,hit" : "0,background");
               }));
  CHECK(log.channels == std::vector<std::string>{"x"});
}

TEST_CASE("folds keep groups and neighbouring files whole, and never hold out a captured alarm") {
  Recordings recordings{.source = "", .channels = {"x"}, .all = {}, .layout = {1}};
  const auto add = [&](const std::string& file, std::size_t seconds) {
    recordings.all.push_back({std::vector<double>(seconds), file, file});
  };
  for (int i = 0; i < 90; ++i) add(fmt::format("background/{}", 100 + i), 600);
  add("background/capture", 3);
  host::EventLists lists(recordings.all.size());
  std::vector<host::Take> takes = host::deal_into_folds(recordings, lists, 3);
  CHECK_FALSE(takes.back().fold);
  for (std::size_t t = 0; t < 90; ++t) CHECK(takes[t].fold == t / 10 % 3);

  recordings.groups.emplace();
  for (std::size_t r = 0; r < lists.size(); ++r) recordings.groups->add(std::to_string(r % 4));
  takes = host::deal_into_folds(recordings, lists, 3);
  for (std::size_t t = 4; t < takes.size(); ++t) CHECK(takes[t].fold == takes[t % 4].fold);
  CHECK(takes[0].fold != takes[1].fold);
}

/// Sound at 4 kHz: noise, with a sweep at each of those seconds. One that `falls` is no event.
std::string sweeps_wav(double seconds, const std::vector<double>& starts, bool falls,
                       Random& random) {
  std::vector<double> values(static_cast<std::size_t>(4000 * seconds));
  for (const double start : starts) {
    const double height = 1000.0 + random.below(8000);
    const double low = 0.5 + random.below(100) / 1000.0;
    for (unsigned i = 0; i < 1600; ++i)
      values.at(static_cast<std::size_t>(4000 * start) + i) +=
          height * std::sin(falls ? 2.2 * i - i * i / 2000.0 : low * i + i * i / 2000.0);
  }
  std::string samples;
  for (const double value : values)
    samples += packed_as({static_cast<std::int16_t>(value + random.below(200) - 100)});
  return wav_file(samples, 16, 1, 4000);
}

TEST_CASE("thirty clips give a detector that finds them in a stream, on any threads", "[slow]") {
  const Sandbox sandbox;
  Random random(1);
  for (int i = 0; i < 30; ++i) {
    sandbox.add(
        {{fmt::format("train/up/{}.wav", i),
          sweeps_wav(2, {random.below(150) / 100.0}, false, random)},
         {fmt::format("train/background/room/{}.wav", i), sweeps_wav(6, {1, 4}, true, random)}});
  }
  sandbox.add({{"test/a.wav", sweeps_wav(30, {0.5, 10, 11, 25}, false, random)},
               {"test/a.txt", "0.5\t0.9\tup\n10\t10.4\tup\n11\t11.4\tup\n25\t25.4\tup\n"},
               {"test/background/b.wav", sweeps_wav(30, {2, 9, 20}, true, random)}});
  const host::Command train = cli({"train", "train", "--task", "detect", "--epochs", "150",
                                   "--flash", "12K", "--instructions", "800000/s", "--json"});
  const Outcome trained =
      sandbox.run(train + host::Command{"-o", "m.pcirc", "--test", "test", "--report", "r.html"});
  CHECK(trained.number("test_found") == 4);
  CHECK(trained.number("test_false_alarms") == 0);
  CHECK(trained.number("validation_events") == 30);
  CHECK(trained.number("instructions_per_second") <= 800'000);
  CHECK(5 * trained.number("instructions_per_second_at_rest") <
        trained.number("instructions_per_second"));
  CHECK_THAT(trained.errors, Contains("too little background") && Contains("needs 3 hours"));
  CHECK_THAT(sandbox.read("r.html"),
             Contains("Timeline") && Contains("of a.wav") && Contains("10 % faster"));
  sandbox.run(train + host::Command{"-o", "n.pcirc", "--threads", "1"});
  CHECK(sandbox.read("m.pcirc") == sandbox.read("n.pcirc"));

  const Outcome emitted =
      sandbox.run(cli({"emit", "c", "m.pcirc", "-o", "c", "--measure", "--json"}));
  CHECK_THAT(emitted.errors, !Contains("passes a bound"));
  CHECK(nlohmann::json::parse(emitted.output)["measured"]["instructions_per_second_at_rest"] <=
        emitted.number("instructions_per_second_at_rest"));

  sandbox.run(cli({"threshold", "m.pcirc", "--score", "255", "-o", "deaf.pcirc"}));
  const Outcome deaf = sandbox.run(cli({"eval", "deaf.pcirc", "test"}));
  CHECK_THAT(deaf.output, Contains("Found 0 of 4") && Contains("test/a.wav") && Contains("25.00"));
  sandbox.run(cli({"threshold", "deaf.pcirc", "--false-alarms", "1/h", "-o", "n.pcirc"}));
  CHECK(sandbox.run(cli({"info", "n.pcirc", "--json"})).number("threshold") ==
        trained.number("threshold"));

  const auto refusal = [&](const host::Command& arguments) {
    const Outcome outcome = sandbox.attempt(cli(arguments));
    CHECK(outcome.status == 2);
    return outcome.errors;
  };
  CHECK_THAT(refusal({"predict", "m.pcirc", "test/a.wav", "--track", "test/a.txt"}),
             Contains("would replace"));
  CHECK_THAT(refusal({"learn", "m.pcirc", "train", "-o", "x"}), Contains("train again"));
  CHECK_THAT(refusal({"explain", "m.pcirc", "test", "--row", "1"}), Contains("detects events"));
  CHECK_THAT(refusal({"train", "train", "--task", "detect", "--window", "1s", "-o", "x"}),
             Contains("Leave out --window"));
  CHECK_THAT(refusal({"train", "train", "--task", "detect", "--false-alarms", "0.1", "-o", "x"}),
             Contains("such as 1/h"));
  CHECK_THAT(refusal({"train", "train", "--task", "detect", "--normal", "up", "-o", "x"}),
             Contains("has only background"));
}

TEST_CASE("points of two kinds, 0.3 s apart, are each reported once with a steady delay",
          "[slow]") {
  const Sandbox sandbox;
  Random random(1);
  std::vector<std::pair<int, std::string>> points;
  for (const std::string name : {"train", "test"}) {
    points.clear();
    std::vector<double> values(name == "train" ? 30'000 : 8000);
    std::string track;
    for (int at = 200; at + 300 < std::ssize(values);
         at += 60 + (random.below(2) == 0 ? 0 : static_cast<int>(random.below(300)))) {
      const bool is_up = random.below(2) == 0;
      points.emplace_back(at, is_up ? "up" : "down");
      track += fmt::format("{0}\t{0}\t{1}\n", at / 200.0, points.back().second);
      for (int t = at - 12; t <= at + 12; ++t)
        values[static_cast<std::size_t>(t)] +=
            (is_up ? 5 : -5) * std::exp(-(t - at) * (t - at) / 20.0);
    }
    const std::string log =
        "volts\n" + lines_from(static_cast<int>(values.size()), [&](int i) {
          return fmt::format("{:.3f}", values[static_cast<std::size_t>(i)] + std::sin(i / 300.0) +
                                           random.below(100) / 200.0);
        });
    sandbox.add({{name + ".csv", log}, {name + ".txt", track}});
  }
  sandbox.run(cli({"train", "train.csv", "--task", "detect", "--rate", "200", "--epochs", "25",
                   "--layer-width", "16", "-o", "m.pcirc"}));
  const auto events = nlohmann::json::parse(
      sandbox.run(cli({"predict", "m.pcirc", "test.csv", "--json", "--track", "found.txt"}))
          .output)["events"];
  REQUIRE(events.size() == points.size());
  std::vector<double> delays;
  for (std::size_t e = 0; e < points.size(); ++e) {
    CHECK(events[e]["label"] == points[e].second);
    delays.push_back((events[e]["sample"].get<int>() - points[e].first) / 200.0);
  }
  CHECK(std::ranges::min(delays) > 0);
  CHECK(std::ranges::max(delays) - std::ranges::min(delays) <= 0.15);
  // The widest layers still leave scores of 16 bits.
  sandbox.run(cli({"train", "test.csv", "--task", "detect", "--rate", "200", "--epochs", "0",
                   "--layers", "1", "--layer-width", "256", "-o", "wide.pcirc"}));
  CHECK_THAT(sandbox.read("found.txt"),
             Catch::Matchers::StartsWith(fmt::format(
                 "{0:.6f}\t{0:.6f}\t{1}\n", events[0]["seconds"].get<double>(), points[0].second)));
}

}  // namespace
}  // namespace polycirc::test
