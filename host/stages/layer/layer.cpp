#include "layer.hpp"

#include <cstring>

#include "../lines/prices.inc"
#include "../src/processor_stage.hpp"
#include "prices.inc"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

/// The stage of that number, if it is a layer.
std::optional<CodeLayer> layer_at(const Model& model, std::uint32_t index) {
  const Stage stage = model.stage(index);
  return stage.name() == "layer" ? CodeLayer::in(stage.section) : std::nullopt;
}

std::uint32_t index_of(const HostStage::Origin& origin) {
  std::uint32_t index = 0;
  while (origin.model->stage(index).section.data() != origin.stage.section.data()) ++index;
  return index;
}

class LayerStage : public ProcessorStage {
 public:
  explicit LayerStage(const Origin& from)
      : ProcessorStage(from), shape_(CodeLayer::in(from.stage.section).value().shape) {
    if (const std::optional<CodeLayer> before = layer_at(*from.model, index_of(from) - 1))
      before_ = before->shape;
  }
  LayerStage(const Origin& from, const CodeLayer::Shape& shape, const CodeLayer::Shape* before)
      : ProcessorStage(from),
        shape_(shape),
        before_(before != nullptr ? std::optional(*before) : std::nullopt) {}

  void describe(Description& description) const override {
    auto count =
        std::ranges::find(description.keys, "layers", &Description::Keys::value_type::first);
    if (count == description.keys.end())
      count = description.keys.emplace(count, "layers", std::int64_t{0});
    const std::string patch = shape_.is_picture() ? fmt::format("{0}x{0} pixels", shape_.span)
                                                  : counted(shape_.span, "frame");
    const std::string picture =
        shape_.is_picture()
            ? fmt::format(", giving {}x{}", shape_.output_width(), shape_.output_height())
            : "";
    description.lines.push_back(
        {fmt::format("layer {}", ++std::get<std::int64_t>(count->second)),
         fmt::format("{} {}-bit codes from {} of {}, by {}-bit weights, at a stride of {}{}",
                     shape_.outputs, shape_.code_bits, patch, shape_.inputs, shape_.weight_bits,
                     shape_.stride, picture)});
  }

  void name_codes(std::vector<Code>& codes) const override {
    name_bytes("learnt feature", shape_.outputs, codes);
  }

  void write_c(CSource& source) const override {
    // Layers whose weights have the same width share their arrays, and so the code that reads them.
    std::vector<std::int64_t> words;
    std::vector<std::int64_t> cuts;
    text::Templates own = source.scope();
    bool is_first = false;
    for (std::uint32_t i = 0; i < source.model.stage_count(); ++i) {
      const std::optional<CodeLayer> layer = layer_at(source.model, i);
      if (!layer || layer->shape.weight_bits != shape_.weight_bits) continue;
      if (i == index_of(origin)) {
        is_first = cuts.empty();
        own.set("FIRST_WORD", words.size()).set("FIRST_CUT", cuts.size());
      }
      for (const CodeLayer::Cut cut : layer->cuts) cuts.push_back(cut.word);
      for (std::size_t at = 0; at < layer->weights.size(); at += shape_.weight_bits) {
        std::uint32_t word = 0;
        std::memcpy(&word, &layer->weights[at], shape_.weight_bits);
        words.push_back(word);
      }
    }
    const std::string bits = std::to_string(shape_.weight_bits);
    own.flag("narrow", shape_.weight_bits < 4)
        .flag("picture", shape_.is_picture())
        .set("WIDTH", shape_.width)
        .set("HEIGHT", shape_.height)
        .set("MARGIN", shape_.margin)
        .set("OUTPUT_WIDTH", shape_.output_width())
        .set("BITS", bits)
        .set("TOP_WEIGHT", shape_.top_weight())
        .set("WORD_TYPE", c_type(words))
        .set("CUT_TYPE", c_type(cuts))
        .set("SCALE_BITS", CodeLayer::Cut::scale_bits)
        .set("REACH", CodeLayer::Cut::reach)
        .set("INPUTS", shape_.inputs)
        .set("OUTPUTS", shape_.outputs)
        .set("SPAN", shape_.span)
        .set("WINDOW", shape_.window)
        .set("STRIDE", shape_.stride)
        .set("RUN", run())
        .set("FRACTION_BITS", shape_.fraction_bits)
        .set("TOP_CODE", shape_.top_code());
    if (is_first) {
      own.set("LAYER_ARRAYS",
              c_array("WEIGHTS" + bits, words, /*in_hex=*/true) + c_array("CUTS" + bits, cuts));
      source.values.add("STAGES", own.fill("kernel.c"));
    }
    source.values.add("STAGES", own.fill("layer.c"));
    source.add_step(
        shape_.is_picture()
            ? fmt::format("    int16_t counts[2];\n    uint32_t columns[{}];\n",
                          shape_.state_bytes() / 4 - 1)
            : fmt::format("    int32_t count;\n    uint32_t patch[{}];\n", shape_.patch() / 4));
  }

