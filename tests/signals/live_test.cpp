// Samples that are read, and answered, as they come.

#include <cmath>
#include <regex>

#include "data/live_samples.hpp"
#include "polycirc/random.hpp"
#include "tests/support/live.hpp"
#include "tests/support/recordings.hpp"

namespace polycirc::test {
namespace {

using host::Command;

/// Hands its bytes over in pieces of random sizes, with a pause after each.
class Trickle : public host::Feed {
 public:
  Trickle(std::string bytes, std::uint32_t most) : bytes_(std::move(bytes)), most_(most) {}

  std::optional<std::string> receive(host::Duration patience) override {
    if (at_ >= bytes_.size()) return std::nullopt;
    if (patience < host::Duration(100)) return "";
    const std::size_t size = 1 + random_.below(most_);
    return bytes_.substr(std::exchange(at_, at_ + size), size);
  }
  [[nodiscard]] std::string name() const override { return "the trickle"; }

 private:
  std::string bytes_;
  std::uint32_t most_;
  std::size_t at_ = 0;
  Random random_{7};
};

std::string described(const host::Recording& recording) {
  std::vector<double> values;
  recording.values.read(1, [&](std::span<const double> some) {
    values.insert(values.end(), some.begin(), some.end());
    return true;
  });
  return fmt::format("at {}, {:.3f} s: {}\n", recording.first_sample,
                     recording.start_seconds.value_or(-1), fmt::join(values, " "));
}

struct WithTrickle : WithRecordings {
  WithTrickle() {
    request.windowed = true;
    request.needs_labels = false;
  }

  std::string as_it_comes(const std::string& bytes, std::uint32_t most_at_once) {
    host::LiveInput input(std::make_unique<Trickle>(bytes, most_at_once),
                          request.data.is_from_device);
    const std::unique_ptr samples = host::open_live_samples(input, request, {48, 48});
    std::string text;
    samples->follow(request.layout.rate_hz, [&](const host::Recording& recording) {
      text += described(recording);
      return true;
    });
    garbled = samples->garbled_lines();
    return text;
  }

  std::string as_saved(const std::string& bytes) {
    std::string text;
    const Sandbox folder;
    folder.add({{"saved", bytes}});
    request.data.path = folder.file("saved");
    for (const host::Recording& one : host::load_recordings(request).all) text += described(one);
    return text;
  }

