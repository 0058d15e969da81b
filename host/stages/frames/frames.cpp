#include "frames.hpp"

#include "../src/processor_stage.hpp"
#include "prices.inc"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

class FramesStage : public ProcessorStage {
 public:
  explicit FramesStage(const Origin& from)
      : FramesStage(from, Frames::in(from.stage.section).value().shape) {}
  FramesStage(const Origin& from, const Frames::Shape& shape)
      : ProcessorStage(from), shape_(shape) {}

  void describe(Description& description) const override {
    description.details.emplace_back("frame_samples", shape_.span());
    description.details.emplace_back("frame_hop", shape_.hop);
    description.details.emplace_back("bands", shape_.bands);
    description.lines.push_back(
        {"frames",
         fmt::format("of {}, one every {}, with {} for each channel",
                     counted(shape_.span(), "sample"), shape_.hop,
                     shape_.bands > 0 ? counted(shape_.bands, "band") : "a mean and a slope")});
    description.values.flag("holds_codes");
  }

  void name_codes(std::vector<Code>& codes) const override {
    name_bytes("frame code", shape_.codes(), codes);
  }

  void write_c(CSource& source) const override {
    const Frames frames = Frames::in(origin.stage.section).value();
    std::uint32_t widest = 0;
    unsigned followers = 0;
    for (const StagePointer& each : source.footprint.before.stages) {
      const Stage& stage = each->origin.stage;
      if (!stage.may_rest) widest = std::max(widest, stage.output_bytes);
      followers += stage.needs_frames ? 1 : 0;
    }
    const std::span scales = frames.scales;
    std::string arrays =
        array_of("CODE_FLOOR", scales.size(), [&](auto i) { return scales[i].floor; }) +
        array_of("CODE_SHIFT", scales.size(), [&](auto i) { return scales[i].shift; });
    if (shape_.bands > 0) {
      arrays +=
          array_of("EDGE", frames.edges.size(), [&](auto i) { return frames.edges[i]; }) +
          array_of("RECIPROCAL", frames.edges.size() - 1,
                   [&](auto i) { return frames.reciprocal(i); }) +
          c_array("COSINE", tabulate(shape_.size(), [&](auto i) { return frames.cosine(i); })) +
          array_of("REVERSED", shape_.size() / 2,
                   [&](auto i) { return engine::reversed(i, shape_.size_bits - 1); });
    }
    std::string terms = "(int32_t)(at)[0]";
    for (std::uint32_t k = 1; k < shape_.decimation; ++k)
      terms += fmt::format(" + (at)[{}]", k * shape_.channels);
    text::Lines passes;
    text::Lines calls;
    for (std::uint32_t quarter = shape_.size_bits % 2 == 0 ? 2 : 4; 2 * quarter < shape_.size();
         quarter *= 4) {
      passes.add("APART void join_{0}(point_t *points) {{ join(points, {0}); }}", quarter);
      calls.add("    join_{}(points);", quarter);
    }
    const text::Templates own = source.scope()
                                    .flag("spectrum", shape_.bands > 0)
                                    .flag("radix_2", shape_.size_bits % 2 == 0)
                                    .flag("keeps_samples", shape_.hop < shape_.window)
                                    .flag("holds_samples", holds_samples())
                                    .flag("several_channels", shape_.channels > 1)
                                    .set("FRAME_ARRAYS", arrays)
                                    .set("PASSES", passes.text())
                                    .set("PASS_CALLS", calls.text())
                                    .set("SIZE_BITS", shape_.size_bits)
                                    .set("VALUE_TERMS", terms)
                                    .set("FRAME_SPAN", shape_.span())
                                    .set("FRAME_WINDOW", shape_.window)
                                    .set("FRAME_HOP", shape_.hop)
                                    .set("FRAME_CODES", shape_.codes())
                                    .set("BANDS", shape_.bands)
                                    .set("TAIL", shape_.tail)
                                    .set("COSINE_BITS", Frames::cosine_bits)
                                    .set("SUM_BITS", Frames::sum_bits)
                                    .set("CODE_WORDS", (widest + 3) / 4);
    source.values.flag("steps");
    source.values.add("STREAM_MEMBERS", own.fill("members.h"));
    source.add_helper("opaque.c");
    source.values.add("STAGES", own.fill("frames.c"));
    if (followers > (shape_.capacity > 0 ? 1U : 0U)) source.add_helper("slide.c");
    if (!is_gated()) source.add_helper("clear.c");
    source.values.add("FEEDING", own.fill(is_gated() ? "blocks.c" : "feeding.c"));
  }

