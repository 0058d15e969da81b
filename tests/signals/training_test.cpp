// From recordings to a model, and the commands that then take recordings.

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "host/train/src/signals/corpus.hpp"
#include "host/train/src/signals/entrants.hpp"
#include "model/signals.hpp"
#include "support/progress.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;
using host::FeatureKind;

/// Noisy tones, of another pitch for each of two classes. Recordings alternate between them.
host::Recordings tones(std::size_t count, std::size_t shortest, std::size_t longest,
                       std::uint64_t seed = 1) {
  host::Recordings recordings{
      .source = "tones", .channels = {"sound"}, .all = {}, .labels = host::Labels{"pitch", {}, {}}};
  recordings.layout.rate_hz = 8000;
  Random random(seed);
  for (std::size_t r = 0; r < count; ++r) {
    std::vector<double> values(shortest +
                               random.below(static_cast<std::uint32_t>(longest - shortest + 1)));
    const double phase = random.below(100);
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = std::sin(phase + (r % 2 == 0 ? 0.5 : 1.3) * static_cast<double>(i)) +
                  random.below(100) / 200.0;
    recordings.all.push_back({std::move(values), fmt::format("take {}", r)});
    recordings.labels->rows.push_back(recordings.labels->names.add(r % 2 == 0 ? "low" : "high"));
  }
  return recordings;
}

double accuracy_on(const Model& model, const host::Recordings& recordings) {
  const std::vector<host::Window> windows =
      host::windows_of(FrontEnd::of(model).value().framing, recordings);
  return host::score_on_host(model,
                             host::code_examples(model, recordings, windows, host::LabelUse::score))
      .confusion()
      .accuracy();
}

class Notes : public host::Quiet {
 public:
  void on_note(std::string_view message) override { text += message; }
  void on_warning(std::string_view message) override { text += message; }
  std::string text;
};

TEST_CASE("each kind of front end learns, and keeps only the measures that its tables read") {
  const FeatureKind kind =
      GENERATE(FeatureKind::filters, FeatureKind::spectrum, FeatureKind::speech);
  const host::Quiet quiet;
  const host::Training training = host::train(tones(6, 32, 32), {.features = kind},
                                              {.epochs = 6, .tables = 8, .wide = true, .folds = 2});
  CHECK(accuracy_on(*training.model, tones(20, 28, 32, 2)) >= 0.95);
  CHECK(training.validation.value().rows() == 6);

  const FrontEnd front_end = FrontEnd::of(*training.model).value();
  std::set<std::uint32_t> read;
  for (std::uint32_t i = 0; i < training.model->encoder().bit_count(); ++i)
    read.insert(training.model->encoder().bit(i).position);
  CHECK(read.size() == front_end.measures.size());
  CHECK(front_end.measures[0].series.is_spectral() == (kind != FeatureKind::filters));
}

TEST_CASE("tables slide along a spectrogram, and not across its bands") {
  const host::Quiet quiet;
  const host::Training training = host::train(tones(6, 96, 96), {.features = FeatureKind::spectrum},
                                              {.epochs = 1, .tables = 8, .folds = 2, .slide = 3});
  CHECK(accuracy_on(*training.model, tones(20, 90, 96, 2)) >= 0.95);
  const Spectrogram grid = FrontEnd::of(*training.model).value().spectrogram;
  const Slide slide = training.model->network().slide();
  CHECK((slide.width == grid.frames && slide.height == grid.bands()));
  CHECK((slide.columns == 3 && slide.rows == 1));
  CHECK_THROWS_WITH(host::train(tones(4, 64, 64), {.features = FeatureKind::filters}, {.slide = 3}),
                    Contains("spectrum or speech"));
}

TEST_CASE("raw samples tell apart what only a place in time shows") {
  const auto spikes = [](std::uint64_t seed) {
    host::Recordings recordings = tones(10, 8, 8, seed);
    for (std::size_t r = 0; r < recordings.all.size(); ++r)
      recordings.all[r].values.as_doubles()[r % 2 == 0 ? 1 : 6] += 9;
    return recordings;
  };
  const host::Quiet quiet;
  const host::Training training = host::train(spikes(1), {.features = FeatureKind::raw},
                                              {.epochs = 6, .tables = 24, .folds = 2});
  CHECK(accuracy_on(*training.model, spikes(2)) == 1);
  const FrontEnd front_end = FrontEnd::of(*training.model).value();
  for (const Measure& measure : front_end.measures)
    CHECK((measure.count == 1 && measure.filter == Filter{}));
}

