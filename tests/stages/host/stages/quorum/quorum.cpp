#include "host/stages/src/head.hpp"

namespace polycirc::host {
namespace {

class Quorum : public Head {
 public:
  using Head::Head;

  void describe(Description& description) const override {
    description.values.set("QUORUM", unsigned{origin.stage.section[0]});
  }

  void write_c(CSource& source) const override {
    source.values.add("AMENDING", fmt::format("  if (scores[answer] < {}u) answer = 0;\n",
                                              origin.stage.section[0]));
  }
};

}  // namespace

POLYCIRC_HOST_STAGE(quorum, Quorum)

}  // namespace polycirc::host
