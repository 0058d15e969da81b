#include "polycirc/image/model_writer.hpp"

#include <algorithm>

#include "image/sections.hpp"

namespace polycirc {
namespace {

using detail::Bytes;
using detail::Tag;
using detail::Writer;

void write_tables(Bytes entries, const std::optional<LearningState>& state, Writer& out) {
  out.section(Tag::tables, [&] { out.bytes(entries); });
  if (state) detail::write_learning_state(*state, out);
}

Result<std::size_t> serialise(const ModelContents& contents, std::span<std::uint8_t> bytes) {
  const Slide& slide = contents.network.slide();
  const std::optional<PlaneEncoder>& planes = contents.planes;
  if ((planes ? planes->bit_count() : contents.bits.size()) != contents.network.input_bits() ||
      (planes ? planes->width : 0) != slide.width || (planes ? planes->height : 0) != slide.height)
    return Status::size_mismatch;
  Writer out(bytes);
  if (contents.front_end) {
    out.section(detail::front_end_tag, [&] { detail::write_front_end(*contents.front_end, out); });
  }
  Status encoder = Status::ok;
  out.section(Tag::encoder, [&] {
    if (planes) return detail::EncoderSection::write(*planes, out);
    encoder = detail::EncoderSection::write(contents.row_bytes, contents.bits, out);
  });
  if (encoder != Status::ok) return encoder;
  out.section(Tag::wiring, [&] { detail::write_wiring(contents.network, out); });
  if (contents.network.is_wide())
    out.section(Tag::wide, [&] { out.word(contents.network.parts().weight_bits); });
  if (slide.slides()) {
    out.section(Tag::slide, [&] {
      out.word(slide.columns);
      out.word(slide.rows);
    });
  }
  write_tables(contents.network.parts().entries, contents.learning_state, out);

  for (const ModelSection& section : contents.others) {
    if (section.tag.size() != 4) return Status::invalid_argument;
    out.section(detail::tag_of(section.tag.data()), [&] { out.bytes(section.contents); });
  }

  if (!contents.features.empty()) {
    out.section(Tag::features, [&] {
      detail::FeaturesSection::write(contents.features, contents.image_shape, out);
    });
  }
  if (!contents.column_names.empty()) {
    out.section(Tag::column_names,
                [&] { detail::StringsSection::write({}, contents.column_names, out); });
  }
  if (!contents.class_names.empty()) {
    out.section(Tag::class_names, [&] {
      detail::StringsSection::write({&contents.label_name, 1}, contents.class_names, out);
    });
  }
  if (!contents.dropped_columns.empty()) {
    out.section(Tag::dropped_columns, [&] {
      for (const std::uint32_t column : contents.dropped_columns) out.word(column);
    });
  }
  return out.finish();
}

Result<std::size_t> serialise(const Model& model, const ModelEdit& edit,
                              std::span<std::uint8_t> bytes) {
  const Bytes old_entries = model.network().parts().entries;
  if (!edit.entries.empty() && edit.entries.size() != old_entries.size()) {
    return Status::size_mismatch;
  }
  for (const ModelSection& section : edit.added) {
    if (section.tag.size() != 4) return Status::invalid_argument;
  }
  Writer out(bytes);
  for (detail::Reader in(detail::sections_of(model.bytes())); !in.finished();) {
    const detail::Section section = detail::next_section(in);
    if (std::ranges::any_of(edit.added, [&](const ModelSection& added) {
          return detail::tag_of(added.tag.data()) == section.tag;
        }))
      continue;
    if (section.tag == Tag::tables) {
      write_tables(edit.entries.empty() ? old_entries : edit.entries, edit.learning_state, out);
    } else if (section.tag != Tag::learning && section.tag != Tag::balance &&
               section.tag != Tag::class_rule &&
               (!edit.strip || detail::is_required(section.tag))) {
      out.section(section.tag, [&] { out.bytes(section.contents); });
    }
  }
  for (const ModelSection& section : edit.added) {
    if (section.contents.empty()) continue;
    out.section(detail::tag_of(section.tag.data()), [&] { out.bytes(section.contents); });
  }
  return out.finish();
}

/// Opening what was written checks it by the same rules as any other file.
Result<Model> reopen(const Result<std::size_t>& size, Bytes out) {
  if (!size) return size.status();
  if (*size != out.size()) return Status::size_mismatch;
  return Model::open(out);
}

}  // namespace

Result<std::size_t> model_bytes(const ModelContents& contents) {
  return serialise(contents, {});
}

Result<Model> write_model(const ModelContents& contents, std::span<std::uint8_t> out) {
  return reopen(serialise(contents, out), out);
}

Result<std::size_t> model_bytes(const Model& model, const ModelEdit& edit) {
  return serialise(model, edit, {});
}

Result<Model> write_model(const Model& model, const ModelEdit& edit, std::span<std::uint8_t> out) {
  return reopen(serialise(model, edit, out), out);
}

}  // namespace polycirc
