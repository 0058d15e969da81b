#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/verilog_source.hpp"

// These were read off the code, and not fitted. The first has the calls that every stream has.
POLYCIRC_PRICE_IN_C(average_step, {200, 220, 260}, {60, 60, 64}, {50, 60, 60})
POLYCIRC_PRICE_IN_C(averaged_channel, {0, 0, 0}, {4, 4, 4}, {50, 70, 60})
POLYCIRC_PRICE_IN_LOGIC(averaged_bit, {3, 3, 3, 3}, {1, 1, 1, 1})

namespace polycirc::host {
namespace {

class Average : public HostStage {
 public:
  using HostStage::HostStage;

  void describe(Description& description) const override {
    description.lines.push_back({"average", fmt::format("of {} samples", origin.stage.hop)});
  }

  void name_codes(std::vector<Code>& codes) const override {
    for (Code& code : codes) code.name = "mean " + code.name;
  }

  void write_c(CSource& source) const override {
    source.add_step(fmt::format("    int32_t count, sums[{}];\n    uint8_t means[{}];\n",
                                channels(), 2 * channels()));
    source.values.add("STAGES", source.scope().set("SHIFT", shift()).fill("average.c"));
  }

  void bill_c(const Footprint& /*n*/, const CodeForm& form, Bill& bill) const override {
    bill.add(piece::average_step, 1, form.steps);
    bill.add(piece::averaged_channel, channels(), form.steps * channels());
    // A row is answered on a stream of its own.
    const std::uint64_t state = origin.stage.state_bytes + origin.stage.output_bytes + 2;
    for (RamUse* const ram : {&bill.ram, &bill.avr_ram})
      *ram = {ram->lasting + state, ram->answer_stack + state, ram->lesson_stack + state};
  }

  void write_verilog(hw::Generation& g) const override {
    g.take_samples();
    g.add_library_module("_average");
    const std::string& own = origin.prefix;
    for (hw::TopLevel* const top : {&g.row_top, &g.byte_top}) {
      top->body += g.taking(*top).set("SHIFT", shift()).fill("instance.v");
      top->stream = {own + "_data", own + "_valid", own + "_ready", top->stream.last};
    }
  }

  void bill_verilog(const Footprint& /*n*/, const LogicForm& /*form*/, Bill& bill) const override {
    bill.add(piece::averaged_bit, std::uint64_t{channels()} * (16 + shift()));
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += 512;
    bill.ram.lasting += 32 + 2 * origin.stage.state_bytes + origin.stage.output_bytes;
  }

 private:
  [[nodiscard]] std::uint32_t channels() const { return origin.stage.input_bytes / 2; }
  [[nodiscard]] unsigned shift() const { return origin.stage.section[4]; }
};

}  // namespace

POLYCIRC_HOST_STAGE(average, Average)

}  // namespace polycirc::host
