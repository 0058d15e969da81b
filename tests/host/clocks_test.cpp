// Time columns, and the rates that they give.

#include <cmath>
#include <numbers>

#include "tests/support/recordings.hpp"

namespace polycirc::test {
namespace {

TEST_CASE_METHOD(WithRecordings, "a time column in any unit gives the rate, and is no channel") {
  const auto check = [&](const std::string& name, double start,
                         const std::function<std::string(int)>& time) {
    CAPTURE(name);
    const Recordings timed = load_log(timed_log(name, 200, time));
    CHECK(timed.channels == std::vector<std::string>{"x"});
    CHECK(recording_lengths(timed) == "200");
    CHECK(timed.layout.rate_hz == 50);
    CHECK(timed.all[0].start_seconds.value_or(-1) == Approx(start).epsilon(1e-12));
  };
  const auto from = [](double start, double step) {
    return [=](int i) { return fmt::format("{:.2f}", start + i * step); };
  };
  check("time", 3, from(3, 0.02));
  check("Timestamp", 3, from(3000, 20));
  check("t", 3, from(3e6, 2e4));
  check("Time (us)", 3, from(3e6, 2e4));
  check("unnamed", 3, from(3000, 20));
  check("epoch", 1.7e9, from(1.7e12, 20));
  check("seconds", 7, [](int i) { return std::to_string(7 + (i + 20) / 50); });
  check("when", 1714578660,
        [](int i) { return fmt::format("2024-05-01T17:51:{:05.2f}+02:00", i * 0.02); });
  check("when", 64260, [](int i) { return fmt::format("01/05/2024 17:51:{:05.2f}", i * 0.02); });

  CHECK_FALSE(load_log(timed_log("index", 50, from(0, 1))).layout.rate_hz);
  CHECK_THAT(notes, Contains("counts the samples"));
  request.data.keep = {"time"};
  CHECK(load_log(timed_log("time", 50, from(0, 20))).channels.size() == 2);
}

TEST_CASE_METHOD(WithRecordings, "gaps and restarts in time cut a log, and jitter does not") {
  Random random(1);
  const Recordings timed = load_log(timed_log("millis", 900, [&](int i) {
    const int start = i < 300 ? 1000 : i < 500 ? 1100 : -9000;
    return std::to_string(start + 20 * i + static_cast<int>(random.below(15)));
  }));
  CHECK(recording_lengths(timed) == "300 200 400");
  CHECK(timed.layout.rate_hz.value_or(0) == Approx(50).epsilon(0.005));
  CHECK(timed.all[1].start_seconds.value_or(0) == Approx(7.1).margin(0.015));

  const auto in_bursts = [](int i) { return std::to_string(i / 4 * 80 + i % 4); };
  CHECK(recording_lengths(load_log(timed_log("millis", 400, in_bursts))) == "400");
}

TEST_CASE_METHOD(WithRecordings, "times may be in minutes, hours or days") {
  const auto [name, start, step] =
      GENERATE(table<std::string, double, double>({{"Time (minutes)", 0, 1 / 600.0},
                                                   {"time_h", 2, 1 / 36e3},
                                                   {"Elapsed days", 0, 1 / 864e3},
                                                   {"Time", 45'000, 1 / 864e3},
                                                   {"Time of day (s)", 45'000, 0.1}}));
  CAPTURE(name);
  const auto time = [start = start, step = step](int i) {
    return fmt::format("{:.7f}", start + i * step);
  };
  const Recordings timed = load_log(timed_log(name, 300, time));
  CHECK(recording_lengths(timed) == "300");
  CHECK(timed.layout.rate_hz.value_or(0) == Approx(10).epsilon(0.002));
}

TEST_CASE_METHOD(WithRecordings,
                 "samples that are stamped in packets have their rate and no gaps") {
  const int packet = GENERATE(2, 5, 36);
  const int apart_us = GENERATE(0, 40);
  CAPTURE(packet, apart_us);
  Random random(static_cast<std::uint64_t>(packet));
  std::int64_t now_us = 0;
  const auto stamp = [&](int i) {
    // One packet in eleven is held up for longer than the next takes to come.
    const int late_us = i / packet % 11 == 3 ? 30'000 * packet : 0;
    const int pause_us = i >= 20 * 36 ? 9'000'000 : 0;
    const std::int64_t due_us =
        i / packet * packet * 20'000 + pause_us + late_us + static_cast<int>(random.below(9000));
    now_us = i % packet == 0 ? std::max(now_us, due_us)
                             : now_us + apart_us * (1 + std::int64_t{random.below(3)});
    return fmt::format("{:.6f}", 1714557600 + static_cast<double>(now_us) / 1e6);
  };
  const Recordings timed = load_log(timed_log("timestamp", 54 * 36, stamp));
  CHECK(recording_lengths(timed) == "720 1224");
  CHECK(timed.layout.rate_hz.value_or(0) == Approx(50).epsilon(0.01));
}

TEST_CASE_METHOD(WithRecordings,
                 "takes with regular pauses are no packets, and a stall is no gap") {
  const auto takes = [](int i) { return std::to_string(20 * i + i / 30 * 2000); };
  CHECK(recording_lengths(load_log(timed_log("ms", 150, takes))) == "30 30 30 30 30");
  const auto stalls = [](int i) {
    return std::to_string(i >= 200 && i < 240 ? 23'760 + i : 100 * i);
  };
  CHECK(recording_lengths(load_log(timed_log("ms", 400, stalls))) == "400");
}

TEST_CASE_METHOD(WithRecordings,
                 "a counter that wraps makes no gap, but takes that start again do") {
  const auto lengths = [&](const std::string& name, std::int64_t start, int step,
                           std::int64_t round) {
    const auto time = [=](int i) {
      return std::to_string((start + std::int64_t{i} * step) % round);
    };
    return recording_lengths(load_log(timed_log(name, 768, time)));
  };
  CHECK(lengths("index", 0, 1, 256) == "768");
  CHECK(lengths("index", 7, 1, 100) == "768");
  CHECK(lengths("millis", 60'000, 20, 1 << 16) == "768");
  CHECK(lengths("micros", 4'290'000'000, 20'000, std::int64_t{1} << 32) == "768");
  CHECK(lengths("index", 0, 1, 128) == "128 128 128 128 128 128");
  CHECK(lengths("millis", 0, 20, 6000) == "300 300 168");
  const auto midnight = [](int i) {
    return fmt::format("{}:{:04.1f}", i < 100 ? "23:59" : "00:00", (500 + i) % 600 / 10.0);
  };
  CHECK(recording_lengths(load_log(timed_log("when", 300, midnight))) == "300");
}

TEST_CASE_METHOD(WithRecordings,
                 "the flag for a rate overrules a guess, and a model keeps the unit") {
  const auto ticks = [](int step) {
    return timed_log("time", 200, [=](int i) { return std::to_string(i * step); });
  };
  give_rate(50);
  const Recordings overruled = load_log(ticks(640));
  CHECK((recording_lengths(overruled) == "200" && overruled.layout.rate_hz == 50));

  request = {.data = {}, .layout = overruled.layout, .channels = {"x"}};
  CHECK(recording_lengths(load_log(ticks(640))) == "200");
  CHECK(recording_lengths(load_log(ticks(320))) == "100");
  request.layout.clock_unit = 1e-3;
  CHECK(recording_lengths(load_log(ticks(1))) == "10");

  request.layout.clock_unit.reset();
  CHECK(recording_lengths(load_log(ticks(1))) == "200");
  CHECK_THAT(warnings, Contains("counts the samples") && Contains("--rate"));
  CHECK_THROWS_WITH(load_log(ticks(640)), Contains("the model has 50 Hz") && Contains("--rate"));
  request.given_rate_hz = 100;
  CHECK(recording_lengths(load_log(ticks(640))) == "100");
}

TEST_CASE_METHOD(WithRecordings,
                 "recordings at other rates are resampled to the lowest common one") {
  const auto every = [](int step, int count) {
    return timed_log("time_ms", count, [=](int i) { return std::to_string(i * step); });
  };
  CHECK(load({{"a.csv", every(100, 20)}, {"b.csv", every(102, 20)}}, "").layout.rate_hz == 10);
  CHECK_THAT(notes, !Contains("Resampled"));
  CHECK(recording_lengths(load({{"a.csv", every(10, 80)}, {"b.csv", every(20, 30)}}, "")) ==
        "40 30");
  CHECK_THAT(notes, Contains("Resampled 1 of 2 recordings to 50 Hz") && Contains("a.csv"));
  CHECK(recording_lengths(load({{"a.csv", every(10, 900)}, {"b.csv", every(20, 20)}}, "")) ==
        "900 40");

  const auto slowing = [](int i) { return std::to_string(i < 400 ? 10 * i : 40 * i - 12'000); };
  CHECK(recording_lengths(load_log(timed_log("ms", 600, slowing))) == "100 200");
  give_rate(200);
  CHECK(recording_lengths(load_log(every(10, 50))) == "100");
  give_rate(0.1);
  CHECK_THROWS_WITH(load_log(every(10, 50)), Contains("over 256 times"));
}

TEST_CASE_METHOD(WithRecordings, "resampling keeps a level and a slow wave, and drops a fast one") {
  const auto wave = [](double hz, double seconds) {
    return std::sin(2 * std::numbers::pi * hz * seconds);
  };
  give_rate(GENERATE(62.5, 100));
  const Recordings slower = load_log(
      "time_ms,x,label\n" + lines_from(1000, [&](int i) {
        return fmt::format("{},{},a", 4 * i, 1e6 + wave(3, i / 250.0) + wave(90, i / 250.0));
      }));
  const double rate_hz = slower.layout.rate_hz.value();
  const std::vector<double> values = values_of(slower.all[0]);
  REQUIRE(static_cast<double>(values.size()) == 4 * rate_hz);
  for (std::size_t i = 0; i < values.size(); i += 3) {
    const bool is_inner = i > 30 && i + 30 < values.size();
    CHECK(values[i] - 1e6 ==
          Approx(wave(3, static_cast<double>(i) / rate_hz)).margin(is_inner ? 0.005 : 0.6));
  }
}

}  // namespace
}  // namespace polycirc::test
