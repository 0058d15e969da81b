#include "../src/prices.inc"
#include "prices.inc"
#include "stages/c_source.hpp"
#include "stages/description.hpp"
#include "stages/engine_source.hpp"
#include "stages/front_end.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// Storing the channels of so many samples, and moving the overlap of two windows.
void add_storing(const Framing& framing, std::uint64_t samples, bool moves, Bill& code) {
  // A compiler unrolls a loop over two.
  if (framing.channels == 2) code.add(piece::second_channel, 1, samples);
  if (framing.channels > 2) code.add(piece::pushed_channel, 1, samples * framing.channels);
  if (moves && framing.is_windowed() && framing.hop < framing.capacity)
    code.add(piece::moved_byte, 1,
             std::uint64_t{framing.capacity - framing.hop} * framing.sample_bytes());
}

/// Takes a whole recording, and stretches or repeats it.
void fit_recording(EngineSource& source) {
  using engine::Register;
  engine::Program& p = source.p;
  const Framing& framing = source.framing;
  const std::uint32_t sample_bytes = framing.sample_bytes();
  source.slow_by(0);
  source.recording = {p.state(std::uint64_t{framing.capacity} * sample_bytes),
                      engine::word(p.state(4))};
  const Register first(p, source.recording.at);
  Register end(p, first);
  const engine::Label has_ended = p.label();
  source.take(end, Register(p, first + framing.capacity * sample_bytes),
              framing.capacity * framing.channels, has_ended);
  p.when(source.ended >= 0, [&] {
    p.loop(0, [&] {
      p.take(source.ended);
      return source.ended >= 0;
    });
  });
  p.bind(has_ended);
  Register count(p, end - first);
  divide(count, sample_bytes);
  p.store(*source.recording.samples, count);

  // As `EvenSteps` does, in bytes. To repeat is to go at one sample a step, and to wrap.
  const Register steps(p, framing.length * sample_bytes);
  const Register distance(p, framing.fitting == Fitting::stretch ? end - first : steps + 0);
  Register remainder(p, 0);
  Register from(p, first);
  source.samples = p.state(std::uint64_t{framing.length} * sample_bytes);
  Register to(p, source.samples);
  p.walk(to, sample_bytes, framing.length, [&] {
    p.when(from >= end, [&] { from = first; });
    copy(p, to, from, sample_bytes, /*is_aligned=*/true);
    remainder += distance;
    p.when(remainder >= steps, [&] {
      p.loop(std::max(1.0, 1.0 * framing.capacity / framing.length), [&] {
        from += sample_bytes;
        remainder -= steps;
        return remainder >= steps;
      });
    });
  });
}

/// In Verilog, windows that overlap each have registers of their own.
constexpr unsigned max_open_windows = 64;

class WindowStage : public HostStage {
 public:
  using HostStage::HostStage;

  void describe(Description& description) const override { description.values.flag("gathers"); }

  [[nodiscard]] std::string_view obstacle(const Footprint& n, Language language) const override {
    const auto has_state = [](const StagePointer& other) {
      return other->origin.stage.state_bytes > 0;
    };
    if (std::ranges::count_if(n.before.stages, has_state) > 1) {
      return "the C and the Verilog answer for each window, so no later stage can have state. "
             "Build firmware for this model, or run it with the library.";
    }
    if (language == Language::c || n.before.framing->open_windows() <= max_open_windows) return {};
    return "the Verilog has registers for each window that is open, and allows 64 of them. Train "
           "with a longer --hop.";
  }

  void write_c(CSource& source) const override {
    const Framing framing = framing_of(source.model).value();
    const Processor processor = source.form.processor;
    const auto bound = [&](bool moves) {
      return with_commas(bill_for_push(framing, moves).on(processor).instructions);
    };
    const text::Templates own =
        source.scope()
            .flag("overlaps", framing.is_windowed() && framing.hop < framing.capacity)
            .set("STORING_BOUND", bound(/*moves=*/false))
            .set("MOVING_BOUND", bound(/*moves=*/true));
    source.values.add("STREAM_MEMBERS", own.fill("members.h"));
    source.values.add("STREAM", own.fill("stream.c"));
    source.values.add("CALL_BOUNDS", own.fill("bounds.md"));
  }

  void bill_c(const Footprint& n, const CodeForm& form, Bill& bill) const override {
    const Framing& framing = n.before.framing.value();
    bill.add(bill_for_pushes(framing));
    // A second may be longer than a recording has room for.
    if (!framing.is_windowed())
      bill.add(piece::recording_push, 0, beyond(form.steps, framing.capacity));
    // The stream has a count beside its row, and for a recording another, of what was left out.
    bill.ram.lasting += framing.row_bytes() + (framing.is_windowed() ? 4 : 8);
    bill.avr_ram.lasting += framing.is_windowed() ? 0 : 4;
  }

  /// The front end's Verilog takes it in, and stores no window.
  void write_verilog(hw::Generation& /*g*/) const override {}
  void bill_verilog(const Footprint& /*n*/, const LogicForm& /*form*/,
                    Bill& /*bill*/) const override {}

  /// It leaves the samples at the length that the filters see.
  void write_engine(EngineSource& source) const override {
    const Framing& framing = source.framing;
    framing.is_windowed() ? source.gather(framing.capacity, framing.hop) : fit_recording(source);
  }

  void bill_firmware(const Footprint& n, Bill& bill) const override {
    bill.ram.lasting += n.input_bytes();
  }
};

}  // namespace

Bill bill_for_pushes(const Framing& framing) {
  Bill code;
  const std::uint32_t stored =
      framing.is_windowed() ? std::min(framing.hop, framing.capacity) : framing.capacity;
  code.add(framing.is_windowed() ? piece::window_push : piece::recording_push, 1, stored);
  add_storing(framing, stored, /*moves=*/true, code);
  code.add(piece::skipping_push, 0, beyond(framing.hop, framing.capacity));
  return code;
}

Bill bill_for_push(const Framing& framing, bool moves) {
  Bill code;
  code.add(piece::c_export);
  code.add(framing.is_windowed() ? piece::lone_window_push : piece::lone_recording_push);
  add_storing(framing, 1, moves, code);
  return code;
}

POLYCIRC_HOST_STAGE(window, WindowStage)

}  // namespace polycirc::host
