// What `train` makes of the columns of a real table, and how they are found again later.

#include <fmt/format.h>

#include <functional>

#include "tests/support/arrays.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

using host::Command;

struct WithRows : Sandbox {
  /// Trains on 400 rows of `row(index)`, and returns what the program said.
  Outcome train(const std::string& header, const std::function<std::string(int)>& row,
                const Command& flags = {}) const {
    std::string text = header + '\n';
    for (int index = 0; index < 400; ++index) text += row(index) + '\n';
    add({{"d.csv", text}});
    return run(cli({"train", "d.csv", "--tables", "40", "--epochs", "10", "-o", "m", "--json"}) +
               flags);
  }
};

TEST_CASE_METHOD(WithRows,
                 "ids, dates, constants and free text are left out, each with its reason") {
  const std::string header = "row,serial,tag,when,time,site,comment,x,label";
  const auto row = [](int i) {
    return fmt::format("{},{},T{},2024-05-{:02},{},lab,It was seen on day {}.,{},{}", i + 1,
                       i * 7919 % 10007, i, i % 9 + 1, 1.5 * i, i % 6, i % 10, i % 10 > 4);
  };
  const Outcome outcome = train(header, row);
  CHECK(outcome.number("features") == 1);
  CHECK_THAT(outcome.errors,
             Contains("'row': it numbers the rows") && Contains("'serial': it is an id") &&
                 Contains("'tag': nearly every row has its own word") &&
                 Contains("'when': it holds dates") && Contains("'time': it holds dates") &&
                 Contains("'site': it is constant") && Contains("'comment': it is free text") &&
                 !Contains("warning"));
  CHECK(train(header, row, {"--keep", "row,3"}).number("features") == 3);
}

TEST_CASE_METHOD(WithRows, "a row number is left out after a split has taken some rows away") {
  const auto row = [](int i) { return fmt::format("{},{},{}", i + i / 4 + 2, i % 10, i % 10 > 4); };
  CHECK_THAT(train("UDI,x,label", row).errors, Contains("'UDI': it numbers the rows"));
  CHECK(train("speed,x,label", row).number("features") == 2);
}

TEST_CASE_METHOD(WithRows,
                 "a column that gives the label away gets a warning, and an honest one none") {
  CHECK_THAT(
      train("x,gear,label", [](int i) { return fmt::format("{},k{},{}", i % 7, i % 3, i % 3); })
          .errors,
      Contains("'gear' may give the label away") && !Contains("'x' may"));
  CHECK_THAT(
      train("x,stateId,state", [](int i) { return fmt::format("{},{},k{}", i % 7, i % 3, i % 3); })
          .errors,
      Contains("Leaving out 'stateId': it is a copy of the label"));
  CHECK_THAT(train("x,cause,fails",
                   [](int i) { return fmt::format("{},{:d},{:d}", i % 7, i < 20, i < 35); })
                 .errors,
             Contains("'cause' may give the label away: all 20 rows where it is '1'") &&
                 !Contains("'x' may"));
}

TEST_CASE_METHOD(WithRows,
                 "labels that look like measurements, or like each other, get a warning") {
  CHECK_THAT(train("x,y", [](int i) { return fmt::format("{},{}.5", i % 7, i % 20); }).errors,
             Contains("looks like a measurement"));
  const std::string other = GENERATE("On", "\"on \"", "o n", "on.");
  CHECK_THAT(
      train("x,y", [&](int i) { return fmt::format("{},{}", i % 7, i % 2 == 0 ? "on" : other); })
          .errors,
      Contains("differ only in case, spaces"));
}

TEST_CASE_METHOD(WithRows, "a date is known in each common form") {
  const std::string form =
      GENERATE("{}/5/2024", "{}.05.24", "{} May 2024", "\"March {}, 2024\"", "17:0{}:00");
  CHECK_THAT(train("when,x,y",
                   [&](int i) {
                     return fmt::format(fmt::runtime(form + ",{},{}"), i % 9 + 1, i % 7, i % 2);
                   })
                 .errors,
             Contains("'when': it holds dates"));
}