  std::uint64_t garbled = 0;
};

std::string log_of(const std::string& head, const std::function<std::string(int, int)>& line) {
  return head + lines_from(400, [&](int i) { return line(i, i * i % 23 - 11); });
}

std::string tone(int samples, double step) {
  std::string bytes;
  for (int i = 0; i < samples; ++i)
    bytes += packed_as({static_cast<std::int16_t>(9000 * std::sin(i * step))});
  return bytes;
}

TEST_CASE_METHOD(WithTrickle, "a log that trickles in gives the recordings of its saved file") {
  using fmt::format;
  const std::map<std::string, std::string> logs = {
      {"plain", log_of("x,y\n", [](int i, int x) { return format("{},{}", x, i % 7); })},
      {"a clock with no name",
       log_of("", [](int i, int x) { return format("{}\t{}", 10 * i, x); })},
      {"the plotter's form, with CR LF",
       log_of("", [](int i, int x) { return format("time_ms:{},ax:{}.5\r", 10 * i, x); })},
      {"decimal commas and units",
       log_of("a;b\n", [](int i, int x) { return format("{},25 g;{},5 g", x, i % 5); })},
      {"takes between blank lines and rules",
       log_of("x,y\n",
              [](int i, int x) {
                return format("{}{},1", i % 90 == 89 ? "\n" : i == 200 ? "-,-\n" : "", x);
              })},
      {"every line ended twice",
       log_of("x,y\n\n", [](int i, int x) { return format("{},2\n{}", x, i == 300 ? "\n" : ""); })},
      {"a restart, and a value missing", log_of("x,y\n",
                                                [](int i, int x) {
                                                  return format("{}{},{}", i == 333 ? "x,y\n" : "",
                                                                x, i == 120 ? "" : "3");
                                                })},
      {"jumps in time",
       log_of("time_ms,x\n",
              [](int i, int x) { return format("{},{}", 10 * i + i / 130 * 5000, x); })},
      {"a jump long after the clock has wrapped",
       log_of("time_ms,x\n",
              [](int i, int x) {
                return format("{},{}", (64'800 + 10 * i + i / 380 * 5000) % 65'536, x);
              })},
      {"stamps that are late, and catch up",
       log_of(
           "time_ms,x\n",
           [](int i, int x) { return format("{},{}", i >= 300 && i < 310 ? 3100 : 10 * i, x); })},
      {"a label that changes",
       log_of("x,label\n", [](int i, int x) { return format("{},{}", x, i < 270 ? "a" : "b"); })},
  };
  for (const auto& [name, log] : logs) {
    const std::string saved = as_saved(log);
    for (const std::uint32_t most_at_once : {40U, 2000U}) {
      CAPTURE(name, most_at_once);
      CHECK(as_it_comes(log, most_at_once) == saved);
    }
  }
  const std::string& plain = logs.at("plain");
  request.data.skip_lines = 100;
  CHECK(as_it_comes(plain, 40) == as_saved(plain));
  request.data.skip_lines = 0;
  CHECK(as_it_comes(replaced(plain, "\n-11,1\n", "\n\n-11,1\n"), 40) != as_saved(plain));
}

TEST_CASE_METHOD(WithTrickle, "a sound that trickles in is that of its saved file, at any rate") {
  const std::string whole = wav_file(tone(3000, 0.05));
  request.for_events = true;
  request.layout.rate_hz = GENERATE(8000, 3000);
  const std::string saved = as_saved(whole);
  CHECK(as_it_comes(whole, 333) == saved);
  CHECK(as_it_comes(whole + "LIST" + full_word(4) + "INFO", 333) == saved);
  // What recorders put for the length when they write to a pipe.
  for (const std::size_t stated : {0U, 1000U, 0x7FFF'F000U})
    CHECK(as_it_comes(std::string(whole).replace(40, 4, full_word(stated)), 333) == saved);
  CHECK_THROWS_WITH(as_it_comes(whole.substr(0, 30), 9), Contains("header is damaged"));
}

TEST_CASE_METHOD(WithTrickle,
                 "a device's garbled lines are dropped and counted, and a file's are not") {
  const std::string clean =
      log_of("x,y\n", [](int i, int x) { return fmt::format("{},{}", x, i); });
  std::string noisy =
      lines_from(60, [](int i) { return fmt::format("boot: step {} of 60 ok", i); });
  noisy += clean;
  for (const auto& [before, noise] : std::map<std::string, std::string>{{",100\n", "5,6,7\n"},
                                                                        {",150\n", "3,4x\n"},
                                                                        {",200\n", "\x01\xFE,2\n"},
                                                                        {",250\n", "\"3,4\n"}})
    noisy.insert(noisy.find(before) + before.size(), noise);
  request.channels = {"x", "y"};
  const std::string saved = as_saved(clean);
  CHECK_THROWS_WITH(as_it_comes(replaced(clean, ",100\n", ",100,7\n"), 50), Contains("line 102"));
  request.data.is_from_device = true;
  CHECK(as_it_comes(noisy + "1", 50) == saved);
  CHECK(garbled == 5);
}

/// With the file's name, which each line of answers has, as that of another source.
std::string as_from(const std::string& source, const std::string& answers) {
  return std::regex_replace(answers, std::regex(R"(saved\.\w+)"), source);
}

std::string first_lines(const std::string& text, int count) {
  std::size_t end = 0;
  while (count-- > 0) end = text.find('\n', end) + 1;
  return text.substr(0, end);
}

TEST_CASE("predict answers each row of standard input before the next one comes") {
  const Sandbox sandbox;
  const std::string rows = host::read_file(project_file("examples/data/iris.csv"));
  sandbox.add({{"saved.csv", rows}});
  sandbox.run(cli({"train", "saved.csv", "--tables", "20", "-o", "m"}));
  const std::string saved = sandbox.run(cli({"predict", "m", "saved.csv", "--scores"})).output;

  Running live(sandbox, {"predict", "m", "-", "--scores"});
  for (int lines = 2; lines <= 4; ++lines) {
    live.send(
        first_lines(rows, lines).substr(lines == 2 ? 0 : first_lines(rows, lines - 1).size()));
    CHECK(live.comes_to_print(first_lines(saved, lines - 1)));
  }
  live.send(rows.substr(first_lines(rows, 4).size()));
  live.close_input();
  const Outcome outcome = live.finish();
  CHECK((outcome.status == 0 && outcome.errors.empty() && outcome.output == saved));

  sandbox.run(
      {"sh", "-c", "(head -n 70 saved.csv | gzip; tail -n +71 saved.csv | gzip) >saved.gz"});
  CHECK(sandbox.attempt(cli({"predict", "m", "-", "--scores"}), sandbox.read("saved.gz")).output ==
        saved);
}

TEST_CASE("predict answers a board's windows as they come, and shows the scores on a terminal") {
  const Sandbox sandbox;
  const std::string log =
      first_lines(host::read_file(project_file("examples/data/watch-test.csv")), 1301);
  sandbox.add({{"saved.csv", log}});
  sandbox.run(cli({"train", "saved.csv", "--window", "32", "--hop", "12", "--features", "filters",
                   "--tables", "10", "-o", "m"}));
  const Command predict = {"predict", "m", "--csv", "--scores"};
  const std::string saved = sandbox.run(cli(predict + Command{"saved.csv"})).output;
  CHECK(sandbox.attempt(cli(predict + Command{"-"}), log).output ==
        as_from("standard input", saved));
  for (const char* hop : {"5", "45"}) {
    CHECK(sandbox.attempt(cli(predict + Command{"-", "--hop", hop}), log).output ==
          as_from("standard input",
                  sandbox.run(cli(predict + Command{"saved.csv", "--hop", hop})).output));
  }

  Terminal board;
  Terminal screen;
  Running live(sandbox, predict + Command{"--from", board.path()}, "exec 2>" + screen.path());
  const std::string expected = as_from(board.path(), saved);
  board.print(first_lines(log, 33));
  CHECK(live.comes_to_print(first_lines(expected, 2)));
  CHECK(comes_true([&] { return screen.shown().find("standing [#") != std::string::npos; }));
  std::jthread watcher([&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); screen.shown()) std::this_thread::sleep_for(host::Duration(2));
  });
  board.print(log.substr(first_lines(log, 33).size()));
  CHECK(live.comes_to_print(expected));
  board.unplug();
  CHECK(live.finish().status == 1);
  watcher = {};
  CHECK_THAT(screen.shown(), Contains("was disconnected"));
}

/// A model of whole takes, which have 30 samples.
struct WithTakes {
  WithTakes() {
    const auto takes = [](int period) {
      return "x,y\n" + lines_from(8, [&](int) { return samples(30, period) + "\n"; });
    };
    sandbox.add({{"takes/fast.csv", takes(3)}, {"takes/slow.csv", takes(11)}});
    sandbox.run(cli({"train", "takes", "--features", "filters", "--tables", "10", "-o", "m"}));
  }

  static std::string samples(int count, int period) {
    return lines_from(count, [&](int i) { return fmt::format("{},{}", i % 2, i % period); });
  }

  Sandbox sandbox;
};

TEST_CASE_METHOD(WithTakes, "a model of whole recordings answers at the blank line after a take") {
  Running live(sandbox, {"predict", "m", "-"});
  live.send("x,y\n" + samples(30, 11) + "\n");
  CHECK(live.comes_to_print("slow\t0\t30\tstandard input\n"));
  live.send(samples(30, 3) + "\n");
  CHECK(live.comes_to_print("slow\t0\t30\tstandard input\nfast\t30\t60\tstandard input\n"));
  live.press_ctrl_c();
  CHECK(live.finish().status == 128 + SIGINT);
}

TEST_CASE_METHOD(WithTakes, "a model of whole recordings slides over a board that ends no take") {
  const std::string log = "x,y\n" + samples(88, 11) + samples(62, 3);
  sandbox.add({{"saved.csv", log}, {"one.csv", "x,y\n" + samples(30, 3)}});
  const Command predict = {"predict", "m", "--scores"};
  const std::string saved = sandbox.run(cli(predict + Command{"saved.csv", "--hop", "8"})).output;
  CHECK((saved.starts_with("slow\t0\t30\t") && std::ranges::count(saved, '\n') == 16));
  // A window has the scores that it would have as a take.
  const std::string alone = sandbox.run(cli(predict + Command{"one.csv"})).output;
  CHECK_THAT(saved, Contains(replaced(alone, "\t0\t30\tone.csv", "\t88\t118\tsaved.csv")));

  Terminal board;
  Running live(sandbox, predict + Command{"--from", board.path()});
  board.print(log);
  CHECK(live.comes_to_print(as_from(board.path(), saved)));
  live.press_ctrl_c();
  CHECK_THAT(live.finish().errors, Contains("each answer is for 30 samples, as with --hop 8"));
  CHECK_THAT(sandbox.attempt(cli(predict + Command{"saved.csv", "--window", "31"})).errors,
             Contains("Leave out --window"));
}

TEST_CASE("predict hears a microphone as it does the same sound in a file") {
  const Sandbox sandbox;
  sandbox.add({{"sounds/low.wav", wav_file(tone(4000, 0.1))},
               {"sounds/high.wav", wav_file(tone(4000, 1.1))}});
  sandbox.run(cli({"train", "sounds", "--window", "256", "--features", "filters", "--tables", "10",
                   "-o", "m"}));
  const std::string heard = tone(1024, 1.1) + tone(3000, 0.1);
  sandbox.add({{"saved.wav", wav_file(heard)}});
  const Command predict = {"predict", "m", "--scores", "--rows", "8"};
  const std::string saved = sandbox.run(cli(predict + Command{"saved.wav"})).output;
  CHECK((saved.starts_with("high") && saved.find("low") != std::string::npos));
  const Command microphone = with_microphone(sandbox, heard);
  CHECK(sandbox.run(microphone + cli(predict + Command{"--from", "mic"})).output ==
        as_from("mic", saved));
  CHECK_THAT(sandbox.attempt(cli({"train", "sounds", "--tables", "10", "-o", "m"})).errors,
             Contains("only one example. Cut them up with --window"));
  sandbox.add({{"clips/low/1.wav", wav_file(tone(400, 0.1))},
               {"clips/low/2.wav", wav_file(tone(400, 0.2))},
               {"clips/high/1.wav", wav_file(tone(400, 1.1))},
               {"clips/high/2.wav", wav_file(tone(400, 1.2))}});
  sandbox.run(cli({"train", "clips", "--features", "filters", "--tables", "10", "-o", "m"}));
  CHECK(sandbox.run(microphone + cli(predict + Command{"--from", "mic"})).output ==
        as_from("mic", sandbox.run(cli(predict + Command{"saved.wav", "--hop", "100"})).output));
  CHECK_THAT(sandbox.attempt(microphone + cli({"predict", "m", "--from", "mic:other"})).errors,
             Contains("cannot open the microphone 'other'") && !Contains("ALSA lib"));
  CHECK_THAT(sandbox.attempt(cli({"predict", "m", "--from", "mic", "--on", "verilator"})).errors,
             Contains("are for saved files"));
  CHECK_THAT(sandbox.attempt(cli({"predict", "m"})).errors, Contains("name the DATA"));
}

TEST_CASE("a detector reports a board's events as they come", "[slow]") {
  const Sandbox sandbox;
  sandbox.run(cli({"example", "-o", "."}));
  sandbox.run(cli({"train", "door-train.csv", "--task", "detect", "--rate", "100", "--false-alarms",
                   "50/h", "--flash", "12K", "--epochs", "40", "-o", "m"}));
  const std::string log = sandbox.read("door-test.csv");
  sandbox.add({{"saved.csv", log}});
  const std::string saved = sandbox.run(cli({"predict", "m", "saved.csv"})).output;
  REQUIRE(saved.starts_with("knock"));
  Terminal board;
  Running live(sandbox, {"predict", "m", "--from", board.path()});
  board.print(log);
  CHECK(live.comes_to_print(as_from(board.path(), saved)));
}

}  // namespace
}  // namespace polycirc::test
