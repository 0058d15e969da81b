// The engine's loader, queue and pins, its microphones, and that their checks can fail.

#include <cmath>
#include <complex>
#include <numbers>

#include "engine/exercise.hpp"
#include "engine/machine.hpp"
#include "engine/microphone.hpp"
#include "engine/program.hpp"
#include "sim/engine_ports.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/layer_models.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using engine::Tag;

/// The engine's Verilog, in which a file's number chooses one planted fault, or with 0 none.
class Mutants {
 public:
  struct Fault {
    std::string module;
    std::string right;
    std::string wrong;
  };

  /// `top` reads the number while `when` holds.
  Mutants(std::vector<Fault> faults, const std::string& top, const std::string& when)
      : faults_(std::move(faults)) {
    for (std::size_t i = 0; i < faults_.size(); ++i) {
      const auto& [module, right, wrong] = faults_[i];
      std::string& text = design.files.at("classifier_" + module + ".v");
      text = replaced(
          text, right,
          fmt::format("(classifier_{}.mutant == {} ? ({}) : ({}))", top, i + 1, wrong, right));
    }
    std::string& text = design.files.at("classifier_" + top + ".v");
    text = replaced(
        text, "\nendmodule",
        fmt::format("\ninteger mutant, file, found;\n{} begin file = $fopen(\"{}\", \"r\"); "
                    "found = $fscanf(file, \"%d\", mutant); $fclose(file); end\nendmodule",
                    when, folder_.file("mutant")));
    for (auto& file : design.files) file.second.insert(0, "/* verilator lint_off WIDTH */\n");
    choose(0);
  }

  void check_each_fails(const std::function<void()>& check) {
    for (std::size_t i = 0; i < faults_.size(); ++i) {
      CAPTURE(faults_[i].right);
      choose(i + 1);
      CHECK_THROWS_WITH(check(),
                        Contains("disagrees") || Contains("status") || Contains("refused"));
    }
    choose(0);
    CHECK_NOTHROW(check());
  }

  hw::Design design = hw::engine_rtl("classifier");

 private:
  void choose(std::size_t number) { folder_.add({{"mutant", std::to_string(number)}}); }

  Sandbox folder_;
  std::vector<Fault> faults_;
};

engine::Words numbered(std::uint16_t count) {
  engine::Words values;
  for (std::uint16_t i = 0; i < count; ++i) values.push_back({Tag::value, i});
  return values;
}

TEST_CASE("the engine loads only a whole and sound image, and never hides a lost sample",
          "[slow]") {
  const engine::Limits small{.code_bits = 8, .data_bits = 9, .queue_bits = 4};
  const SimulatedEngine simulated(host::engine_recipe("verilator", small));
  const Bytes sound = engine::echo({}).bytes();
  const auto status_with = [&](const Bytes& image) {
    return simulated.status_after(engine::image_words(image));
  };
  const auto answers_one = [&] {
    return simulated.exchange({{Tag::value, 7}, {Tag::status}}).front() ==
           engine::Word{Tag::answer, 7};
  };

  for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    CAPTURE(bit);
    Bytes damaged = sound;
    damaged[bit / 8] ^= static_cast<std::uint8_t>(1 << bit % 8);
    REQUIRE(status_with(damaged) == engine::refused);
    if (bit % 8 == 0 && bit > 0)
      REQUIRE(status_with(to_vector(std::span(sound).first(bit / 8))) == engine::refused);
    REQUIRE((status_with(sound) == engine::loaded && answers_one()));
  }
  Bytes padded = sound;
  padded.push_back(0);
  CHECK(status_with(padded) == engine::refused);
  CHECK(simulated.status_after({{Tag::reset, sim::EnginePorts::hasty}}) == 0);
  CHECK((status_with(padded) == engine::refused && !answers_one()));

  // No number outlives a reset, whenever that comes.
  for (std::uint16_t count = 1; count < 16; ++count) {
    REQUIRE(status_with(sound) == engine::loaded);
    engine::Words words = numbered(count);
    words.push_back({Tag::reset, sim::EnginePorts::hasty});
    CHECK(simulated.status_after(words) == 0);
  }

  // At each limit, and a word past it.
  for (const std::size_t past : {0U, 1U}) {
    engine::Image code = engine::echo({});
    engine::Image data = code;
    engine::Image state = code;
    code.code.resize(small.instructions() + past);
    data.data.resize(small.memory_bytes() / 4 + past);
    state.state_bytes = static_cast<std::uint32_t>(small.memory_bytes() - 4 + 4 * past);
    for (const engine::Image& image : {code, data, state})
      CHECK(status_with(image.bytes()) == (past == 0 ? engine::loaded : engine::refused));
  }

  // A value in every clock is too many. What was taken is answered, and nothing after the gap is.
  REQUIRE(status_with(sound) == engine::loaded);
  engine::Words flood = numbered(200);
  flood.push_back({Tag::status});
  const engine::Words replies = simulated.exchange(flood);
  CHECK(replies.back().value == (engine::loaded | engine::overrun));
  REQUIRE((replies.size() > std::size_t{2} * small.queued_values() && replies.size() < 100));
  for (std::size_t i = 0; i < replies.size() / 2; ++i) CHECK(replies[2 * i].value == i);
  CHECK_FALSE(answers_one());
  CHECK((simulated.status_after({{Tag::last_value}}) == engine::loaded && answers_one()));

  // A source that waits loses nothing.
  host::load_image(simulated.exchange, engine::echo({}), true);
  CHECK(simulated.exchange(flood).size() == 401);
}

