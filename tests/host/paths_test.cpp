// The labels and the groups that a folder's paths give.

#include <cmath>

#include "tests/support/recordings.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;

TEST_CASE_METHOD(WithRecordings, "a pattern finds the label and the group in a path") {
  const auto found = [&](const std::string& pattern, const std::string& path) {
    request.data.paths = pattern;
    const Recordings read = load({{path, "1\n"}}, "");
    return read.labels.value().names.words()[0] +
           (read.groups ? "|" + read.groups->names.words()[0] : "");
  };
  CHECK(found("{group}/{label}/*", "ann/walk/monday/1.csv") == "walk|ann");
  CHECK(found("{label}_{group}_*", "any/where/7_ann_3_b.csv") == "7|ann");
  CHECK(found("{label}_{number}", "left_hand_03.csv") == "left_hand");
  CHECK(found("{group}/{label}.csv", "ann/3.7.csv") == "3.7|ann");
  CHECK(found("**/{label}/*.*", "a/b/c/1.csv") == "c");
  CHECK(found("*/{group}/", "walk/ann/1.csv") == "walk|ann");
  CHECK_THROWS_WITH(found("{group}/{label}/*", "walk/1.csv"),
                    Contains("does not match 'walk/1.csv'"));
  CHECK_THROWS_WITH(found("*a*a*a*a*a*a*a*a*a*a*a*a*{label}b", std::string(200, 'a') + ".csv"),
                    Contains("does not match"));
  for (const char* bad : {"*", "{lable}/*", "{label}/{label}", "{label"})
    CHECK_THROWS_WITH(found(bad, "a/b.csv"), Contains("--paths must have"));
}

TEST_CASE_METHOD(WithRecordings, "a name's dot is a decimal point only where that is plain") {
  CHECK(folder({{"3.7_01.csv", "1\n"}, {"4.2.csv", "1\n"}}) == "column 1: 3.7=1; 4=1");
  request.labels_are_numbers = true;
  CHECK(folder({{"-3.7_01.csv", "1\n"}, {"4_02.csv", "1\n"}, {"5.a.csv", "1\n"}}) ==
        "column 1: -3.7=1; 4=1; 5=1");
  CHECK_THROWS_WITH(folder({{"4.2.csv", "1\n"}}), Contains("For 4.2, add --paths '{label}'"));
}

TEST_CASE_METHOD(WithRecordings,
                 "a file's name does not win over a column that looks like a label") {
  const host::FileSet files = {{"ann.csv", "x,activity\n" + lines_from(60, [](int i) {
                                             return fmt::format("{},{}", i % 3,
                                                                i < 30 ? "sit" : "walk");
                                           })}};
  CHECK_THROWS_WITH(load(files, ""), Contains("--label activity") && Contains("--ignore activity"));
  request.data.label = "activity";
  CHECK(recording_lengths(load(files, "")) == "30 30");
  request.data = {.path = {}, .ignore = {"activity"}};
  CHECK(recording_lengths(load(files, "")) == "60");
}

struct WithSounds : Sandbox {
  /// Makes d/ of hums. In `form`, {0} is one of `kinds`, {1} a machine and {2} a take.
  void lay_out(const std::string& form, const std::vector<std::string>& kinds) const {
    for (std::size_t i = 0; i < 6 * kinds.size(); ++i) {
      std::string samples;
      const std::size_t pitch = 1 + i / 6;
      for (std::size_t s = 0; s < 48; ++s)
        samples += packed_as(
            {static_cast<std::int16_t>(9000 * std::sin(static_cast<double>((s + i) * pitch)))});
      add({{fmt::format(fmt::runtime("d/" + form + ".wav"), kinds[i / 6], i % 2, i % 6),
            wav_file(samples)}});
    }
  }
  [[nodiscard]] Outcome train(const Command& flags) const {
    return attempt(cli({"train", "d", "--features", "raw", "--tables", "24", "--epochs", "1", "-o",
                        "m", "--json"}) +
                   flags);
  }
  /// Trains with the first or the last value that a refusal suggests for a flag.
  [[nodiscard]] Outcome obey(const std::string& flag, const Command& flags,
                             bool takes_last = false) const {
    const Outcome refused = train(flags);
    REQUIRE((refused.status == 2 && !has("m")));
    const std::size_t at =
        takes_last ? refused.errors.rfind(flag + ' ') : refused.errors.find(flag + ' ');
    REQUIRE(at != std::string::npos);
    const std::string rest = refused.errors.substr(at + flag.size() + 1);
    const std::string value = rest[0] == '\'' ? rest.substr(1, rest.find('\'', 1) - 1)
                                              : rest.substr(0, rest.find_first_of(" .,"));
    Outcome outcome = train(flags + Command{flag, value});
    INFO(refused.errors << outcome.errors);
    REQUIRE(outcome.status == 0);
    return outcome;
  }
};

