#include "../src/processor_stage.hpp"
#include "prices.inc"
#include "stages/events.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

class EventStage : public ProcessorStage {
 public:
  explicit EventStage(const Origin& from)
      : EventStage(from, EventHead::in(from.stage.section).value().shape.smoothing) {}
  EventStage(const Origin& from, std::uint32_t smoothing)
      : ProcessorStage(from), smoothing_(smoothing) {}

  void describe(Description& description) const override {
    const std::uint32_t threshold = event_head_of(*origin.model).shape.threshold;
    description.answer_keys.emplace_back("threshold", threshold);
    description.answer = fmt::format("An event is reported if it scores {} or more, of {}.",
                                     threshold, EventHead::top_score);
    description.lines.push_back(
        {"events", fmt::format("the peaks of the sum of {}", counted(smoothing_, "score"))});
    description.values.set("THRESHOLD", threshold).set("TOP_SCORE", EventHead::top_score);
  }

  void write_c(CSource& source) const override {
    const EventHead head = event_head_of(*origin.model);
    const text::Templates own =
        source.scope()
            .set("SMOOTHING", smoothing_)
            .set("FLOOR", head.shape.floor)
            .set("SHIFT", head.shape.shift)
            .set("PAUSE_ARRAY",
                 array_of("PAUSE", head.pauses.size(), [&](auto k) { return head.pauses[k]; }));
    source.values.add("STREAM_MEMBERS", own.fill("members.h"));
    source.values.add("FEEDING", own.fill("event.c"));
  }

  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override {
    bill.add(piece::event_step, 1, form.steps);
    bill.add(piece::event_kind, 0, form.steps * n.classes);
    bill.add(piece::smoothed_score, 0, form.steps * n.classes * smoothing_);
    bill.constant_bytes += std::uint64_t{4} * n.classes;
    // The tables' scores and a call's frame lie on the stack while every other stage works.
    bill_memory(72 + n.classes * (7 + std::uint64_t{2} * smoothing_), 0, bill);
  }

  void bill_firmware(const Footprint& n, Bill& bill) const override {
    bill.constant_bytes += 900 + 4 * n.classes;
    bill.ram.lasting += 64 + n.classes * (8 + std::uint64_t{4} * smoothing_);
  }

 private:
  std::uint32_t smoothing_;
};

}  // namespace

StagePointer event_stage(std::uint32_t smoothing) {
  return std::make_shared<EventStage>(HostStage::Origin{}, smoothing);
}

std::vector<std::uint8_t> section_of(const EventHead& head) {
  std::vector<std::uint8_t> section;
  append_records<EventHead::Shape>({&head.shape, 1}, section);
  append_records(head.pauses, section);
  return section;
}

EventHead event_head_of(const Model& model) {
  return EventHead::in(model.section(EventHead::tag)).value();
}

StoredModel with_event_threshold(const Model& model, std::uint32_t threshold) {
  EventHead head = event_head_of(model);
  head.shape.threshold = threshold;
  return with_section(model, {EventHead::tag, section_of(head)});
}

void refuse_detector(const Model& model, std::string_view job) {
  if (model.task() != Task::detect) return;
  throw InputError(
      "{} is for a model that answers rows or windows, and this one detects events. `polycirc "
      "eval` lists what it gets wrong. To mend that, add those recordings and train again.",
      job);
}

POLYCIRC_HOST_STAGE(event, EventStage)

}  // namespace polycirc::host