TEST_CASE("the engine's check finds each fault that is planted in it", "[slow]") {
  Mutants mutants({{"processor", "a ^ b", "a | b"},
                   {"processor", "{32{a[31]}}", "32'd0"},
                   {"processor", "sum[32]", "sum[31]"},
                   {"processor", "a == second", "a[30:0] == second[30:0]"},
                   {"processor", "high_low[15:0]", "{1'b0, high_low[14:0]}"},
                   {"processor", "{16{half[15]}}", "16'd0"},
                   {"processor", "4'b0011 << {sum[1], 1'b0}", "4'b0011 << sum[1:0]"},
                   {"processor", "queued_i[16]", "1'b0"},
                   {"processor", "sum[DATA_BITS+1:2]", "{1'b0, sum[DATA_BITS:2]}"},
                   {"processor", "a[DATA_BITS+1:2]", "{1'b0, a[DATA_BITS:2]}"},
                   {"dot", "{11'd0, products}", "{13'd0, products[8:0]}"},
                   {"register_file", "write_address_i == second_address_i",
                    "write_address_i == second_address_i && write_address_i != 5'd9"},
                   {"loader", "word_o[31:DATA_BITS] == 0", "1'b1"},
                   {"loader", "crc_q == RESIDUE", "1'b1"}},
                  "engine", "always @(posedge aclk) if (!aresetn)");
  const SimulatedEngine simulated(host::engine_recipe("verilator", {}), mutants.design);
  mutants.check_each_fails([&] { host::check_engine(simulated.exchange, {}); });
}

