#include "data/pictures.hpp"

#include <algorithm>

#include "folder_files.hpp"
#include "parts.hpp"
#include "picture.hpp"
#include "polycirc/limits.hpp"
#include "support/error.hpp"
#include "support/progress.hpp"
#include "support/text.hpp"

namespace polycirc::host {
namespace {

Picture open_picture(const Path& path) {
  return {read_file(path), printable(path.string())};
}

/// Larger ones cost a chip far more, and seldom teach tables more.
ImageShape choose_picture_shape(std::span<const Path> files) {
  constexpr std::uint32_t longest_kept = 96;
  constexpr std::uint32_t usual_side = 32;
  ImageShape shape = open_picture(files[0]).shape();
  bool are_alike = true;
  Progress progress("measuring pictures", files.size());
  for (std::size_t i = 1; i < files.size(); ++i) {
    progress.update(i);
    const ImageShape own = open_picture(files[i]).shape();
    are_alike = are_alike && own.width == shape.width && own.height == shape.height;
    shape.channels = std::max(shape.channels, own.channels);
  }
  const std::uint32_t longer = std::max(shape.width, shape.height);
  if (are_alike && longer <= longest_kept) return shape;
  for (std::uint32_t* const side : {&shape.width, &shape.height})
    *side = are_alike ? std::max(1U, (*side * usual_side + longer / 2) / longer) : usual_side;
  note(fmt::format("Scaling the pictures to {}. --shape chooses another size.", shape_text(shape)));
  return shape;
}

ImageShape shape_for_model(const Model& model, const std::string& source) {
  if (model.image_shape() == ImageShape{})
    throw InputError("{} is pictures, and the model does not take images. Give it rows.", source);
  if (const Feature coding = model.feature(0); coding.exponent != 0 || coding.offset != 0) {
    throw InputError(
        "the model's pixels do not run from 0 to 255, as those of {} do. Give it arrays like those "
        "of training, or train on pictures.",
        source);
  }
  return model.image_shape();
}

void check_picture_shape(ImageShape shape, std::size_t pictures, const std::string& source) {
  constexpr std::uint64_t most_bytes = std::uint64_t{1} << 31;
  const std::uint64_t size = std::uint64_t{shape.width} * shape.height * shape.channels;
  if (shape.channels != 1 && shape.channels != 3)
    throw InputError("pictures have one channel or three, so they cannot be {}.",
                     shape_text(shape));
  if (size > limits::features || size * pictures > most_bytes) {
    throw InputError(
        "at {}, {} passes the limit of {} values a picture and {} in all. Give a smaller --shape.",
        shape_text(shape), source, with_commas(limits::features), with_commas(most_bytes));
  }
}

}  // namespace

bool holds_pictures(const std::string& path) {
  return is_folder(path) ? is_mostly_pictures(path) : is_picture(path);
}

Dataset load_pictures(const DataRequest& request, const DataUse& use,
                      std::optional<ImageShape> shape) {
  if (!(request.label.empty() && request.ignore.empty() && request.keep.empty() &&
        request.group.empty() && request.labels_path.empty() && request.types.empty())) {
    throw InputError(
        "{} is pictures, whose labels are their folders' names. Leave out --label, --labels, "
        "--ignore, --keep, --group and --type.",
        request.path);
  }
  const bool takes_labels = use.needs_labels || use.accepts_labels;
  const Path given = request.path;
  const bool is_one = !is_folder(request.path);
  std::vector<Path> files =
      is_one ? std::vector{given} : list_data_files(given, /*of_pictures=*/true);
  if (takes_labels && !is_one) refuse_both_splits(given, files);
  files.resize(std::min(files.size(), request.max_rows.value_or(files.size())));

  Dataset data;
  data.source = request.path;
  data.rows = files.size();
  data.image_shape = use.model != nullptr ? shape_for_model(*use.model, data.source)
                     : shape              ? *shape
                                          : choose_picture_shape(files);
  check_picture_shape(data.image_shape, data.rows, data.source);

  std::vector<std::vector<std::uint8_t>> columns;
  PathLabels labels(is_one ? given.parent_path() : given);
  Progress progress("reading pictures", files.size());
  for (std::size_t row = 0; row < files.size(); ++row) {
    progress.update(row);
    const std::vector<std::uint8_t> pixels = open_picture(files[row]).pixels(data.image_shape);
    if (row == 0) columns.assign(pixels.size(), std::vector<std::uint8_t>(data.rows));
    for (std::size_t f = 0; f < pixels.size(); ++f) columns[f][row] = pixels[f];
    data.files.push_back(files[row].string());
    if (takes_labels) add_label(data.labels, labels_from_paths, labels.of(files[row]));
  }
  for (std::vector<std::uint8_t>& column : columns)
    data.features.emplace_back(positional_name(data.features.size()), std::move(column));
  return data;
}

}  // namespace polycirc::host
