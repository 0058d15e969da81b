#pragma once

#include "prices.inc"
#include "stages/answers.hpp"
#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/engine_source.hpp"
#include "stages/verilog_source.hpp"

namespace polycirc::host {

/// A stage after the tables that takes no clock, and changes only the answer. Its C is statements
/// for `{{?AMENDING}}`, which may read `scores` and change `answer`.
class Head : public HostStage {
 public:
  using HostStage::HostStage;

  void bill_c(const Footprint& n, const CodeForm& /*form*/, Bill& bill) const override {
    bill.add(n.classes > 1 ? piece::decision : piece::one_score);
    bill.ram.answer_stack += n.classes * n.score_bytes();
    bill.avr_ram.answer_stack += 24 + sizeof(std::uint16_t) * n.classes;
    bill.avr_ram.lesson_stack += 24;
  }

  /// Its folder's instance.v drives OUT_DATA.
  void write_verilog(hw::Generation& g) const override {
    for (hw::TopLevel* const top : {&g.row_top, &g.byte_top}) {
      const text::Templates own = g.giving_results(*top, origin.prefix);
      top->body += own.fill("instance.v") + own.fill("../src/handshake.v");
    }
  }

  void bill_verilog(const Footprint& n, const LogicForm& /*form*/, Bill& bill) const override {
    bill.add(piece::head_bit, n.classes * n.score_bits());
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += std::uint64_t{3} * 1024;
    bill.ram.answer_stack += 160;
  }
};

}  // namespace polycirc::host
