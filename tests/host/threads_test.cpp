#include <sched.h>

#include <atomic>

#include "support/team.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/sandbox.hpp"

namespace polycirc::test {
namespace {

TEST_CASE("a team does each share once a round, even when helpers stall and are rested") {
  host::Team team(4);
  std::vector<unsigned> done(team.size());
  for (unsigned round = 1; round <= 2000; ++round) {
    team.run([&](unsigned index) {
      if (round % 400 == index) std::this_thread::sleep_for(std::chrono::milliseconds(2));
      ++done[index];
    });
    REQUIRE(done == std::vector(team.size(), round));
  }
}

TEST_CASE("when a share throws, the others finish, the cause is thrown, and the team goes on") {
  const unsigned thrower = GENERATE(0U, 2U);
  host::Team team(3);
  std::atomic<unsigned> finished = 0;
  const auto job = [&](unsigned index) {
    if (index == thrower) throw host::Failure("the cause");
    ++finished;
  };
  CHECK_THROWS_WITH(team.run(job), "the cause");
  CHECK(finished == 2);
  CHECK_NOTHROW(team.run([](unsigned) {}));
}

TEST_CASE("a container's quota is found in either version of control groups") {
  const auto [files, quota] = GENERATE(table<host::FileSet, unsigned>({
      {host::FileSet{}, 0},
      {host::FileSet{{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "max 100000\n"}}, 0},
      {host::FileSet{{"proc/self/cgroup", "0::/\n"}, {"sys/fs/cgroup/cpu.max", "50000 100000\n"}},
       1},
      {host::FileSet{{"proc/self/cgroup", "0::/a/b\n"},
                     {"sys/fs/cgroup/a/cpu.max", "350000 100000\n"},
                     {"sys/fs/cgroup/a/b/cpu.max", "800000 100000\n"}},
       3},
      {host::FileSet{{"proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/docker/1f\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "200000\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}},
       2},
      {host::FileSet{{"proc/self/cgroup", "4:cpu:/\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n"},
                     {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n"}},
       0},
  }));
  const Sandbox root;
  root.add(files);
  CHECK(host::processor_quota(root.path()).value_or(0) == quota);
}

TEST_CASE("the default threads keep to the processors that the program may use") {
  unsigned threads = 0;
  std::thread([&threads] {
    cpu_set_t one{};
    CPU_SET(static_cast<unsigned>(sched_getcpu()), &one);
    if (sched_setaffinity(0, sizeof one, &one) == 0) threads = host::available_threads();
  }).join();
  CHECK(threads == 1);
}

}  // namespace
}  // namespace polycirc::test
