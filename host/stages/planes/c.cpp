#include "../encoder/encoder.hpp"
#include "planes.hpp"
#include "prices.inc"

namespace polycirc::host {

void PlanesStage::describe(Description& description) const {
  const PlaneEncoder image = origin.model->encoder().planes().value();
  description.details.emplace_back("planes", std::ssize(image.planes));
  description.values.flag("pixels")
      .set("WIDTH", image.width)
      .set("HEIGHT", image.height)
      .set("PIXEL_BYTES", image.pixel_bytes())
      .set("PLANES", image.planes.size());
}

void PlanesStage::write_c(CSource& source) const {
  const PlaneEncoder image = source.model.encoder().planes().value();
  text::Lines calls;
  std::size_t levels = 0;
  for (std::size_t i = 0; const BitPlane& plane : image.planes) {
    const bool is_level = plane.contrast == Contrast::none;
    levels += is_level ? 1 : 0;
    calls.add("  stack_{}(row + {}u, {}u, bits + {}u * PIXELS{});",
              is_level ? "levels" : "contrasts", plane.channel * size_bytes(image.type),
              plane.threshold - (is_level ? lowest(image.type) : 0), i++,
              is_level ? ""
                       : fmt::format(", {}, {}", plane.looks_under() ? "UNDER" : "OVER",
                                     plane.looks_up() ? "ABOVE" : "LEFT"));
  }
  text::Templates own = source.scope();
  own.flag("levels", levels > 0)
      .flag("contrasts", levels < image.planes.size())
      .set("CODE_TYPE", image.type == FeatureType::u8 ? "unsigned" : "uint32_t")
      .set("PIXEL_CODE", code_expression(image.type))
      .set("PLANE_CALLS", calls.text());
  source.values.add("STAGES", own.fill("planes.c"));
}

void PlanesStage::bill_c(const Footprint& n, const CodeForm& /*form*/, Bill& bill) const {
  const std::uint64_t pixels = n.slide.plane_bits();
  const std::uint64_t levels = n.planes - n.contrast_planes;
  const std::uint64_t contrasts = n.contrast_planes;
  const std::uint64_t loops = (levels > 0 ? 1U : 0U) + (contrasts > 0 ? 2U : 0U);
  // A contrast reads two codes.
  const std::uint64_t codes = (levels + 2 * contrasts) * pixels;
  bill.add(piece::level_plane, levels);
  bill.add(piece::level_column, 0, levels * n.slide.width);
  bill.add(piece::level_pixel, levels > 0 ? 1 : 0, levels * pixels);
  bill.add(piece::contrast_plane, contrasts);
  bill.add(piece::contrast_column, 0, contrasts * n.slide.width);
  bill.add(piece::contrast_pixel, contrasts > 0 ? 1 : 0, contrasts * pixels);
  if (n.row_bytes > pixels * n.feature_bytes()) bill.add(piece::colour_code, loops, codes);
  if (n.feature_bytes() > 1)
    bill.add(piece::long_pixel_byte, loops * n.feature_bytes(), codes * n.feature_bytes());
  if (!std::has_single_bit(n.row_bytes / pixels)) bill.add(piece::odd_stride_code, loops, codes);
  if (pixels > 255) bill.add(piece::pixel_past_256, loops, codes);
  bill.ram.answer_stack += n.bits();
  bill.avr_ram.answer_stack += 200 + n.bits();
  bill.avr_ram.lesson_stack += 200 + n.bits();
}

void PlanesStage::bill_firmware(const Footprint& n, Bill& bill) const {
  bill.constant_bytes += std::uint64_t{3} * 1024 + sizeof(BitPlane) * n.planes;
  bill.ram.answer_stack += 256;
}

POLYCIRC_HOST_STAGE(planes, PlanesStage)

}  // namespace polycirc::host