TEST_CASE_METHOD(WithSounds, "paths that cannot be meant are refused, with patterns that work") {
  const std::string form = GENERATE("{0}_{2:02}", "{0}{2}", "{2}-{0}", "{0}-2024-05-0{2}/sound",
                                    "subject{1}/{0}/{2}", "S0{1}/{0}_{2}");
  CAPTURE(form);
  lay_out(form, {"hum", "buzz"});
  if (GENERATE(false, true)) {
    CHECK(obey("--paths", {}, /*takes_last=*/true).json("class_names") != R"(["buzz","hum"])");
    return;
  }
  const Outcome trained = obey("--paths", {});
  CHECK(trained.json("class_names") == R"(["buzz","hum"])");
  CHECK_THAT(trained.errors, Contains("The label is from each path ('buzz', 'hum')"));
  // The model keeps the pattern, and uses it only where it fits.
  add({{"e/hum/take_1.wav", wav_file(packed_as<std::int16_t>({9000, -9000}))}});
  for (const char* data : {"d", "e"}) CHECK(attempt(cli({"eval", "m", data})).status == 0);
}

TEST_CASE_METHOD(WithSounds, "paths that are plain are taken as they are") {
  const auto [form, first, second] = GENERATE(table<std::string, std::string, std::string>(
      {{"{0}/speaker{1}/{2}", "0", "1"}, {"{0}/{2}", "bus", "train"}, {"{0}.{2}", "a1", "a2"}}));
  lay_out(form, {first, second});
  CHECK(train({}).number("classes") == 2);
}

TEST_CASE_METHOD(WithSounds, "the parts of a data set are no classes") {
  lay_out("{0}/k{1}/{2}", {"Training set", GENERATE(as<std::string>(), "val", "dev", "test")});
  CHECK_THAT(train({}).errors, Contains("Name one part, such as 'd/Training set'"));
}

TEST_CASE_METHOD(WithSounds, "an anomaly model learns no folder of faults") {
  const auto [form, good, bad, flag] =
      GENERATE(table<std::string, std::string, std::string, std::string>(
          {{"{0}/{2}", "good", "other", "--normal"},
           {"{0}/{2}", "running", "worn_bearing", "--normal"},
           {"{0}/{2}", "no_fault", "not_ok", "--normal"},
           {"fan/id_0{1}/{0}/{2}", "normal", "abnormal", "--paths"},
           {"pump/{0}/{2}", "normal", "rattle", "--paths"},
           {"{0}_id_00_{2}", "normal", "anomaly", "--paths"}}));
  CAPTURE(form, good);
  lay_out(form, {good, bad});
  const Outcome trained = obey(flag, {"--task", "anomaly"});
  CHECK(trained.number("rows") == 6);
  CHECK_THAT(trained.errors, Contains("not normal: '" + bad + "'"));
}

TEST_CASE_METHOD(WithSounds, "an anomaly model learns all of a folder that tells of no fault") {
  const auto [form, warns] = GENERATE(
      table<std::string, bool>({{"{0}{2}", false}, {"0{0}/{2}", false}, {"{0}day/{2}", true}}));
  lay_out(form, {warns ? "mon" : "0", warns ? "fri" : "1"});
  const Outcome trained = train({"--task", "anomaly"});
  CHECK(trained.number("rows") == 12);
  CHECK((trained.errors.find("warning: Taking all of d as normal: 'friday', 'monday'") !=
         std::string::npos) == warns);
}

TEST_CASE_METHOD(WithSounds, "a class that is shorter than a window does not vanish") {
  lay_out("{0}/{2}", {"hum", "buzz"});
  add({{"d/knock/1.wav", wav_file(std::string(20, 'k'))},
       {"d/knock/2.wav", wav_file(std::string(18, 'x'))}});
  const Command window = {"--window", "24"};
  CHECK_THAT(train(window).errors,
             Contains("every recording of 'knock'") && Contains("--window 10 or less"));
  CHECK_THAT(obey("--classes", window).errors, Contains("with them all of 'knock'"));
  CHECK(train({"--window", "10"}).number("classes") == 3);
}

}  // namespace
}  // namespace polycirc::test