  void bill_c(const Footprint& /*n*/, const CodeForm& form, Bill& bill) const override {
    const bool is_picture = shape_.is_picture();
    const std::uint64_t steps = is_picture ? shape_.height + shape_.margin : form.steps;
    const std::uint64_t outputs =
        is_picture ? std::uint64_t{shape_.output_width()} * shape_.output_height()
                   : parts_of(steps, shape_.stride);
    const std::uint64_t groups = outputs * shape_.outputs / CodeLayer::group;
    const std::uint64_t columns = steps * shape_.input_width();
    if (!before_ || before_->weight_bits != shape_.weight_bits) {
      bill.add(piece::layer_kernel, 1, 0);
      if (is_picture) bill.add(piece::picture_kernel, 1, 0);
    }
    bill.add(is_picture ? piece::picture_step : piece::layer_step, 1, steps);
    if (is_picture) {
      bill.add(piece::picture_column, 0, columns);
      bill.add(piece::picture_patch, 0, outputs);
    }
    bill.add(piece::layer_input, 0, outputs * shape_.patch() / 4);
    bill.add(piece::layer_slide, 0,
             columns * shape_.column_codes() / (shape_.inputs % 4 == 0 ? 4 : 1));
    bill.add(piece::weight_word, 0, groups * shape_.patch());
    if (shape_.weight_bits < 4) bill.add(piece::narrow_word, 0, groups * shape_.patch());
    bill.add(piece::lane_flush, 0, groups * parts_of(shape_.patch(), run()));
    bill.add(piece::layer_output, 0, outputs * shape_.outputs);
    bill.constant_bytes += shape_.weight_bytes() + 4 * shape_.outputs;
    // The codes that pass between a picture's stages are billed with its lines.
    bill_memory(shape_.state_bytes() + (is_picture ? 0 : beyond(shape_.outputs, shape_.inputs)), 0,
                bill);
  }

  void write_engine(EngineSource& source) const override {
    write_engine_layer(source, CodeLayer::in(origin.stage.section).value_or(CodeLayer{shape_}));
  }

  void bill_firmware(const Footprint& /*n*/, Bill& bill) const override {
    bill.constant_bytes += (before_ ? 52 : 1400) + shape_.weight_bytes() + 4 * shape_.outputs;
    bill.ram.lasting += 88 + 2 * shape_.state_bytes() + shape_.output_width() * shape_.outputs;
  }

 private:
  /// The inputs whose products a lane of 16 bits is sure to hold, in fours.
  [[nodiscard]] std::uint32_t run() const {
    const std::uint32_t top_input = before_ ? before_->top_code() : 255;
    return std::min(0xFFFF / (top_input * shape_.top_weight()) / 4 * 4, shape_.patch());
  }

  CodeLayer::Shape shape_;
  std::optional<CodeLayer::Shape> before_;
};

}  // namespace

StagePointer layer_stage(const CodeLayer::Shape& shape, const CodeLayer::Shape* before) {
  const Stage stage{.section = {},
                    .output_bytes = shape.output_width() * shape.outputs,
                    .state_bytes = shape.state_bytes(),
                    .hop = shape.is_picture() ? 1 : shape.stride};
  return std::make_shared<LayerStage>(HostStage::Origin{stage}, shape, before);
}

std::vector<std::uint8_t> section_of(const CodeLayer& layer) {
  std::vector<std::uint8_t> section;
  append_records<CodeLayer::Shape>({&layer.shape, 1}, section);
  append_records(layer.cuts, section);
  append_records(layer.weights, section);
  return section;
}

POLYCIRC_HOST_STAGE(layer, LayerStage)

}  // namespace polycirc::host
