// Frames, layers and a pool, and training them.

#include <fftw3.h>

#include <cmath>
#include <complex>
#include <numbers>

#include "deploy/verilog.hpp"
#include "polycirc/stages/runner.hpp"
#include "support/memory.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

/// In decibels, by FFTW in doubles.
std::vector<double> exact_bands(const Frames& frames, std::span<const std::int16_t> samples) {
  const std::size_t size = frames.shape.size();
  const std::size_t run = frames.shape.decimation;
  std::vector<double> values(size);
  std::vector<std::complex<double>> bins(size / 2 + 1);
  fftw_plan plan =
      fftw_plan_dft_r2c_1d(static_cast<int>(size), values.data(),
                           reinterpret_cast<fftw_complex*>(bins.data()), FFTW_ESTIMATE);
  for (std::size_t i = run; i < samples.size(); ++i) {
    const std::size_t place = i / run;
    const double turns = static_cast<double>(place) / static_cast<double>(size);
    values[place] +=
        (samples[i] - samples[i - run]) * 2048 * (1 - std::cos(2 * std::numbers::pi * turns));
  }
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  std::vector<double> bands(frames.shape.bands);
  for (std::size_t b = 0; b < bands.size(); ++b) {
    const double low = frames.edges[b];
    const double peak = frames.edges[b + 1];
    const double high = frames.edges[b + 2];
    for (unsigned bin = frames.edges[b] + 1U; bin < high; ++bin) {
      bands[b] += 2 * std::abs(bins[bin]) *
                  std::min((bin - low) / (peak - low), (high - bin) / (high - peak));
    }
    bands[b] = 20 * std::log10(bands[b]);
  }
  return bands;
}

