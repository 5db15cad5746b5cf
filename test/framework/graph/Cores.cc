#include <pixreco/framework/detail/Cores.h>

#include "support/Catch.h"

TEST_CASE("The tightest quota of a control group or its parents limits the cores") {
  const pixreco::test::Folder folder;
  const auto quotaFor = [&](const std::string& membership) {
    return pixreco::detail::coreQuota(folder.write("membership", membership), folder / "groups").value_or(0);
  };
  folder.write("groups/free/cpu.max", "max 100000\n");
  folder.write("groups/batch/cpu.max", "250000 100000\n");
  folder.write("groups/batch/job: 1/cpu.max", "800000 100000\n");
  folder.write("groups/batch/small/cpu.max", "5000 100000\n");
  folder.write("groups/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  folder.write("groups/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  folder.write("groups/cpu,cpuacct/old/cpu.cfs_quota_us", "400000\n");
  folder.write("groups/cpu,cpuacct/old/cpu.cfs_period_us", "100000\n");

  CHECK(quotaFor("0::/free\n") == 0);
  CHECK(quotaFor("0::/batch/job: 1\n") == 3);
  CHECK(quotaFor("0::/batch/small\n") == 1);
  CHECK(quotaFor("3:cpu,cpuacct:/\n0::/\n") == 0);
  CHECK(quotaFor("4:memory:/old\n3:cpu,cpuacct:/old\n0::/\n") == 4);

  // In a container the root is the container's own group.
  folder.write("groups/cpu.max", "200000 100000\n");
  CHECK(quotaFor("0::/\n") == 2);
}
