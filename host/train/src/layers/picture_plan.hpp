#pragma once

#include "stack_plan.hpp"

namespace polycirc::host {

/// Why layers cannot take images of that shape, with a remedy, or nothing.
std::string obstacle_to_lines(ImageShape image);

/// The most capable layers over such pictures that fit the budget, or else the least.
StackPlan plan_picture_stack(const StackJob& job, const PictureLines& lines,
                             const LayerOptions& asked);

/// Whether they have weights enough to remember so many pictures, in place of learning from them.
bool can_learn_by_heart(const StackShape& stack, std::size_t pictures);

/// The altered pictures that they are to meet.
std::uint64_t plan_picture_run(const TrainOptions& options, const StackShape& stack,
                               std::size_t pictures);

}  // namespace polycirc::host