TEST_CASE("a frame's bands are within half a decibel, for loud sound and for faint") {
  const std::uint32_t bits = GENERATE(4U, 7U, 8U, 9U, 10U);
  const double loudness = GENERATE(3, 200, 28'000);
  const std::uint32_t decimation = GENERATE(1U, 4U);
  CAPTURE(bits, loudness, decimation);
  Frames frames{{.size_bits = bits, .bands = bits < 6 ? 3U : 15U, .decimation = decimation}};
  std::vector<std::uint16_t> edges;
  edges.reserve(frames.shape.bands + 2);
  for (std::uint32_t b = 0; b < frames.shape.bands + 2; ++b)
    edges.push_back(
        static_cast<std::uint16_t>(b * (frames.shape.size() / 2 - 1) / (frames.shape.bands + 1)));
  frames.edges = edges;
  Random random(bits);
  std::vector<std::int16_t> samples(frames.shape.span());
  for (unsigned i = 0; i < samples.size(); ++i)
    samples[i] = static_cast<std::int16_t>(
        1500 + loudness * (std::sin(0.9 * i) + random.below(1000) / 10'000.0));
  std::vector<std::int32_t> work(frames.shape.work_words());
  std::vector<std::int32_t> levels(frames.shape.codes());
  frames.measure(samples, work, levels);
  const std::vector<double> exact = exact_bands(frames, samples);
  for (std::size_t b = 0; b < exact.size(); ++b) {
    // Far under a tone, the transform's own rounding shows.
    if (exact[b] > std::ranges::max(exact) - 50)
      CHECK(levels[b] * 6.0206 / 256 == Approx(exact[b]).margin(0.5));
  }
}

TEST_CASE("no sound overflows a frame") {
  const std::uint32_t bits = GENERATE(range(7U, 11U));
  const auto top = static_cast<std::uint16_t>((1U << bits) / 2 - 1);
  const std::array<std::uint16_t, 3> edges = {
      static_cast<std::uint16_t>(top - std::min<int>(top, 65)), static_cast<std::uint16_t>(top - 1),
      top};
  const std::uint32_t run = GENERATE(1U, Frames::max_decimation);
  const Frames frames{{.size_bits = bits, .bands = 1, .decimation = run}, {}, edges};
  std::vector<std::int32_t> work(frames.shape.size());
  std::array<std::int32_t, 1> level = {};
  for (const int height : {16'000, 20'000, 23'000, 26'000, 29'000, 32'767}) {
    for (const bool is_click : {false, true}) {
      std::vector<std::int16_t> samples(frames.shape.span());
      for (std::size_t i = 0; i < samples.size(); ++i)
        samples[i] = static_cast<std::int16_t>(
            (is_click ? i / run > top : i / run / 2 % 2 == 0) ? height : -height);
      frames.measure(samples, work, level);
      const double exact = exact_bands(frames, samples)[0];
      if (is_click || bits < 9) CHECK(level[0] * 6.0206 / 256 == Approx(exact).margin(0.5));
    }
  }
}

TEST_CASE("layers that do not fit together are refused") {
  host::StackShape stack = stacks_to_test().front();
  SECTION("a pool of windows after frames of whole recordings") {
    stack.pool.window = stack.pool.hop = 2;
  }
  SECTION("the other way about") {
    stack.frames.capacity = stack.frames.tail = 0;
  }
  SECTION("a layer that a short recording would not reach") {
    stack.layers[1].window = 3;
  }
  SECTION("another width") {
    stack.layers[1].inputs = 12;
  }
  CHECK_THROWS(layered_model(stack));
}

TEST_CASE("a model's own core refuses layers, and says why") {
  CHECK_THROWS_WITH(host::generate_verilog(*layered_model(stacks_to_test().front()), {}),
                    Contains("are for the engine"));
}

TEST_CASE("every kernel gives the plain products") {
  Random random(1);
  for (int turn = 0; turn < 30; ++turn) {
    const std::size_t depth = 2 + std::size_t{2} * random.below(20);
    const std::size_t columns = 8 + std::size_t{8} * random.below(5);
    std::vector<std::int16_t> left(100 + depth);
    std::vector<std::int16_t> right(depth * columns);
    for (auto* const numbers : {&left, &right}) {
      for (std::int16_t& number : *numbers) number = static_cast<std::int16_t>(random.next());
    }
    std::vector<std::uint32_t> starts(1 + random.below(20));
    for (std::uint32_t& start : starts) start = random.below(100);
    std::vector<std::int32_t> expected(100 + columns);
    for (const std::uint32_t start : starts) {
      for (std::size_t n = 0; n < columns; ++n) {
        std::int64_t sum = expected[start + n];
        for (std::size_t k = 0; k < depth; ++k)
          sum += std::int64_t{left[start + k]} * right[host::paired(k, n, columns)];
        expected[start + n] = static_cast<std::int32_t>(sum);
      }
    }
    for (std::size_t k = 0; const std::optional<Kernel> kernel = Kernel::available(k); ++k) {
      std::vector<std::int32_t> sums(expected.size());
      add_products({left.data(), starts, depth, right.data(), columns, sums.data(), starts},
                   host::vectors_of(*kernel));
      REQUIRE(sums == expected);
    }
  }
}

TEST_CASE("the trainer's quick way through finished layers gives the stages' codes") {
  const host::StackShape stack = GENERATE(from_range(stacks_to_test()));
  const StoredModel model = layered_model(stack);
  const std::vector layers = layers_of(*model);
  const Frames frames = Frames::in(model->stage(0).section).value();
  const Frames::Shape& shape = frames.shape;
  std::vector<std::int16_t> samples(model->row_bytes() / 2);
  Random random(1);
  for (std::int16_t& sample : samples) sample = static_cast<std::int16_t>(random.next());
  const std::span row(reinterpret_cast<std::uint8_t*>(samples.data()), model->row_bytes());
  if (shape.capacity > 0) write_feature(row, row.size() - 4, FeatureType::u32, shape.capacity);

  const std::size_t count = shape.frames_in(framing_of(*model).value().capacity);
  std::vector<std::uint8_t> codes((count + shape.tail) * shape.codes());
  std::vector<std::int32_t> work(shape.work_words());
  std::vector<std::int32_t> levels(shape.codes());
  for (std::size_t t = 0; t < count; ++t) {
    const std::size_t first = t * shape.hop + shape.window - shape.span();
    frames.measure(std::span(samples).subspan(first * shape.channels), work, levels);
    frames.code(levels, std::span(codes).subspan(t * shape.codes()));
  }
  host::HeapArena memory(Runner::bytes_needed(*model));
  Runner runner = host::expect(Runner::create(*model, memory));
  CHECK(host::FastStack(layers, stack.pool, Kernel::best()).pooled(codes) ==
        to_vector(host::expect(runner.codes_of(row))));
}

/// A tone that rises and one that falls have the same spectrum, so only their order tells them
/// apart.
struct WithChirps : Sandbox {
  WithChirps() {
    for (const std::string part : {"train", "test"}) {
      for (int take = 0; take < 40; ++take) {
        const bool rises = take % 2 == 0;
        const std::uint32_t length = 900 + random.below(300);
        const double height = 500 + random.below(8000);
        std::string samples;
        double phase = 0;
        for (std::uint32_t i = 0; i < length; ++i) {
          phase += 0.4 + 2.0 * (rises ? i : length - i) / length;
          samples +=
              packed_as({static_cast<std::int16_t>(height * std::sin(phase) + random.below(200))});
        }
        add({{fmt::format("{}/{}/{}.wav", part, rises ? "up" : "down", take), wav_file(samples)}});
      }
    }
  }

  [[nodiscard]] Outcome train(const host::Command& flags) const {
    return attempt(cli({"train", "train", "--features", "layers", "--validate", "0.3", "--json"}) +
                   flags);
  }

  Random random{1};
};

TEST_CASE_METHOD(WithChirps, "layers learn within a budget, and give one file on any threads",
                 "[slow]") {
  const host::Command flags = {"--flash",  "8K",  "--instructions", "900000/s",
                               "--epochs", "150", "--test",         "test"};
  const Outcome trained = train(flags + host::Command{"--threads", "1", "-o", "one"});
  CHECK(trained.number("test_accuracy") > 0.95);
  CHECK(trained.number("flash_bytes") <= 8192);
  CHECK(trained.number("instructions_per_second") <= 900'000);
  CHECK(trained.number("layers") >= 4);
  REQUIRE(train(flags + host::Command{"--threads", "3", "-o", "three"}).status == 0);
  CHECK(read("one") == read("three"));
  CHECK_THAT(run(cli({"explain", "one", "test", "--row", "1"})).output,
             Contains("mean learnt feature"));
}

TEST_CASE("auto takes layers where they are far better, and never for Verilog", "[slow]") {
  // Two notes, in either order and at any moment, between which measures of fixed parts tell
  // little.
  const Sandbox sandbox;
  Random random(1);
  for (int take = 0; take < 200; ++take) {
    const std::uint32_t start = random.below(1300);
    std::string samples;
    for (std::uint32_t i = 0; i < 1600; ++i) {
      const std::uint32_t part = (i - start) / 150;
      const double note = part > 1 ? 0 : std::sin(((part == 0) == (take % 2 == 0) ? 0.6 : 1.9) * i);
      samples += packed_as({static_cast<std::int16_t>(3000 * note + random.below(3000))});
    }
    sandbox.add({{fmt::format("train/{}/{}.wav", take % 2, take), wav_file(samples)}});
  }
  const host::Command train =
      cli({"train", "train", "--validate", "0.4", "--epochs", "120", "-o", "m", "--json"});
  const Outcome trained = sandbox.run(train + host::Command{"--flash", "8K", "--ram", "2K"});
  CHECK(trained.number("layers") > 1);
  CHECK(trained.number("validation_accuracy") > 0.9);
  CHECK(sandbox.run(train + host::Command{"--tables", "8"}).number("measures") > 0);
}

TEST_CASE_METHOD(WithChirps, "what layers cannot do is refused with a remedy", "[slow]") {
  const auto refusal = [&](const host::Command& flags) {
    return train(flags + host::Command{"-o", "m"}).errors;
  };
  CHECK_THAT(attempt(cli({"train", "nowhere", "--layers", "2", "-o", "m"})).errors,
             !Contains("--window"));
  CHECK_THAT(refusal({"--luts", "9000"}), Contains("Those are for the engine"));
  CHECK_THAT(refusal({"--layer-width", "12"}), Contains("a multiple of 8"));
  CHECK_THAT(refusal({"--layer-bits", "3"}), Contains("1, 2 or 4"));
  CHECK_THAT(refusal({"--window", "16", "--layers", "9"}), Contains("or lower --layers"));
  CHECK_THAT(refusal({"--window", "800", "--hop", "101"}), Contains("Give --hop 96"));
  const std::string opening = "The least that would do is --instructions ";
  const std::string said = refusal({"--instructions", "100/s"});
  REQUIRE_THAT(said, Contains(opening));
  const std::string least = said.substr(said.find(opening) + opening.size());
  CHECK(train({"--instructions", least.substr(0, least.find('.')), "--epochs", "1", "-o", "m"})
            .status == 0);
}

TEST_CASE("layers are validated on every group, if there are few", "[slow]") {
  const Sandbox sandbox;
  sandbox.add({{"log.csv", "x,who,label\n" + lines_from(3 * 3200, [](int i) {
                             const int label = i / 800 % 2;
                             return fmt::format("{:.1f},p{},c{}",
                                                (20 + 60 * label) * std::sin(0.5 * i), i / 3200,
                                                label);
                           })}});
  CHECK_THAT(sandbox
                 .run(cli({"train", "log.csv", "--window", "8", "--group", "who", "--layer-width",
                           "8", "--epochs", "2", "-o", "m"}))
                 .output,
             Contains("of 1,200 rows"));
}

TEST_CASE("layers that are trained on windows answer for just those windows", "[slow]") {
  const auto [window, hop] = GENERATE(std::pair(64, 32), std::pair(75, 13), std::pair(600, 900));
  const Sandbox sandbox;
  Random random(1);
  for (const std::string name : {"train.csv", "test.csv"}) {
    const int run = 3 * std::max(window, hop);
    sandbox.add({{name, "x,label\n" + lines_from(12 * run, [&](int i) {
                          const int label = i / run % 2;
                          return fmt::format(
                              "{:.1f},c{}", (20 + 60 * label) * std::sin(0.5 * i) + random.below(9),
                              label);
                        })}});
  }
  const Outcome trained =
      sandbox.run(cli({"train", "train.csv", "--window", std::to_string(window), "--hop",
                       std::to_string(hop), "--layer-width", "8", "--epochs", "200", "--validate",
                       "0.3", "--test", "test.csv", "-o", "m", "--json"}));
  CHECK(trained.number("window") == window);
  CHECK(trained.number("hop") == hop);
  CHECK(trained.number("test_accuracy") > 0.95);
}

}  // namespace
}  // namespace polycirc::test