TEST_CASE("a few recordings with no error in validation do not vouch for a compact model",
          "[slow]") {
  const host::Quiet quiet;
  const auto measures_from = [](std::size_t count) {
    const host::Training training =
        host::train(tones(count, 40, 40), {.features = FeatureKind::filters}, {.epochs = 2});
    REQUIRE(training.validation.value().merit(false) == 1);
    return FrontEnd::of(*training.model).value().measures.size();
  };
  CHECK(measures_from(8) > 1000);
  CHECK(measures_from(100) <= 128);
}

TEST_CASE("a committee learns from a few recordings, and the same with any number of threads") {
  const host::Quiet quiet;
  const auto trained = [&](unsigned threads) {
    const host::TrainOptions options{.epochs = 2, .threads = threads};
    const host::Corpus corpus(tones(8, 20, 30), {}, options);
    const host::SignalJob job{corpus,
                              options,
                              Kernel::best(),
                              {"low", "high"},
                              corpus.examples.labels.value().rows,
                              {.shifts = true, .gain = 100}};
    host::Committee committee(
        job,
        {job, host::draw_bank(corpus, {FeatureKind::filters}, host::BankStyle::rich, 200, 0, 1),
         40});
    CHECK(committee.measured.codes.rows() == 40);
    CHECK(to_vector(committee.measured.codes[0]) != to_vector(committee.measured.codes[8]));
    const host::Contest contest(job);
    return committee.train(contest, contest.run(committee, host::Scoring::enough, 20, "")).model;
  };
  CHECK(to_vector(trained(1)->bytes()) == to_vector(trained(2)->bytes()));
  CHECK(accuracy_on(*trained(1), tones(20, 20, 30, 2)) >= 0.95);
}

TEST_CASE("validation keeps a recording on one side, or cuts a lone one with a gap and says so") {
  const std::size_t recordings = GENERATE(2U, 6U);
  Notes notes;
  const host::Corpus corpus(tones(recordings, 400, 400), {host::Extent{20}, host::Extent{5}}, {});
  std::size_t held_out = 0;
  for (const host::Split& split : host::split_windows(corpus, {})) {
    held_out += split.held_out.size();
    std::uint32_t nearest = UINT32_MAX;
    for (const std::uint32_t a : split.held_out) {
      for (const std::uint32_t b : split.training) {
        const host::Window& x = corpus.windows[a];
        const host::Window& y = corpus.windows[b];
        if (x.recording == y.recording)
          nearest = std::min(nearest, std::max(x.first, y.first) - std::min(x.first, y.first));
      }
    }
    CHECK(nearest == (recordings == 2 ? 40 : UINT32_MAX));
  }
  CHECK(held_out == corpus.windows.size());
  CHECK((notes.text.find("cuts it in time") != std::string::npos) == (recordings == 2));
}

