#include "picture_plan.hpp"

#include "train/costs.hpp"

// These rules were chosen on pictures that were held out of CIFAR-10's training part.

namespace polycirc::host {
namespace {

constexpr std::uint32_t least_side = 4;
/// With the first layer's stride, the pool then has no more than it can add up.
constexpr std::uint32_t most_side = 512;

std::uint64_t weights_of(const StackShape& stack) {
  std::uint64_t weights = 0;
  for (const CodeLayer::Shape& layer : stack.layers)
    weights += std::uint64_t{layer.patch()} * layer.outputs;
  return weights;
}

/// For one picture.
std::uint64_t products_of(const StackShape& stack) {
  std::uint64_t products = 0;
  for (const CodeLayer::Shape& layer : stack.layers)
    products +=
        std::uint64_t{layer.patch()} * layer.outputs * layer.output_width() * layer.output_height();
  return products;
}

/// How often layers halve the picture, to leave about four pixels a side.
std::uint32_t halvings_of(const PictureLines& lines) {
  std::uint32_t halvings = 1;
  for (std::uint32_t side = std::min(lines.width, lines.height) / 2; side > 5;
       side = (side + 1) / 2)
    ++halvings;
  return halvings;
}

/// A layer for each halving, and the rest shared out after those, from the coarsest, where they
/// take fewest instructions.
std::vector<std::uint32_t> strides_for(std::uint32_t depth, std::uint32_t halvings) {
  halvings = std::min(halvings, depth);
  std::vector<std::uint32_t> strides;
  for (std::uint32_t h = 0; h < halvings; ++h) {
    strides.push_back(2);
    strides.insert(strides.end(), (depth - halvings + h) / halvings, 1);
  }
  return strides;
}

StackShape stack_over(const PictureLines& lines, std::span<const std::uint32_t> strides,
                      std::span<const std::uint32_t> widths, std::uint32_t weight_bits) {
  constexpr std::uint32_t code_bits = 4;
  StackShape stack{{},
                   {},
                   {.channels = lines.channels,
                    .gain_bits = 8 - code_bits,
                    .width = lines.width,
                    .height = lines.height},
                   lines};
  TimePool& last = stack.pool;
  for (std::size_t l = 0; l < strides.size(); ++l) {
    // Four lines of any pixel are whole words.
    const std::uint32_t span = l == 0 ? 4 : 3;
    const CodeLayer::Shape& layer = stack.layers.emplace_back(
        CodeLayer::Shape{last.channels, widths[l], span, span - 1, strides[l], weight_bits,
                         code_bits, 0, last.width, last.height, 1});
    last.channels = layer.outputs;
    last.width = layer.output_width();
    last.height = layer.output_height();
  }
  return stack;
}

class PicturePlanner {
 public:
  PicturePlanner(const StackJob& job, const PictureLines& lines, const LayerOptions& asked,
                 std::uint32_t depth)
      : job_(job), lines_(lines), asked_(asked), strides_(strides_for(depth, halvings_of(lines))) {}

  /// From the narrowest layers, it widens whichever gains most for what it takes of the budget.
  [[nodiscard]] StackPlan plan() const {
    std::vector<std::uint32_t> widths(strides_.size(), asked_.width.value_or(CodeLayer::group));
    for (bool has_grown = !asked_.width; has_grown;) has_grown = widen(widths);
    StackShape stack = stack_of(widths);
    Footprint footprint = with_fewest_tables(job_, stack);
    const bool fits = strain_of(footprint, job_.options) <= 1;
    return {std::move(stack), std::move(footprint), fits};
  }

 private:
  [[nodiscard]] StackShape stack_of(std::span<const std::uint32_t> widths) const {
    return stack_over(lines_, strides_, widths, asked_.weight_bits.value_or(4));
  }

