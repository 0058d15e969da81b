#include "picture_plan.hpp"

#include "train/costs.hpp"

// These rules were chosen on pictures that were held out of the training parts of CIFAR-10, MNIST
// and Fashion-MNIST.

namespace polycirc::host {
namespace {

constexpr std::uint32_t least_side = 4;
/// With the first layer's stride, the pool then has no more than it can add up.
constexpr std::uint32_t most_side = 512;
/// More would make training too slow.
constexpr std::uint64_t most_products = 10'000'000;

/// What a layer is, but for its width.
struct LayerKind {
  std::uint32_t stride = 1;
  std::uint32_t weight_bits = 4;
};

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
std::vector<LayerKind> kinds_for(std::uint32_t depth, std::uint32_t halvings,
                                 std::uint32_t weight_bits) {
  halvings = std::min(halvings, depth);
  std::vector<LayerKind> kinds;
  for (std::uint32_t h = 0; h < halvings; ++h) {
    kinds.push_back({2, weight_bits});
    kinds.insert(kinds.end(), (depth - halvings + h) / halvings, {1, weight_bits});
  }
  return kinds;
}

StackShape stack_over(const PictureLines& lines, std::span<const LayerKind> kinds,
                      std::span<const std::uint32_t> widths) {
  constexpr std::uint32_t code_bits = 4;
  StackShape stack{{},
                   {},
                   {.channels = lines.channels,
                    .gain_bits = 8 - code_bits,
                    .width = lines.width,
                    .height = lines.height},
                   lines};
  TimePool& last = stack.pool;
  for (std::size_t l = 0; l < kinds.size(); ++l) {
    // Four lines of any pixel are whole words.
    const std::uint32_t span = l == 0 ? 4 : 3;
    const CodeLayer::Shape& layer = stack.layers.emplace_back(
        CodeLayer::Shape{last.channels, widths[l], span, span - 1, kinds[l].stride,
                         kinds[l].weight_bits, code_bits, 0, last.width, last.height, 1});
    last.channels = layer.outputs;
    last.width = layer.output_width();
    last.height = layer.output_height();
  }
  return stack;
}

class PicturePlanner {
 public:
  PicturePlanner(const StackJob& job, const PictureLines& lines, const LayerOptions& asked,
                 std::vector<LayerKind> kinds)
      : job_(job), lines_(lines), asked_(asked), kinds_(std::move(kinds)) {}

  /// From the narrowest layers, it widens whichever gains most for what it takes of the budget.
  [[nodiscard]] StackPlan plan() const {
    std::vector<std::uint32_t> widths(kinds_.size(), asked_.width.value_or(CodeLayer::group));
    for (bool has_grown = !asked_.width; has_grown;) has_grown = widen(widths);
    StackShape stack = stack_over(lines_, kinds_, widths);
    Footprint footprint = with_fewest_tables(job_, stack);
    const bool fits = strain_of(footprint, job_.options) <= 1;
    return {std::move(stack), std::move(footprint), fits};
  }

 private:
  /// It counts the scarcest resource most, and is nothing if they do not fit.
  [[nodiscard]] std::optional<double> burden_of(std::span<const std::uint32_t> widths) const {
    // More would learn the examples by heart.
    const std::uint64_t most_weights = std::max<std::uint64_t>(60'000, 4 * job_.labels.size());
    const StackShape stack = stack_over(lines_, kinds_, widths);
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
  std::vector<LayerKind> kinds_;
};

/// Whether the plan leaves over half of the time that it may take.
bool has_time_to_spare(const StackPlan& plan, const TrainOptions& options) {
  const std::optional<std::uint64_t> allowed = options.code_limits.instructions;
  return 2 * products_of(plan.shape) < std::min(most_products, allowed.value_or(most_products));
}

/// Where flash is short, the late layers gain more by width than by fine weights.
StackPlan with_wider_late_layers(StackPlan plan, std::vector<LayerKind> kinds, const StackJob& job,
                                 const LayerOptions& asked) {
  for (LayerKind& kind : std::span(kinds).subspan(kinds.size() / 2)) kind.weight_bits = 2;
  StackPlan wider = PicturePlanner(job, plan.shape.lines.value(), asked, std::move(kinds)).plan();
  const bool gains = wider.fits && 100 * weights_of(wider.shape) >= 140 * weights_of(plan.shape);
  return std::move(gains ? wider : plan);
}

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
    const std::vector<LayerKind> kinds = kinds_for(depth, halvings, asked.weight_bits.value_or(4));
    StackPlan plan = PicturePlanner(job, lines, asked, kinds).plan();
    const bool is_wide = asked.width || plan.shape.layers[depth / 2].outputs > CodeLayer::group;
    if (!asked.count && !asked.weight_bits && plan.fits && is_wide &&
        has_time_to_spare(plan, job.options))
      return with_wider_late_layers(std::move(plan), kinds, job, asked);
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