TEST_CASE("a converter's counts keep their codes, and other values get a scale that holds them") {
  const auto [scale, offset, exponent] = GENERATE(table<double, double, int>(
      {{1, 0, 0}, {1.0 / 32768, 0, 15}, {1e-3, 0, 13}, {1e-3, 101'325, 13}}));
  host::Recordings recordings = tones(2, 50, 50);
  for (host::Recording& recording : recordings.all) {
    for (double& value : recording.values.as_doubles())
      value = offset + scale * std::round(1000 * value);
  }
  const host::Corpus corpus(recordings, {}, {});
  const Feature coding = corpus.channels[0].coding;
  CHECK(coding.exponent == exponent);
  for (const double value : recordings.all[0].values.as_doubles())
    CHECK(std::abs(code_of(coding, value)) < 32767);
}

TEST_CASE("faint recordings of two classes are not rounded to zero for the sake of strong ones") {
  const std::size_t faint = GENERATE(1U, 4U);
  host::Recordings recordings = tones(8, 20, 20);
  for (std::size_t r = 0; r < faint; ++r) {
    for (double& value : recordings.all[r].values.as_doubles()) value *= 1e-6;
  }
  const host::Quiet quiet;
  const Feature coding = host::Corpus(recordings, {}, {}).channels[0].coding;
  CHECK((code_of(coding, 1e-6) > 0) == (faint == 4));
}

TEST_CASE("options that do not suit the recordings are refused, with the remedy") {
  const host::Quiet quiet;
  host::Recordings timeless = tones(4, 64, 64);
  timeless.layout = {};
  CHECK_THROWS_WITH(host::train(timeless, {.features = FeatureKind::speech}, {}),
                    Contains("--rate"));
  CHECK_THROWS_WITH(host::train(tones(4, 9, 9), {.features = FeatureKind::spectrum}, {}),
                    Contains("32 samples"));
  CHECK_THROWS_WITH(host::train(timeless, {.features = FeatureKind::spectrum}, {.luts = 900}),
                    Contains("FFT"));
  CHECK_THROWS_WITH(host::train(timeless, {.hop = host::Extent{4}}, {}), Contains("Add --window"));
  CHECK_THROWS_WITH(
      host::train(tones(4, 70, 70), {host::Extent{65}, host::Extent{1}}, {.luts = 900}),
      Contains("longer --hop"));
  CHECK_THROWS_WITH(host::train(tones(2, 70'000, 70'000), {}, {}),
                    Contains("Cut it up with --window"));
  CHECK_THROWS_WITH(host::train(tones(4, 8, 8), {.features = FeatureKind::raw},
                                {.code_limits = {.ram_bytes = 50}}),
                    Contains("The least that would do is --ram"));
}

TEST_CASE("a log is trained on, and then needs no flags", "[slow]") {
  const Sandbox sandbox;
  const std::string log = project_file("examples/data/watch-train.csv");
  const std::string test = project_file("examples/data/watch-test.csv");
  const Command train = {"train", log,        "--window", "3.2s",  "--hop",
                         "16",    "--epochs", "2",        "--json"};
  const Outcome trained =
      sandbox.run(cli(train + Command{"--test", test, "--report", "r.html", "-o", "m"}));
  CHECK(trained.number("rows") == 200);
  CHECK(trained.number("window") == 32);
  CHECK(trained.number("rate_hz") == Approx(10));
  CHECK(trained.number("validation_accuracy") > 0.9);
  CHECK(trained.number("test_accuracy") > 0.9);
  CHECK_THAT(sandbox.read("r.html"), Contains("An example of badminton") &&
                                         Contains("<polyline points=\"0,") && Contains(" samples"));
  CHECK(sandbox.run(cli({"eval", "m", test, "--json"})).number("accuracy") ==
        trained.number("test_accuracy"));

  const auto windows =
      nlohmann::json::parse(sandbox.run(cli({"predict", "m", test, "--json"})).json("windows"));
  REQUIRE(windows.size() == 200);
  CHECK(windows[6]["first_sample"] == 116);
  CHECK(windows[6]["start_seconds"].get<double>() == Approx(21.6));
  CHECK_THAT(sandbox.run(cli({"predict", "m", test, "--rows", "2"})).output,
             Contains("standing\t1.600\t4.800\t"));
  CHECK(sandbox.run(cli({"predict", "m", test, "--hop", "32", "--json"})).number("rows") == 120);
  CHECK_THAT(sandbox.run(cli({"explain", "m", test, "--row", "200"})).output,
             Contains("Row 200 is 'badminton'") && Contains("level"));
  CHECK_THAT(sandbox.run(cli({"info", "m"})).output,
             Contains("windows of 32 samples of 6 channels at 10 Hz, one every 16"));
  sandbox.run(cli({"learn", "m", test, "-o", "newer"}));
  CHECK(sandbox.read("newer") != sandbox.read("m"));
  CHECK(sandbox.run(cli({"eval", "newer", test, "--json"})).number("accuracy") > 0.9);

  CHECK_THAT(sandbox.attempt(cli({"eval", "m", test, "--window", "20"})).errors,
             Contains("Leave out --window"));
  CHECK_THAT(sandbox.attempt(cli({"eval", "m", test, "--rate", "50"})).errors,
             Contains("trained at 10 Hz"));
  CHECK_THAT(
      sandbox.run(cli({"train", log, "--tables", "8", "--epochs", "1", "-o", "rows"})).errors,
      Contains("--window"));
  CHECK_THAT(sandbox.attempt(cli({"eval", "rows", test, "--window", "32"})).errors,
             Contains("takes rows of features"));
}

}  // namespace
}  // namespace polycirc::test