TEST_CASE_METHOD(WithRows, "an unseen category gets a warning with its line") {
  train("colour,x,y", [](int i) {
    return fmt::format("{},{},{:d}", i % 3 == 0 ? "red" : "blue", i % 10, i % 10 > 4);
  });
  CHECK_THAT(attempt(cli({"predict", "m", "-"}), "colour,x\nred,1\npink,9\n").errors,
             Contains("line 3: 'pink' in 'colour' is a category that training never met"));
}

TEST_CASE_METHOD(WithRows, "rows without names may still hold the columns that training left out") {
  train("site,x,label",
        [](int i) { return fmt::format("7,{},{}", i % 10, i % 10 > 4 ? "high" : "low"); });
  const auto predict = [&](const std::string& rows, const Command& flags = {}) {
    return attempt(cli({"predict", "m", "-"}) + flags, rows);
  };
  for (const std::string& rows : {std::string("1\n9\n"), std::string("7,1,low\n7,9,high\n"),
                                  npy("|u1", "(2, 2)", "\7\1\7\x09")}) {
    CHECK(predict(rows).output == "low\nhigh\n");
  }
  CHECK_THAT(predict("7,1\n7,9\n").errors,
             Contains("could be a label, or the one that training left out"));
  CHECK(predict("7,1\n7,9\n", {"--ignore", "1"}).output == "low\nhigh\n");
}

TEST_CASE_METHOD(WithRows,
                 "with no header, a label that came first in training comes first later") {
  train("1,9,7", [](int i) { return fmt::format("{:d},{},7", i % 10 > 4, i % 10); },
        {"--label", "1"});
  for (const char* rows : {"1,1,7\n0,9,7\n", "1\n9\n"})
    CHECK(attempt(cli({"predict", "m", "-"}), rows).output == "0\n1\n");
}

TEST_CASE_METHOD(WithRows,
                 "empty cells at prediction time move no feature, and lose no row in silence") {
  train("x,z,y", [](int i) { return fmt::format("{},{},{:d}", i % 7, i % 10, i % 10 > 4); });
  const Outcome outcome = attempt(cli({"predict", "m", "-"}), "1,0,\n,,\n1,9,\n");
  CHECK(outcome.output == "0\n1\n");
  CHECK_THAT(outcome.errors, Contains("line 2: a row of empty cells is skipped"));
}

TEST_CASE_METHOD(WithRows,
                 "a header of numbers, and a word that stands for a gap, are pointed out") {
  CHECK_THAT(
      train("400,410,species", [](int i) { return fmt::format("{},{},k{}", i % 7, i % 5, i % 2); })
          .errors,
      Contains("line 1: no other row has the label 'species'"));
  CHECK_THROWS_WITH(train("x,y",
                          [](int i) {
                            return fmt::format("{},{}", i % 5 == 4 ? "-" : std::to_string(i % 50),
                                               i % 2);
                          }),
                    Contains("line 6: '-' in 'x' is not a number"));
  CHECK(train("part,y", [](int i) {
          return fmt::format("marker {}-1,{}", i % 7, i % 2);
        }).number("features") == 1);
}

TEST_CASE_METHOD(WithRows, "the scale of a feature does not change what is learnt") {
  const auto [offset, scale] =
      GENERATE(table<double, double>({{0, 1}, {0.001, 0.001}, {1e9, 1}, {-20, 0.5}}));
  const auto row = [offset = offset, scale = scale](int i) {
    return fmt::format("{},{}", offset + scale * (i % 9), i % 9 % 2);
  };
  CHECK(train("x,y", row, {"--test", "d.csv"}).number("test_accuracy") == 1);
}

TEST_CASE_METHOD(WithRows, "zero, a missing value and infinity are each learnt as what they are") {
  const std::vector<std::string> rows = {"0,zero", ",gap",     "NaN,gap",
                                         "?,gap",  "inf,huge", "5,five"};
  CHECK(train("x,y", [&](int i) { return rows[static_cast<std::size_t>(i) % rows.size()]; },
              {"--test", "d.csv"})
            .number("test_accuracy") == 1);
}

}  // namespace
}  // namespace polycirc::test