  /// It counts the scarcest resource most, and is nothing if they do not fit.
  [[nodiscard]] std::optional<double> burden_of(std::span<const std::uint32_t> widths) const {
    // More products would make training too slow, and more weights would learn the examples by
    // heart.
    constexpr std::uint64_t most_products = 10'000'000;
    const std::uint64_t most_weights = std::max<std::uint64_t>(60'000, 4 * job_.labels.size());
    const StackShape stack = stack_of(widths);
    const Footprint footprint = with_fewest_tables(job_, stack);
    std::vector<Cost> costs = costs_in_limits(footprint, job_.options);
    if (job_.options.budget)
      std::ranges::copy(costs_on_board(footprint, *job_.options.budget), std::back_inserter(costs));
    costs.push_back({"products", products_of(stack), most_products});
    costs.push_back({"weights", weights_of(stack), most_weights});
    double burden = 0;
    for (const Cost& cost : costs) {
      if (!cost.fits()) return std::nullopt;
      const double share = static_cast<double>(cost.needed) / static_cast<double>(cost.available);
      burden += share * share * share;
    }
    return burden;
  }

  bool widen(std::vector<std::uint32_t>& widths) const {
    const std::optional<double> before = burden_of(widths);
    std::optional<std::size_t> best;
    double best_price = 0;
    for (std::size_t l = 0; l < widths.size() && before; ++l) {
      widths[l] += CodeLayer::group;
      // No layer is wider than the next, or what it adds would be lost there.
      const bool is_allowed =
          widths[l] <= (l + 1 < widths.size() ? widths[l + 1]
                                              : 2 * widths[l - std::min<std::size_t>(l, 1)]) &&
          widths[l] <= allowed::layer_width.high;
      const std::optional<double> after = is_allowed ? burden_of(widths) : std::nullopt;
      widths[l] -= CodeLayer::group;
      // What a layer gains goes by the share that it grows by.
      const double price = (after.value_or(0) - *before) * (2 * widths[l] + CodeLayer::group);
      if (after && (!best || price < best_price)) std::tie(best, best_price) = std::pair(l, price);
    }
    if (best) widths[*best] += CodeLayer::group;
    return best.has_value();
  }

  const StackJob& job_;
  PictureLines lines_;
  LayerOptions asked_;
  std::vector<std::uint32_t> strides_;
};

}  // namespace

std::string obstacle_to_lines(ImageShape image) {
  if (image == ImageShape{})
    return "layers are for images and recordings. Give the images' size with --shape, or for a "
           "log of samples, add --window.";
  const auto [least, most] = std::minmax(image.width, image.height);
  if (least >= least_side && most <= most_side && image.channels <= PictureLines::max_channels)
    return {};
  return fmt::format(
      "layers take images of {} to {} pixels a side, with up to {} channels. Give another --shape.",
      least_side, most_side, PictureLines::max_channels);
}

StackPlan plan_picture_stack(const StackJob& job, const PictureLines& lines,
                             const LayerOptions& asked) {
  const std::uint32_t halvings = halvings_of(lines);
  // Two layers for each halving are best, unless that leaves them very narrow.
  for (std::uint32_t depth = asked.count.value_or(2 * halvings);; --depth) {
    StackPlan plan = PicturePlanner(job, lines, asked, depth).plan();
    const bool is_wide = asked.width || plan.shape.layers[depth / 2].outputs > CodeLayer::group;
    if (asked.count || depth == halvings || (plan.fits && is_wide)) return plan;
  }
}

bool can_learn_by_heart(const StackShape& stack, std::size_t pictures) {
  return 2 * weights_of(stack) > pictures;
}

std::uint64_t plan_picture_run(const TrainOptions& options, const StackShape& stack,
                               std::size_t pictures) {
  if (options.epochs) return std::uint64_t{*options.epochs} * pictures;
  constexpr std::uint64_t most_products = 22'000'000'000'000;
  return std::min<std::uint64_t>(std::clamp<std::size_t>(100 * pictures, 50'000, 5'000'000),
                                 most_products / products_of(stack));
}

}  // namespace polycirc::host
