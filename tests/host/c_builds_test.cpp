// The exported folder in other people's builds.

#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

struct WithExportedFolder : Sandbox {
  WithExportedFolder() { random_model().save(file("m")); }
  Outcome emit(const std::string& name) const {  // NOLINT(modernize-use-nodiscard)
    return run(cli({"emit", "c", "m", "--name", name, "--learner", "-o", "the model", "--json"}));
  }
};

TEST_CASE_METHOD(WithExportedFolder, "the exported folder is a CMake library", "[slow]") {
  emit("own");
  add({{"CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.22)
project(user C)
add_subdirectory("the model" model)
add_executable(own main.c)
target_link_libraries(own PRIVATE polycirc::own))"},
       {"main.c", R"(#include "own.h"
int main(void) {
  uint8_t row[OWN_ROW_BYTES];
  const own_floats_t readings = {0};
  own_row_from_floats(row, &readings);
  return own_classify(row) >= OWN_CLASSES;
})"}});
  CHECK(run({"cmake", "-S", ".", "-B", "out"}).errors.empty());
  run({"cmake", "--build", "out"});
  CHECK(attempt({"out/own"}).status == 0);
}

TEST_CASE_METHOD(WithExportedFolder, "an export replaces only its own build files") {
  emit("own");
  const std::string ours = read("the model/CMakeLists.txt");
  CHECK_THAT(emit("own").json("files"), Contains("CMakeLists.txt") && Contains("module.yml"));
  CHECK(read("the model/CMakeLists.txt") == ours);

  CHECK_THAT(emit("other").errors, Contains("Keeping the model/CMakeLists.txt"));
  CHECK(read("the model/CMakeLists.txt") == ours);

  for (const std::string& mine : {ours + "# mine", std::string("mine")}) {
    add({{"the model/CMakeLists.txt", mine}});
    CHECK_THAT(emit("own").json("files"), Contains("own.c") && !Contains("CMakeLists.txt"));
    CHECK(read("the model/CMakeLists.txt") == mine);
  }
}

}  // namespace
}  // namespace polycirc::test