  void bill_c(const Footprint& /*n*/, const CodeForm& form, Bill& bill) const override {
    const std::uint64_t frames = parts_of(form.steps, origin.stage.hop);
    const std::uint64_t series = frames * shape_.channels;
    if (!is_gated()) {
      bill.add(shape_.capacity > 0 ? piece::frames_push : piece::answering_push, 1, form.steps);
      if (shape_.channels > 1) bill.add(piece::frames_channel, 1, form.steps * shape_.channels);
    }
    if (shape_.hop < shape_.window)
      bill.add(piece::kept_sample, 1, series * (shape_.window - (is_gated() ? 0 : shape_.hop)));
    bill.add(piece::frame, 1, frames + shape_.tail);
    bill.constant_bytes += 5 * shape_.codes() / shape_.codes_per_scale();
    if (shape_.bands > 0) {
      bill.add(piece::spectrum, 1, series);
      bill.add(piece::spectrum_sample, 0, series * shape_.size());
      bill.add(piece::summed_sample, shape_.decimation - 1,
               series * (shape_.span() - shape_.size()));
      // The second pass is written out, with two butterflies or four.
      const std::uint32_t joins = (shape_.size_bits - 4) / 2;
      bill.add(shape_.size_bits % 2 == 0 ? piece::plain_butterflies : piece::turned_butterflies, 1,
               series * shape_.size() / 8);
      bill.add(piece::butterfly, joins, series * joins * shape_.size() / 8);
      bill.add(piece::spectrum_band, 0, series * shape_.bands);
      bill.constant_bytes +=
          shape_.size() * (shape_.size() > 512 ? 6 : 5) / 2 + 4 * (shape_.bands + 2);
    } else {
      bill.add(piece::run_measures, 1, series);
      bill.add(piece::run_sample, 0, series * shape_.size());
    }
    bill_memory((holds_samples() ? shape_.state_bytes() : 0) + 8 + shape_.codes(),
                std::uint64_t{4} * shape_.work_words(), bill);
  }

  void write_engine(EngineSource& source) const override {
    write_engine_frames(source, Frames::in(origin.stage.section).value_or(Frames{shape_}),
                        is_gated());
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += 6 * 1024 + 2 * shape_.bands + 16 * shape_.channels;
    // A row is answered on a state of its own.
    bill.ram.lasting +=
        128 + 2 * shape_.state_bytes() + 4 * shape_.work_words() + 5 * shape_.codes();
  }

 private:
  [[nodiscard]] bool is_gated() const { return origin.stage.takes_blocks; }
  /// The C makes a frame of a gate's block where that lies, if it is enough.
  [[nodiscard]] bool holds_samples() const { return !is_gated() || shape_.hop < shape_.window; }

  Frames::Shape shape_;
};

}  // namespace

StagePointer frames_stage(const Frames::Shape& shape, bool is_gated) {
  const Stage stage{.section = {},
                    .takes_samples = true,
                    .takes_blocks = is_gated,
                    .tail = static_cast<std::uint8_t>(shape.tail),
                    .hop = is_gated ? 1 : shape.hop};
  return std::make_shared<FramesStage>(HostStage::Origin{stage}, shape);
}

std::vector<std::uint8_t> section_of(const Frames& frames) {
  std::vector<std::uint8_t> section;
  append_records<Frames::Shape>({&frames.shape, 1}, section);
  append_records(frames.scales, section);
  append_records(frames.edges, section);
  return section;
}

POLYCIRC_HOST_STAGE(frames, FramesStage)

}  // namespace polycirc::host