TEST_CASE("a board hears its microphone at each rate, and its check finds planted faults",
          "[slow]") {
  const hw::Sensor sensor = GENERATE(hw::Sensor::i2s, hw::Sensor::pdm);
  const host::Board& board = host::board_named("icebreaker");
  const host::BoardEngine& own = host::engine_of(board);
  Mutants mutants(
      sensor == hw::Sensor::pdm
          ? std::vector<Mutants::Fault>{{"decimator", "sum2_q + sum1_q", "sum2_q"},
                                        {"decimator", "middle_q + middle_q", "middle_q"}}
          : std::vector<Mutants::Fault>{{"microphone", "bit_q <= 8'd24", "bit_q <= 8'd23"},
                                        {"microphone", "shifted[23:15] == {9{sample[23]}}", "1'b1"},
                                        {"flash_reader", "pause_q[PAUSE_BITS]", "pause_q[4]"},
                                        {"board", "number[7:0]", "{1'b0, number[6:0]}"}},
      "board", "initial");
  const SimulatedEngine simulated(host::board_recipe(board, sensor), mutants.design);
  mutants.check_each_fails(
      [&] { host::check_engine_board(simulated.exchange, own.limits, sensor); });

  // It gives a sum of 16 values, since the serial line could not keep up with each.
  engine::Program p;
  const engine::Label start = p.label();
  p.bind(start);
  engine::Register sum(p, 0);
  engine::Register ended(p, 0);
  p.repeat(16, [&] {
    p.take(ended);
    sum += ended;
  });
  p.give(sum, true, false);
  p.give(engine::Register(p, less(ended, 0)), false, true);
  p.jump(start);
  engine::Image image = p.image();
  std::vector<std::int16_t> sound;
  for (Random random(1); sound.size() < 320;)
    sound.push_back(static_cast<std::int16_t>(random.next()));
  for (const std::uint32_t rate_hz : {8000U, 12'000U, 44'100U, 48'000U}) {
    CAPTURE(rate_hz);
    image.sensor = {.rate_hz = rate_hz, .shift = 8, .takes_recordings = rate_hz == 44'100};
    const auto expected = [&](const engine::Words& values) {
      return engine::Machine(image).run(values);
    };
    CHECK(host::listen_at_pins(simulated.exchange, image, sensor, sound, expected).size() ==
          (image.sensor.takes_recordings ? 32 : 20));
    simulated.clocks();
    engine::Words tenth(rate_hz / 10, {Tag::sound});
    tenth.push_back({Tag::pins});
    simulated.exchange(tenth);
    CHECK(simulated.clocks() == Approx(own.clock_hz / 10).epsilon(1e-4));
  }

  // To answer every sample at 48 kHz is too much for it.
  const engine::Image echo = engine::echo({.rate_hz = 48'000});
  sound.resize(4000);
  CHECK_THROWS_WITH(host::listen_at_pins(simulated.exchange, echo, sensor, sound,
                                         [&](const engine::Words& values) {
                                           return engine::Machine(echo).run(values);
                                         }),
                    Contains("fell behind"));
}

TEST_CASE("a tone comes through the PDM decimator at its strength, with little noise") {
  const unsigned octaves = GENERATE(0U, 1U, 2U);
  for (const double cycles_per_sample : {1 / 64.0, 1 / 8.0, 1 / 4.0}) {
    CAPTURE(octaves, cycles_per_sample);
    engine::PdmHearing hearing(octaves);
    constexpr int count = 2048;
    constexpr double strength = 1 << 21;
    std::complex<double> tone = 0;
    double power = 0;
    for (int i = -64; i < count; ++i) {
      const double angle = 2 * std::numbers::pi * cycles_per_sample * i;
      const double heard = hearing(static_cast<std::int32_t>(strength * std::sin(angle)));
      if (i < 0) continue;
      tone += std::polar(2.0 / count, angle) * heard;
      power += heard * heard / count;
    }
    CHECK(std::abs(20 * std::log10(std::abs(tone) / strength)) < 1.1);
    CHECK(10 * std::log10(power / (power - std::norm(tone) / 2)) > 55);
  }
}

TEST_CASE("words are found among bytes, after any are lost") {
  Bytes bytes;
  const engine::Words words = {{Tag::answer, 0xFFFF}, {Tag::pins, 0x8001}, {Tag::status, 0x7F}};
  for (const engine::Word word : words) word.append_to(bytes);
  for (std::size_t lost = 0; lost <= 3; ++lost) {
    engine::WordReader reader;
    engine::Words found;
    for (const std::uint8_t byte : std::span(bytes).subspan(lost)) {
      if (const std::optional<engine::Word> word = reader.take(byte)) found.push_back(*word);
    }
    CHECK(found == to_vector(std::span(words).subspan(lost > 0 ? 1 : 0)));
  }
}

TEST_CASE("the engine's folder is clean under lint, and its test bench passes and can fail",
          "[slow]") {
  const Sandbox sandbox;
  layered_model(stacks_to_test().at(1)).save(sandbox.file("m"));
  CHECK(sandbox.run(cli({"emit", "verilog", "m", "--name", "ear", "-o", ".", "--json"}))
            .number("memory_bytes") > 100);
  for (const char* sensor : {"-GSENSOR=0", "-GSENSOR=1", "-GSENSOR=2"})
    sandbox.run(
        {"verilator", "--lint-only", "-Wall", "--top-module", "ear_board", sensor, "-f", "ear.f"});
  const auto bench = [&](const host::Command& more) {
    sandbox.run(host::Command{"iverilog", "-o", "tb", "-s", "ear_tb", "-f", "ear.f", "ear_tb.v"} +
                more);
    return sandbox.attempt({"vvp", "tb"}).output;
  };
  CHECK_THAT(bench({}), Contains("PASS"));

  // Yosys's own models of the iCE40's cells stand beside the ones that `build` has.
  for (const std::string file : {"ear_multiplier.v", "ear_data_ram.v"})
    sandbox.add({{file, sandbox.read("ice40/" + file)}});
  const host::Path cells =
      host::find_program("yosys").value().parent_path() / "../share/yosys/ice40/cells_sim.v";
  const host::Command with_cells = {"-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", cells};
  CHECK_THAT(bench(with_cells), Contains("PASS"));
  sandbox.add({{"ear_dot.v", replaced(sandbox.read("ear_dot.v"), "lane < 32", "lane < 24")}});
  CHECK_THAT(bench(with_cells), Contains("FAIL"));
}

}  // namespace
}  // namespace polycirc::test
