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

  void write_engine(EngineSource& source) const override {
    const std::vector<std::uint32_t> planned(source.n.classes);
    const EventHead head = origin.model != nullptr ? event_head_of(*origin.model)
                                                   : EventHead{{.smoothing = smoothing_}, planned};
    EngineSource::require_signed(std::ranges::max(head.pauses), "pause");
    smooth(source, head.shape);
    decide(source, head);
    source.nothing = source.n.classes;
  }

  void bill_firmware(const Footprint& n, Bill& bill) const override {
    bill.constant_bytes += 900 + 4 * n.classes;
    bill.ram.lasting += 64 + n.classes * (8 + std::uint64_t{4} * smoothing_);
  }

 private:
  static void smooth(EngineSource& source, const EventHead::Shape& shape) {
    using engine::Register;
    using engine::word;
    engine::Program& p = source.p;
    Register recent(p, p.state(std::uint64_t{4} * source.n.classes * shape.smoothing));
    Register score(p, source.scores);
    p.walk(score, 4, source.n.classes, [&] {
      Register newer(p, word(score));
      Register sum(p, -static_cast<std::int32_t>(shape.floor));
      p.walk(recent, 4, shape.smoothing, [&] {
        sum += newer;
        const Register older(p, word(recent));
        p.store(word(recent), newer);
        newer = older;
      });
      sum = most(sum, 0);
      sum >>= shape.shift;
      sum = least(sum, EventHead::top_score);
      p.store(word(score), sum);
    });
  }

  /// As `EventHead::decide`. A kind is kept as the offset of its word in each array.
  static void decide(EngineSource& source, const EventHead& head) {
    using engine::Register;
    using engine::word;
    engine::Program& p = source.p;
    const engine::Address peak_at = p.state(4 * head.watch_words());
    const engine::Address kind_at = peak_at + 4;
    const engine::Address waits = peak_at + 8;
    const engine::Address pauses = p.constants(std::vector(head.pauses.begin(), head.pauses.end()));
    const Register threshold(p, head.shape.threshold);
    Register best(p);
    source.find_winner(best);
    const Register best_kind(p, source.answer * 4);
    const Register peak(p, word(peak_at));
    Register rises(p, less(peak, best));
    p.when(best < threshold, [&] { rises = 0; });
    p.when(Register(p, word(best_kind, waits)) != 0, [&] { rises = 0; });

    Register kind(p, 0);
    p.walk(kind, 4, source.n.classes, [&] {
      Register wait(p, word(kind, waits));
      p.when(wait != 0, [&] {
        wait -= 1;
        p.when(Register(p, word(kind, source.scores)) >= threshold,
               [&] { wait = word(kind, pauses); });
        p.store(word(kind, waits), wait);
      });
    });

    source.answer = source.n.classes;
    p.when(rises != 0, [&] {
      p.store(word(peak_at), best);
      p.store(word(kind_at), best_kind);
    });
    p.when(rises == 0, [&] {
      p.when(peak != 0, [&] {
        kind = word(kind_at);
        p.store(word(kind, waits), Register(p, word(kind, pauses)));
        p.store(word(kind, source.scores), peak);
        p.store(word(peak_at), 0);
        source.answer = kind >> 2;
      });
    });
  }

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
